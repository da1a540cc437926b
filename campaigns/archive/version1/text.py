"""Version 1 displayed text as it was typed. Its text is escaped here, so that it renders the same as Markdown."""

import re

# Only what can start Markdown syntax is escaped, so that ordinary prose is unchanged in the GM's text boxes.
INLINE_SYNTAX_PATTERN = re.compile(
    r"""
    [\\`]
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | \](?=\() | ^\[(?=[^\]]*\]:)
    | <(?=[^\s<>]+>)
    | (?<=\[)\[
    | ~(?=~) | (?<=~)~
    | &(?=\#?\w+;)
    """,
    re.VERBOSE | re.MULTILINE,
)
BLOCK_SYNTAX_PATTERN = re.compile(
    r"^(?=\#{1,6}(?:\s|$)|>|[-+*](?:\s|$)|[-=|:][-=|: \t]*$)|^\d{1,9}(?=[.)](?:\s|$))", re.MULTILINE
)
# Browsers collapsed indentation, and in Markdown it would start a code block.
INDENTATION_PATTERN = re.compile(r"^[ \t]+", re.MULTILINE)


def escape_markdown(text: str) -> str:
    if not text:
        return text
    text = INDENTATION_PATTERN.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = INLINE_SYNTAX_PATTERN.sub(lambda match: "\\" + match[0], text)
    return BLOCK_SYNTAX_PATTERN.sub(lambda match: match[0] + "\\", text)
