"""JSON files: one object, an array of objects, or one object a line."""

import json
import re
from typing import Annotated, Any

import msgspec

from campaigns.engine.limits import MAX_COORDINATE
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.limits import MAX_JSON_DEPTH

Coordinate = Annotated[int, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]

OPENING_PATTERN = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{"\]]|\[\s*[\[{"]))')
COMMENT_PATTERN = re.compile(r"^ {0,20}//.*", re.M)
STRING_OR_BRACKET_PATTERN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.S)
NON_SPACE_PATTERN = re.compile(r"\S")
# Real files have raw line breaks in strings, which msgspec rejects. A null is treated as a missing key.
DECODER = json.JSONDecoder(
    strict=False, object_pairs_hook=lambda pairs: {key: value for key, value in pairs if value is not None}
)


def extract_json_objects(text: str) -> list[dict[str, Any]] | None:
    """Return the top-level objects in `text`, or None if it is not JSON."""
    text = COMMENT_PATTERN.sub("", text)
    if not OPENING_PATTERN.match(text):
        return None
    check_depth(text)
    values: list[Any] = []
    end = 0
    try:
        while start := NON_SPACE_PATTERN.search(text, end):
            value, end = DECODER.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise ImportFormatError(
            f"This JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except ValueError:
        raise ImportFormatError("This JSON holds a number that is too long to read.") from None
    return [value for value in values if isinstance(value, dict)]


def check_depth(text: str) -> None:
    # Checked before decoding, because the decoder's own limit depends on the size of the C stack.
    depth = 0
    for match in STRING_OR_BRACKET_PATTERN.finditer(text):
        character = text[match.start()]
        depth += (character in "[{") - (character in "]}")
        if depth > MAX_JSON_DEPTH:
            raise ImportFormatError(f"This JSON is nested more than {MAX_JSON_DEPTH} deep, which is the limit.")


def convert_json[Target](value: object, target_type: type[Target], format_name: str) -> Target:
    try:
        return msgspec.convert(value, target_type, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ImportFormatError(f"This looks like {format_name}, but part of it is wrong: {error}.") from None
