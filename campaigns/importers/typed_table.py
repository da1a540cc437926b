"""The text of prep's table form, parsed by the same code as an imported table."""

import re
from collections.abc import Iterable

from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula
from campaigns.engine.state import TableRow
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.markdown import extract_markdown
from campaigns.importers.formats import rolls
from campaigns.importers.formats.tables import TableParser, parse_tables
from campaigns.importers.result import ImportedTable
from campaigns.importers.text import normalize_characters, quote_excerpt


def parse_typed_table(text: str, die: str = "", saved_die: str = "") -> ImportedTable:
    """Parse exactly one table from `text`, or raise `ImportFormatError`.

    An empty `die` is inferred. So is one that equals `saved_die` and cannot roll every row, since rows were added.
    Lines that belong to no row are returned in `notes`.
    """
    result = parse_tables(extract_markdown(normalize_characters(text)), TableParser(is_verbatim=True), True)
    if result is None:
        raise ImportFormatError("The table has no rows. Write one a line, such as “1-3 Rats”.")
    if len(result.tables) > 1:
        raise ImportFormatError(
            f"This text holds {len(result.tables)} tables: the second starts at "
            f"{quote_excerpt(result.tables[1].rows[0].text)}. Keep one, or paste the text into Import."
        )
    [table] = result.tables
    if len(table.rows) == 1 and (unnumbered_line := re.search(r"\n(\S.*)", text.strip())):
        raise ImportFormatError(f"Number every row or none: {quote_excerpt(unnumbered_line[1])} has no roll.")
    if die.strip():
        try:
            table.die = normalize_formula(die)
        except RuleViolation as error:
            raise ImportFormatError(str(error)) from None
    if table.die == saved_die and rolls.find_unrollable_ranges(table):
        table.die = rolls.infer_die(table.rows)
    if unrollable_ranges := rolls.find_unrollable_ranges(table):
        minimum, maximum = rolls.compute_die_range(table.die)
        raise ImportFormatError(
            f"{table.die} rolls {minimum} to {maximum}, so it cannot roll {rolls.format_ranges(unrollable_ranges)}."
        )
    return table


def format_table_rows(rows: Iterable[TableRow]) -> str:
    """Return the text from which `parse_typed_table` reads `rows`."""
    return "\n".join(f"{rolls.format_range(row.low, row.high)}. {row.text}".replace("\n", "\n  ") for row in rows)
