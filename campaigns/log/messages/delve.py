from campaigns.engine.delve.stages import SPECIAL_FINDINGS
from campaigns.engine.events import delve as events
from campaigns.engine.turns import EncounterResult
from campaigns.log.messages.base import (
    LocationNames,
    LogMessage,
    build_message,
    format_changes,
    format_spoken_text,
    join_sentences,
)

ENCOUNTER_RESULT_TEXTS: dict[EncounterResult, str] = {
    "won": "Won in a fight",
    "past": "Got past without a fight",
    "fled": "Fled from it",
}


@build_message.register
def _(event: events.LayerEntered, names: LocationNames) -> LogMessage:
    return LogMessage(
        event.name, join_sentences(event.text, f"Danger {event.danger}.", format_changes(event.valor_changes))
    )


@build_message.register
def _(event: events.LocationDiscovered, names: LocationNames) -> LogMessage:
    return LogMessage(f"{'Reached' if event.is_reached else 'Now known'}: {event.name}", event.text)


@build_message.register
def _(event: events.StageStarted, names: LocationNames) -> LogMessage:
    if event.purpose in SPECIAL_FINDINGS:
        return LogMessage(f"{SPECIAL_FINDINGS[event.purpose][1]} (Danger {event.danger})")
    return LogMessage(f"{'Exploring' if event.purpose == 'explore' else 'Finding the way through'} {names.area}")


@build_message.register
def _(event: events.DestinationReached, names: LocationNames) -> LogMessage:
    return LogMessage(f"Reached: {names.area}", event.text or "With no mishap.")


@build_message.register
def _(event: events.FindingRolled, names: LocationNames) -> LogMessage:
    detail = f"On the {'success' if event.is_success else 'failure'} table."
    return LogMessage(event.title, detail, (event.face,), event.face)


@build_message.register
def _(event: events.FindingDescribed, names: LocationNames) -> LogMessage:
    return LogMessage(event.title, format_spoken_text(event, "Not described."))


@build_message.register
def _(event: events.EncounterSettled, names: LocationNames) -> LogMessage:
    return LogMessage(f"{event.title}: {ENCOUNTER_RESULT_TEXTS[event.result].lower()}")


@build_message.register
def _(event: events.GuardianOvercome, names: LocationNames) -> LogMessage:
    return LogMessage("The layer’s guardian is overcome")


@build_message.register
def _(event: events.QuestCompleted, names: LocationNames) -> LogMessage:
    return LogMessage("The quest is done", event.text)


@build_message.register
def _(event: events.TreasureFound, names: LocationNames) -> LogMessage:
    return LogMessage("Treasure", event.text)
