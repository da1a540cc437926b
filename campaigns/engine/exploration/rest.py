"""Safe areas, and the one-roll rest."""

from campaigns.engine.clock import compute_night_rest_minutes
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import RestTaken, SafetyChanged
from campaigns.engine.exploration.explore import skip_roll
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.hexcrawl.shelter import find_prepared_shelter, is_protected_area
from campaigns.engine.limits import Text
from campaigns.engine.party.camp import start_camp, uses_camp_rules
from campaigns.engine.registry import action
from campaigns.engine.turns import ExploreTurn, RestTurn
from campaigns.engine.world.changes import advance_site


@action("area.make_safe")
def make_area_safe(context: GameContext, note: Text = "") -> str:
    _, area = context.require_position()
    if area.is_safe:
        raise RuleViolation(f"{context.location_name} is already safe.")
    context.update(area, is_safe=True, safety_note=note)
    turn = context.party.turn
    if isinstance(turn, ExploreTurn) and turn.is_awaiting_roll:
        skip_roll(context, turn, "safe")
    context.log_public_event(SafetyChanged(is_safe=True, text=note))
    return f"making {context.location_name} safe"


@action("area.make_unsafe")
def make_area_unsafe(context: GameContext) -> str:
    _, area = context.require_position()
    if not area.is_safe:
        raise RuleViolation(f"{context.location_name} is not marked safe.")
    context.update(area, is_safe=False, safety_note="")
    context.log_public_event(SafetyChanged(is_safe=False))
    return f"making {context.location_name} unsafe"


def compute_rest_complication_count(context: GameContext, is_night: bool) -> int:
    if is_protected_area(context.area):
        return 0
    return context.procedure.night_complications if is_night else context.procedure.rest_complications


@action("rest.start")
def start_rest(context: GameContext, night: bool = False) -> str:
    end_turn(context)
    party, time_rules = context.party, context.ruleset.time
    minutes = compute_night_rest_minutes(party.game_time_minutes, time_rules) if night else time_rules.rest_minutes
    if uses_camp_rules(context):
        start_camp(context, night, minutes)
    else:
        _take_rest(context, night, minutes)
    find_prepared_shelter(context)
    advance_site(context, context.site)
    return "the rest"


def _take_rest(context: GameContext, is_night: bool, minutes: int) -> None:
    party, complication_count = context.party, compute_rest_complication_count(context, is_night)
    fed_characters = [
        character for character in context.active_characters if character.has_spent_points and character.rations
    ]
    for character in fed_characters:
        character.rations -= 1
        character.refill_points()
    cleared_exhaustion, party.exhaustion = party.exhaustion, 0
    context.log_public_event(
        RestTaken(
            is_night=is_night,
            end_time_minutes=party.game_time_minutes + minutes,
            cleared_exhaustion=cleared_exhaustion,
            fed_names=tuple(character.name for character in fed_characters),
            has_food=party.food > 0,
            complication_count=complication_count,
        )
    )
    party.game_time_minutes += minutes
    party.turn = RestTurn(
        procedure_id=context.procedure_id,
        complication_count=complication_count,
        is_night=is_night,
        suggested_complication_ids=list(context.procedure.night_suggestion) if is_night else [],
    )
