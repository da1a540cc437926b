"""XLSX, XLS and ODS workbooks. Each sheet is a heading and a table."""

from datetime import date
from io import BytesIO

import python_calamine

from campaigns.importers import limits
from campaigns.importers.document import Block, Document, Grid
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.packages import PASSWORD_MESSAGE
from campaigns.importers.text import escape_inline, normalize_text

DEFAULT_SHEET_NAMES = ("sheet", "tabelle", "feuil", "hoja")


def format_cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        # A spreadsheet turns a typed range such as "1-3" into a date, in either order of day and month.
        return "-".join(map(str, sorted((value.month, value.day))))
    return normalize_text(str(value))


def extract_workbook(data: bytes) -> Document:
    grids: dict[str, Grid] = {}
    try:
        workbook = python_calamine.CalamineWorkbook.from_filelike(BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            limits.check_limit(sheet.height * sheet.width, limits.MAX_CELL_COUNT, "cells in a sheet")
            grids[name] = [list(map(format_cell, row)) for row in sheet.to_python()]
    except python_calamine.PasswordError:
        raise ImportFormatError(PASSWORD_MESSAGE) from None
    except python_calamine.CalamineError:
        raise ImportFormatError("This file is damaged, or in an old format. Save it as DOCX, XLSX or PDF.") from None
    blocks = []
    for name, grid in grids.items():
        is_named = name.rstrip("0123456789 ").lower() not in DEFAULT_SHEET_NAMES
        blocks += [Block(escape_inline(name), heading_level=2)] if is_named and grid else []
        blocks += convert_sheet(grid)
    filled_grids = list(filter(None, grids.values()))
    if len(filled_grids) == 1:
        return Document(blocks, blocks[0].plain_text if blocks and blocks[0].heading_level else "", grids=filled_grids)
    return Document(blocks)


def convert_sheet(grid: Grid) -> list[Block]:
    """A blank row ends a table, and a row with one cell above a wider table is its title."""
    blocks: list[Block] = []
    is_in_table = False
    for row in grid:
        cells = list(map(escape_inline, row))
        filled_cells = list(filter(None, cells))
        if is_in_table and filled_cells:
            blocks[-1].cells.append(cells)
        elif len(filled_cells) == 1 and len(row) > 1:
            blocks.append(Block(" ".join(filled_cells[0].split())))
        elif is_in_table := bool(filled_cells):
            blocks.append(Block(cells=[cells]))
    for block in blocks:
        columns = [column for column in zip(*block.cells, strict=True) if any(column)]
        block.cells = [list(row) for row in zip(*columns, strict=True)]
    return blocks
