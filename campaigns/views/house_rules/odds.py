"""The exact odds that each chapter of a ruleset leads to, computed by the functions that play uses."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from msgspec import Struct

from campaigns.engine.delve.layers import compute_fair_dice_count
from campaigns.engine.odds import compute_chance_against_dc, compute_chance_against_foes, compute_explore_odds
from campaigns.engine.party.camp import compute_ambush_dc, compute_d6_chance
from campaigns.engine.party.valor import compute_sanity_dc
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.ruleset.validation import format_band_range

DANGER_LEVELS = (1, 2, 3)
type Cell = Fraction | str
type Rows = dict[str, list[Cell]]


class OddsTable(Struct, frozen=True):
    title: str
    corner_label: str
    columns: list[str]
    rows: Rows

    def get_cell(self, row: str, column: str) -> Cell | None:
        return self.rows[row][self.columns.index(column)] if row in self.rows and column in self.columns else None


def _compute_roll_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    odds_by_column = {str(exhaustion): compute_explore_odds(ruleset, -exhaustion) for exhaustion in (0, 1, 2, 3, 5)}
    if ruleset.explorer_bonus:
        odds_by_column["Boon"] = compute_explore_odds(ruleset, 0, has_boon=True)
    chances: Rows = {
        format_band_range(band): [odds[band] for odds in odds_by_column.values()] for band in ruleset.bands
    }
    yield OddsTable("Each band, by Exhaustion", "Total", list(odds_by_column), chances)
    means: Rows = {
        label: [
            f"{float(sum(getattr(band, field_name) * chance for band, chance in odds.items())):.2f}"
            for odds in odds_by_column.values()
        ]
        for label, field_name in [("Questions", "question_count"), ("Complications", "complication_count")]
    }
    yield OddsTable("An average roll, by Exhaustion", "", list(odds_by_column), means)


def _compute_complication_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    procedures = ruleset.procedures.values()
    rows: Rows = {
        complication.name: [
            Fraction(1, len(procedure.complications)) if complication_id in procedure.complications else "–"
            for procedure in procedures
        ]
        for complication_id, complication in ruleset.complications.items()
    }
    yield OddsTable("A random pick, with all on offer", "", [procedure.name for procedure in procedures], rows)


def _create_danger_table(title: str, rows: Rows) -> OddsTable:
    return OddsTable(title, "Danger", [str(danger) for danger in DANGER_LEVELS], rows)


def _compute_rest_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    rows: Rows = {
        label: [compute_d6_chance(compute_ambush_dc(ruleset, danger, is_hidden=is_hidden)) for danger in DANGER_LEVELS]
        for label, is_hidden in [("In the open", False), ("Hidden", True)]
    }
    yield _create_danger_table("Peace on the ambush roll", rows)


def _compute_drift_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    chance = compute_d6_chance(ruleset.lost_chance + 1)
    yield OddsTable("A Lost party’s next move", "", ["Chance"], {"Drifts": [1 - chance], "Arrives as meant": [chance]})


def _compute_check_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    dcs_by_label = {
        difficulty.capitalize(): [ruleset.compute_scaled_dc(difficulty, danger) for danger in DANGER_LEVELS]
        for difficulty in ruleset.difficulties
    }
    yield _create_danger_table(
        "The DC, and the dice for an even chance",
        {label: [f"{dc} · {compute_fair_dice_count(dc)}d6" for dc in dcs] for label, dcs in dcs_by_label.items()},
    )
    rows: Rows = {label: [compute_chance_against_dc(6, True, dc) for dc in dcs] for label, dcs in dcs_by_label.items()}
    rows["Against foes"] = [compute_chance_against_foes(6, True, 0, ruleset.foes + danger) for danger in DANGER_LEVELS]
    yield _create_danger_table("Six dice, with a skilled leader", rows)
    if ruleset.madness:
        cells: list[Cell] = [compute_chance_against_dc(3, False, ruleset.steady_dc + madness) for madness in (1, 3, 6)]
        yield OddsTable("Steadying the party", "Madness", ["1", "3", "6"], {"Three dice": cells})


def _compute_delve_tables(ruleset: Ruleset) -> Iterator[OddsTable]:
    tables = [
        [ruleset.outcomes[outcome_id].kind for outcome_id in table]
        for table in (ruleset.success_table, ruleset.failure_table)
    ]
    kind_rows: Rows = {
        kind.capitalize(): [Fraction(table.count(kind), 6) for table in tables]
        for kind in ("encounter", "location", "treasure", "respite")
    }
    yield OddsTable("What a stage finds", "", ["Success", "Failure"], kind_rows)
    stage_counts: list[Cell] = [str(ruleset.guardian_after + danger) for danger in DANGER_LEVELS]
    yield _create_danger_table("The guardian", {"Stages before it": stage_counts})
    horror_rows: Rows = {
        name.capitalize(): [compute_d6_chance(compute_sanity_dc(horror, valor)) for valor in range(4)]
        for name, horror in ruleset.sanity.items()
    }
    if horror_rows:
        yield OddsTable("Sanity holds", "Valor", ["0", "1", "2", "3"], horror_rows)


TABLE_BUILDERS: dict[str, Callable[[Ruleset], Iterator[OddsTable]]] = {
    "roll": _compute_roll_tables,
    "complications": _compute_complication_tables,
    "time": _compute_rest_tables,
    "hexes": _compute_drift_tables,
    "checks": _compute_check_tables,
    "delves": _compute_delve_tables,
}


def compute_odds_tables(chapter_id: str, ruleset: Ruleset) -> dict[str, OddsTable]:
    """Return the tables of one chapter, by title."""
    build_tables = TABLE_BUILDERS.get(chapter_id)
    return {table.title: table for table in build_tables(ruleset)} if build_tables else {}
