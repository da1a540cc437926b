"""Decides from its content what a `Document` or a JSON file holds."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats import hex_key, rolls
from campaigns.importers.formats.donjon import parse_donjon
from campaigns.importers.formats.foundry import parse_foundry
from campaigns.importers.formats.hex_sheet import parse_hex_sheet
from campaigns.importers.formats.key_candidates import KeyCandidate
from campaigns.importers.formats.key_sequences import find_key_groups
from campaigns.importers.formats.party import parse_party
from campaigns.importers.formats.room_key import parse_room_key
from campaigns.importers.formats.table_lists import ITEM_PATTERN
from campaigns.importers.formats.tables import TableParser, find_table_grid, parse_tables
from campaigns.importers.formats.text_mapper import is_text_mapper, parse_text_mapper
from campaigns.importers.formats.watabou import parse_watabou
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import ImportResult

# Returns None if the document turns out not to be in its format.
type FormatParser = Callable[[], ImportResult | None]

MIN_ADVENTURE_LENGTH = 1_000
NOT_FOUND_MESSAGES = {
    "": "Crawl found no rooms, hexes, table rows or characters in this. "
    "Number the rooms or rows, or say what kind of thing it is.",
    "dungeon": "Crawl found no rooms in this. Start each with its number, such as “1. Entrance”.",
    "region": "Crawl found no hexes in this. Start each with its column and row, such as “0203 Old mill”.",
    "tables": "Crawl found no table rows in this. Start each with its roll, such as “1-3 Rats”.",
    "party": "Crawl found no characters in this. The first row must name the columns, such as Name, Class and Level.",
}


def parse_json_objects(objects: list[dict[str, Any]]) -> ImportResult:
    first = objects[0] if objects else {}
    if "rects" in first and "doors" in first:
        result, used_count = parse_watabou(first), 1
    elif "cells" in first and "rooms" in first:
        result, used_count = parse_donjon(first), 1
    elif tables := [value for value in objects if "results" in value]:
        result, used_count = parse_foundry(tables), len(tables)
    else:
        raise ImportFormatError("This JSON is not a One Page Dungeon, a donjon dungeon or a Foundry table.")
    if used_count < len(objects):
        result.warnings.append(
            f"Of the {len(objects)} objects in this JSON, {len(objects) - used_count} were not used."
        )
    return result


def parse_document(document: Document, options: ImportOptions) -> ImportResult:
    for parser in detect_format(document, options):
        if result := parser():
            result.warnings = [*document.warnings, *result.warnings]
            table_count = sum(bool(block.cells) for block in document.blocks)
            if result.format_name in ("party sheet", "hex sheet") and table_count > 1:
                result.warnings.append(f"This has {table_count} sheets or tables, of which one was read.")
            return result
    raise ImportFormatError(" ".join([NOT_FOUND_MESSAGES[options.kind], *document.warnings[:3]]))


def detect_format(document: Document, options: ImportOptions) -> list[FormatParser]:
    """Return the parsers of the formats that `document` may be in, most likely first."""
    kind = options.kind
    key_groups = find_key_groups(document, kind == "dungeon") if kind in ("", "dungeon") else []
    if not (kind or key_groups) and is_adventure(document):
        key_groups = find_key_groups(document, is_required=True)
    keys = [key for group in key_groups for key in group]
    grids = document.get_grids()
    parsers: list[FormatParser] = []
    if kind == "region" or (not kind and not is_long_table(document)):
        if is_text_mapper(document) and not any("," in block.text.partition(" ")[0] for block in document.blocks):
            parsers.append(partial(parse_text_mapper, document))
        parsers.append(partial(parse_hex_sheet, grids))
        if is_hex_key(document, len(keys), kind == "region"):
            parsers.append(partial(hex_key.parse_hex_key, document, options))
    if (keys and (kind or not are_table_headings(keys, document))) or any(options.room_starts.values()):
        parsers.append(partial(parse_room_key, document, key_groups, options))
    if kind in ("", "party"):
        parsers.append(partial(parse_party, grids, kind == "party"))
    if kind in ("", "tables"):
        parsers.append(
            partial(parse_tables, document, TableParser(split_columns=options.split_columns), kind == "tables")
        )
    return parsers


def is_adventure(document: Document) -> bool:
    """A laid-out document that is mostly prose would lose that prose if it were read as tables."""
    prose_length = sum(len(block.text) for block in document.blocks if not ITEM_PATTERN.match(block.plain_text))
    total_length = sum(len(block.text or str(block.cells)) for block in document.blocks)
    return bool(document.page_count) and prose_length > max(MIN_ADVENTURE_LENGTH, total_length / 2)


def is_long_table(document: Document) -> bool:
    """A table on a large die has four-digit rolls too, but they follow on from 1 without a gap."""
    grid = find_table_grid(document)
    cells = [row[0] for row in grid if row] if grid else [block.text.partition(" ")[0] for block in document.blocks]
    ranges = [roll for cell in cells if (roll := rolls.parse_range(cell))]
    consecutive_count = sum(rolls.is_consecutive(*pair) for pair in pairwise(ranges))
    is_large_die = len(ranges) > 1 and ranges[0][0] == 1 and ranges[-1][1] >= 100
    return is_large_die and consecutive_count >= 0.9 * (len(ranges) - 1)


def is_hex_key(document: Document, room_count: int, is_required: bool) -> bool:
    entries = hex_key.find_entries(document.blocks, [])
    if is_required or not entries:
        return bool(entries)
    if any(entry["word"] or entry["numbers"][0] == "0" for entry in entries.values()):
        return len(entries) > room_count
    item_count = sum(bool(ITEM_PATTERN.match(block.text)) for block in document.blocks if block.index not in entries)
    return len(entries) > max(1, room_count, item_count)


def are_table_headings(keys: list[KeyCandidate], document: Document) -> bool:
    """Numbered headings can be the rows of one table, or the titles of several."""
    blocks, first = document.blocks, keys[0]
    if not first.block.heading_level or not first.key:
        return False
    ranges = [(key.first_number, key.last_number) for key in keys]
    if len(keys) > 1 and all(rolls.is_consecutive(*pair) for pair in pairwise(ranges)):
        key_range = ranges[0][0], ranges[-1][1]
        preamble = blocks[: first.block.index]
        has_own_table = any(block.cells or ITEM_PATTERN.match(block.text) for block in preamble)
        title_ranges = [rolls.compute_die_range(die) for block in preamble[:1] for die in rolls.find_dice(block.text)]
        if (key_range == (11, 66) and len(keys) <= 36) or (not has_own_table and key_range in title_ranges):
            return True
    for key in keys:
        body = blocks[key.block.index + 1 : key.block.index + 4]
        first_text = body[0].cells[0][0] if body and body[0].cells else "".join(block.text for block in body[:1])
        has_die = rolls.find_dice(key.block.text) or rolls.DIE_PATTERN.match(first_text)
        if not has_die or not any(block.cells or ITEM_PATTERN.match(block.text) for block in body):
            return False
    return True
