from campaigns.engine.clock import format_game_time
from campaigns.engine.events import world as events
from campaigns.log.messages.base import LocationNames, LogMessage, build_message


@build_message.register
def _(event: events.AreaMarked, names: LocationNames) -> LogMessage:
    return LogMessage(event.label, event.text)


@build_message.register
def _(event: events.WorldChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"Meanwhile ({event.time_label})", event.text)


@build_message.register
def _(event: events.PartyCaughtUp, names: LocationNames) -> LogMessage:
    before, after = map(format_game_time, (event.before_minutes, event.after_minutes))
    return LogMessage("The party catches up", f"Another party was here later, so the clock moves: {before} → {after}.")


@build_message.register
def _(event: events.CreatureMet, names: LocationNames) -> LogMessage:
    return LogMessage(f"Met: {event.name}")
