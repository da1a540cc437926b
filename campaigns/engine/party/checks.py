"""Group checks: building the pool, and its exact chance."""

from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import compute_survival_dc
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.turn_end import resume_paused_turn
from campaigns.engine.formatting import format_count, format_integer
from campaigns.engine.limits import MAX_DANGER, MAX_DICE_COUNT, Delta
from campaigns.engine.odds import compute_chance_against_dc, compute_chance_against_foes
from campaigns.engine.party.state import Character, Pool
from campaigns.engine.registry import action
from campaigns.engine.turns import CampTurn, CheckPurpose, GroupCheck, StageTurn

CheckField = Literal["danger", "foe_count", "extra_dice", "bonus"]
# The label, minimum and maximum of each.
CHECK_FIELDS: dict[CheckField, tuple[str, int, int]] = {
    "danger": ("Danger", 1, MAX_DANGER),
    "foe_count": ("number of foes", 1, MAX_DICE_COUNT),
    "extra_dice": ("extra dice", 0, MAX_DICE_COUNT),
    "bonus": ("bonus", -99, 99),
}


class CheckTerms(Struct, frozen=True):
    leader: Character
    is_skilled: bool
    dice_count: int
    madness: int
    dc: int
    opposition_text: str


def get_check(context: GameContext) -> GroupCheck | None:
    turn = context.party.turn
    if isinstance(turn, StageTurn | CampTurn):
        return turn.check
    return turn if isinstance(turn, GroupCheck) else None


def require_open_check(context: GameContext) -> GroupCheck:
    check = get_check(context)
    if not check or check.result:
        raise RuleViolation("That check has been rolled." if check else "No group check is being put together.")
    return check


def compute_party_madness(context: GameContext) -> int:
    return sum(character.madness for character in context.active_characters) if context.ruleset.madness else 0


def get_current_danger(context: GameContext) -> int:
    layer = context.layer
    return layer.danger if layer else 1


def get_available_points(context: GameContext, check: GroupCheck, character: Character) -> int:
    return character.get_points(context.ruleset.skills[check.skill]) if character.status == "active" else 0


def count_pool_dice(check: GroupCheck) -> int:
    return sum(check.pool.values()) + check.extra_dice


def compute_check_terms(context: GameContext, check: GroupCheck) -> CheckTerms:
    ruleset, leader, layer = context.ruleset, context.get(Character, check.leader_id), context.layer
    if check.purpose == "steady":
        dc = ruleset.steady_dc + compute_party_madness(context)
    elif check.purpose == "stage" and layer:
        dc = compute_survival_dc(ruleset, layer)
    else:
        dc = ruleset.compute_scaled_dc(check.difficulty, check.danger if check.is_scaled else 1)
    madness = 0 if context.party.is_steadied or check.purpose == "steady" else compute_party_madness(context)
    opposition_text = f"{format_count(check.foe_count, 'foe')}, a die each" if check.foe_count else f"DC {dc}"
    return CheckTerms(leader, check.skill in leader.skills, count_pool_dice(check), madness, dc, opposition_text)


def compute_check_chance(context: GameContext, check: GroupCheck) -> Fraction:
    terms = compute_check_terms(context, check)
    modifier = check.bonus - terms.madness
    if check.foe_count:
        return compute_chance_against_foes(terms.dice_count, terms.is_skilled, modifier, check.foe_count)
    return compute_chance_against_dc(terms.dice_count, terms.is_skilled, terms.dc - modifier)


def _add_pool_die(context: GameContext, check: GroupCheck) -> bool:
    """Take one die from whoever has the most points left; in a rest, first from those about to recover."""
    camp = check.paused_turn or context.party.turn
    recovering_ids = camp.spent_points_before_meal if isinstance(camp, CampTurn) and camp.is_recovery_deferred else {}
    spare_points = {
        character.id: get_available_points(context, check, character) - check.pool.get(character.id, 0)
        for character in context.active_characters
    }
    candidate_ids = [character_id for character_id, points in spare_points.items() if points > 0]
    if not candidate_ids or count_pool_dice(check) >= MAX_DICE_COUNT:
        return False
    chosen_id = max(
        candidate_ids, key=lambda character_id: (character_id in recovering_ids, spare_points[character_id])
    )
    check.pool[chosen_id] = check.pool.get(chosen_id, 0) + 1
    return True


def _apply_skill(context: GameContext, check: GroupCheck, skill: str) -> None:
    """Offer the last leader and pool for `skill`. Other characters make up the points that one no longer has."""
    characters = context.active_characters
    if not characters:
        raise RuleViolation("A group check needs an active character.")
    last_pool = context.party.last_pools.get(skill, Pool("", {}))
    check.skill = skill
    check.leader_id = max(characters, key=lambda leader: (leader.id == last_pool.leader_id, skill in leader.skills)).id
    check.pool = {
        character.id: min(last_pool.points[character.id], get_available_points(context, check, character))
        for character in characters
        if character.id in last_pool.points
    }
    while sum(check.pool.values()) < sum(last_pool.points.values()) and _add_pool_die(context, check):
        pass
    check.extra_dice = min(check.extra_dice, MAX_DICE_COUNT - sum(check.pool.values()))
    check.foe_count = context.ruleset.foes + check.danger if skill in context.ruleset.opposed else 0


