"""Migrate rows to another ruleset, so that none refers to an id that the ruleset lacks.

Prepared answers, prepared entries and terrain are kept. They are unused until their id is defined again.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy

from msgspec.structs import replace

from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.turns import CampTurn, ComplicationTurn, ExploreTurn, GroupCheck, RestTurn, StageTurn, Turn

type RenamedSkills = Mapping[str, str]  # new name by old name
type RulesetDependentRow = Character | DelveLayer | Party


def migrate_row_to_ruleset(
    row: RulesetDependentRow, old_ruleset: Ruleset, ruleset: Ruleset, renamed_skills: RenamedSkills
) -> tuple[RulesetDependentRow, list[str]]:
    """Return a migrated copy of `row`, and a description of each value that it loses."""
    if isinstance(row, DelveLayer):
        return _migrate_layer(row, old_ruleset, ruleset)
    row = deepcopy(row)
    if isinstance(row, Character):
        return row, list(_migrate_character(row, ruleset, renamed_skills))
    row.last_pools = {renamed_skills.get(skill, skill): pool for skill, pool in row.last_pools.items()}
    losses = list(_drop_obsolete_check(row, ruleset, renamed_skills))
    for turn in iterate_nested_turns(row.turn):
        losses += migrate_turn_to_ruleset(turn, ruleset, renamed_skills)
    return row, losses


def iterate_nested_turns(turn: Turn | None) -> Iterator[Turn]:
    """Yield `turn`, the check that is part of it, and the turn that a check has paused."""
    while turn:
        yield turn
        if isinstance(turn, GroupCheck):
            turn = turn.paused_turn
        else:
            turn = turn.check if isinstance(turn, StageTurn | CampTurn) else None


def describe_pending_input(party: Party) -> str:
    """Return what the party's turn is waiting for, or "" between turns. A turn with no roll yet has not begun."""
    for turn in iterate_nested_turns(party.turn):
        if isinstance(turn, ComplicationTurn) and turn.remaining_complication_count:
            return "a complication is still to be chosen"
        if isinstance(turn, ExploreTurn) and not all(question.is_answered for question in turn.questions):
            return "a question is waiting for its answer"
        if isinstance(turn, GroupCheck) and not turn.result:
            return "a group check is being put together"
        if isinstance(turn, CampTurn) and turn.phase != "over":
            return "the rest is not over"
        if isinstance(turn, StageTurn) and turn.finding and turn.finding.is_unsettled:
            return "an encounter is not settled"
    return ""


def _migrate_character(character: Character, ruleset: Ruleset, renamed_skills: RenamedSkills) -> Iterator[str]:
    skills = [renamed_skills.get(skill, skill) for skill in character.skills]
    yield from (f"the class tag “{tag}”" for tag in character.tags if tag not in ruleset.tags)
    yield from (f"the skill “{skill}”" for skill in skills if skill not in ruleset.skills)
    character.tags = [tag for tag in character.tags if tag in ruleset.tags]
    character.skills = list(dict.fromkeys(skill for skill in skills if skill in ruleset.skills))


def _migrate_layer(layer: DelveLayer, old_ruleset: Ruleset, ruleset: Ruleset) -> tuple[DelveLayer, list[str]]:
    losses = []
    if layer.difficulty not in ruleset.difficulties:
        losses.append(f"the difficulty “{layer.difficulty}”")
        layer = replace(layer, difficulty="medium")
    for field_name in ("success_table", "failure_table"):
        table, default_table = getattr(layer, field_name), getattr(ruleset, field_name)
        if table == getattr(old_ruleset, field_name):
            table = default_table  # a table that the GM never edited for this layer follows the ruleset
        losses += [f"the outcome “{outcome_id}”" for outcome_id in table if outcome_id not in ruleset.outcomes]
        table = tuple(
            outcome_id if outcome_id in ruleset.outcomes else default_id
            for outcome_id, default_id in zip(table, default_table, strict=False)
        )
        layer = replace(layer, **{field_name: table})
    return layer, losses


def _drop_obsolete_check(party: Party, ruleset: Ruleset, renamed_skills: RenamedSkills) -> Iterator[str]:
    """Drop a rolled check whose skill is removed. Otherwise the screens would show it under another skill."""
    turn = party.turn
    check = turn.check if isinstance(turn, StageTurn) else turn
    if not isinstance(check, GroupCheck) or not check.result:
        return
    if renamed_skills.get(check.skill, check.skill) not in ruleset.skills:
        yield f"the {check.skill} check that is on show"
        if isinstance(turn, StageTurn) and turn.finding:
            turn.check = None
        else:
            party.turn = check.paused_turn


def migrate_turn_to_ruleset(turn: Turn, ruleset: Ruleset, renamed_skills: RenamedSkills) -> Iterator[str]:
    """Mutate `turn`, and yield a description of each value that it loses."""
    match turn:
        case ExploreTurn():
            if turn.is_awaiting_roll:
                turn.has_boon &= ruleset.explorer_bonus
                turn.minutes_due = turn.minutes_due and ruleset.procedures[turn.procedure_id].minutes
            if turn.prayer_complication_id and turn.prayer_complication_id not in ruleset.complications:
                yield f"the prayer against “{turn.prayer_complication_id}”"
                turn.prayer_complication_id = ""
            for question in list(turn.questions):
                if not question.is_answered and question.question_id not in ruleset.questions:
                    yield f"the question “{question.text}”"
                    turn.questions.remove(question)
        case RestTurn() if not set(turn.suggested_complication_ids) <= set(ruleset.complications):
            yield "the complications suggested for the night"
            turn.suggested_complication_ids = []
        case GroupCheck():
            turn.skill = renamed_skills.get(turn.skill, turn.skill)
            if turn.skill not in ruleset.skills:
                yield f"the skill “{turn.skill}” of its group check"
                turn.skill = ruleset.check_skills.get(turn.purpose) or next(iter(ruleset.skills))
                turn.pool = turn.pool if turn.result else {}
            if turn.difficulty not in ruleset.difficulties:
                yield f"the difficulty “{turn.difficulty}” of its group check"
                turn.difficulty = "medium"
        case StageTurn(finding=finding) if finding and finding.horror and finding.horror not in ruleset.sanity:
            yield f"the Sanity check at a {finding.horror} horror"
            finding.horror = ""
