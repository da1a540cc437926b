from campaigns.engine.events import handouts as events
from campaigns.log.messages.base import LocationNames, LogMessage, build_message


@build_message.register
def _(event: events.HandoutShown, names: LocationNames) -> LogMessage:
    return LogMessage(f"Handout: {event.name}" if event.name else "A handout")


@build_message.register
def _(event: events.HandoutClosed, names: LocationNames) -> LogMessage:
    return LogMessage("")
