"""Foundry VTT's RollTable, exported as JSON."""

import html
import re
from typing import Annotated, Any

import nh3
from msgspec import Meta, Struct

from campaigns.engine.formatting import format_count
from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.json_values import convert_json
from campaigns.importers.formats.rolls import DIE_PATTERN, build_table, find_dice, format_table_label
from campaigns.importers.result import ImportedTable, ImportResult
from campaigns.importers.text import (
    collapse_whitespace,
    escape_markdown,
    join_unique,
    normalize_characters,
    normalize_text,
    quote_excerpt,
)

LINK_PATTERN = re.compile(r"[@&]\w{1,20}\[([^\[\]]{0,300})\](?:\{([^{}]{0,300})\})?")
INLINE_ROLL_PATTERN = re.compile(r"\[\[(?:/(\w{1,20}) )?((?:[^\[\]]|\[\w{1,20}\]){1,300})\]\](?:\{([^{}]{0,300})\})?")
BLOCK_END_PATTERN = re.compile(r"<(?:br ?/?|/p|/li|/div|/tr|/h[1-6])>", re.I)


class FoundryRow(Struct):
    range: list[Annotated[int, Meta(ge=-99_999_999, le=99_999_999)] | None] = []
    type: int | str = 0
    text: str = ""
    name: str = ""
    description: str = ""
    drawn: bool = False


class FoundryTable(Struct):
    results: list[FoundryRow]
    name: str = ""
    formula: str | int = ""
    description: str = ""
    replacement: bool = True


def parse_foundry(values: list[dict[str, Any]]) -> ImportResult:
    limits.check_limit(len(values), limits.MAX_TABLE_COUNT, "tables")
    sources = [convert_json(value, FoundryTable, "a Foundry table") for value in values]
    limits.check_limit(sum(len(source.results) for source in sources), limits.MAX_TOTAL_ROW_COUNT, "table rows")
    result = ImportResult("tables", "Foundry table")
    result.tables = [table for source in sources if (table := convert_table(source, result.warnings))]
    if not result.tables:
        raise ImportFormatError("This Foundry table has no rows with a range.")
    return result


def convert_table(source: FoundryTable, warnings: list[str]) -> ImportedTable | None:
    label = format_table_label(source.name)
    rows = []
    for row in source.results:
        text = join_unique(map(convert_markup, (row.name or row.text, row.description)), ": ")
        bounds = [bound for bound in row.range if bound is not None]
        if len(bounds) == 2:
            rows.append(TableRow(min(bounds), max(bounds), text))
        else:
            warnings.append(f"{label} has a row with no range, which was left out: {quote_excerpt(text)}.")
    if not rows:
        warnings.append(f"{label} has no rows, and was left out.")
        return None
    formula = collapse_whitespace(str(source.formula))
    die = find_dice(formula)[0] if DIE_PATTERN.fullmatch(formula) else ""
    table = build_table(source.name, die, rows, warnings)
    table.is_drawn_once, table.notes = not source.replacement, escape_markdown(convert_markup(source.description))
    if formula and not die:
        warnings.append(f"{label} rolls {quote_excerpt(formula)}, which Crawl cannot. It will roll {table.die}.")
    if link_count := sum(str(row.type).strip().lower() not in ("0", "text") for row in source.results):
        warnings.append(
            f"{label} links to things outside the file in {format_count(link_count, 'row')}. Their names were kept."
        )
    if table.is_drawn_once and any(row.drawn for row in source.results):
        warnings.append(f"{label} has rows that were already drawn. All of them can come up again.")
    return table


def convert_markup(markup: str) -> str:
    """Convert HTML with Foundry's links and inline rolls to plain text."""
    # The HTML parser's time is quadratic in the nesting depth.
    limits.check_limit(markup.count("<"), limits.MAX_HTML_TAG_COUNT, "HTML tags in one text")
    markup = BLOCK_END_PATTERN.sub("\n", normalize_characters(markup)).replace("</td>", " </td>")
    text = html.unescape(nh3.clean(markup, tags=set()))
    text = LINK_PATTERN.sub(lambda match: match[2] or match[1].rpartition(".")[2], text)
    return normalize_text(INLINE_ROLL_PATTERN.sub(convert_inline_roll, text))


def convert_inline_roll(match: re.Match[str]) -> str:
    command, formula, label = match[1], match[2].partition("#")[0].strip(), match[3]
    if label:
        return label if find_dice(label) or not find_dice(formula) else f"{label} ({formula})"
    if command in ("save", "check", "skill") and (dc := re.search(r"\bdc=(\d{1,3})", formula)):
        formula = f"DC {dc[1]} {formula.replace(dc[0], '')}"
    return collapse_whitespace(re.sub(r"\b(?:average|format)=\w*|\b\w{1,20}=", "", formula))
