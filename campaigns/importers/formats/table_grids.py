"""Random tables in rows and columns: spreadsheets, and the tables of documents."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.document import Grid
from campaigns.importers.formats.grids import MAX_HEADER_ROW_INDEX, find_title, get_cell, normalize_label
from campaigns.importers.formats.rolls import (
    DIE_PATTERN,
    RollRange,
    build_table,
    find_dice,
    find_named_die,
    format_range,
    is_consecutive,
    parse_range,
    remove_die,
)
from campaigns.importers.result import ImportedTable
from campaigns.importers.text import join_unique, quote_excerpt

ROLL_LABELS = ("", "roll", "rolls", "die", "dice", "range", "no", "number", "diceroll", "dieroll")
RESULT_LABELS = ("", "result", "results", "text", "entry", "outcome")
WEIGHT_LABELS = ("weight", "weights", "weighting", "frequency", "chance", "odds", "probability", "likelihood")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DATE_PATTERN = re.compile(
    r"(?:\d{4}-(?=\d\d-\d\d$))?(\d\d?|[a-z]{3})[-/.](\d\d?|[a-z]{3})(?:[/.](?:\d\d){1,2})?", re.I | re.A
)


def parse_roll_cell(cell: str) -> RollRange | None:
    return parse_range(cell.strip("='\"")) or parse_date_range(cell)


def parse_date_range(cell: str) -> RollRange | None:
    """A spreadsheet converts 1-3 to 3 January or 1 March. Either date holds both numbers."""
    match = DATE_PATTERN.fullmatch(cell.lower())
    if not match or re.fullmatch(r"\d+[-./]\d+", cell):
        return None
    if not all(part.isdigit() or part in MONTHS for part in match.groups()):
        return None
    low, high = sorted(int(part) if part.isdigit() else MONTHS.index(part) + 1 for part in match.groups())
    return low, high


def is_roll_label(cell: str) -> bool:
    return bool(cell) and normalize_label(DIE_PATTERN.sub("", cell)) in ROLL_LABELS


def find_roll_column(grid: Grid) -> tuple[int, int]:
    """Return the index of the roll column and its count of rolls. It is the first, unless a die heads another."""
    rows = [row[: limits.MAX_COLUMN_COUNT] for row in grid if len(row) > 1 and any(row)]
    counts = Counter(column for row in rows for column, cell in enumerate(row) if parse_roll_cell(cell))
    labelled = {column for row in rows[:MAX_HEADER_ROW_INDEX] for column, cell in enumerate(row) if is_roll_label(cell)}
    first = min((next((column for column, cell in enumerate(row) if cell), 0) for row in rows), default=0)
    if not counts[first] and not labelled:
        # Without a header, only rolls that count up from 1 can be told from other numbers.
        ranges = [roll for row in rows if (roll := parse_roll_cell(row[-1]))]
        if len(ranges) > 2 and all(is_consecutive(*pair) for pair in pairwise([(0, 0), *ranges])):
            first = len(rows[-1]) - 1
    max_count = max(counts[column] for column in {first, *labelled})
    columns = [column for column in {first, *labelled} if counts[column] * 2 >= max_count]
    column = min(columns, key=lambda column: (column not in labelled, column))
    return column, counts[column]


def convert_weights(grid: Grid) -> Grid:
    """If `grid` has a column of weights and none of rolls, replace the weights by a first column of ranges."""
    for index, header in enumerate(grid[:MAX_HEADER_ROW_INDEX]):
        column = next((column for column, cell in enumerate(header) if normalize_label(cell) in WEIGHT_LABELS), None)
        if column is None or any(map(is_roll_label, header)):
            continue
        body = list(filter(any, grid[index + 1 :]))
        matches = [re.fullmatch(r"([1-9][0-9]{0,4})(?:[.,]0+)? ?%?", get_cell(row, column) or "1") for row in body]
        weights = [int(match[1]) for match in matches if match]
        if body and len(weights) == len(body):
            highs = list(accumulate(weights))
            ranges = [f"1d{highs[-1]}", *(format_range(low + 1, high) for low, high in pairwise([0, *highs]))]
            rows = [
                [roll, *row[:column], *row[column + 1 :]] for roll, row in zip(ranges, [header, *body], strict=True)
            ]
            return [*grid[:index], *rows]
    return grid


def parse_grid_tables(
    grid: Grid, warnings: list[str], *, split_columns: bool = False, title: str = "", prose: Sequence[str] = ()
) -> list[ImportedTable]:
    """Parse every table in `grid`. A new one starts where the rolls start again."""
    grid = convert_weights(grid)
    column, roll_count = find_roll_column(grid)
    limits.check_limit(roll_count, limits.MAX_TOTAL_ROW_COUNT, "table rows")
    groups: list[tuple[Grid, Grid]] = []  # the rows above each table, and its body
    pending_rows: Grid = []
    for row in filter(any, grid):
        roll = parse_roll_cell(get_cell(row, column))
        if not roll:
            pending_rows.append(row)
            continue
        first_roll = parse_roll_cell(groups[-1][1][0][column]) if groups else None
        has_header = any(is_roll_label(get_cell(pending, column)) for pending in pending_rows[-1:])
        if not first_roll or has_header or (roll[0] <= first_roll[0] and (pending_rows or len(groups[-1][1]) > 1)):
            groups.append((pending_rows, []))
        else:
            append_unrolled_rows(pending_rows, groups[-1][1][-1], warnings)
        groups[-1][1].append(list(row))
        pending_rows = []
    limits.check_limit(len(groups), limits.MAX_TABLE_COUNT, "tables")
    footer = [" ".join(filter(None, row)) for row in pending_rows]
    if groups and footer and footer[0][0].islower():
        append_unrolled_rows(pending_rows[:1], groups[-1][1][-1], warnings)
        footer.pop(0)

    tables: list[ImportedTable] = []
    for above, body in groups:
        has_header = bool(above) and (
            sum(map(bool, above[-1])) > 1 or len(above) > 1 or not get_cell(above[-1], column)
        )
        header = above.pop() if has_header and ": " not in above[-1][0].removeprefix("dice: ") else []
        if (corner := get_cell(header, column))[:1].isdigit() and not find_dice(corner):
            warnings.append(f"{quote_excerpt(corner)} is not a roll, so its row was read as the column names.")
        own_title = find_title(above)
        header, *body = ([get_cell(row, column), *row[:column], *row[column + 1 :]] for row in (header, *body))
        limits.check_limit(max(map(len, [header, *body])), limits.MAX_COLUMN_COUNT, "columns")
        parts = split_side_by_side(*merge_range_columns(header, body))
        for part in parts:
            name = own_title if remove_die(own_title) else f"{own_title} {title}".strip()
            for table in build_column_tables(*part, name if len(parts) == 1 else "", prose, split_columns, warnings):
                table.name = table.name or remove_die(name)
                table.notes = join_unique(text for row in above if (text := " ".join(row).strip()) != own_title)
                tables.append(table)
    if tables:
        tables[-1].notes = join_unique([tables[-1].notes, *footer])
    return tables


def append_unrolled_rows(rows: Grid, previous_row: list[str], warnings: list[str]) -> None:
    """Append rows that have no roll to `previous_row`. One that starts in lower case is a wrapped line."""
    texts = [" ".join(filter(None, row)) for row in rows]
    warnings += [
        f"The row {quote_excerpt(text)} has no roll, and was joined to the row above."
        for text in texts
        if not text[0].islower()
    ]
    column = max(column for column, cell in enumerate(previous_row) if cell)
    if parse_roll_cell(previous_row[column]):
        previous_row += texts
    else:
        previous_row[column] = " ".join([previous_row[column], *texts])


def merge_range_columns(header: list[str], body: Grid) -> tuple[list[str], Grid]:
    """Merge Min and Max columns into one column of ranges."""
    if normalize_label(get_cell(header, 1)) not in ("max", "maximum", "high", "to"):
        return header, body
    ranges = [f"{row[0]}-{get_cell(row, 1) or row[0]}" for row in body]
    if not all(map(parse_range, ranges)):
        return header, body
    return ["", *header[2:]], [[roll, *row[2:]] for roll, row in zip(ranges, body, strict=True)]


def split_side_by_side(header: list[str], body: Grid) -> list[tuple[list[str], Grid]]:
    """Split at each further roll column. A part whose rolls continue the previous part's belongs to its table."""
    starts = [0]
    width = max(map(len, body))
    for column in range(2, width - 1):
        cells = [cell for row in body if (cell := get_cell(row, column))]
        label = get_cell(header, column)
        first_roll, last_roll = parse_roll_cell(cells[0]) if cells else None, parse_roll_cell(body[-1][0])
        is_continuation = label == header[0] and first_roll and last_roll and first_roll[0] > last_roll[1]
        is_labelled = is_roll_label(label) and (label == header[0] or find_dice(label))
        if column > starts[-1] + 1 and cells and all(map(parse_roll_cell, cells)) and (is_labelled or is_continuation):
            starts.append(column)
    parts: list[tuple[list[str], Grid]] = []
    for start, end in pairwise([*starts, width]):
        rows = [cells for row in body if any(cells := row[start:end])]
        if not all(parse_roll_cell(row[0]) for row in rows):
            return [(header, body)]
        last_roll = parse_roll_cell(parts[-1][1][-1][0]) if parts else None
        if last_roll and is_consecutive(last_roll, parse_roll_cell(rows[0][0]) or (0, 0)):
            parts[-1][1].extend(rows)
        else:
            parts.append((header[start:end], rows))
    return parts


