from campaigns.engine.clock import format_game_time
from campaigns.engine.events import exploration as events
from campaigns.engine.formatting import escape_markdown, format_count, format_integer, format_modifier
from campaigns.engine.turns import NoRollReason
from campaigns.log.messages.base import (
    LocationNames,
    LogMessage,
    build_message,
    format_names,
    format_spoken_text,
    join_sentences,
)
from campaigns.log.messages.travel import BLOCKED_TEXT

HELD_BACK_TEXT = "The GM holds a complication back."
NO_HEALING_TEXT = "No Food: no healing without magic."
NO_ROLL_TEXTS: dict[NoRollReason, str] = {
    "passage": "A mere passage: no roll, and no time passes.",
    "safe": "Made safe: no roll.",
    "waived": "The GM waived the roll.",
    "blocked": BLOCKED_TEXT,
}


def format_explore_arithmetic(event: events.ExploreRolled) -> str:
    terms = (
        event.roll.format_sum()
        + format_modifier(event.bonus, "bonus")
        + format_modifier(-event.exhaustion, "Exhaustion")
    )
    return f"a total of {event.total}" if terms == str(event.total) else f"{terms} = {format_integer(event.total)}"


def format_rest_title(is_night: bool) -> str:
    return "A night’s rest" if is_night else "A short rest"


@build_message.register
def _(event: events.ExploreRolled, names: LocationNames) -> LogMessage:
    detail = join_sentences(
        f"{format_count(event.question_count, 'question')}, {format_count(event.complication_count, 'complication')}.",
        event.is_dark and "In the dark: one question fewer.",
        event.has_boon and "With a boon.",
        event.roll.is_typed and "Real dice.",
    )
    title = f"{event.explorer_name} explores: {format_explore_arithmetic(event)}"
    return LogMessage(title, detail, event.roll.faces, event.total)


@build_message.register
def _(event: events.PrayerMade, names: LocationNames) -> LogMessage:
    return LogMessage(f"{event.explorer_name} prays against {event.complication_name}")


@build_message.register
def _(event: events.QuestionsTraded, names: LocationNames) -> LogMessage:
    if event.count == 1:
        return LogMessage("Traded a question to cancel a complication")
    return LogMessage(f"Traded {event.count} questions to cancel {event.count} complications")


@build_message.register
def _(event: events.RollWaived, names: LocationNames) -> LogMessage:
    return LogMessage(NO_ROLL_TEXTS["waived"])


@build_message.register
def _(event: events.RollCalled, names: LocationNames) -> LogMessage:
    return LogMessage("The GM calls for a roll.")


@build_message.register
def _(event: events.RuleOverridden, names: LocationNames) -> LogMessage:
    detail = event.reason and f"The rules said: {escape_markdown(event.reason)}"
    return LogMessage(f"Overridden: {event.label.lower()}", detail)


@build_message.register
def _(event: events.AnswerGiven, names: LocationNames) -> LogMessage:
    return LogMessage(event.question, format_spoken_text(event, "Asked; no answer was recorded."))


@build_message.register
def _(event: events.FollowUpGiven, names: LocationNames) -> LogMessage:
    return LogMessage(event.subject or "On a closer look", event.text)


@build_message.register
def _(event: events.ComplicationHeld, names: LocationNames) -> LogMessage:
    return LogMessage(HELD_BACK_TEXT)


@build_message.register
def _(event: events.ComplicationApplied, names: LocationNames) -> LogMessage:
    detail = join_sentences(
        event.text,
        event.supply_change and f"{event.supply_change.before} → {event.supply_change.after}.",
        event.chooser_name and f"{escape_markdown(event.chooser_name)}’s choice.",
    )
    return LogMessage(f"{event.name}, held back" if event.is_held else event.name, detail)


@build_message.register
def _(event: events.ComplicationRevealed, names: LocationNames) -> LogMessage:
    return LogMessage(f"Revealed: {event.name}", event.text)


@build_message.register
def _(event: events.ComplicationDescribed, names: LocationNames) -> LogMessage:
    return LogMessage(event.name, event.text)


@build_message.register
def _(event: events.ThreadResolved, names: LocationNames) -> LogMessage:
    return LogMessage(
        f"Resolved: {event.name}", event.location_name and f"From {escape_markdown(event.location_name)}."
    )


@build_message.register
def _(event: events.SafetyChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"{names.area} is {'made' if event.is_safe else 'no longer'} safe", event.text)


@build_message.register
def _(event: events.ShelterChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"The party has {'a' if event.has_shelter else 'lost its'} shelter in {names.area}")


@build_message.register
def _(event: events.RestTaken, names: LocationNames) -> LogMessage:
    detail = join_sentences(
        f"Until {format_game_time(event.end_time_minutes)}.",
        event.cleared_exhaustion and f"Exhaustion {event.cleared_exhaustion} → 0.",
        event.fed_names and f"A ration each refills the points of {format_names(event.fed_names)}.",
        "Restore health and abilities as your own game says." if event.has_food else NO_HEALING_TEXT,
        f"{format_count(event.complication_count, 'complication')}.",
    )
    return LogMessage(format_rest_title(event.is_night), detail)


@build_message.register
def _(event: events.TableRolled, names: LocationNames) -> LogMessage:
    source = f"{event.table_name}, {event.die}" if event.die else "A roll on a table"
    return LogMessage(f"{source}: {event.number}", event.text, total=event.number)


@build_message.register
def _(event: events.NoteWritten, names: LocationNames) -> LogMessage:
    return LogMessage("Note", event.text)


@build_message.register
def _(event: events.RulesChanged, names: LocationNames) -> LogMessage:
    title = "A change of the house rules is taken back" if event.is_reverted else "The house rules change"
    return LogMessage(title, "\n".join(f"- {escape_markdown(change)}" for change in event.changes))
