"""Markdown to sanitized HTML. Raw HTML stays text, and images are never loaded."""

import re
from functools import lru_cache, partial
from urllib.parse import urlencode

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from campaigns.engine.world.links import RECORD_LINK_PATTERN, strip_record_links

# A page has its own h1 and h2, so a text's headings start below them.
HEADING_OFFSET = 2

_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_create_cleaner = partial(
    nh3.Cleaner,
    tags={
        *("p", "br", "hr", "blockquote", "pre", "code", "em", "strong", "s", "a", "ul", "ol", "li"),
        *("h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
    },
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={"a": {"target": "_blank"}},
)
_cleaner = _create_cleaner(url_relative="deny")
_gm_cleaner = _create_cleaner(url_relative="pass_through")


def _replace_images_by_alt_text(tokens: list[Token]) -> None:
    for token in tokens:
        if token.type == "image":
            token.type = "text"
        _replace_images_by_alt_text(token.children or [])


def _render_tokens(tokens: list[Token], cleaner: nh3.Cleaner = _cleaner) -> Markup:
    _replace_images_by_alt_text(tokens)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + HEADING_OFFSET)}"
    return Markup(cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})))


@lru_cache(maxsize=2048)
def render_markdown(text: str) -> Markup:
    return _render_tokens(_parser.parse(strip_record_links(text)))


@lru_cache(maxsize=2048)
def render_linked_markdown(text: str, campaign_url: str = "") -> Markup:
    """For the GM only: `[[Name]]` links to that record. `campaign_url` may be empty on the console, which is there."""

    def format_link(match: re.Match[str]) -> str:
        return f"[{match[1]}]({campaign_url}records/find/?{urlencode({'name': match[1]})})"

    linked_text, link_count = RECORD_LINK_PATTERN.subn(format_link, text)
    return _render_tokens(_parser.parse(linked_text), _gm_cleaner) if link_count else render_markdown(text)


@lru_cache(maxsize=2048)
def render_inline_markdown(text: str) -> Markup:
    """Render emphasis, code, links and line breaks only, for use inside a paragraph or a heading."""
    return _render_tokens(_parser.parseInline(strip_record_links(text)))


@lru_cache(maxsize=2048)
def strip_markdown(text: str) -> str:
    """Return the words of `text` on one line, without formatting."""
    return render_markdown(text).striptags()
