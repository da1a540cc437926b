"""The Explore roll, from arriving in an area to the trade."""

from collections.abc import Iterable
from fractions import Fraction

from campaigns.engine.clock import is_night
from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import ExploreRolled, PrayerMade, QuestionsTraded, RollCalled, RollWaived
from campaigns.engine.events.travel import Arrival
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.odds import compute_explore_odds
from campaigns.engine.offers import Offer, require_offer
from campaigns.engine.party.state import Character
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import Band, TagEffect
from campaigns.engine.state import Area
from campaigns.engine.turns import ExploreTurn, NoRollReason


def get_tag_effects(context: GameContext, tag_ids: Iterable[str], procedure_id: str) -> dict[str, TagEffect]:
    """Return what the tags do under a procedure, by tag name."""
    tags = [tag for tag_id, tag in context.ruleset.tags.items() if tag_id in tag_ids]
    return {tag.name: tag.effects[procedure_id] for tag in tags if procedure_id in tag.effects}


def get_explorer_tag_effects(context: GameContext) -> dict[str, TagEffect]:
    explorer = context.explorer
    return get_tag_effects(context, explorer.tags if explorer else (), context.procedure_id)


def require_explorer(context: GameContext) -> Character:
    explorer = context.explorer
    if not explorer:
        raise RuleViolation("Nobody can explore: the party has no active character. Add one, or bring one back.")
    return explorer


def is_dark(context: GameContext, area: Area | None) -> bool:
    party = context.party
    if not area or party.light or party.layer_id or area.is_lit:
        return False
    return not context.procedure.has_daylight or is_night(party.game_time_minutes, context.ruleset.time)


def get_explorer_bonus(context: GameContext) -> int:
    explorer = context.explorer
    return explorer.bonus if explorer and context.ruleset.explorer_bonus else 0


def compute_next_odds(context: GameContext) -> dict[Band, Fraction]:
    turn = context.party.turn
    has_boon = isinstance(turn, ExploreTurn) and turn.is_awaiting_roll and turn.has_boon
    return compute_explore_odds(context.ruleset, get_explorer_bonus(context) - context.party.exhaustion, has_boon)


def get_no_roll_reason(area: Area) -> NoRollReason:
    if isinstance(area, Room) and area.is_passage:
        return "passage"
    return "safe" if area.is_safe else ""


def start_explore_turn(context: GameContext, area: Area, arrival: Arrival, *, is_at_entrance: bool = False) -> None:
    """Open the turn for the area just reached, and roll unless the GM or a player has to act first."""
    turn = ExploreTurn(
        procedure_id=context.procedure_id, is_return=arrival.is_return, no_roll_reason=get_no_roll_reason(area)
    )
    context.party.turn = turn
    minutes = 0 if turn.no_roll_reason == "passage" else context.procedure.minutes
    if is_at_entrance and turn.is_awaiting_roll:
        turn.minutes_due = minutes
    else:
        context.party.game_time_minutes += minutes
    context.log_public_event(arrival)
    needs_input = is_at_entrance or context.uses_real_dice or context.ruleset.explorer_bonus or not context.explorer
    if turn.is_awaiting_roll and not needs_input and not get_prayer_offers(context):
        roll_explore(context)


def require_unrolled_turn(context: GameContext) -> ExploreTurn:
    turn = context.party.turn
    if isinstance(turn, ExploreTurn) and turn.is_awaiting_roll:
        return turn
    if isinstance(turn, ExploreTurn) and turn.roll:
        raise RuleViolation("The dice have already fallen. Undo the roll to change what came before it.")
    raise RuleViolation("No Explore roll is waiting. Move the party, or call for a roll.")


def require_rolled_turn(context: GameContext) -> ExploreTurn:
    turn = context.party.turn
    if not isinstance(turn, ExploreTurn) or not turn.roll:
        raise RuleViolation("That comes with an Explore roll, and none has been made here.")
    return turn


def get_prayer_offers(context: GameContext) -> list[Offer]:
    if not any(effect.can_pray for effect in get_explorer_tag_effects(context).values()):
        return []
    return [Offer(key, context.ruleset.complications[key].name) for key in context.procedure.complications]


@action("explore.pray")
def toggle_prayer(context: GameContext, complication_id: str) -> str:
    turn, offers = require_unrolled_turn(context), get_prayer_offers(context)
    if not offers:
        raise RuleViolation("This Explorer has no class tag that lets them pray.")
    offer = require_offer(offers, complication_id, "complication")
    turn.prayer_complication_id = "" if turn.prayer_complication_id == offer.id else offer.id
    return f"the prayer against {offer.text}"


