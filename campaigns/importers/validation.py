"""The last step of every import: the result fits the limits on stored values, or is refused. No text is cut."""

from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula
from campaigns.engine.limits import (
    MAX_COORDINATE,
    MAX_KEY_LENGTH,
    MAX_NAME_LENGTH,
    MAX_NOTES_LENGTH,
    MAX_TABLE_ROW_COUNT,
    MAX_TEXT_LENGTH,
)
from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import ImportedArea, ImportedTable, ImportResult
from campaigns.importers.text import collapse_whitespace, escape_markdown, normalize_characters, quote_excerpt


def validate_result(result: ImportResult) -> ImportResult:
    limits.check_limit(len(result.rooms), limits.MAX_ROOM_COUNT, "rooms and passages")
    limits.check_limit(len(result.exits), limits.MAX_EXIT_COUNT, "exits")
    limits.check_limit(len(result.tables), limits.MAX_TABLE_COUNT, "tables")
    limits.check_limit(sum(len(table.rows) for table in result.tables), limits.MAX_TOTAL_ROW_COUNT, "table rows")
    fit_name_and_notes(result, "the site")
    for area in (*result.rooms, *result.hexes):
        validate_area(area)
    result.level_names = list(map(shorten_name, result.level_names))
    for room in result.rooms:
        room.level_name = shorten_name(room.level_name)
    for hex_ in result.hexes:
        hex_.terrain = check_line(hex_.terrain, f"The terrain of hex {hex_.key}")
    for exit_ in result.exits:
        exit_.name = check_line(exit_.name, "The name of an exit")
    for table in result.tables:
        validate_table(table, result.name)
    for character in result.characters:
        character.name = check_line(character.name, "The name of a character")
        character.player = check_line(character.player, f"The player of {quote_excerpt(character.name)}")
        character.character_class = check_line(
            character.character_class, f"The class of {quote_excerpt(character.name)}"
        )
    discard_distant_geometry(result)

    warnings = list(dict.fromkeys(map(normalize_characters, result.warnings)))
    result.warnings = warnings[: limits.MAX_WARNING_COUNT]
    if len(warnings) > limits.MAX_WARNING_COUNT:
        result.warnings.append(f"There are {len(warnings) - limits.MAX_WARNING_COUNT:,} more warnings.")
    return result


def check_text(text: str, description: str, max_length: int = MAX_TEXT_LENGTH) -> str:
    text = normalize_characters(text).strip()
    if len(text) > max_length:
        raise ImportFormatError(
            f"{description} must have at most {max_length:,} characters, got {len(text):,}: {quote_excerpt(text)}."
        )
    return text


def check_line(text: str, description: str, max_length: int = MAX_NAME_LENGTH) -> str:
    return check_text(collapse_whitespace(text), description, max_length)


def shorten_name(name: str) -> str:
    name = collapse_whitespace(normalize_characters(name))
    return name if len(name) <= MAX_NAME_LENGTH else name[: MAX_NAME_LENGTH - 1].rsplit(" ", 1)[0] + "…"


def fit_name_and_notes(item: ImportResult | ImportedArea | ImportedTable, label: str) -> None:
    """Shorten a long name, and keep it whole in the notes."""
    full_name = collapse_whitespace(normalize_characters(item.name))
    item.name = shorten_name(full_name)
    notes = item.notes if item.name == full_name else f"{escape_markdown(full_name)}\n\n{item.notes}"
    item.notes = check_text(notes, f"The notes of {label}", MAX_NOTES_LENGTH)


def validate_area(area: ImportedArea) -> None:
    label = quote_excerpt(f"{area.key} {area.name}")
    fit_name_and_notes(area, label)
    area.key = check_line(area.key, f"The key of {label}", MAX_KEY_LENGTH)
    area.description = check_text(area.description, f"The description of {label}")
    area.hazard = check_text(area.hazard, f"The hazard of {label}")
    area.inhabitants = check_text(area.inhabitants, f"The inhabitants of {label}")
    area.answers = {
        question_id: text
        for question_id, answer in area.answers.items()
        if (text := check_text(answer, f"An answer of {label}"))
    }


def validate_table(table: ImportedTable, default_name: str) -> None:
    table.name = normalize_characters(table.name).strip() or default_name
    label = f"the table {quote_excerpt(table.name)}"
    fit_name_and_notes(table, label)
    limits.check_limit(len(table.rows), MAX_TABLE_ROW_COUNT, "rows in one table")
    table.terrain = check_line(table.terrain, f"The terrain of {label}")
    table.purpose = check_line(table.purpose, f"The purpose of {label}")
    table.rows = [TableRow(row.low, row.high, check_text(row.text, f"A row of {label}")) for row in table.rows]
    try:
        table.die = normalize_formula(table.die)
    except RuleViolation as error:
        raise ImportFormatError(f"The die of {label} cannot be rolled. {error}") from None


def discard_distant_geometry(result: ImportResult) -> None:
    """Remove outlines and routes beyond `MAX_COORDINATE`, so that the layout replaces them."""
    distant_indexes = set()
    for index, room in enumerate(result.rooms):
        points = [
            *(point for polygon in room.outline for point in polygon),
            *((item.x, item.y) for item in room.decorations),
        ]
        if any(abs(value) > MAX_COORDINATE for point in points for value in point):
            distant_indexes.add(index)
            room.outline, room.decorations = (), ()
            result.warnings.append(f"Room {room.key} was over {MAX_COORDINATE:,} cells from the origin, and was moved.")
    for exit_ in result.exits:
        is_distant = any(abs(value) > MAX_COORDINATE for point in exit_.route for value in point)
        if is_distant or {exit_.from_index, exit_.to_index} & distant_indexes:
            exit_.route = ()