def create_check(context: GameContext, purpose: CheckPurpose, skill: str, danger: int = 0) -> GroupCheck:
    layer = context.layer
    difficulty = layer.difficulty if layer else "medium"
    check = GroupCheck(purpose=purpose, danger=danger or get_current_danger(context), difficulty=difficulty)
    _apply_skill(context, check, skill)
    return check


def interrupt_turn(context: GameContext, check: GroupCheck) -> None:
    resume_paused_turn(context)
    turn = context.party.turn
    assert not isinstance(turn, GroupCheck)
    check.paused_turn, context.party.turn = turn, check


@action("check.call")
def call_check(context: GameContext) -> str:
    interrupt_turn(context, create_check(context, "free", next(iter(context.ruleset.skills))))
    return "calling a group check"


@action("check.steady")
def steady_party(context: GameContext) -> str:
    if not compute_party_madness(context):
        raise RuleViolation("Nobody has any Madness, so the party needs no steadying.")
    interrupt_turn(context, create_check(context, "steady", context.ruleset.check_skills["steady"]))
    return "the try at steadying the party"


@action("check.close")
def close_check(context: GameContext) -> str:
    turn = context.party.turn
    if isinstance(turn, GroupCheck):
        resume_paused_turn(context)
    elif require_open_check(context).purpose == "alert":
        raise RuleViolation("The party has been found, and this check decides the ambush. Roll it, even with no dice.")
    elif isinstance(turn, CampTurn):
        turn.check = None
    else:
        context.party.turn = None
    return "closing the check"


@action("check.set_skill")
def set_skill(context: GameContext, skill: str) -> str:
    check = require_open_check(context)
    if skill not in context.ruleset.skills:
        raise RuleViolation("The rules have no such skill.")
    if check.purpose != "free":
        raise RuleViolation(f"This check is always {check.skill}.")
    _apply_skill(context, check, skill)
    return f"choosing {skill}"


@action("check.set_leader")
def set_leader(context: GameContext, character_id: str) -> str:
    character = context.require_active_member(character_id)
    require_open_check(context).leader_id = character.id
    return f"choosing {character.name} to lead"


@action("check.set_difficulty")
def set_difficulty(context: GameContext, difficulty: str) -> str:
    """`difficulty` is one of the ruleset's, or "foes" for an opposed check."""
    check = require_open_check(context)
    if check.purpose != "free":
        raise RuleViolation("The rules set what this check is against. To ease or harden it, use the bonus.")
    if difficulty == "foes":
        check.foe_count = check.foe_count or context.ruleset.foes + check.danger
    elif difficulty in context.ruleset.difficulties:
        check.difficulty, check.foe_count = difficulty, 0
    else:
        raise RuleViolation("The rules have no such difficulty.")
    return "the change of difficulty"


@action("check.toggle_scaling")
def toggle_scaling(context: GameContext) -> str:
    check = require_open_check(context)
    check.is_scaled = not check.is_scaled
    return "the change of scaling"


def _require_pool_within_limit(check: GroupCheck) -> None:
    if count_pool_dice(check) > MAX_DICE_COUNT:
        raise RuleViolation(f"A pool holds at most {MAX_DICE_COUNT} dice.")


def require_points(context: GameContext, check: GroupCheck, character: Character, points: int) -> None:
    available_points = get_available_points(context, check, character)
    if points > available_points:
        stat = context.ruleset.skills[check.skill].upper()
        cause = f"has {available_points} {stat}" if character.status == "active" else f"is {character.status}"
        raise RuleViolation(f"{character.name} {cause}, and cannot give {points}.")


@action("check.adjust_contribution", idempotent=False)
def adjust_contribution(context: GameContext, character_id: str, delta: Delta) -> str:
    check, character = require_open_check(context), context.require_member(character_id)
    points = check.pool.get(character.id, 0) + delta
    if points < 0:
        raise RuleViolation(f"{character.name} has no dice in the pool to take back.")
    if delta > 0:
        require_points(context, check, character, points)
    check.pool[character.id] = points
    _require_pool_within_limit(check)
    return f"the change to {character.name}’s dice"


@action("check.adjust", idempotent=False)
def adjust_check(context: GameContext, field: CheckField, delta: Delta) -> str:
    check, (label, minimum, maximum) = require_open_check(context), CHECK_FIELDS[field]
    value = getattr(check, field) + delta
    if not minimum <= value <= maximum:
        raise RuleViolation(f"The {label} must stay from {format_integer(minimum)} to {maximum}.")
    setattr(check, field, value)
    if field == "danger" and check.foe_count:
        check.foe_count = min(MAX_DICE_COUNT, max(1, check.foe_count + delta))
    _require_pool_within_limit(check)
    return f"the change of {label}"


@action("check.fill_pool")
def fill_pool(context: GameContext, percent: Annotated[int, Meta(ge=0, le=100)]) -> str:
    """Take the fewest dice that give a chance of `percent`, or all that there are."""
    check = require_open_check(context)
    check.pool = {}
    while compute_check_chance(context, check) * 100 < percent and _add_pool_die(context, check):
        pass
    return "filling the pool"
