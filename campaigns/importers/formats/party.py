"""A party, as rows under a header."""

import re

from campaigns.engine.limits import MAX_NUMBER
from campaigns.importers import limits
from campaigns.importers.document import Grid
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats.grids import find_headers, find_title, get_cell, normalize_label
from campaigns.importers.formats.rolls import DIE_PATTERN
from campaigns.importers.result import ImportedCharacter, ImportResult
from campaigns.importers.text import quote_excerpt

COLUMN_SPELLINGS = {
    "name": "name names character characters charactername charname pc pcname hero adventurer",
    "player": "player playername playedby",
    "character_class": "class characterclass calling profession classlevel classlvl classandlevel levelclass",
    "level": "level lvl lv",
    "fort": "fort fortitude",
    "ref": "ref reflex reflexes",
    "will": "will willpower",
    "skills": "skills skill skilled skilledin",
    "sees_in_dark": "seesindark seesinthedark darkvision infravision nightvision",
    "rations": "rations ration",
}
MAX_VALUES = {"level": 99, "fort": 99, "ref": 99, "will": 99, "rations": MAX_NUMBER}
# "3/5" is current and maximum points; the maximum is kept.
NUMBER_PATTERN = re.compile(r"(?:\d{1,3} ?/ ?|level |lvl |\+)?(\d{1,9})(?:[.,]0{1,4}|st|nd|rd|th)?", re.I)
CLASS_LEVEL_PATTERN = re.compile(
    r"\(?(?:\b(?:level|lvl|lv|l)\.? ?|\b)(\d{1,2})(?:st|nd|rd|th)?\b(?:[- ]level)?\)?", re.I
)
YES_PATTERN = re.compile(r"y|yes|true|x|✓|✔|☑|[1-9]\d{0,2} ?(?:ft\.?|feet|m|')?", re.I)
NO_VALUES = ("", "n", "no", "false", "0", "none", "-", "–", "—", "n/a")


def parse_party(grids: list[Grid], is_required: bool) -> ImportResult | None:
    candidates = [candidate for candidate in find_headers(grids, COLUMN_SPELLINGS) if "name" in candidate[2]]
    if not candidates:
        return None
    grid, header_index, columns = max(candidates, key=lambda candidate: len(candidate[2]))
    header = grid[header_index]
    has_roll_column = any(DIE_PATTERN.fullmatch(cell) or cell.lower() == "roll" for cell in header)
    if not is_required and (len(columns) < 2 or has_roll_column):
        return None
    result = ImportResult("party", "party sheet", find_title(grid[:header_index]))
    result.warnings = [
        f"The column {quote_excerpt(label)} was not used."
        for column, label in enumerate(header)
        if label and column not in columns.values()
    ]
    rows = get_body_rows(header, grid[header_index + 1 :], result.warnings)
    limits.check_limit(len(rows), limits.MAX_CHARACTER_COUNT, "characters")
    for row in rows:
        cells = {field: get_cell(row, column) for field, column in columns.items()}
        if not cells["name"] or normalize_label(cells["name"]) in ("total", "totals", "average"):
            result.warnings.append(f"The row {quote_excerpt(' '.join(row))} names no character, and was left out.")
            continue
        if any(row[len(header) :]):
            result.warnings.append(f"The row of {quote_excerpt(cells['name'])} has more cells than the header.")
        result.characters.append(build_character(cells, result.warnings))
    if not result.characters:
        raise ImportFormatError("This party has column names but no characters under them.")
    return result


def get_body_rows(header: list[str], rows: Grid, warnings: list[str]) -> Grid:
    """Return the rows up to the first that follows a blank row and is a title or a sentence."""
    body: Grid = []
    for index, row in enumerate(rows):
        if body and not any(rows[index - 1]) and sum(map(bool, row)) == 1 and sum(map(bool, body[0])) > 1:
            warnings.append(f"The party ends before {quote_excerpt(' '.join(row))}. The rest was left out.")
            break
        if any(row) and row != header:
            body.append(row)
    return body


def build_character(cells: dict[str, str], warnings: list[str]) -> ImportedCharacter:
    character = ImportedCharacter(cells["name"], cells.get("player", ""), cells.get("character_class", ""))
    label = quote_excerpt(character.name)
    if not cells.get("level") and (levels := CLASS_LEVEL_PATTERN.findall(character.character_class)):
        cells["level"] = str(sum(map(int, levels)))
        class_names = CLASS_LEVEL_PATTERN.sub("", character.character_class)
        character.character_class = re.sub(r" */ *", "/", class_names).strip(" /,-–")
    skills = map(str.strip, re.split(r"[,;/|&\n]| and ", cells.get("skills", "")))
    character.skills = list(dict.fromkeys(skill for skill in skills if skill.lower() not in NO_VALUES))
    for field, maximum in MAX_VALUES.items():
        text = cells.get(field, "")
        number = NUMBER_PATTERN.fullmatch(text)
        if number and int(number[1]) <= maximum:
            setattr(character, field, int(number[1]))
        elif text:
            warnings.append(
                f"{label} has {quote_excerpt(text)} for {field}, "
                f"which is not a whole number from 0 to {maximum}. It was left out."
            )
    darkvision = cells.get("sees_in_dark", "")
    character.sees_in_dark = bool(YES_PATTERN.fullmatch(darkvision))
    if not character.sees_in_dark and darkvision.lower() not in NO_VALUES:
        warnings.append(f"{label} has {quote_excerpt(darkvision)} for seeing in the dark, which was read as no.")
    return character
