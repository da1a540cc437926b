"""Rolling the open group check, and carrying its result into the turn around it."""

from campaigns.engine.context import GameContext
from campaigns.engine.delve.stages import resolve_stage, start_stage
from campaigns.engine.dice import Roll
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.party import CheckRolled
from campaigns.engine.exploration.turn_end import complete_deferred_recovery
from campaigns.engine.limits import Name
from campaigns.engine.party.camp import break_camp
from campaigns.engine.party.checks import compute_check_terms, require_open_check, require_points
from campaigns.engine.party.state import Pool
from campaigns.engine.registry import action
from campaigns.engine.turns import CampTurn, CheckResult, GroupCheck, PoolDie, StageTurn


@action("check.roll")
def roll_check(context: GameContext, reason: Name = "") -> str:
    """`reason` explains any extra dice or bonus."""
    check, turn = require_open_check(context), context.party.turn
    if isinstance(turn, StageTurn):
        start_stage(context, turn)
    is_success = _resolve_check(context, check, reason)
    if isinstance(turn, StageTurn):
        resolve_stage(context, turn, is_success)
    elif isinstance(turn, CampTurn) and check.purpose == "alert":
        break_camp(context, turn, is_alert=is_success)
    elif isinstance(turn, CampTurn):
        turn.is_hidden = is_success
    else:
        complete_deferred_recovery(context)
    return f"the {check.skill} check"


def _spend_points(context: GameContext, check: GroupCheck) -> tuple[tuple[str, int], ...]:
    """Deduct the pool from its contributors, and return their names and points in marching order."""
    stat = context.ruleset.skills[check.skill]
    contributors = [character for character in context.characters if check.pool.get(character.id)]
    check.pool = {character.id: check.pool[character.id] for character in contributors}
    for character in contributors:
        require_points(context, check, character, check.pool[character.id])
        character.set_points(stat, character.get_points(stat) - check.pool[character.id])
    return tuple((character.name, check.pool[character.id]) for character in contributors)


def _assign_dice(check: GroupCheck, roll: Roll, reroll: Roll | None) -> list[PoolDie]:
    contributor_ids: list[str | None] = [key for key, points in check.pool.items() for _ in range(points)]
    rerolled_faces = iter(reroll.faces if reroll else ())
    # A typed total has no faces, and so gives no dice.
    return [
        PoolDie(contributor_id, face, next(rerolled_faces, 0) if face == 1 else 0)
        for contributor_id, face in zip(contributor_ids + [None] * check.extra_dice, roll.faces, strict=False)
    ]


def _resolve_check(context: GameContext, check: GroupCheck, reason: str) -> bool:
    party, spent_points = context.party, _spend_points(context, check)
    terms = compute_check_terms(context, check)
    if terms.leader not in context.active_characters:
        raise RuleViolation(f"{terms.leader.name} cannot lead: only an active character can. Choose another leader.")
    roll = context.dice.roll("pool", terms.dice_count) if terms.dice_count else Roll((), 0)
    reroll_count = roll.faces.count(1) if terms.is_skilled else 0
    reroll = context.dice.roll("rerolls", reroll_count) if reroll_count else None
    total = roll.total + (reroll.total - reroll_count if reroll else 0) + check.bonus - terms.madness
    foe_roll = context.dice.roll("foes", check.foe_count) if check.foe_count else None
    is_success = terms.dice_count > 0 and total >= (foe_roll.total if foe_roll else terms.dc)
    check.result = CheckResult(
        dice=_assign_dice(check, roll, reroll), foe_faces=foe_roll.faces if foe_roll else (), is_success=is_success
    )
    event = CheckRolled(
        leader_name=terms.leader.name,
        skill=check.skill,
        stat=context.ruleset.skills[check.skill],
        spent_points=spent_points,
        extra_dice=check.extra_dice,
        roll=roll,
        reroll=reroll,
        bonus=check.bonus,
        madness=terms.madness,
        total=total,
        dc=0 if foe_roll else terms.dc,
        foe_roll=foe_roll,
        is_success=is_success,
        is_steadied=party.is_steadied,
        reason=reason,
    )
    context.log_public_event(event, terms.leader.id)
    party.last_pools[check.skill] = Pool(check.leader_id, dict(check.pool))
    party.is_steadied = check.purpose == "steady" and is_success
    return is_success
