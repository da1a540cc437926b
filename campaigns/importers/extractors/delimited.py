"""CSV, TSV and rows copied from a spreadsheet."""

import csv
import io
import re

from campaigns.importers.document import Grid
from campaigns.importers.text import normalize_text

SEPARATORS = "\t|;,"
SEPARATOR_HINT_PATTERN = re.compile(r'\A"?sep=."?[ \t]*\n', re.I)
RULE_PATTERN = re.compile(r"(?=.*---)[-:| ]+")


def extract_grids(text: str) -> list[Grid]:
    """Return one grid for each separator in `text`. `csv.Sniffer` is misled by title rows and by commas in prose."""
    lines = list(io.StringIO(SEPARATOR_HINT_PATTERN.sub("", text)))
    return [parse_grid(lines, separator) for separator in SEPARATORS if separator in text]


def parse_grid(lines: list[str], separator: str) -> Grid:
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # A quotation mark that never closes must not consume the rows below it.
        rows = [parse_row(line, separator) for line in lines]
    return [list(map(normalize_text, row)) for row in rows if not RULE_PATTERN.fullmatch("".join(row))]


def parse_row(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line.rstrip(" \n")], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)
