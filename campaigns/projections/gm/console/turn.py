"""The turn in progress. `turn_kind` names its template under templates/gm/console/turns/."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.delve.stages import get_offered_entry, get_unused_entries
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.entries import StoredEntry
from campaigns.engine.events.base import LogEvent
from campaigns.engine.events.delve import FindingDescribed, FindingRolled, StageStarted
from campaigns.engine.events.exploration import ExploreRolled, RollCalled, RollWaived
from campaigns.engine.events.party import AmbushRolled, CampMade, CheckRolled, SanityChecked
from campaigns.engine.events.travel import AreaDescribed, Arrival
from campaigns.engine.exploration import complications, explore
from campaigns.engine.exploration.prepared_text import get_prepared_complication_text
from campaigns.engine.exploration.questions import get_question_offers
from campaigns.engine.exploration.random_tables import find_attached_table, get_text_slots
from campaigns.engine.formatting import format_modifier
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.camp import compute_ambush_difficulty, compute_d6_chance, get_characters_without_rations
from campaigns.engine.party.checks import get_check
from campaigns.engine.party.state import Character
from campaigns.engine.state import RandomTable
from campaigns.engine.turns import (
    AskedQuestion,
    CampTurn,
    ComplicationTurn,
    ExploreTurn,
    GroupCheck,
    RestTurn,
    StageTurn,
)
from campaigns.importers.suggestions import Suggestion, find_suggestions
from campaigns.log.messages.exploration import NO_ROLL_TEXTS, format_explore_arithmetic
from campaigns.log.messages.party import format_ambush_difficulty, format_check_arithmetic
from campaigns.markdown import strip_markdown
from campaigns.projections.gm.console.key import Key
from campaigns.projections.gm.console.lines import build_log_lines

MAX_TURN_LINE_COUNT = 12
MAX_SUGGESTION_COUNT = 3
MAX_RATION_GIVER_COUNT = 3
MAX_SUGGESTED_NAME_LENGTH = 60
# The key or the turn's own template already shows these.
UNLISTED_EVENTS = (Arrival, AreaDescribed, RollCalled, RollWaived, StageStarted, FindingRolled, CampMade, AmbushRolled)

find_cached_suggestions = lru_cache(maxsize=64)(find_suggestions)


class TextBox(Struct, frozen=True, kw_only=True):
    """A field that waits for the GM's text."""

    id: str  # of the element and its draft
    slot_id: str
    label: str
    text: str
    warning: str = ""
    suggestions: Sequence[Suggestion] = ()  # sentences of the key
    has_idea: bool
    table: RandomTable | None  # set while the GM has to roll it with real dice


def _build_text_box(
    context: GameContext,
    slot_id: str,
    *,
    scope: str,
    label: str,
    prepared_text: str,
    warning: str = "",
    suggestions: Sequence[Suggestion] = (),
    is_answered_by_key: bool = False,
) -> TextBox:
    table, rolled_texts = find_attached_table(context, get_text_slots(context)[slot_id]), context.party.suggestions
    return TextBox(
        id=f"{scope}-{slot_id}",
        slot_id=slot_id,
        label=label,
        text=rolled_texts.get(slot_id, prepared_text),
        warning=warning,
        suggestions=suggestions,
        # An invented idea could contradict the adventure.
        has_idea=bool(table) or not is_answered_by_key,
        table=table if context.uses_real_dice and slot_id not in rolled_texts else None,
    )


def _build_answer_box(context: GameContext, question: AskedQuestion, key: Key) -> TextBox:
    area, question_id = context.area, question.question_id
    text, warning = key.answers.get(question_id, ""), ""
    if context.party.drift and isinstance(area, Hex) and context.ruleset.questions[question_id].effect == "bearings":
        text, warning = text or f"You are in {area.coordinate.label}.", "They are astray. Answering redraws their map."
    suggestions = [] if text else find_cached_suggestions(key.text).get(question_id, [])
    return _build_text_box(
        context,
        question_id,
        scope=key.row_id,
        label=question.text,
        prepared_text=text,
        warning=warning,
        suggestions=suggestions[:MAX_SUGGESTION_COUNT],
        is_answered_by_key=bool(text or suggestions),
    )


def _find_latest_event[Event: LogEvent](entries: Sequence[StoredEntry], event_type: type[Event]) -> Event | None:
    return next((entry.event for entry in reversed(entries) if isinstance(entry.event, event_type)), None)


def _build_explore_context(context: GameContext, turn: ExploreTurn, key: Key | None) -> dict[str, Any]:
    if turn.is_awaiting_roll:
        return {
            "turn_kind": "before_roll",
            "tag_effects": explore.get_explorer_tag_effects(context),
            "prayer_offers": explore.get_prayer_offers(context),
            "is_dark": explore.is_dark(context, context.area),
            "roll_formula": ("The best two of 3d6" if turn.has_boon else "2d6")
            + format_modifier(explore.get_explorer_bonus(context), "bonus")
            + format_modifier(-context.party.exhaustion, "Exhaustion"),
        }
    if not turn.roll or not key:
        return {"turn_kind": "no_roll", "no_roll_text": NO_ROLL_TEXTS.get(turn.no_roll_reason, "")}
    # A turn that was converted from format version 1 has no typed event.
    event = _find_latest_event(context.get_turn_entries(), ExploreRolled)
    return {
        "turn_kind": "after_roll",
        "roller": context.get(Character, turn.explorer_id),
        "roll_sum": format_explore_arithmetic(event) if event else turn.roll.format_sum(),
        "was_dark": bool(event and event.is_dark),
        "tag_effects": explore.get_tag_effects(context, turn.tags, turn.procedure_id),
        "trade_disabled_reason": explore.get_trade_disabled_reason(turn),
        "question_offers": get_question_offers(context, turn),
        "answer_boxes": [_build_answer_box(context, asked, key) for asked in turn.questions if not asked.is_answered],
    }


