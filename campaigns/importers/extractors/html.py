"""HTML, by way of Markdown."""

import html
import re

lazy import bs4
lazy import markdownify

from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.markdown import READ_ALOUD_CLASS_PATTERN, extract_markdown
from campaigns.importers.text import normalize_characters

HTML_PATTERN = re.compile(
    r"\s*(?:<\?xml[^>]{0,200}>\s*)?(?:<!--[^>]{0,1000}-->\s*)?"
    r"<(?:!doctype html|(?:html|head|body|meta|h[1-6]|p|table|article|main|section|ol|ul)\b)",
    re.I,
)


def is_html(text: str) -> bool:
    return bool(HTML_PATTERN.match(text))


def extract_html(markup: str) -> Document:
    soup = bs4.BeautifulSoup(markup, "html.parser")
    title = soup.title.get_text() if soup.title else ""
    for element in soup(["title", "script", "style", "nav", "template", "svg", "img"]):
        element.decompose()
    for element in soup(["div", "p", "aside", "section"], class_=READ_ALOUD_CLASS_PATTERN):
        element.name = "blockquote"
    converter = markdownify.MarkdownConverter(heading_style="ATX", bullets="-", table_infer_header=True)
    try:
        text = converter.convert_soup(soup)
    except RecursionError:
        raise ImportFormatError("This HTML is nested too deeply to read.") from None
    document = extract_markdown(normalize_characters(text))
    document.title = html.unescape(title).strip()
    return document