def build_column_tables(
    header: list[str], body: Grid, title: str, prose: Sequence[str], split_columns: bool, warnings: list[str]
) -> list[ImportedTable]:
    """Return one table, or with `split_columns` one for each result column. Each row starts with its roll."""
    if any(parse_date_range(row[0]) for row in body):
        warnings.append("A spreadsheet had turned some ranges into dates, such as 1-3 into 3 January. Check them.")
    columns = [column for column in range(1, max(map(len, body))) if any(get_cell(row, column) for row in body)]
    labels = {
        column: label for column in columns if normalize_label(label := get_cell(header, column)) not in RESULT_LABELS
    }
    corner = get_cell(header, 0)

    def build_from_columns(name: str, columns: list[int]) -> ImportedTable:
        prefixes = labels if sum(bool(get_cell(header, column)) for column in columns) > 1 else {}
        rows = []
        for row in body:
            cells = [(prefixes.get(column), cell) for column in columns if (cell := get_cell(row, column))]
            text = ("; " if prefixes else ", ").join(f"{label}: {cell}" if label else cell for label, cell in cells)
            rows.append(TableRow(*(parse_roll_cell(row[0]) or (0, 0)), text.replace(" ### ", ": ")))
        return build_table(name, find_named_die(rows, [corner, title], prose), rows, warnings)

    if split_columns and len(columns) > 1:
        return [
            build_from_columns(join_unique([remove_die(title), labels.get(column, f"Column {column}")], ": "), [column])
            for column in columns
        ]
    name = remove_die(title) or ", ".join(labels.values()) or ("" if is_roll_label(corner) else remove_die(corner))
    if len(labels) > 1:
        warnings.append(
            f"The table {quote_excerpt(name)} has {len(columns)} result columns, which were read as one result."
        )
    return [build_from_columns(name, columns)]
