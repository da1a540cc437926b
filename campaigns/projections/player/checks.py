"""Group checks and the ambush roll, as the players see them."""

from fractions import Fraction

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.events.party import CheckRolled
from campaigns.engine.party.camp import compute_ambush_difficulty, compute_d6_chance
from campaigns.engine.party.checks import compute_check_chance, compute_check_terms, get_available_points
from campaigns.engine.turns import CampTurn, CheckResult, GroupCheck, StageTurn
from campaigns.log.messages.party import format_check_arithmetic
from campaigns.projections.player.party import get_color_indexes

TITLES_BY_PURPOSE = {
    "free": "A group check",
    "steady": "Steadying the party",
    "stage": "Exploring",
    "hide": "Hiding before the rest",
    "alert": "Is it an ambush?",
}


class PlayerContributorView(Struct, frozen=True):
    name: str
    color_index: int
    given_points: int
    available_points: int = 0


class PlayerOpenCheckView(Struct, frozen=True, kw_only=True):
    title: str
    skill: str
    stat: str
    leader_name: str
    is_skilled: bool
    contributors: list[PlayerContributorView]
    extra_dice: int
    dice_count: int
    bonus: int
    madness: int
    opposition_text: str
    chance: Fraction


class PlayerDieView(Struct, frozen=True):
    color_index: int
    face: int
    rerolled_face: int


class PlayerCheckResultView(Struct, frozen=True, kw_only=True):
    skill: str
    leader_name: str
    is_success: bool
    arithmetic: str
    contributors: list[PlayerContributorView]
    extra_dice: int
    dice: list[PlayerDieView]
    foe_faces: tuple[int, ...]


class PlayerWatchView(Struct, frozen=True):
    dc: int
    chance: Fraction


def build_open_check_view(context: GameContext, check: GroupCheck) -> PlayerOpenCheckView:
    terms, color_indexes, turn = compute_check_terms(context, check), get_color_indexes(context), context.party.turn
    title = TITLES_BY_PURPOSE[check.purpose]
    if isinstance(turn, StageTurn) and turn.destination_id and context.party.site_id:
        destination_name = context.get_knowledge(context.party.site_id).get("name", turn.destination_id)
        title = f"Navigating to {destination_name}" if destination_name else "Navigating"
    contributors = [
        PlayerContributorView(
            character.name,
            color_indexes[character.id],
            check.pool.get(character.id, 0),
            get_available_points(context, check, character),
        )
        for character in context.characters
        if character.status == "active" or check.pool.get(character.id)
    ]
    return PlayerOpenCheckView(
        title=title,
        skill=check.skill,
        stat=context.ruleset.skills[check.skill].upper(),
        leader_name=terms.leader.name,
        is_skilled=terms.is_skilled,
        contributors=contributors,
        extra_dice=check.extra_dice,
        dice_count=terms.dice_count,
        bonus=check.bonus,
        madness=terms.madness,
        opposition_text=terms.opposition_text,
        chance=compute_check_chance(context, check),
    )


def build_check_result_view(
    context: GameContext, check: GroupCheck, result: CheckResult, event: CheckRolled
) -> PlayerCheckResultView:
    """`check` and `result` supply only the colors of the dice. `check.pool` is in the order of `event.spent_points`."""
    color_indexes = get_color_indexes(context)
    contributors = [
        PlayerContributorView(name, color_indexes.get(character_id, 0), points)
        for character_id, (name, points) in zip(check.pool, event.spent_points, strict=False)
    ]
    return PlayerCheckResultView(
        skill=event.skill,
        leader_name=event.leader_name,
        is_success=event.is_success,
        arithmetic=format_check_arithmetic(event),
        contributors=contributors,
        extra_dice=event.extra_dice,
        dice=[
            PlayerDieView(color_indexes.get(die.contributor_id or "", 0), die.face, die.rerolled_face)
            for die in result.dice
        ],
        foe_faces=event.foe_roll.faces if event.foe_roll else (),
    )


def build_watch_view(context: GameContext, camp: CampTurn) -> PlayerWatchView:
    dc = compute_ambush_difficulty(context.ruleset, camp).dc
    return PlayerWatchView(dc, compute_d6_chance(dc))
