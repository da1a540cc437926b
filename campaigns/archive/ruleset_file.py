"""The house-rules file: a ruleset as TOML."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from campaigns.engine.errors import RuleViolation
from campaigns.engine.ruleset.schema import Ruleset, load_default_ruleset
from campaigns.engine.ruleset.validation import validate_ruleset
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.markdown import decode_text
from campaigns.importers.text import quote_excerpt

MAX_FILE_SIZE = 500_000
MAX_LINE_LENGTH = 2000
MAX_DOT_COUNT = 10_000  # tomllib's cost is quadratic in the length of a dotted key
MAX_REPORTED_ERROR_COUNT = 8
HEADER = "# House rules for Crawl. An omitted setting takes its published value; an omitted world_pace is off.\n\n"
EXPECTED_TYPES: dict[type, tuple[type, str]] = {
    inspect.BoolType: (bool, "true or false, with no quotation marks"),
    inspect.IntType: (int, "a whole number, with no quotation marks"),
    inspect.StrType: (str, "text in quotation marks"),
    inspect.VarTupleType: (list, "a list in [square brackets]"),
    inspect.DictType: (dict, "a table"),
    inspect.StructType: (dict, "a table"),
}


def encode_ruleset(ruleset: Ruleset) -> bytes:
    return HEADER.encode() + msgspec.toml.encode(ruleset)


def decode_ruleset_file(content: bytes) -> str:
    _check_size(len(content))
    with suppress(ImportFormatError):
        if "\0" not in (text := decode_text(content)):
            return text
    raise RuleViolation("That file is not plain text. Save it as UTF-8 text, or paste its text.")


def parse_ruleset(text: str) -> Ruleset:
    """Return the playable ruleset in `text`, or raise `RuleViolation` with one line for each error."""
    document = _parse_toml(text)
    if not document:
        raise RuleViolation("There are no rules in that. Choose a TOML file, or paste its text.")
    defaults = msgspec.json.decode(msgspec.json.encode(load_default_ruleset()))
    # A file that predates the setting must not switch it on.
    del defaults["world_pace"]
    if isinstance(document.get("time"), dict):
        document["time"] = defaults["time"] | document["time"]
    document = defaults | document
    _raise_errors(list(_find_type_errors(document, inspect.type_info(Ruleset), "")))
    ruleset = msgspec.convert(document, Ruleset)
    _raise_errors(validate_ruleset(ruleset))
    return ruleset


def _check_size(size: int) -> None:
    if size > MAX_FILE_SIZE:
        raise RuleViolation(f"That is larger than {MAX_FILE_SIZE // 1000} kB, which is the limit for a file of rules.")


def _raise_errors(errors: list[str]) -> None:
    if len(errors) > MAX_REPORTED_ERROR_COUNT:
        errors = [*errors[:MAX_REPORTED_ERROR_COUNT], f"And {len(errors) - MAX_REPORTED_ERROR_COUNT} more."]
    if errors:
        raise RuleViolation("\n".join(errors))


def _quote_value(value: object) -> str:
    return quote_excerpt(str(value))


def _parse_toml(text: str) -> dict[str, Any]:
    _check_size(len(text.encode()))
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_LENGTH:
            raise RuleViolation(f"Line {number} is longer than {MAX_LINE_LENGTH:,} characters, which is the limit.")
    if text.count(".") > MAX_DOT_COUNT:
        raise RuleViolation(f"That has more than {MAX_DOT_COUNT:,} full stops, which is the limit for a file of rules.")
    try:
        return tomllib.loads("\n".join(lines))
    except RecursionError:
        raise RuleViolation("That has brackets nested far deeper than any rules have.") from None
    except tomllib.TOMLDecodeError as error:
        line = lines[error.lineno - 1] or text.strip().rpartition("\n")[2]
        advice = ' Use straight quotation marks: ".' if re.search("[“”]", line) else ""
        raise RuleViolation(f"That is not TOML: {error}. The line reads {_quote_value(line)}.{advice}") from None


def _find_type_errors(value: Any, expected: inspect.Type, path: str) -> Iterator[str]:
    """Report every type error. msgspec stops at the first, and omits dictionary keys from its path."""
    value_type = type(value)
    if isinstance(expected, inspect.LiteralType):
        if value not in expected.values:
            yield f"{path} must be one of {', '.join(map(_quote_value, expected.values))}, got {_quote_value(value)}."
    elif value_type is not EXPECTED_TYPES[type(expected)][0]:
        yield f"{path} must be {EXPECTED_TYPES[type(expected)][1]}, got {_quote_value(value)}."
    elif isinstance(expected, inspect.VarTupleType):
        for number, item in enumerate(value, start=1):
            yield from _find_type_errors(item, expected.item_type, f"{path}[{number}]")
    elif isinstance(expected, inspect.DictType):
        for key, item in value.items():
            yield from _find_type_errors(item, expected.value_type, f"{path}.{key[:40]}")
    elif isinstance(expected, inspect.StructType):
        fields = {field.encode_name: field for field in expected.fields}
        for name, item in value.items():
            if name in fields:
                yield from _find_type_errors(item, fields[name].type, f"{path}.{name}".lstrip("."))
            else:
                hint = "".join(f" Is it “{match}”?" for match in get_close_matches(name.lower(), fields, 1))
                yield f"{path or 'A ruleset'} has no setting {_quote_value(name)}.{hint}"
        yield from (f"{path} lacks “{name}”." for name, field in fields.items() if field.required and name not in value)
