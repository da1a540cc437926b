"""The limits of a ruleset, and the checks of single values that `validate_ruleset` is built from."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from campaigns.engine.formatting import format_integer
from campaigns.engine.limits import MAX_NAME_LENGTH

MAX_SENTENCE_LENGTH = 300
MAX_ROW_COUNT = 40


class NumberRange(NamedTuple):
    label: str
    minimum: int
    maximum: int


# By field name in `schema`.
NUMBER_RANGES = {
    "low": NumberRange("The lowest total", -20, 40),
    "high": NumberRange("The highest total", -20, 40),
    "question_count": NumberRange("The number of questions", 0, 9),
    "complication_count": NumberRange("The number of complications", 0, 9),
    "minutes": NumberRange("The minutes that an area takes", 1, 7 * 24 * 60),
    "rest_complications": NumberRange("The complications of a rest", 0, 9),
    "night_complications": NumberRange("The complications of a night’s rest", 0, 9),
    "rest_minutes": NumberRange("The minutes that a rest takes", 1, 24 * 60),
    "stage_minutes": NumberRange("The minutes that a delve stage takes", 1, 24 * 60),
    "night_rest_hours": NumberRange("The hours of a night’s rest", 1, 24),
    "night_begins": NumberRange("The hour that night begins", 0, 23),
    "night_ends": NumberRange("The hour that night ends", 0, 23),
    "lost_chance": NumberRange("The highest d6 that sends a Lost party astray", 0, 6),
    "steady_dc": NumberRange("The DC to steady the party", 1, 60),
    "foes": NumberRange("The number of foes before Danger", 0, 30),
    "ambush_dc": NumberRange("The ambush DC before Danger", 0, 6),
    "guardian_after": NumberRange("The stages to a guardian before Danger", 0, 90),
    "difficulty": NumberRange("The DC of a difficulty", 1, 60),
    "dc": NumberRange("The Sanity DC", 2, 20),
    "damage": NumberRange("The Sanity damage", 0, 20),
}


def shorten_name(name: str) -> str:
    """Limit `name` for use in an error message, since it has not been validated yet."""
    return name[:MAX_NAME_LENGTH]


def format_number_error(field_name: str, value: object, row_label: str = "") -> str:
    label, minimum, maximum = NUMBER_RANGES[field_name]
    subject = f"{label} ({row_label})" if row_label else label
    return f"{subject} must be a whole number from {format_integer(minimum)} to {maximum}, got “{str(value)[:20]}”."


def validate_number(field_name: str, value: int, row_label: str = "") -> Iterator[str]:
    if not NUMBER_RANGES[field_name].minimum <= value <= NUMBER_RANGES[field_name].maximum:
        yield format_number_error(field_name, value, row_label)


def validate_number_fields(struct: object, row_label: str = "") -> Iterator[str]:
    for field_name in NUMBER_RANGES:
        if isinstance(value := getattr(struct, field_name, None), int):
            yield from validate_number(field_name, value, row_label)


def validate_text(subject: str, text: str, max_length: int = MAX_NAME_LENGTH) -> Iterator[str]:
    if not text.strip():
        yield f"{subject} is empty."
    elif len(text) > max_length:
        yield f"{subject} is too long: {len(text):,} characters, and the limit is {max_length}."
    elif text != text.strip() or re.search(r"[\x00-\x1f]", text):
        yield f"{subject} must be one line, with no space at either end."


def validate_count(plural: str, items: Collection[object], min_count: int, max_count: int) -> Iterator[str]:
    if not min_count <= len(items) <= max_count:
        yield f"there must be from {min_count} to {max_count} {plural}, got {len(items)}."


def validate_unique(plural: str, names: Iterable[str]) -> Iterator[str]:
    for name, count in Counter(names).items():
        if name and count > 1:
            yield f"“{shorten_name(name)}” comes {count} times among the {plural}."


def validate_ids(
    plural: str, ids: Collection[str], min_count: int = 0, max_count: int = MAX_ROW_COUNT
) -> Iterator[str]:
    yield from validate_count(plural, ids, min_count, max_count)
    for row_id in ids:
        # Ids are used in URLs and in the names of form fields.
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,40}", row_id):
            yield f"“{row_id[:50]}” cannot be a key among the {plural}: use up to 40 of a–z, 0–9, _ and -."


def validate_visible_ids(plural: str, ids: Collection[str], min_count: int, max_count: int) -> Iterator[str]:
    """Validate ids that are also displayed, as "weak" is in "a weak horror"."""
    yield from validate_count(plural, ids, min_count, max_count)
    yield from validate_unique(plural, (row_id.lower() for row_id in ids))
    for row_id in ids:
        if not re.fullmatch(r"\w(?:[\w -]{0,38}\w)?", row_id):
            advice = "use up to 40 letters, digits, spaces and hyphens"
            yield f"“{row_id[:50]}” cannot be a name among the {plural}: {advice}."


def validate_references(subject: str, ids: Iterable[str], known_ids: Collection[str], noun: str) -> Iterator[str]:
    for row_id in ids:
        if row_id not in known_ids:
            yield f"{subject} names “{shorten_name(row_id)}”, and the rules have no such {noun}."
