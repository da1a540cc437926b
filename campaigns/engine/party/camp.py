"""The rest under group-check rules: Stealth, the ambush roll, rations and recovery."""

from fractions import Fraction

from campaigns.engine.context import GameContext
from campaigns.engine.delve.stages import create_finding
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.party import (
    AmbushDifficulty,
    AmbushRolled,
    CampMade,
    FoodShared,
    MealEaten,
    NumberChanged,
    RationPassed,
    RestActivityChosen,
    RestBroken,
)
from campaigns.engine.exploration.turn_end import swap_spent_points
from campaigns.engine.hexcrawl.shelter import is_protected_area
from campaigns.engine.limits import MAX_DANGER, MAX_NUMBER, Delta
from campaigns.engine.party.checks import create_check, get_current_danger, interrupt_turn
from campaigns.engine.party.state import Character
from campaigns.engine.party.valor import MIN_D6_DC
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.turns import CampTurn, RestActivity, StageTurn


def uses_camp_rules(context: GameContext) -> bool:
    return bool(context.party.layer_id) or context.ruleset.rests == "everywhere"


def start_camp(context: GameContext, is_night: bool, minutes: int) -> None:
    """Open the turn. The rest is logged with the ambush roll, because until then the party can still move on."""
    area = context.area
    is_respite = is_protected_area(area) or (isinstance(area, DelveLocation) and area.role == "respite")
    danger = get_current_danger(context)
    context.party.turn = CampTurn(is_night=is_night, minutes=minutes, danger=danger, is_respite=is_respite)


def _require_camp(context: GameContext, *phases: str) -> CampTurn:
    camp = context.party.turn
    if not isinstance(camp, CampTurn):
        raise RuleViolation("The party is not resting.")
    if camp.phase not in phases:
        raise RuleViolation("This is not the moment for that in the rest.")
    return camp


def compute_ambush_dc(ruleset: Ruleset, danger: int, *, is_hidden: bool = False) -> int:
    return max(MIN_D6_DC, ruleset.ambush_dc + danger - is_hidden)


def compute_ambush_difficulty(ruleset: Ruleset, camp: CampTurn) -> AmbushDifficulty:
    if camp.is_respite:
        return AmbushDifficulty(MIN_D6_DC, is_respite=True)
    dc = compute_ambush_dc(ruleset, camp.danger, is_hidden=camp.is_hidden)
    return AmbushDifficulty(dc, ruleset.ambush_dc, camp.danger, ruleset.check_skills["hide"] if camp.is_hidden else "")


def compute_d6_chance(dc: int) -> Fraction:
    return Fraction(max(0, 7 - dc), 6)


@action("camp.adjust_danger", idempotent=False)
def adjust_camp_danger(context: GameContext, delta: Delta) -> str:
    camp = _require_camp(context, "watch")
    if not 1 <= camp.danger + delta <= MAX_DANGER:
        raise RuleViolation(f"Danger runs from 1 to {MAX_DANGER}.")
    context.log_public_event(
        NumberChanged(change=NumberChange("Danger of this rest", camp.danger, camp.danger + delta))
    )
    camp.danger += delta
    return "the change of Danger"


@action("camp.hide")
def call_hiding_check(context: GameContext) -> str:
    camp = _require_camp(context, "watch")
    if camp.check:
        raise RuleViolation("The party has one try at hiding before a rest.")
    camp.check = create_check(context, "hide", context.ruleset.check_skills["hide"], camp.danger)
    return "the try at hiding"


@action("camp.roll_ambush")
def roll_ambush(context: GameContext) -> str:
    camp = _require_camp(context, "watch")
    difficulty = compute_ambush_difficulty(context.ruleset, camp)
    camp.ambush_face, camp.check = context.dice.roll("ambush", 1).total, None
    context.log_public_event(CampMade(is_night=camp.is_night))
    context.party.game_time_minutes += camp.minutes
    context.log_public_event(AmbushRolled(face=camp.ambush_face, difficulty=difficulty))
    if camp.ambush_face < difficulty.dc:
        camp.phase = "found"
        camp.check = create_check(context, "alert", context.ruleset.check_skills["alert"], camp.danger)
    else:
        camp.phase = "meal"
        if not get_characters_without_rations(context):
            eat_meal(context)
    return "the ambush roll"


def break_camp(context: GameContext, camp: CampTurn, *, is_alert: bool) -> None:
    finding = create_finding(context, "medium" if is_alert else "ambush", camp.danger)
    context.party.turn = StageTurn(purpose="broken_rest", check=camp.check, finding=finding)
    context.log_public_event(RestBroken(title=finding.title))


def get_characters_without_rations(context: GameContext) -> list[Character]:
    return [character for character in context.active_characters if not character.rations]


@action("camp.pass_ration")
def pass_ration(context: GameContext, giver_id: str, recipient_id: str) -> str:
    _require_camp(context, "watch", "meal")
    giver, recipient = context.require_active_member(giver_id), context.require_active_member(recipient_id)
    if recipient.rations:
        raise RuleViolation(f"{recipient.name} already has a ration.")
    if not giver.rations:
        raise RuleViolation(f"{giver.name} has no ration to pass.")
    giver.rations -= 1
    recipient.rations += 1
    event = RationPassed(giver_name=giver.name, recipient_name=recipient.name, remaining_rations=giver.rations)
    context.log_public_event(event, recipient.id)
    return "passing the ration"


@action("camp.share_food")
def share_food(context: GameContext) -> str:
    _require_camp(context, "watch", "meal")
    if not context.party.food:
        raise RuleViolation("There is no Food to share out.")
    context.party.food -= 1
    for character in context.active_characters:
        character.rations = min(MAX_NUMBER, character.rations + 1)
    context.log_public_event(FoodShared(remaining_food=context.party.food))
    return "sharing out Food"


@action("camp.eat")
def eat_meal(context: GameContext) -> str:
    camp, party = _require_camp(context, "meal"), context.party
    unfed_names = tuple(character.name for character in get_characters_without_rations(context))
    fed_characters = [character for character in context.active_characters if character.rations]
    for character in fed_characters:
        camp.spent_points_before_meal[character.id] = character.fort_spent, character.ref_spent, character.will_spent
        character.rations -= 1
        character.refill_points()
    camp.phase = "over"
    cleared_exhaustion = 0 if unfed_names else party.exhaustion
    party.exhaustion -= cleared_exhaustion
    fed_names = tuple(character.name for character in fed_characters)
    context.log_public_event(
        MealEaten(fed_names=fed_names, unfed_names=unfed_names, cleared_exhaustion=cleared_exhaustion)
    )
    return "the meal"


@action("camp.choose_activity")
def choose_activity(context: GameContext, character_id: str, activity: RestActivity) -> str:
    camp, character = _require_camp(context, "over"), context.require_active_member(character_id)
    if character.id not in camp.spent_points_before_meal:
        raise RuleViolation(f"{character.name} did not eat, and so has no activity.")
    if character.id in camp.activities:
        raise RuleViolation(f"{character.name} has already done one thing in this rest.")
    camp.activities[character.id] = activity
    context.log_public_event(RestActivityChosen(character_name=character.name, activity=activity), character.id)
    if activity == "check":
        # Activities come before recovery, so the check draws on the points from before the meal.
        swap_spent_points(context, camp)
        check = create_check(context, "free", next(iter(character.skills or context.ruleset.skills)))
        check.leader_id = character.id
        interrupt_turn(context, check)
    return f"{character.name}’s activity"
