"""OpenDocument text, by way of HTML."""

import html
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import ZipFile

from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.html import extract_html
from campaigns.importers.extractors.markdown import READ_ALOUD_CLASS_PATTERN
from campaigns.importers.extractors.packages import DAMAGE_MESSAGE

TABLE_TAGS = {"table": "table", "table-row": "tr", "table-cell": "td"}
SKIPPED_TAGS = {"annotation", "tracked-changes", "table-of-content", "note-citation", "title", "desc", "binary-data"}


def get_local_name(name: str) -> str:
    return name.rpartition("}")[2]


def get_attributes(element: Element) -> dict[str, str]:
    return {get_local_name(name): value for name, value in element.attrib.items()}


class OdtConverter:
    def __init__(self, roots: list[Element]) -> None:
        self.styles = {
            get_attributes(style).get("name"): {
                name: value for element in style.iter() for name, value in get_attributes(element).items()
            }
            for root in roots
            for style in root.iterfind(".//{*}style")
        }
        self.numbered_levels = {
            (get_attributes(style).get("name"), get_attributes(level).get("level"))
            for root in roots
            for style in root.iterfind(".//{*}list-style")
            for level in style.iterfind("{*}list-level-style-number")
        }
        self.last_numbers: dict[tuple[str, int], int] = {}
        self.frames: list[Element] = []

    def iterate_styles(self, element: Element) -> Iterator[dict[str, str]]:
        """Yield the style of `element`, and then its ancestors."""
        name, visited_names = get_attributes(element).get("style-name", ""), set()
        while name and name not in visited_names:
            visited_names.add(name)
            style = self.styles.get(name, {"name": name})
            yield style
            name = style.get("parent-style-name", "")

    def get_property(self, element: Element, name: str) -> str:
        return next((style[name] for style in self.iterate_styles(element) if name in style), "")

    def convert_inline(self, element: Element, is_bold: bool = False, is_italic: bool = False) -> str:
        is_bold = {"bold": True, "normal": False}.get(self.get_property(element, "font-weight"), is_bold)
        is_italic = {"italic": True, "normal": False}.get(self.get_property(element, "font-style"), is_italic)
        tag = "b" if is_bold else "i" if is_italic else "span"
        parts = [f"<{tag}>{html.escape(element.text or '')}</{tag}>"]
        for child in element:
            name = get_local_name(child.tag)
            if name in ("frame", "custom-shape", "note", "g"):
                self.frames.append(child)
            elif name not in SKIPPED_TAGS:
                parts.append({"s": " ", "tab": " ", "line-break": "<br>"}.get(name, ""))
                parts.append(self.convert_inline(child, is_bold, is_italic))
            parts.append(f"<{tag}>{html.escape(child.tail or '')}</{tag}>")
        # Word processors split a word into several spans.
        return (
            "".join(parts)
            .replace("<b></b>", "")
            .replace("<span></span>", "")
            .replace("</b><b>", "")
            .replace("</i><i>", "")
        )

    def convert_paragraph(self, element: Element, marker: str) -> str:
        style_names = [style["name"].replace("_20_", " ") for style in self.iterate_styles(element)]
        level = "1" if "Title" in style_names else get_attributes(element).get("outline-level", "")
        is_quoted = any(READ_ALOUD_CLASS_PATTERN.search(name) or name == "Quotations" for name in style_names)
        tag = f"h{min(6, int(level))}" if level.isdecimal() else "blockquote" if is_quoted else "p"
        content = self.convert_inline(element)
        frames, self.frames = self.frames, []
        return f"<{tag}>{marker}{content}</{tag}>" + "".join(map(self.convert_block, frames))

    def convert_list(self, element: Element, style_name: str, level: int) -> str:
        attributes = get_attributes(element)
        style_name = attributes.get("style-name", style_name)
        is_continued = attributes.get("continue-numbering") == "true" or "continue-list" in attributes
        number = self.last_numbers.get((style_name, level), 0) if is_continued else 0
        parts = []
        for item in element:
            number = int(get_attributes(item).get("start-value", number + 1))
            marker = f"{number}. " if (style_name, str(level)) in self.numbered_levels else "• "
            for child in item:
                parts.append(self.convert_block(child, marker, style_name, level))
                marker = ""
        self.last_numbers[style_name, level] = number
        return "".join(parts)

    def convert_block(self, element: Element, marker: str = "", list_style_name: str = "", list_level: int = 0) -> str:
        name = get_local_name(element.tag)
        if name in ("p", "h"):
            return self.convert_paragraph(element, marker)
        if name == "list":
            return self.convert_list(element, list_style_name, list_level + 1)
        content = "" if name in SKIPPED_TAGS else "".join(map(self.convert_block, element))
        return f"<{TABLE_TAGS[name]}>{content}</{TABLE_TAGS[name]}>" if name in TABLE_TAGS else content


def extract_odt(package: ZipFile) -> Document:
    try:
        # Expat limits entity expansion, and ElementTree loads no external entities.
        names = [name for name in ("styles.xml",) if name in package.namelist()] + ["content.xml"]
        roots = [fromstring(package.read(name)) for name in names]
        return extract_html("".join(map(OdtConverter(roots).convert_block, roots[-1].iterfind("{*}body"))))
    except ParseError, RecursionError:
        raise ImportFormatError(DAMAGE_MESSAGE) from None
