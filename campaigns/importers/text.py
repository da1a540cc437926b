"""Text normalization, and conversion between inline Markdown and plain text."""

import re
import unicodedata
from collections.abc import Iterable

from markdown_it import MarkdownIt

INVISIBLE_PATTERN = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)
LINE_END_PATTERN = re.compile(r"\r\n?|[\v\f\u2028\u2029]")
SPACE_PATTERN = re.compile(r"[\xa0\u2000-\u200a\u202f]")
LIGATURE_PATTERN = re.compile(r"[\ufb00-\ufb06]")
MARKUP_PATTERN = re.compile(r"[*_`\\&]|\]\(")
WIKI_LINK_PATTERN = re.compile(r"!?\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]|]{1,200})\]\]")
MULTIPLICATION_PATTERN = re.compile(r"(?<=[\d)])\*(?=[\d(])")
HTML_BREAK_PATTERN = re.compile(r"<br ?/?>", re.I)
SENTENCE_END_PATTERN = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][”\"')]))(?<!\b[SM]t\.)(?<!\b[DM]r\.) (?=[^a-z])|\n")
INLINE_SYNTAX_PATTERN = re.compile(r"[\\*`]|(?<![^\W_])_|_(?![^\W_])|\](?=\()|<(?=[A-Za-z/])|&(?=#?\w+;)|~(?=~)")
BLOCK_SYNTAX_PATTERN = re.compile(r"^(?=#{1,6}(?: |$)|>|[-=]+$)", re.M)
# Inline parsing is superlinear on unbalanced markup.
MAX_PARSED_LINE_LENGTH = 5_000
INLINE_PARSER = MarkdownIt("zero", {"maxNesting": 3}).enable(
    ["emphasis", "link", "image", "backticks", "escape", "entity"]
)


def normalize_characters(text: str) -> str:
    """Unify line ends, spaces, accents and ligatures, and remove control characters."""
    text = INVISIBLE_PATTERN.sub("", SPACE_PATTERN.sub(" ", LINE_END_PATTERN.sub("\n", text)))
    text = LIGATURE_PATTERN.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", text)


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def normalize_text(text: str) -> str:
    lines = map(collapse_whitespace, normalize_characters(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def join_unique(texts: Iterable[str], separator: str = "\n") -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))


def quote_excerpt(text: str) -> str:
    text = collapse_whitespace(text)
    return f"“{text if len(text) <= 50 else text[:49] + '…'}”"


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in SENTENCE_END_PATTERN.split(text) if sentence]


def strip_markup(markdown: str) -> str:
    """Convert one line of Markdown to plain text. A link keeps its label."""
    line = WIKI_LINK_PATTERN.sub(r"\1", HTML_BREAK_PATTERN.sub(" ", markdown))
    if len(line) > MAX_PARSED_LINE_LENGTH or not MARKUP_PATTERN.search(line):
        return line.strip()
    # The asterisks in "2d6*10 or 3d6*10" are not emphasis.
    tokens = INLINE_PARSER.parseInline(MULTIPLICATION_PATTERN.sub(r"\\*", line))[0].children or []
    return "".join(token.content for token in tokens).strip()


def escape_inline(text: str) -> str:
    return INLINE_SYNTAX_PATTERN.sub(r"\\\g<0>", text)


def escape_markdown(text: str) -> str:
    """Return Markdown that renders as the plain `text`."""
    return BLOCK_SYNTAX_PATTERN.sub(r"\\", escape_inline(text))
