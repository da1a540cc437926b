"""Helpers for the formats that read rows and columns."""

import re
from collections.abc import Iterator

from campaigns.importers.document import Grid

# Titles, export details and blank rows can precede the header.
MAX_HEADER_ROW_INDEX = 30


def normalize_label(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def get_cell(row: list[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def find_headers(grids: list[Grid], spellings: dict[str, str]) -> Iterator[tuple[Grid, int, dict[str, int]]]:
    """Yield each row that may be a header: its grid, its index, and the column of each field in `spellings`."""
    fields = {spelling: field for field, text in spellings.items() for spelling in text.split()}
    for grid in grids:
        for index, row in enumerate(grid[:MAX_HEADER_ROW_INDEX]):
            columns: dict[str, int] = {}
            for column, cell in enumerate(row):
                if field := fields.get(normalize_label(cell)):
                    columns.setdefault(field, column)
            if columns:
                yield grid, index, columns


def find_title(rows: Grid) -> str:
    """Return the first row that has a single cell and is not a detail such as "Saved: 2024-01-05"."""
    texts = [cells[0] for row in rows if len(cells := list(filter(None, row))) == 1]
    detail_syntax = r": \d" if len(texts) == 1 else ": "
    return next((text.lstrip("# ") for text in texts if not re.search(detail_syntax, text)), "")
