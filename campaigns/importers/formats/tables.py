"""Finds the random tables in a `Document`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.document import BULLET_PATTERN, Block, Document, Grid, render_blocks
from campaigns.importers.formats import table_lists
from campaigns.importers.formats.rolls import (
    DIE_PATTERN,
    build_table,
    find_dice,
    find_named_die,
    remove_die,
)
from campaigns.importers.formats.table_grids import (
    RESULT_LABELS,
    convert_weights,
    find_roll_column,
    parse_grid_tables,
    parse_roll_cell,
)
from campaigns.importers.formats.table_lists import ITEM_PATTERN, is_title
from campaigns.importers.result import ImportedTable, ImportResult
from campaigns.importers.text import join_unique, strip_markup

BLOCK_ID_PATTERN = re.compile(r"\^([\w-]+)")
TABLE_LINK_PATTERN = re.compile(r"`?dice: ?\[\[[^\[\]^]{0,200}\^([\w-]{1,100})\]\](?:\\?\|[\w ]{1,40}(?=`))?`?")
MAX_UNNUMBERED_ROW_LENGTH = 120


class TableParser(Struct, kw_only=True):
    split_columns: bool = False
    accepts_plain_lists: bool = False  # a titled list is a table even if it has neither rolls nor a die
    is_verbatim: bool = False  # rows keep their markup and line breaks
    warnings: list[str] = []

    def parse_blocks(self, blocks: Sequence[Block]) -> list[ImportedTable]:
        item_count = sum(len(block.cells) or bool(ITEM_PATTERN.match(block.text)) for block in blocks)
        limits.check_limit(item_count, limits.MAX_TOTAL_ROW_COUNT, "table rows")
        tables: list[ImportedTable] = []
        title = ""
        for heading, body in split_sections(blocks):
            # One Foundry module puts ### before a description, directly after a title that names the die.
            is_description = heading.heading_level == 3 and find_dice(title) and not find_dice(heading.text)
            title = title if is_description else heading.plain_text
            section_tables = list(self.parse_section(title, body))
            for table in section_tables if is_description else ():
                table.notes = strip_markup(heading.text.replace("\\n", "\n"))
                table.block_indexes.append(heading.index)
            tables += section_tables
            limits.check_limit(len(tables), limits.MAX_TABLE_COUNT, "tables")
            title = "" if section_tables or len(body) > 1 else body[0].plain_text if body else title
        return tables

    def parse_section(self, title: str, blocks: list[Block]) -> Iterator[ImportedTable]:
        grid_indexes = [index for index, block in enumerate(blocks) if block.cells]
        start = 0
        for index in grid_indexes:
            above = blocks[start:index]
            yield from self.parse_lists(title, above)
            caption = find_caption(above, title)
            id_name = get_block_id_name(blocks[index + 1 :])
            # Tables that share a heading are told apart by their own column names.
            is_shared = caption == title and len(grid_indexes) > 1
            grid = [[convert_row_text(cell) for cell in row] for row in blocks[index].cells]
            prose = [title, *(block.text for block in above)]
            for table in self.parse_grid(grid, "" if is_shared else caption or id_name, prose, bool(id_name)):
                table.name = table.name or id_name or remove_die(title)
                table.block_indexes = [blocks[index].index]
                yield table
            start = index + 1
        yield from self.parse_lists(title, blocks[start:])

    def parse_grid(self, grid: Grid, title: str, prose: list[str], has_id: bool) -> list[ImportedTable]:
        grid = convert_weights(list(filter(any, grid)))
        if len(grid) < 2:
            return []
        _, roll_count = find_roll_column(grid)
        if roll_count > 1 and roll_count * 2 >= len(grid):
            if is_lookup_matrix(grid):
                return []
            return parse_grid_tables(grid, self.warnings, split_columns=self.split_columns, title=title, prose=prose)
        header, *body = grid
        has_die = f"1d{len(body)}" in find_dice(" ".join([title, *header]))
        if not (has_die or has_id or (self.accepts_plain_lists and len(header) == 1)):
            return []
        numbered = [
            [f"1d{len(body)}", *map(remove_die, header)],
            *([str(roll), *row] for roll, row in enumerate(body, 1)),
        ]
        return parse_grid_tables(numbered, self.warnings, split_columns=self.split_columns, title=title)

    def parse_lists(self, title: str, blocks: list[Block]) -> Iterator[ImportedTable]:
        above, items = table_lists.parse_items(blocks)
        if items and table_lists.has_leading_counts(items):
            above, items = blocks, []
        groups = table_lists.group_items(items)
        for group in groups:
            if len(group) == 1 and not (self.is_verbatim and len(groups) == 1 and not above):
                above += [group[0].block, *group[0].following]
                continue
            yield from self.parse_unnumbered_lists("", above)
            below = table_lists.split_last_row(group[-1], group is not groups[-1])
            rows = [TableRow(*item.roll, self.get_row_text(item)) for item in group]
            rows = rows if self.is_verbatim and group[0].has_mark else table_lists.split_printed_columns(rows)
            name = find_caption(above, title) or get_block_id_name(below)
            die = find_named_die(rows, [name], [title, *(block.text for block in above)])
            if any(row.text for row in rows):
                table = build_table(remove_die(name), die, rows, self.warnings)
                table.block_indexes = [block.index for item in group for block in (item.block, *item.following)]
                yield table
            above = below
        yield from self.parse_unnumbered_lists("" if groups else title, above)

    def get_row_text(self, item: table_lists.Item) -> str:
        if self.is_verbatim:
            return "\n".join(filter(None, [item.text, *(block.text for block in item.following)]))
        text = " ".join(filter(None, [item.text, *(block.text for block in item.following)]))
        return convert_row_text(text).replace(" ### ", ": ")

    def parse_unnumbered_lists(self, heading: str, blocks: list[Block]) -> Iterator[ImportedTable]:
        """Parse each list that has a title and one line or bullet for each face of its die."""
        blocks = [block for block in blocks if not block.text.startswith(("^", "`dice:"))]
        title = heading
        runs = split_runs(blocks)
        if len(blocks) > 1 and f"1d{len(blocks)}" in find_dice(heading):
            runs = [blocks]
        for entries in runs:
            is_bulleted = bool(BULLET_PATTERN.match(entries[0].text))
            if not is_bulleted and is_title(entries[0]) and f"1d{len(entries)}" not in find_dice(title):
                has_die = f"1d{len(entries) - 1}" in find_dice(entries[0].text)
                if len(entries) == 1 or has_die or not title:
                    title, entries = entries[0].plain_text, entries[1:]
            is_plain_list = (
                self.accepts_plain_lists
                and title
                and not title.endswith(":")
                and all(len(block.text) <= MAX_UNNUMBERED_ROW_LENGTH for block in entries)
                and (is_bulleted or all(is_title(block) or ITEM_PATTERN.match(block.text) for block in entries))
            )
            if len(entries) > 1 and (is_plain_list or f"1d{len(entries)}" in find_dice(title)):
                yield self.build_numbered_table(title, entries)
                title = ""

    def build_numbered_table(self, title: str, blocks: Sequence[Block]) -> ImportedTable:
        """Make each block a row, numbered from 1."""
        limits.check_limit(len(blocks), limits.MAX_TOTAL_ROW_COUNT, "table rows")
        texts = [match[1] if (match := BULLET_PATTERN.match(block.text)) else block.text for block in blocks]
        texts = texts if self.is_verbatim else list(map(convert_row_text, texts))
        rows = [TableRow(roll, roll, text) for roll, text in enumerate(texts, 1)]
        table = build_table(remove_die(title), "", rows, self.warnings)
        table.block_indexes = [block.index for block in blocks]
        return table


def split_sections(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Yield each heading with its body. The first heading is blank."""
    heading, body = Block(), list[Block]()
    for block in blocks:
        if block.heading_level:
            yield heading, body
            heading, body = block, []
        else:
            body.append(block)
    yield heading, body


