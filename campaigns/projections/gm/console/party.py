"""The party, its open threads, and the pool of a group check."""

from typing import Any

from msgspec import Struct

from campaigns.engine.clock import is_night
from campaigns.engine.context import GameContext
from campaigns.engine.exploration.rest import compute_rest_complication_count
from campaigns.engine.exploration.threads import get_open_threads
from campaigns.engine.formatting import format_count, format_modifier
from campaigns.engine.party.adjustments import CHARACTER_FIELD_LABELS
from campaigns.engine.party.camp import uses_camp_rules
from campaigns.engine.party.checks import (
    compute_check_chance,
    compute_check_terms,
    compute_party_madness,
    get_available_points,
    get_check,
)
from campaigns.engine.party.state import Character, Party
from campaigns.engine.party.valor import uses_character_points
from campaigns.engine.ruleset.schema import STATS
from campaigns.engine.turns import GroupCheck

NUMBER_KEY_COUNT = 9
COLOR_COUNT = 8
MAX_THREAD_COUNT = 30
FIELD_LABELS = {field: label[0].upper() + label[1:] for field, label in CHARACTER_FIELD_LABELS.items()}


class Member(Struct, frozen=True):
    id: str
    name: str
    status: str
    number: int  # the character's number key
    is_explorer: bool
    summary: str


def _summarize_character(context: GameContext, character: Character, *, has_points: bool) -> str:
    if character.status != "active":
        return character.status.capitalize()
    parts = [", ".join(tag.name for tag_id, tag in context.ruleset.tags.items() if tag_id in character.tags)]
    if has_points:
        parts += [f"{stat.upper()} {character.get_points(stat)}" for stat in STATS]
        values = {label: getattr(character, field) for field, label in FIELD_LABELS.items()}
        parts += [f"{label} {value}" for label, value in values.items() if value or label == "Rations"]
    return " · ".join(filter(None, parts))


def build_members(context: GameContext) -> list[Member]:
    """Number the characters in creation order, so that a change of marching order moves nobody's key."""
    characters = context.find(Character, party_id=context.party.id)
    if len(characters) > NUMBER_KEY_COUNT:
        characters.sort(key=lambda character: character.status == "fallen")
    explorer, has_points = context.explorer, uses_character_points(context)
    return [
        Member(
            character.id,
            character.name,
            character.status,
            number,
            character is explorer,
            _summarize_character(context, character, has_points=has_points),
        )
        for number, character in enumerate(characters, start=1)
    ]


def _describe_rest_cost(context: GameContext, *, at_night: bool) -> str:
    if uses_camp_rules(context):
        return "With an ambush roll"
    return format_count(compute_rest_complication_count(context, at_night), "complication")


def _build_pool_context(context: GameContext, check: GroupCheck) -> dict[str, Any]:
    ruleset, terms = context.ruleset, compute_check_terms(context, check)
    stat = ruleset.skills[check.skill].upper()
    return {
        "check_terms": terms,
        "check_chance": compute_check_chance(context, check),
        "check_difficulty": "foes" if check.foe_count else check.difficulty,
        "difficulty_labels": {key: f"{key.capitalize()} {dc}" for key, dc in ruleset.difficulties.items()}
        | {"foes": "Foes"},
        "skill_options": [(skill, skill) for skill in ruleset.skills],
        "leader_options": [(character.id, character.name) for character in context.active_characters],
        "contributor_notes": {
            character.id: f"{'skilled · ' if check.skill in character.skills else ''}"
            f"{get_available_points(context, check, character)} {stat}"
            for character in context.characters
        },
        "pool_summary": format_count(terms.dice_count, "die", "dice")
        + format_modifier(check.bonus, "bonus")
        + format_modifier(-terms.madness, "Madness")
        + (", 1s rerolled" if terms.is_skilled else "")
        + (", steadied" if context.party.is_steadied else ""),
    }


def build_party_context(context: GameContext) -> dict[str, Any]:
    members, threads, check = build_members(context), get_open_threads(context), get_check(context)
    values = {
        "party": context.party,
        "other_parties": [party for party in context.find(Party) if not party.is_in_play],
        "members": members,
        "color_classes": {member.id: f"color-{index % COLOR_COUNT + 1}" for index, member in enumerate(members)},
        "active_characters": context.active_characters,
        "explorer": context.explorer,
        "has_madness": compute_party_madness(context) > 0,
        "is_night": is_night(context.party.game_time_minutes, context.ruleset.time),
        "rest_costs": [_describe_rest_cost(context, at_night=at_night) for at_night in (False, True)],
        "threads": threads[::-1][:MAX_THREAD_COUNT],
        "thread_count": len(threads),
        "check": check,
    }
    return values | _build_pool_context(context, check) if check and not check.result else values
