"""Hex keys as the rows of a spreadsheet."""

import re
from collections import defaultdict

from campaigns.importers import limits
from campaigns.importers.document import Grid
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats import regions
from campaigns.importers.formats.grids import MAX_HEADER_ROW_INDEX, find_headers, find_title, get_cell
from campaigns.importers.result import Cell, ImportedHex, ImportResult
from campaigns.importers.text import join_unique, quote_excerpt

COLUMN_SPELLINGS = {
    "hex": "hex hexes hexno hexnumber hexid hexcode coordinate coordinates coord coords xxyy",
    "column": "col column x",
    "row": "row y",
    "terrain": "terrain terraintype biome",
    "name": "name title label site location",
    "description": "description readaloud",
    "notes": "notes note gmnotes contents details text feature features",
}
# A spreadsheet drops the leading zero of 0203.
NUMBER_PATTERN = re.compile(r"(?:hex )?(?:(\d\d?)(\d\d)(?:\.0)?|(-?\d{1,3}) ?[-.,/ ] ?(-?\d{1,3}))", re.I)


def parse_hex_sheet(grids: list[Grid]) -> ImportResult | None:
    for grid, index, columns in find_headers(grids, COLUMN_SPELLINGS):
        header, *sample_rows = grid[index : index + MAX_HEADER_ROW_INDEX]
        has_numbers = any(NUMBER_PATTERN.fullmatch(get_cell(row, columns.get("hex"))) for row in sample_rows)
        if {"column", "row"} <= set(columns) or (
            "hex" in columns and (len(columns) > 1 or (header[1:] and has_numbers))
        ):
            return build_region(header, grid[index + 1 :], columns, find_title(grid[:index]))
    for grid in grids:
        sample_rows = list(filter(any, grid[:MAX_HEADER_ROW_INDEX]))
        if not sample_rows or not all(len(row) > 1 and re.fullmatch(r"\d{3,4}", row[0]) for row in sample_rows):
            continue
        terrain_count = sum(bool(regions.match_terrain(row[1])) for row in sample_rows)
        if terrain_count * 2 > len(sample_rows) or all(len(row[0]) == 4 for row in sample_rows):
            fields = ["hex", "terrain", "name"] if terrain_count else ["hex", "name"]
            return build_region([], grid, {field: column for column, field in enumerate(fields)}, "")
    return None


def build_region(header: list[str], rows: Grid, columns: dict[str, int], name: str) -> ImportResult:
    limits.check_limit(sum(map(any, rows)), limits.MAX_HEX_ENTRY_COUNT, "hex entries")
    result = ImportResult("region", "hex sheet", name)
    entries: dict[Cell, list[ImportedHex]] = defaultdict(list)
    for row in filter(any, rows):
        cells = defaultdict(str, {field: get_cell(row, column) for field, column in columns.items()})
        pair = "/".join(cells[axis].removesuffix(".0") for axis in ("column", "row"))
        number = NUMBER_PATTERN.fullmatch(cells["hex"].strip("='\"#()")) or NUMBER_PATTERN.fullmatch(pair)
        if not number:
            text = " ".join(filter(None, row))
            result.notes = join_unique([result.notes, text])
            result.warnings.append(f"The row {quote_excerpt(text)} has no hex number, so it went to the site's notes.")
            continue
        other_cells = [
            join_unique([get_cell(header, column), cell], ": ")
            for column, cell in enumerate(row)
            if cell and column not in columns.values()
        ]
        entry = ImportedHex(name=cells["name"], description=cells["description"])
        entry.terrain = regions.match_terrain(cells["terrain"]) or cells["terrain"].lower()
        entry.notes = join_unique([cells["notes"], *other_cells])
        entries[regions.get_matched_cell(number)].append(entry)
    if not entries:
        raise ImportFormatError("This hex key has no rows with a hex number, such as 0203.")
    result.hexes = [regions.merge_entries(cell, cell_entries) for cell, cell_entries in entries.items()]
    return regions.align_region(result)