def split_runs(blocks: list[Block]) -> list[list[Block]]:
    """Split `blocks` into bulleted lists and runs of adjacent lines."""
    runs: list[list[Block]] = []
    for is_bulleted, group in groupby(blocks, lambda block: bool(BULLET_PATTERN.match(block.text))):
        for index, block in enumerate(group):
            if not index or (block.has_gap and not is_bulleted):
                runs.append([])
            runs[-1].append(block)
    return runs


def is_lookup_matrix(grid: Grid) -> bool:
    cells = [cell for row in grid[1:] for cell in row[1:] if cell.strip("-–— ")]
    return len(grid[-1]) > 4 and sum(bool(parse_roll_cell(cell)) for cell in cells) > 0.9 * len(cells)


def convert_row_text(markdown: str) -> str:
    return strip_markup(TABLE_LINK_PATTERN.sub(lambda match: f"(roll on {match[1].replace('-', ' ')})", markdown))


def get_block_id_name(blocks_below: list[Block]) -> str:
    match = BLOCK_ID_PATTERN.fullmatch(blocks_below[0].text) if blocks_below else None
    return match[1].replace("-", " ").capitalize() if match else ""


def find_caption(above: list[Block], heading: str) -> str:
    """Return a table's name with its die. A line such as "d6 Result" is a header, not a name."""
    nearest = above[-2:]
    if not nearest or not is_title(nearest[-1]):
        return heading or next((block.plain_text for block in nearest if is_title(block)), "")
    last_line = nearest[-1].plain_text
    has_die = DIE_PATTERN.match(last_line)
    if not has_die and last_line.lower().split()[:1] != ["roll"]:
        return heading if heading and last_line.endswith(":") else last_line
    upper_line = nearest[0].plain_text if len(nearest) == 2 and is_title(nearest[0]) else heading
    label = remove_die(last_line) if has_die else ""
    if upper_line and len(label.split()) < 2 and (upper_line != heading or label.lower() in RESULT_LABELS):
        dice = find_dice(last_line)
        return f"{dice[0]} {remove_die(upper_line)}" if dice else upper_line
    return last_line


