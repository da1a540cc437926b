"""Rolling on the GM's tables, by hand or to suggest text for a box that is waiting for it."""

import tomllib
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import TableRolled
from campaigns.engine.formulas import roll_formula, roll_inline_dice
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.limits import MAX_TEXT_LENGTH
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Area, RandomTable, TableRow
from campaigns.engine.turns import ComplicationTurn, ExploreTurn, StageTurn

MAX_ROLL_ATTEMPTS = 2000
PURPOSES_BY_EFFECT = {"encounter": "encounter", "hostile": "encounter", "hazard": "hazard"}


class TextSlot(NamedTuple):
    """A box of the turn that waits for the GM's text."""

    purposes: tuple[str, ...]  # of the tables that suit it, best first
    area_id: str | None


@cache
def load_ideas() -> dict[str, list[str]]:
    return tomllib.loads(files(__package__).joinpath("ideas.toml").read_text(encoding="utf-8"))


def get_purpose_labels(ruleset: Ruleset) -> dict[str, str]:
    return {
        "encounter": "Encounters",
        "hazard": "Hazards",
        "location": "A delve’s locations",
        "treasure": "A delve’s treasure",
        **{
            f"outcome:{outcome_id}": f"In a delve: {outcome.name}"
            for outcome_id, outcome in ruleset.outcomes.items()
            if outcome.kind in ("encounter", "location")
        },
        **{f"question:{question_id}": question.text for question_id, question in ruleset.questions.items()},
    }


def _roll_number(context: GameContext, die: str, rows: list[TableRow]) -> int | None:
    numbers = (roll_formula(die, context.dice.roll_die) for _ in range(MAX_ROLL_ATTEMPTS if rows else 0))
    return next((number for number in numbers if any(row.low <= number <= row.high for row in rows)), None)


def _draw_result(context: GameContext, table: RandomTable) -> TableRolled:
    """Take every row that holds the roll. Gaps and drawn rows are rerolled, and an exhausted table starts afresh."""
    drawn_rows = set(table.drawn_rows if table.is_drawn_once else ())
    rows = [row for row in table.rows if row.low not in drawn_rows]
    number = context.dice.pop_typed_number("table")
    if number is None:
        number = _roll_number(context, table.die, rows)
    if drawn_rows and (number is None or not rows):
        drawn_rows, rows = set(), list(table.rows)
        number = _roll_number(context, table.die, rows) if number is None else number
    rows = [row for row in rows if number is not None and row.low <= number <= row.high]
    if number is None or not rows:
        raise RuleViolation(f"{table.name} has no unused row for {'its die' if number is None else number}.")
    if table.is_drawn_once:
        context.update(table, drawn_rows=tuple(sorted(drawn_rows | {row.low for row in rows})))
    text = roll_inline_dice("\n".join(row.text for row in rows), context.dice.roll_die)[:MAX_TEXT_LENGTH]
    return TableRolled(number=number, table_name=table.name, die=table.die, text=text)


@action("table.roll")
def roll_table(context: GameContext, table_id: str, public: bool = False) -> str:
    table = context.get(RandomTable, table_id)
    event = _draw_result(context, table)
    context.party.suggestions["table"] = f"{table.name}, {event.number}: {event.text}"
    (context.log_public_event if public else context.log_gm_event)(event)
    return f"the roll on {table.name}"


def get_text_slots(context: GameContext) -> dict[str, TextSlot]:
    """Return the slots by id: a question's id, an applied complication's id, or "finding"."""
    turn, area_id = context.party.turn, context.party.area_id
    slots: dict[str, TextSlot] = {}
    if isinstance(turn, ExploreTurn):
        question_ids = [question.question_id for question in turn.questions if not question.is_answered]
        slots |= {question_id: TextSlot((f"question:{question_id}",), area_id) for question_id in question_ids}
    if isinstance(turn, ComplicationTurn):
        slots |= {
            applied.id: TextSlot((PURPOSES_BY_EFFECT[applied.effect],), applied.area_id)
            for applied in turn.complications
            if applied.effect in PURPOSES_BY_EFFECT and not applied.is_described
        }
    if isinstance(turn, StageTurn) and turn.finding and not turn.finding.is_described:
        slots["finding"] = TextSlot((f"outcome:{turn.finding.outcome_id}", turn.finding.kind), area_id)
    return slots


def find_attached_table(context: GameContext, slot: TextSlot) -> RandomTable | None:
    """Return the table that is attached most closely: to the layer, the terrain, the site, or nothing."""
    area = context.get_or_none(Area, slot.area_id)
    site_id, terrain = area.site_id if area else context.party.site_id, area.terrain if isinstance(area, Hex) else ""
    tables = [
        table
        for table in context.find(RandomTable, purpose=slot.purposes, site_id=(None, site_id))
        if table.rows and table.layer_id in (None, context.party.layer_id) and table.terrain in ("", terrain)
    ]
    return max(
        tables,
        key=lambda table: (
            *map(bool, (table.layer_id, table.terrain, table.site_id)),
            table.purpose == slot.purposes[0],
        ),
        default=None,
    )


def _suggest_from_table(context: GameContext, slot_id: str, table: RandomTable) -> None:
    event = _draw_result(context, table)
    context.party.suggestions[slot_id] = event.text
    context.log_gm_event(event)


def suggest_automatically(context: GameContext, slot_id: str) -> None:
    """Fill a slot from its attached table. With real dice the GM rolls, and sends the number with `idea.suggest`."""
    if not context.uses_real_dice and (table := find_attached_table(context, get_text_slots(context)[slot_id])):
        # A table that its die cannot reach must not block the turn.
        with suppress(RuleViolation):
            _suggest_from_table(context, slot_id, table)


@action("idea.suggest")
def suggest_idea(context: GameContext, slot_id: str) -> str:
    slot = get_text_slots(context).get(slot_id)
    if not slot:
        raise RuleViolation("Nothing is waiting for an idea there.")
    if table := find_attached_table(context, slot):
        _suggest_from_table(context, slot_id, table)
        return f"the roll on {table.name}"
    ideas = [text for purpose in slot.purposes for text in load_ideas().get(purpose, [])]
    if not ideas:
        raise RuleViolation("Crawl has no ideas for that. Make a table for it under Prep.")
    idea = context.dice.choose([text for text in ideas if text != context.party.suggestions.get(slot_id)])
    context.party.suggestions[slot_id] = roll_inline_dice(idea, context.dice.roll_die)
    return "the idea"