def _build_complication_context(context: GameContext, turn: ComplicationTurn) -> dict[str, Any]:
    slots, suggested_ids = get_text_slots(context), complications.get_suggested_complication_ids(context, turn)
    return {
        "complication_offers": complications.get_complication_offers(context, turn),
        "is_explorer_choosing": complications.is_explorer_choosing(turn),
        "suggested_complication_names": [context.ruleset.complications[key].name for key in suggested_ids],
        "complication_boxes": [
            _build_text_box(
                context,
                applied.id,
                scope="complication",
                label=f"{applied.name}: what they see",
                prepared_text=get_prepared_complication_text(context, applied),
                warning="Held back" if applied.is_held else "",
            )
            for applied in turn.complications
            if applied.id in slots
        ],
    }


def _build_stage_context(context: GameContext, turn: StageTurn) -> dict[str, Any]:
    destination, finding = context.get_or_none(DelveLocation, turn.destination_id), turn.finding
    event = _find_latest_event(context.get_turn_entries(), FindingDescribed)
    name, colon, _ = strip_markdown(event.text if event else "")[:MAX_SUGGESTED_NAME_LENGTH].partition(":")
    values: dict[str, Any] = {
        "turn_kind": "stage",
        "stage_title": f"Navigating to {destination.name}" if destination else "Exploring",
        "suggested_location_name": name if colon else "",
        "finding_box": None,
    }
    if finding and not finding.is_described:
        scope = f"{context.party.id}-{context.party.turn_start_number}"
        text = get_offered_entry(context, finding)
        values["finding_box"] = _build_text_box(
            context, "finding", scope=scope, label="What they find", prepared_text=text
        )
        values["has_other_entry"] = len(get_unused_entries(context, finding)) > 1
    return values


def _build_camp_context(context: GameContext, turn: CampTurn) -> dict[str, Any]:
    difficulty = compute_ambush_difficulty(context.ruleset, turn)
    givers = [character for character in context.active_characters if character.rations]
    return {
        "turn_kind": "camp",
        "ambush_dc_text": format_ambush_difficulty(difficulty),
        "peace_chance": compute_d6_chance(difficulty.dc),
        "unfed_characters": get_characters_without_rations(context),
        "ration_givers": sorted(givers, key=lambda giver: -giver.rations)[:MAX_RATION_GIVER_COUNT],
    }


def _build_entry_context(context: GameContext, turn_kind: str) -> dict[str, Any]:
    entries, check = context.get_turn_entries(), get_check(context)
    sanity_event = _find_latest_event(entries, SanityChecked)
    check_event = _find_latest_event(entries, CheckRolled) if check and check.result else None
    roll_event = _find_latest_event(entries, ExploreRolled) if turn_kind == "after_roll" else None
    lines = build_log_lines(
        entry
        for entry in entries
        if not isinstance(entry.event, UNLISTED_EVENTS)
        and not any(entry.event is event for event in (sanity_event, check_event, roll_event))
    )
    values: dict[str, Any] = {
        "sanity_rolls": sanity_event.rolls if sanity_event else (),
        "check_sum": format_check_arithmetic(check_event) if check_event else "",
    }
    if turn_kind == "notice":
        values |= {"heading": lines.pop(0)} if lines else {"turn_kind": "idle"}
    return values | {"turn_lines": [] if turn_kind == "check" else lines[::-1][:MAX_TURN_LINE_COUNT]}


def _needs_input(context: GameContext) -> bool:
    """Return whether complications or an open check are waiting, in which case the console offers less else."""
    turn, check = context.party.turn, get_check(context)
    has_complications = isinstance(turn, ComplicationTurn) and turn.remaining_complication_count > 0
    return has_complications or bool(check and not check.result)


def build_turn_context(context: GameContext, key: Key | None) -> dict[str, Any]:
    party, turn = context.party, context.party.turn
    values: dict[str, Any] = {
        "turn": turn,
        "turn_kind": "notice" if turn else "idle",
        "turn_scope": f"{party.id}-{party.turn_start_number}-{party.game_time_minutes}",
        "odds": explore.compute_next_odds(context),
        "is_resting": isinstance(turn, RestTurn | CampTurn),
        "needs_input": _needs_input(context),
        "question_offers": [],
        "complication_offers": [],
    }
    match turn:
        case ExploreTurn():
            values |= _build_explore_context(context, turn, key)
        case StageTurn():
            values |= _build_stage_context(context, turn)
        case CampTurn():
            values |= _build_camp_context(context, turn)
        case GroupCheck():
            values["turn_kind"] = "check"
    if isinstance(turn, ComplicationTurn) and values["turn_kind"] != "before_roll":
        values |= _build_complication_context(context, turn)
    return values | _build_entry_context(context, values["turn_kind"])
