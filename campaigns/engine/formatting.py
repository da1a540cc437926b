"""Text formatting shared by log messages and error messages."""

import re
from collections.abc import Sequence

MARKDOWN_SYNTAX_PATTERN = re.compile(r"[\\`*_\[\]<>&~|]|^[#+-]")


def format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count} {singular if count == 1 else plural or singular + 's'}"


def format_integer(value: int) -> str:
    """Format `value` with a typographic minus sign."""
    return str(value).replace("-", "−")


def format_modifier(value: int, label: str) -> str:
    """Format one term of a sum, such as " − 2 Exhaustion". A `value` of 0 gives an empty string."""
    return f" {'+' if value > 0 else '−'} {abs(value)} {label}" if value else ""


def format_list(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def escape_markdown(text: str) -> str:
    """Escape plain text, such as a name, for use inside Markdown."""
    return MARKDOWN_SYNTAX_PATTERN.sub(r"\\\g<0>", text)
