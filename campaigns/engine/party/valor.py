"""Valor, Sanity, and death in battle."""

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.party import CharacterKilled, FightWon, SanityChecked, SanityRoll
from campaigns.engine.formatting import format_count
from campaigns.engine.limits import MAX_NUMBER
from campaigns.engine.party.adjustments import set_character_status
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import Horror
from campaigns.engine.turns import CampTurn, GroupCheck, StageTurn

MIN_D6_DC = 2


def uses_character_points(context: GameContext) -> bool:
    """Return False for a group that plays only the one-roll rules, whose screens omit these numbers."""
    has_points_in_use = any(
        character.has_spent_points or character.valor or character.madness or character.sanity_damage
        for character in context.active_characters
    )
    party = context.party
    return has_points_in_use or bool(party.layer_id) or isinstance(party.turn, GroupCheck | CampTurn | StageTurn)


@action("fight.win")
def win_fight(context: GameContext) -> str:
    characters = context.active_characters
    for character in characters:
        character.valor = min(MAX_NUMBER, character.valor + 1)
    context.log_public_event(FightWon(valor=tuple((character.name, character.valor) for character in characters)))
    return "the victory"


@action("character.fall")
def kill_character(context: GameContext, character_id: str) -> str:
    fallen_character = context.require_active_member(character_id)
    set_character_status(context, fallen_character.id, "fallen")
    fallen_character.valor = 0
    for character in context.active_characters:
        character.valor = 0
        character.sanity_damage = min(MAX_NUMBER, character.sanity_damage + fallen_character.level)
    event = CharacterKilled(character_name=fallen_character.name, level=fallen_character.level)
    context.log_public_event(event, fallen_character.id)
    return f"the death of {fallen_character.name}"


def compute_sanity_dc(horror: Horror, valor: int) -> int:
    return max(MIN_D6_DC, horror.dc - valor)


@action("sanity.check")
def check_sanity(context: GameContext, horror_id: str) -> str:
    """Roll a die for each active character, in marching order. Madness is for the GM to add."""
    characters, horror = context.active_characters, context.ruleset.sanity.get(horror_id)
    if not horror or not characters:
        raise RuleViolation("The rules have no such horror." if characters else "Nobody is active to roll.")
    faces = context.dice.roll("sanity", len(characters)).faces
    if not faces:
        face_count = format_count(len(characters), "face")
        raise RuleViolation(f"Each character has a die of their own: type {face_count}, not a total.")
    rolls = []
    for character, face in zip(characters, faces, strict=True):
        dc = compute_sanity_dc(horror, character.valor)
        damage = horror.damage if face < dc else 0
        character.sanity_damage = min(MAX_NUMBER, character.sanity_damage + damage)
        rolls.append(SanityRoll(character.id, character.name, face, dc, damage))
    context.log_public_event(SanityChecked(horror=horror_id, rolls=tuple(rolls)))
    return "the Sanity check"
