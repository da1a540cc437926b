"""The GM's direct changes to the party: who explores, − and + on every number, and notes."""

from typing import Literal

from campaigns.engine.clock import MAX_TIME_MINUTES
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.exploration import NoteWritten
from campaigns.engine.events.party import ClockChanged, MarchingOrderChanged, NumberChanged, StatusChanged
from campaigns.engine.events.travel import PartySwitched
from campaigns.engine.exploration.explore import get_prayer_offers
from campaigns.engine.limits import MAX_NUMBER, Delta, Text
from campaigns.engine.party.state import Character, CharacterStatus, Party
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import STATS
from campaigns.engine.turns import ComplicationTurn, ExploreTurn

MAX_TURN_COUNT = 20
CHARACTER_FIELD_LABELS = {
    "rations": "rations",
    "valor": "Valor",
    "madness": "Madness",
    "sanity_damage": "Sanity damage",
}


def _compute_change(label: str, before: int, delta: int, maximum: int = MAX_NUMBER) -> NumberChange:
    if before + delta < 0:
        raise RuleViolation(f"{label} cannot go below 0.")
    if before + delta > maximum and delta > 0:
        raise RuleViolation(f"{label} cannot go above {maximum}.")
    return NumberChange(label, before, before + delta)


@action("party.adjust", idempotent=False)
def adjust_supply(context: GameContext, field: Literal["light", "food", "exhaustion"], delta: Delta) -> str:
    change = _compute_change(field.capitalize(), getattr(context.party, field), delta)
    setattr(context.party, field, change.after)
    context.log_public_event(NumberChanged(change=change))
    return f"{change.label} {change.before} → {change.after}"


def require_valid_time(minutes: int) -> None:
    if not 0 <= minutes <= MAX_TIME_MINUTES:
        raise RuleViolation("The clock runs from day 1 for a thousand years, and no further.")


@action("party.adjust_clock", idempotent=False)
def adjust_clock(context: GameContext, delta: Delta) -> str:
    before = context.party.game_time_minutes
    require_valid_time(before + delta)
    context.party.game_time_minutes += delta
    context.log_public_event(ClockChanged(before=before, after=before + delta))
    return "the change of time"


@action("turn.adjust", idempotent=False)
def adjust_turn(context: GameContext, field: Literal["questions", "complications"], delta: Delta) -> str:
    turn = context.party.turn
    is_awaiting_roll = isinstance(turn, ExploreTurn) and turn.is_awaiting_roll
    if field == "questions" and isinstance(turn, ExploreTurn) and turn.roll:
        change = _compute_change("Questions left", turn.remaining_question_count, delta, MAX_TURN_COUNT)
        turn.question_count = sum(not question.is_free for question in turn.questions) + change.after
    elif field == "complications" and isinstance(turn, ComplicationTurn) and not is_awaiting_roll:
        change = _compute_change("Complications left", turn.remaining_complication_count, delta, MAX_TURN_COUNT)
        turn.complication_count = len(turn.complications) + change.after
    else:
        raise RuleViolation("This turn has no such number.")
    context.log_public_event(NumberChanged(change=change))
    return f"the change of {field}"


@action("character.adjust", idempotent=False)
def adjust_character(context: GameContext, character_id: str, field: str, delta: Delta) -> str:
    character = context.require_member(character_id)
    if field in STATS:
        label = f"{character.name}’s {field.upper()}"
        change = _compute_change(label, character.get_points(field), delta, character.get_max_points(field))
        character.set_points(field, change.after)
    elif field in CHARACTER_FIELD_LABELS:
        label = f"{character.name}’s {CHARACTER_FIELD_LABELS[field]}"
        change = _compute_change(label, getattr(character, field), delta)
        setattr(character, field, change.after)
    else:
        raise RuleViolation("A character has no such number.")
    context.log_public_event(NumberChanged(change=change), character.id)
    return f"the change to {label}"


def _clear_stale_prayer(context: GameContext, previous_explorer: Character | None) -> None:
    turn = context.party.turn
    is_stale = context.explorer is not previous_explorer or not get_prayer_offers(context)
    if isinstance(turn, ExploreTurn) and turn.is_awaiting_roll and is_stale:
        turn.prayer_complication_id = ""


@action("party.choose_explorer")
def choose_explorer(context: GameContext, character_id: str) -> str:
    character, previous_explorer = context.require_active_member(character_id), context.explorer
    context.party.explorer_id = character.id
    _clear_stale_prayer(context, previous_explorer)
    return f"choosing {character.name} as Explorer"


@action("party.reorder", idempotent=False)
def change_marching_order(context: GameContext, character_id: str, delta: Delta) -> str:
    moved_character, characters = context.require_member(character_id), context.characters
    index = characters.index(moved_character) + delta
    if not 0 <= index < len(characters):
        raise RuleViolation(f"{moved_character.name} is already at the {'front' if delta < 0 else 'back'}.")
    if explorer := context.explorer:
        # The default Explorer is whoever walks in front, and reordering must not change who explores.
        context.party.explorer_id = explorer.id
    characters.remove(moved_character)
    characters.insert(index, moved_character)
    for rank, character in enumerate(characters, start=-len(characters)):
        character.marching_rank = rank
    context.log_public_event(MarchingOrderChanged(names=tuple(character.name for character in characters)))
    return "the change of marching order"


@action("character.set_status")
def set_character_status(context: GameContext, character_id: str, status: CharacterStatus) -> str:
    character, previous_explorer = context.require_member(character_id), context.explorer
    if character.status == status:
        raise RuleViolation(f"{character.name} is already {status}.")
    event = StatusChanged(character_name=character.name, before=character.status, after=status)
    context.log_public_event(event, character.id)
    character.status = status
    _clear_stale_prayer(context, previous_explorer)
    return f"marking {character.name} {status}"


@action("party.switch")
def switch_party(context: GameContext, party_id: str) -> str:
    """The party that leaves play keeps its position, its clock and its turn."""
    party = context.get(Party, party_id)
    if party.is_in_play or party.is_archived:
        raise RuleViolation(f"{party.name} is {'already in play' if party.is_in_play else 'archived'}.")
    context.party.is_in_play, party.is_in_play = False, True
    context.party = party
    context.log_public_event(PartySwitched(party_name=party.name))
    return f"switching to {party.name}"


@action("note.write")
def write_note(context: GameContext, text: Text, public: bool = False) -> str:
    if not text:
        raise RuleViolation("Type the note first.")
    (context.log_public_event if public else context.log_gm_event)(NoteWritten(text=text))
    return "the note"
