"""Roll ranges and dice, as every table format writes them, and the check that the two agree."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from campaigns.engine.formulas import DIGIT_DICE
from campaigns.engine.state import TableRow
from campaigns.importers.result import ImportedTable
from campaigns.importers.text import quote_excerpt

type RollRange = tuple[int, int]

OPEN_END = 10**12  # the `high` of "16+" until the die is known
RANGE_SYNTAX = (
    r"(?P<low>[-−]?[0-9]{1,8})(?: ?(?:--|[-‐‑‒–—−]|to) ?(?P<high>[-−]?[0-9]{1,8})"
    r"|(?P<or_more>\+| or (?:more|higher))|(?P<or_less> or (?:less|lower)))?"
)
RANGE_PATTERN = re.compile(RANGE_SYNTAX, re.I)
TERM_SYNTAX = r"(?:[1-9][0-9]?)?d(?:[1-9][0-9]{0,5}|%|00)"
DIE_PATTERN = re.compile(
    rf"(?<![\w^]){TERM_SYNTAX}(?: ?\+ ?{TERM_SYNTAX}){{0,4}}(?: ?[+-] ?[0-9]{{1,3}}(?![\w-]))?(?![\w%])", re.I
)
DIGIT_DIE_RESULTS = {
    die: [int("".join(faces)) for faces in product("123456", repeat=len(die) - 1)] for die in DIGIT_DICE
}
BELL_CURVE_DICE = {(2, 8): "2d4", (2, 12): "2d6", (2, 16): "2d8", (2, 20): "2d10", (3, 18): "3d6"}


def parse_range(text: str) -> RollRange | None:
    match = RANGE_PATTERN.fullmatch(text.strip().rstrip(".):").removesuffix(".0"))
    return get_matched_range(match) if match else None


def get_matched_range(match: re.Match[str]) -> RollRange:
    """Return the range in a match of `RANGE_SYNTAX`. The zeros are 0 in "00-04", and 100 in "98-00"."""
    low_text = match["low"].replace("−", "-")
    low = int(low_text)
    if match["high"] is not None:
        high = int(match["high"].replace("−", "-"))
        if not high and low > 0:
            high = 10 ** len(match["high"])
        return min(low, high), max(low, high)
    value = low or (10 ** len(low_text) if len(low_text) > 1 else 0)
    return min(1, low) if match["or_less"] else value, OPEN_END if match["or_more"] else value


def is_consecutive(first: RollRange, second: RollRange) -> bool:
    """Return whether `second` starts after the end of `first`, on ordinary dice or on d66 and d666."""
    step = second[0] - first[1]
    return step == 1 or (step == 5 and first[1] % 10 == 6 and first[1] > 10) or (step == 45 and first[1] % 100 == 66)


def find_dice(text: str) -> list[str]:
    dice = []
    for match in DIE_PATTERN.findall(text):
        die = re.sub(r"(?<![0-9])d", "1d", re.sub(r"d(?:%|00)", "d100", match.lower().replace(" ", "")))
        dice.append(die[1:] if die[1:] in DIGIT_DICE and die[0] == "1" else die)
    return dice


def remove_die(title: str) -> str:
    """Reduce both "d20 Quests" and "Quests (1d20)" to "Quests"."""
    die = DIE_PATTERN.pattern
    return re.sub(rf"^(?:roll )?{die}|\((?:roll )?{die}\)|(?:roll )?{die}:?$", "", title, flags=re.I).strip(" :,-–—")


def compute_die_range(die: str) -> RollRange:
    if die in DIGIT_DICE:
        return DIGIT_DIE_RESULTS[die][0], DIGIT_DIE_RESULTS[die][-1]
    terms = [
        sorted((int(sign + (count or "1")), int(sign + (count or "1")) * int(side_count or 1)))
        for sign, count, side_count in re.findall(r"([+-]?)(?=[\dd])(\d*)(?:d(\d+))?", die)
    ]
    return sum(low for low, _ in terms), sum(high for _, high in terms)


def compute_row_range(rows: Sequence[TableRow]) -> RollRange:
    return min(row.low for row in rows), max(row.low if row.high == OPEN_END else row.high for row in rows)


def find_named_die(rows: Sequence[TableRow], titles: Iterable[str], prose: Iterable[str]) -> str:
    """Return a die that fits `rows`, or else the first in `titles`. A die in `prose` counts only if it fits."""
    title_dice = [die for title in titles for die in find_dice(title)]
    row_range = compute_row_range(rows)
    dice = [*title_dice, *find_dice("\n".join(prose))]
    return next((die for die in dice if compute_die_range(die) == row_range), title_dice[0] if title_dice else "")


def infer_die(rows: Sequence[TableRow]) -> str:
    low, high = compute_row_range(rows)
    for die, results in DIGIT_DIE_RESULTS.items():
        if low == results[0] and high > results[5] and {end for row in rows for end in row[:2]} <= set(results):
            return die
    if low < 0:
        return f"1d{high - low + 1}{low - 1}"
    return BELL_CURVE_DICE.get((low, high), f"1d{max(1, high + (low == 0))}")


def build_table(name: str, die: str, rows: Sequence[TableRow], warnings: list[str]) -> ImportedTable:
    """Sort `rows`, infer the die if `die` is empty, and append to `warnings` where the two disagree."""
    rows = list(rows)
    if len(rows) > 1 and (rows[-1].low, rows[-1].high, rows[-2].high) == (0, 0, 9):
        rows[-1] = TableRow(10, 10, rows[-1].text)
    die = die or infer_die(rows)
    if die in DIGIT_DICE and compute_row_range(rows)[0] < compute_die_range(die)[0]:
        # Rows that start below 11 are for one die of 66 faces.
        die = f"1{die}"
    minimum, maximum = compute_die_range(die)
    if minimum == 1 and compute_row_range(rows) == (0, maximum - 1):
        rows = [TableRow(row.low + 1, min(OPEN_END, row.high + 1), row.text) for row in rows]
        warnings.append(f"{format_table_label(name)} counts from 0, so each of its numbers was raised by 1.")
    rows = [row._replace(high=max(row.low, maximum)) if row.high == OPEN_END else row for row in rows]
    table = ImportedTable(name, die, sorted(rows, key=lambda row: row.low))
    warnings += find_table_problems(table)
    return table


def find_table_problems(table: ImportedTable) -> list[str]:
    minimum, maximum = compute_die_range(table.die)
    gaps, overlaps = [], []
    covered_high = min(minimum, table.rows[0].low) - 1
    for row in [*table.rows, TableRow(OPEN_END, OPEN_END, "")]:
        if row.low <= covered_high:
            overlaps.append((row.low, min(covered_high, row.high)))
        elif (gap := (max(minimum, covered_high + 1), min(maximum, row.low - 1)))[0] <= gap[1]:
            gaps.append(gap)
        covered_high = max(covered_high, row.high)
    if results := DIGIT_DIE_RESULTS.get(table.die):
        gaps = [(low, high) for low, high in gaps if any(low <= result <= high for result in results)]
    problems = {
        f"has no row for {{}} on {table.die}. Such a roll is made again.": gaps,
        "has more than one row for {}. Such a roll gives them all.": overlaps,
        f"has rows that {table.die} cannot roll: {{}}.": find_unrollable_ranges(table),
        "has no text for {}.": [(row.low, row.high) for row in table.rows if not row.text.strip()],
    }
    label = format_table_label(table.name)
    return [f"{label} {message.format(format_ranges(ranges))}" for message, ranges in problems.items() if ranges]


def find_unrollable_ranges(table: ImportedTable) -> list[RollRange]:
    minimum, maximum = compute_die_range(table.die)
    return [(row.low, row.high) for row in table.rows if row.high < minimum or row.low > maximum]


def format_table_label(name: str) -> str:
    return f"The table {quote_excerpt(name)}" if name else "The table"


def format_range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}{' to ' if low < 0 else '-'}{high}"


def format_ranges(ranges: Iterable[RollRange]) -> str:
    texts = list(dict.fromkeys(format_range(*roll_range) for roll_range in ranges))
    return ", ".join(texts[:10]) + ("…" if len(texts) > 10 else "")