@action("explore.boon")
def toggle_boon(context: GameContext) -> str:
    turn = require_unrolled_turn(context)
    if not context.ruleset.explorer_bonus:
        raise RuleViolation("Boons belong to the bonus-and-boon variant. Switch it on under House rules.")
    turn.has_boon = not turn.has_boon
    return "the boon"


def roll_for_area(context: GameContext, area: Area, *, has_boon: bool = False) -> ExploreRolled:
    """Roll for one area and log the result. The Explorer moves to the front of the marching order."""
    party, explorer, bonus = context.party, require_explorer(context), get_explorer_bonus(context)
    party.explorer_id = explorer.id
    if (front_character := context.characters[0]) is not explorer:
        explorer.marching_rank = front_character.marching_rank - 1
    roll = context.dice.roll("explore", 3 if has_boon else 2, keep_count=2)
    band = context.ruleset.get_band(roll.total + bonus - party.exhaustion)
    is_blind = is_dark(context, area) and not explorer.sees_in_dark
    event = ExploreRolled(
        explorer_name=explorer.name,
        roll=roll,
        bonus=bonus,
        exhaustion=party.exhaustion,
        question_count=max(0, band.question_count - is_blind),
        complication_count=band.complication_count,
        is_dark=is_blind,
        has_boon=has_boon,
    )
    context.log_public_event(event, explorer.id)
    return event


@action("explore.roll")
def roll_explore(context: GameContext) -> str:
    turn, explorer = require_unrolled_turn(context), require_explorer(context)
    context.party.game_time_minutes += turn.minutes_due
    turn.minutes_due = 0
    if turn.prayer_complication_id:
        name = context.ruleset.complications[turn.prayer_complication_id].name
        context.log_public_event(PrayerMade(explorer_name=explorer.name, complication_name=name), explorer.id)
    result = roll_for_area(context, context.require_position()[1], has_boon=turn.has_boon)
    turn.explorer_id, turn.tags, turn.roll = explorer.id, list(explorer.tags), result.roll
    turn.question_count, turn.complication_count = result.question_count, result.complication_count
    turn.is_explorer_choosing = any(effect.can_choose for effect in get_explorer_tag_effects(context).values())
    return f"the roll in {context.location_name}"


def skip_roll(context: GameContext, turn: ExploreTurn, reason: NoRollReason) -> None:
    """The area takes its time even without the roll."""
    context.party.game_time_minutes += turn.minutes_due
    turn.minutes_due, turn.prayer_complication_id, turn.no_roll_reason = 0, "", reason


@action("explore.waive")
def waive_roll(context: GameContext) -> str:
    skip_roll(context, require_unrolled_turn(context), "waived")
    context.log_public_event(RollWaived())
    return "waiving the roll"


@action("explore.call")
def call_for_roll(context: GameContext) -> str:
    """Open a roll where the rules ask for none: in a passage, a safe area, or another part of a great cavern."""
    _, area = context.require_position()
    if context.party.layer_id:
        raise RuleViolation("A delve is explored in stages, by a group check.")
    turn = context.party.turn
    if isinstance(turn, ExploreTurn) and turn.is_awaiting_roll:
        raise RuleViolation("A roll is already waiting here.")
    is_time_counted = isinstance(turn, ExploreTurn) and turn.no_roll_reason and get_no_roll_reason(area) != "passage"
    end_turn(context)
    minutes_due = 0 if is_time_counted else context.procedure.minutes
    context.party.turn = ExploreTurn(procedure_id=context.procedure_id, minutes_due=minutes_due)
    context.log_public_event(RollCalled())
    return "calling for a roll"


def get_trade_disabled_reason(turn: ExploreTurn) -> str:
    if turn.questions:
        return "The trade closed when a question was asked."
    if turn.complications:
        return "The trade closed when a complication was chosen."
    if not turn.remaining_question_count:
        return "There is no question to give up."
    return "" if turn.remaining_complication_count else "There is no complication to cancel."


@action("explore.trade")
def trade_question(context: GameContext) -> str:
    turn = require_rolled_turn(context)
    if not turn.remaining_question_count or not turn.remaining_complication_count:
        raise RuleViolation(get_trade_disabled_reason(turn))
    context.require_override(get_trade_disabled_reason(turn), "Trade anyway")
    turn.question_count -= 1
    turn.complication_count -= 1
    turn.trade_count += 1
    context.log_public_event(QuestionsTraded())
    return "the trade"
