"""Reads a page's characters into lines. Coordinates are in points from the top left of the displayed page."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby, islice, pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from campaigns.importers.document import Box

BOLD_PATTERN = re.compile(r"bold|black|heavy|demi|[-,]bd|medi(?!um|ev)|-med\b|cmbx|sfbx", re.I)
ITALIC_PATTERN = re.compile(r"ital|obli|-\w*It\b|cmti|sfti", re.I)
ITALIC_FLAG, FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# PDFium reports a hyphen at the end of a line as U+0002. Symbol fonts put bullets in the private use area.
REPLACEMENTS = {2: "-", 0xFFFE: "-", 0xAD: "-", **dict.fromkeys([0xF0B7, 0xF0A7, 0xF0D8, 0xF076, 0x25CF], "•")}
CELL_SEPARATOR = "\t"
MAX_SHAPE_COUNT = 2_000


class Font(NamedTuple):
    name: str
    size: float
    is_bold: bool
    is_italic: bool
    quarter_turns: int | None  # of its baseline; None if it is oblique


class Glyph(NamedTuple):
    text: str  # empty if the font does not map it to a character
    font: Font
    left: float
    right: float
    baseline: float
    follows_space: bool


@dataclass(eq=False)
class Line:
    left: float
    right: float
    baseline: float
    characters: list[tuple[str, Font]] = field(default_factory=list)
    page: int = 0
    word_spans: list[tuple[float, float]] = field(default_factory=list)  # left and right; only as read from the page

    # The cached properties are read only when the line is complete.
    @cached_property
    def text(self) -> str:
        return "".join(text for text, _ in self.characters)

    @cached_property
    def font(self) -> Font:
        return Counter(font for _, font in self.characters).most_common(1)[0][0]

    @cached_property
    def size(self) -> float:
        return self.font.size

    @property
    def top(self) -> float:
        return self.baseline - 0.8 * self.size

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def first_font(self) -> Font:
        return next((font for text, font in self.characters if text.isalnum()), self.font)


@dataclass
class Page:
    number: int
    width: float
    height: float
    lines: list[Line]
    shapes: list[Box]  # the bounds of drawn rectangles, in points
    pictures: list[Box]  # the bounds of images, in points
    unmapped_count: int  # characters whose font does not say which letter they are


def read_font(text_page: pypdfium2.PdfTextPage, index: int, rotation: int) -> Font:
    matrix, name_buffer, flags = raw.FS_MATRIX(), ctypes.create_string_buffer(256), ctypes.c_int()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, name_buffer, len(name_buffer), flags)
    name = name_buffer.value.decode("latin-1").rpartition("+")[2]
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    turns = (math.degrees(math.atan2(matrix.b, matrix.a)) - rotation) / 90
    render_mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text_page, index))
    is_outlined = render_mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Font(
        name,
        max(1, round(abs(raw.FPDFText_GetFontSize(text_page, index)) * scale, 1)),
        bool(BOLD_PATTERN.search(name) or flags.value & FORCE_BOLD_FLAG or is_outlined),
        bool(ITALIC_PATTERN.search(name) or flags.value & ITALIC_FLAG),
        round(turns) % 4 if abs(turns - round(turns)) < 0.15 else None,
    )


def rotate_point(x: float, y: float, quarter_turns: int, width: float, height: float) -> tuple[float, float]:
    """Turn a point clockwise with its page, whose unturned size is `width` by `height`."""
    return ((x, y), (height - y, x), (width - x, height - y), (y, width - x))[quarter_turns % 4]


def read_glyphs(page: pypdfium2.PdfPage) -> Iterator[Glyph]:
    """Yield visible characters in drawing order. Turned text gets the coordinates of a page on which it is upright."""
    text_page, rotation = page.get_textpage(), page.get_rotation()
    handle = text_page.raw
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    width, height = page_right - page_left, page_top - page_bottom
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    fonts: dict[object, Font] = {}
    address, matrix = None, raw.FS_MATRIX()
    follows_space = False
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = REPLACEMENTS.get(code) or chr(min(code, 0x10FFFF))
        category = unicodedata.category(text)
        if text.isspace() or category == "Cf":
            follows_space = follows_space or (text.isspace() and text not in "\r\n")
            continue
        text_object = raw.FPDFText_GetTextObject(handle, index)
        if bytes(text_object) != address:
            # Some programs write an object for each character, so fonts are cached across objects.
            address = bytes(text_object)
            raw.FPDFText_GetMatrix(handle, index, matrix)
            size, mode = raw.FPDFText_GetFontSize(handle, index), raw.FPDFTextObj_GetTextRenderMode(text_object)
            identity = bytes(raw.FPDFTextObj_GetFont(text_object)), size, mode, matrix.a, matrix.b, matrix.d
            font = fonts.get(identity) or fonts.setdefault(identity, read_font(text_page, index, rotation))
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        turns = rotation // 90 + (font.quarter_turns or 0)
        start, baseline = rotate_point(x.value - page_left, page_top - y.value, turns, width, height)
        # The letters of a ligature share an origin, and divide its box.
        advance = (box.right - x.value, box.top - y.value, x.value - box.left, y.value - box.bottom)[turns % 4]
        if -font.size < x.value - page_left < width and -font.size < page_top - y.value < height + font.size:
            yield Glyph("" if category[0] == "C" else text, font, start, start + advance, baseline, follows_space)
        follows_space = False
    text_page.close()


def merge_overprints(glyphs: list[Glyph]) -> list[Glyph]:
    """Keep one of each character that is drawn twice, as for a shadow or imitated bold, and make it bold."""
    merged: list[Glyph] = []
    indexes: dict[tuple[str, int], list[int]] = {}
    for glyph in glyphs:
        tolerance, band = 0.13 * glyph.font.size, round(glyph.left / 4)
        for index in chain(*(indexes.get((glyph.text, band + step), ()) for step in (-1, 0, 1))):
            twin = merged[index]
            # The letters of a ligature are consecutive, and share one position.
            is_close = abs(twin.baseline - glyph.baseline) < tolerance and abs(twin.left - glyph.left) < tolerance
            if is_close and index < len(merged) - 1:
                merged[index] = twin._replace(font=twin.font._replace(is_bold=True))
                break
        else:
            indexes.setdefault((glyph.text, band), []).append(len(merged))
            merged.append(glyph)
    return merged


def build_lines(glyphs: list[Glyph], page_number: int) -> list[Line]:
    lines: list[Line] = []
    previous = None
    for glyph in glyphs:
        separator = get_separator(lines[-1], previous, glyph) if previous else None
        if separator is None:
            lines.append(Line(glyph.left, glyph.right, glyph.baseline, page=page_number))
        elif separator and previous:
            lines[-1].characters.append((separator, previous.font))
        line = lines[-1]
        line.characters.append((glyph.text, glyph.font))
        word_left = line.word_spans.pop()[0] if separator == "" else glyph.left
        line.word_spans.append((word_left, glyph.right))
        line.right = max(line.right, glyph.right)
        # A drop capital or a large key does not stand on the line's baseline.
        if len(line.characters) < 6 and previous and glyph.font.size < 0.6 * previous.font.size:
            line.baseline = glyph.baseline
        previous = glyph
    return list(map(remove_letter_spacing, lines))


def remove_letter_spacing(line: Line) -> Line:
    """Turn "T H E  P I T" into "THE PIT"."""
    gaps = [right[0] - left[1] for left, right in pairwise(line.word_spans)]
    letter_count = sum(text.isalpha() for text, _ in line.characters)
    if letter_count < 5 or len(line.characters) > 2.3 * len(line.word_spans):
        return line
    word_gaps = iter([gap > sorted(gaps)[len(gaps) // 2] + 0.15 * line.size for gap in gaps])
    characters = [item for item in line.characters if not item[0].isspace() or next(word_gaps)]
    return Line(line.left, line.right, line.baseline, characters, line.page)


def get_separator(line: Line, previous: Glyph, glyph: Glyph) -> str | None:
    """Return the whitespace between two consecutive glyphs, or None if `glyph` starts a new line."""
    size = max(previous.font.size, glyph.font.size)
    gap = (glyph.left - previous.right) / size
    if previous.font.quarter_turns != glyph.font.quarter_turns or glyph.left < previous.left - size / 2:
        return None
    is_drop_capital = len(line.characters) < 3 and previous.font.size > 1.7 * glyph.font.size
    if abs(glyph.baseline - previous.baseline) > (0.9 if is_drop_capital else 0.55) * size:
        return None
    if gap > 1.2:
        cell_length = len(list(next(groupby(reversed(line.characters), lambda item: item[0] == CELL_SEPARATOR))[1]))
        # Long text on both sides of a gap is two columns. Short text is a key, a roll or a cell.
        return CELL_SEPARATOR if cell_length < 22 and gap < 12 else None
    if is_drop_capital and previous.text.isalpha() and gap < 0.2:
        return "" if previous.text not in "AI" or not glyph.follows_space else " "
    # PDFium invents a space where the font changes, as in small capitals.
    is_small_capital = previous.text.isupper() and glyph.text.isupper() and glyph.font.size < 0.9 * previous.font.size
    return " " if gap > 0.17 or (glyph.follows_space and not is_small_capital) else ""


def read_bounds(page: pypdfium2.PdfPage, object_type: int) -> list[Box]:
    """Return the bounds of the page's images, or of its paths that are simple enough to be boxes."""
    if page.get_rotation():
        return []
    page_left, _, _, page_top = page.get_bbox()
    # Only the top level: an object in a form has the form's coordinates.
    items = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    bounds = [
        pypdfium2.PdfObject(item, page=page).get_bounds()
        for item in islice((item for item in items if raw.FPDFPageObj_GetType(item) == object_type), MAX_SHAPE_COUNT)
        if object_type == raw.FPDF_PAGEOBJ_IMAGE or 4 <= raw.FPDFPath_CountSegments(item) <= 20
    ]
    return [
        (left - page_left, page_top - top, right - page_left, page_top - bottom)
        for left, bottom, right, top in bounds
        if right - left > 80 and top - bottom > 18
    ]


def read_page(page: pypdfium2.PdfPage, number: int) -> Page:
    width, height = page.get_size()
    glyphs = list(read_glyphs(page))
    lines = build_lines(merge_overprints([glyph for glyph in glyphs if glyph.text]), number)
    unmapped_count = sum(not glyph.text for glyph in glyphs)
    shapes, pictures = read_bounds(page, raw.FPDF_PAGEOBJ_PATH), read_bounds(page, raw.FPDF_PAGEOBJ_IMAGE)
    return Page(number, max(1, width), max(1, height), lines, shapes, pictures, unmapped_count)
