from campaigns.engine.clock import format_duration
from campaigns.engine.events import travel as events
from campaigns.engine.formatting import escape_markdown, format_count
from campaigns.log.messages.base import LocationNames, LogMessage, build_message, join_sentences

BLOCKED_TEXT = "The way is blocked, and the party turns back."


@build_message.register
def _(event: events.EntranceUsed, names: LocationNames) -> LogMessage:
    return LogMessage("")


@build_message.register
def _(event: events.Arrival, names: LocationNames) -> LogMessage:
    name = event.name or names.area
    match event.manner:
        case "through":
            return LogMessage(f"Through {name}", event.text)
        case "placed":
            return LogMessage(name, event.text or "The GM puts the party here.")
        case "emerged":
            return LogMessage(f"Out into {name}", event.text)
    return LogMessage(f"Back in {name}" if event.is_return else name, event.text)


@build_message.register
def _(event: events.MoveBlocked, names: LocationNames) -> LogMessage:
    duration = f"It takes {format_duration(event.minutes)}."
    return LogMessage(BLOCKED_TEXT, join_sentences(escape_markdown(event.reason), duration))


@build_message.register
def _(event: events.Departure, names: LocationNames) -> LogMessage:
    if event.manner != "leave":
        return LogMessage(
            f"The party {'flees' if event.manner == 'flee' else 'retreats from'} {names.site}", event.text
        )
    manner = "waived by the GM" if event.is_waived else "made at once"
    rolls = f"{format_count(event.roll_count, 'roll')} on the way, {manner}."
    return LogMessage(f"Out of {names.site}", join_sentences(event.roll_count and rolls, event.text))


@build_message.register
def _(event: events.PartySwitched, names: LocationNames) -> LogMessage:
    return LogMessage(f"Meanwhile, {event.party_name}")


@build_message.register
def _(event: events.SiteNamed | events.AreaNamed, names: LocationNames) -> LogMessage:
    return LogMessage("What this place is called", escape_markdown(event.text))


@build_message.register
def _(event: events.AreaDescribed, names: LocationNames) -> LogMessage:
    return LogMessage("What they see", event.text)


@build_message.register
def _(event: events.ExitFound, names: LocationNames) -> LogMessage:
    return LogMessage("A secret way is found", event.text)


@build_message.register
def _(event: events.RoomPeeked, names: LocationNames) -> LogMessage:
    return LogMessage("The party peeks into the next room")


@build_message.register
def _(event: events.DriftRolled, names: LocationNames) -> LogMessage:
    result = "do" if event.direction == event.intended_direction else f"drift {event.direction}"
    detail = f"They mean to go {event.intended_direction}, and {result}."
    return LogMessage(f"Lost: a secret {event.face}", detail, (event.face,), event.face)


@build_message.register
def _(event: events.BearingsFound, names: LocationNames) -> LogMessage:
    contrast = "but strayed on the way" if event.true_label == event.believed_label else f"not {event.believed_label}"
    return LogMessage("The party finds its bearings", f"They are in {event.true_label}, {contrast}.")


@build_message.register
def _(event: events.HexRevealed, names: LocationNames) -> LogMessage:
    return LogMessage(f"Hex {event.label} is added to the map", escape_markdown(event.text))


@build_message.register
def _(event: events.HexHidden, names: LocationNames) -> LogMessage:
    return LogMessage(f"Hex {event.label} is taken off the players' map")
