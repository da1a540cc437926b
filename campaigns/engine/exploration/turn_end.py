"""Ends the turn in progress, so that another can begin."""

from campaigns.engine.context import GameContext
from campaigns.engine.events.delve import FindingDescribed
from campaigns.engine.events.exploration import AnswerGiven
from campaigns.engine.events.party import CheckAbandoned
from campaigns.engine.formatting import format_count
from campaigns.engine.turns import CampTurn, ComplicationTurn, ExploreTurn, GroupCheck, StageTurn, Turn


def get_base_turn(context: GameContext) -> Turn | None:
    """Return the turn in progress, or the one that a group check has interrupted."""
    turn = context.party.turn
    return turn.paused_turn if isinstance(turn, GroupCheck) else turn


def resume_paused_turn(context: GameContext) -> None:
    if isinstance(context.party.turn, GroupCheck):
        context.party.turn = context.party.turn.paused_turn
        complete_deferred_recovery(context)


def swap_spent_points(context: GameContext, camp: CampTurn) -> None:
    """Exchange the spent points of each character who ate with those stored from before the meal."""
    camp.is_recovery_deferred = not camp.is_recovery_deferred
    for character in context.characters:
        if stored_points := camp.spent_points_before_meal.get(character.id):
            camp.spent_points_before_meal[character.id] = (
                character.fort_spent,
                character.ref_spent,
                character.will_spent,
            )
            character.fort_spent, character.ref_spent, character.will_spent = stored_points


def complete_deferred_recovery(context: GameContext) -> None:
    """Refill the points of characters whose recovery waited for a skill check."""
    camp = get_base_turn(context)
    if isinstance(camp, CampTurn) and camp.is_recovery_deferred:
        swap_spent_points(context, camp)


def end_turn(context: GameContext) -> None:
    """Unused questions lapse. Skipping a roll, a complication or an encounter needs the GM's override."""
    party = context.party
    if isinstance(party.turn, GroupCheck) and not party.turn.result:
        context.log_gm_event(CheckAbandoned(skill=party.turn.skill))
    resume_paused_turn(context)
    turn = party.turn
    if isinstance(turn, ExploreTurn):
        _end_explore_turn(context, turn)
    if isinstance(turn, ComplicationTurn) and turn.remaining_complication_count:
        reason = f"{format_count(turn.remaining_complication_count, 'complication')} still to choose."
        context.require_override(reason, "Waive and go on")
    if isinstance(turn, CampTurn) and turn.phase in ("found", "meal"):
        cause = "has been found" if turn.phase == "found" else "has not eaten"
        context.require_override(f"The rest is not over: the party {cause}.", "Go on")
    if isinstance(turn, StageTurn | CampTurn) and turn.check and not turn.check.result:
        context.log_gm_event(CheckAbandoned(skill=turn.check.skill))
    if isinstance(turn, StageTurn) and (finding := turn.finding):
        if finding.is_unsettled:
            context.require_override("The encounter is not settled.", "Go on without settling it")
        if finding.kind == "treasure" and not finding.is_described:
            context.log_public_event(FindingDescribed(kind="treasure", title=finding.title, delivery="none"))
    party.turn, party.suggestions, party.turn_start_number = None, {}, context.entry_count


def _end_explore_turn(context: GameContext, turn: ExploreTurn) -> None:
    if turn.is_awaiting_roll:
        context.require_override("The Explore roll has not been made here.", "Go on without it")
        context.party.game_time_minutes += turn.minutes_due
    for question in turn.questions:
        if not question.is_answered:
            event = AnswerGiven(question_id=question.question_id, question=question.text, delivery="none")
            context.log_public_event(event, turn.explorer_id)