def convert_headings_to_rows(blocks: Sequence[Block]) -> list[Block]:
    """Rewrite each heading such as "11. Name", with its body, as one numbered line."""
    converted = []
    for heading, body in split_sections(blocks):
        match = ITEM_PATTERN.match(heading.text)
        if match and match["mark"]:
            text = join_unique([match["text"], " ".join(block.text for block in body)], ": ")
            converted.append(Block(f"{match['range']}. {text}", index=heading.index))
        else:
            converted += [heading, *body] if heading.text else body
    return converted


def find_table_grid(document: Document) -> Grid | None:
    """Return the reading of delimited text that separates the most rolls, unless more lines are list items."""
    counts = [find_roll_column(convert_weights(grid[:200]))[1] for grid in document.grids]
    item_count = sum(bool(ITEM_PATTERN.match(block.text)) for block in document.blocks[:200])
    if not counts or max(counts) < max(2, item_count):
        return None
    return document.grids[counts.index(max(counts))]


def parse_tables(document: Document, parser: TableParser, is_required: bool) -> ImportResult | None:
    """Parse a document that holds only tables. With `is_required`, lines that have no rolls are rows."""
    result = ImportResult("tables", "table sheet", warnings=parser.warnings)
    if grid := find_table_grid(document):
        result.tables = parse_grid_tables(grid, parser.warnings, split_columns=parser.split_columns)
        return result
    result.format_name = "table text"
    blocks: Sequence[Block] = document.blocks
    if not parser.parse_blocks(blocks):
        blocks = convert_headings_to_rows(blocks)
    has_grids = any(block.cells for block in blocks)
    parser.accepts_plain_lists = bool(parser.parse_blocks(blocks)) or has_grids
    parser.warnings.clear()
    result.tables = parser.parse_blocks(blocks)
    result.name = next((block.plain_text for block in blocks if block.heading_level == 1), "")
    if not result.tables and not has_grids:
        items = table_lists.parse_items(blocks)[1]
        if is_required or (len(items) > 1 and table_lists.has_leading_counts(items)):
            sections = [(heading.plain_text, body) for heading, body in split_sections(blocks) if body]
            result.tables = [parser.build_numbered_table(*section) for section in sections]
    move_prose_to_notes(blocks, result.tables)
    return result if result.tables else None


def move_prose_to_notes(blocks: Sequence[Block], tables: list[ImportedTable]) -> None:
    """Append each block that is in no table to the notes of a table in its section, or else of the next table."""
    tables_by_index = {index: table for table in tables for index in table.block_indexes}
    pending: list[Block] = []
    table = None
    for block in [*blocks, Block(heading_level=1, index=-1)]:
        next_table = tables_by_index.get(block.index)
        owner = next_table or (table if block.heading_level else None)
        if block.index == -1 and tables:
            owner = owner or tables[-1]
        if owner:
            prose = [block for block in pending if not is_table_furniture(block, owner.name)]
            owner.notes = join_unique([owner.notes, render_blocks(prose)], "\n\n")
            pending, table = [], next_table
        if not next_table:
            pending.append(block)


def is_table_furniture(block: Block, table_name: str) -> bool:
    """Return whether `block` is only the title, header line or id of the table."""
    if block.cells:
        return False
    label = remove_die(block.plain_text)
    is_label = label.casefold() in (table_name.casefold(), *RESULT_LABELS)
    return is_label or block.heading_level == 1 or block.text.startswith(("^", "`dice:"))
