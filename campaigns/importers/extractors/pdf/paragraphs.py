"""Splits a flow into paragraphs, and renders each as a `Block`."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low

from campaigns.importers.document import Block
from campaigns.importers.extractors.pdf.flows import BARE_KEY_PATTERN, SENTENCE_END_PATTERN, Flow, compute_box, is_label
from campaigns.importers.extractors.pdf.lines import CELL_SEPARATOR, Font, Line, Page
from campaigns.importers.formats.key_candidates import CIRCLED_NUMBER_PATTERN, KEY_PATTERN, parse_candidate
from campaigns.importers.text import collapse_whitespace, escape_inline, normalize_characters

BULLET_PATTERN = re.compile(r"[•▪■◦‣►▶◆♦❖✦]\s*|[-–−*]\s+(?=\w)")
RUN_IN_KEY_PATTERN = re.compile(
    r"(?:^|(?<=[.!?”)] ))(?:(?:Room|Area) )?[(\[]?(?:[A-Z]?(\d{1,3})([A-Za-z]?)|[A-Z])([.):\]]+)(?:\s(?=[A-Z\d])|$)"
)
# A number after one of these words is a reference or a quantity, even at the start of a line.
OPEN_PHRASE_PATTERN = re.compile(
    r"(?:\b(?:rooms?|areas?|in|to|at|of|on|from|see|and|or|the|a|by|with|level|page|dc|ac|hp|hd)|[,(#&+])$", re.I
)
QUOTATION_PATTERN = re.compile(r"[“\"][^“”\"]{60,}[”\"]")
ROW_NUMBER_PATTERN = re.compile(r"(\d{1,3})(?:[-–](\d{1,3}))?([.):]?)\s")
REFERENCE_WORDS = (" room", " area", " to", " in")
HEADING_SIZE_RATIO = 1.15
MAX_HEADING_LENGTH = 90


def split_run_in_keys(flow: Flow) -> Iterator[Line]:
    """Split lines before each key that follows a sentence, and is bold or continues the flow's numbering."""
    last_number, last_mark = 0, ""
    for previous, line in zip([None, *flow], flow, strict=False):
        starts = [0]
        continues_reference = previous and previous.text.endswith(REFERENCE_WORDS)
        for match in RUN_IN_KEY_PATTERN.finditer(line.text):
            number, start = int(match[1] or 0), match.start()
            is_bold = line.characters[match.start(3) - 1][1].is_bold and not line.characters[start - 2][1].is_bold
            is_next = number == last_number + (not match[2]) and match[3] == last_mark
            if start and (is_bold or is_next):
                starts.append(start)
            if start in starts and (start or not continues_reference):
                last_number, last_mark = number, match[3]
        scale = line.width / len(line.text)
        for start, end in pairwise([*starts, len(line.text)]):
            characters = line.characters[start:end]
            yield Line(line.left + start * scale, line.left + end * scale, line.baseline, characters, line.page)


def starts_paragraph(previous: Line, line: Line, pitch: float, right_edge: float) -> bool:
    """`pitch` is the flow's usual distance between baselines, as a multiple of the font size."""
    text, previous_text = line.text, previous.text.rstrip()
    is_finished = bool(SENTENCE_END_PATTERN.search(previous_text))
    distance = (line.baseline - previous.baseline) / line.size
    first_word_width = line.width * (len(text.split()[0]) + 2) / len(text)
    is_short = previous.right + first_word_width < right_edge - line.size
    changes_font = line.first_font != previous.characters[-1][1]
    has_gap = distance > pitch * 1.25 and line.page == previous.page
    is_resized = not 0.75 < line.size / previous.size < 1.33 and not is_label(previous)
    if is_resized or (text.startswith(("http://", "https://")) and (is_short or previous.font.is_bold)):
        return True
    if text[0].islower() and not re.match(r"[a-z][.)]\s|d\d+\s+[A-Z]", text):
        return is_finished and (has_gap or is_short)
    if has_gap or (line.first_font != previous.font and ROW_NUMBER_PATTERN.match(text) and CELL_SEPARATOR in text):
        return True
    if BULLET_PATTERN.match(text) or CIRCLED_NUMBER_PATTERN.match(text):
        return True
    if abs(line.size - previous.size) > 0.12 * line.size and not is_label(previous):
        return True
    if (key := KEY_PATTERN.match(text.replace(CELL_SEPARATOR, " "))) and (key["mark"] or key["digits"]):
        is_emphasized = changes_font and line.first_font.is_bold
        is_cell = CELL_SEPARATOR in text[: key.end()] or (key["mark"] and line.left < previous.left - line.size / 2)
        is_open = previous_text.endswith(REFERENCE_WORDS) or (
            not is_short and OPEN_PHRASE_PATTERN.search(previous_text)
        )
        is_capitalized = not text[key.end() : key.end() + 1].islower() and key.end() < len(text)
        if is_finished or is_cell or (not is_open and (is_emphasized or is_short or (key["mark"] and is_capitalized))):
            return True
    is_title = changes_font and all(font != line.font for _, font in previous.characters)
    is_indented = 0.6 * line.size < line.left - previous.left < 4 * line.size
    is_run_in_title = changes_font and line.first_font.is_bold
    return (is_finished and (is_short or is_indented or is_run_in_title)) or (
        is_short and (is_title or is_run_in_title)
    )


def is_next_row(first: Line, line: Line) -> bool:
    """Return whether `line` is aligned with `first`, and starts with the next number in the same notation."""
    previous, current = ROW_NUMBER_PATTERN.match(first.text), ROW_NUMBER_PATTERN.match(line.text)
    if not (previous and current) or first.first_font != line.first_font or abs(first.left - line.left) > line.size:
        return False
    return int(current[1]) == int(previous[2] or previous[1]) + 1 and current[3] == previous[3]


def split_paragraphs(flow: Flow) -> list[Flow]:
    distances = [(line.baseline - previous.baseline) / line.size for previous, line in pairwise(flow)]
    pitch = min(1.7, median_low([distance for distance in distances if distance > 0.8] or [1.2]))
    lines = list(split_run_in_keys(flow))
    paragraphs = [[lines[0]]]
    for index, (previous, line) in enumerate(pairwise(lines)):
        # Text that wraps round a map has no single right margin.
        neighbours = [other for other in lines[max(0, index - 2) : index + 4] if other.left < previous.right]
        right_edge = max((other.right for other in neighbours), default=previous.right)
        follows_key = len(paragraphs[-1]) == 1 and BARE_KEY_PATTERN.fullmatch(previous.text) and not is_label(line)
        is_next_item = line.baseline == previous.baseline or is_next_row(paragraphs[-1][0], line)
        if is_next_item or (not follows_key and starts_paragraph(previous, line, pitch, right_edge)):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def join_characters(lines: Flow, vocabulary: set[str]) -> list[tuple[str, Font]]:
    """Join `lines`. A hyphen at the end of one stays if `vocabulary` has the compound, or only its two halves."""
    characters = list(lines[0].characters)
    for previous, line in pairwise(lines):
        head, tail = re.search(r"([^\W\d]+)-$", previous.text), re.match(r"[^\W\d]+", line.text)
        if head and tail:
            first, second = head[1].lower(), tail[0].lower()
            is_compound = f"{first}-{second}" in vocabulary or ({first, second} <= vocabulary and len(second) > 3)
            if first + second in vocabulary or not (is_compound or tail[0].istitle()):
                characters.pop()
        else:
            characters.append((" ", characters[-1][1]))
        characters += line.characters
    return characters


def render_markdown(characters: list[tuple[str, Font]], is_italic_shown: bool) -> str:
    parts = []
    for marks, run in groupby(
        characters, lambda item: "**" if item[1].is_bold else "*" * (item[1].is_italic and is_italic_shown)
    ):
        text = escape_inline("".join(text for text, _ in run))
        has_word = any(map(str.isalnum, text))
        parts.append(text.replace(text.strip(), f"{marks}{text.strip()}{marks}", 1) if has_word else text)
    return collapse_whitespace(normalize_characters("".join(parts)))


def build_block(lines: Flow, page: Page, body_font: Font, vocabulary: set[str]) -> Block:
    characters = join_characters(lines, vocabulary)
    text = "".join(text for text, _ in characters)
    left, top, right, bottom = compute_box([line for line in lines if line.page == page.number])
    font = lines[0].first_font
    block = Block(
        style=f"{font.name} {font.size:.0f}{' bold' * font.is_bold}",
        page=page.number,
        box=(left / page.width, top / page.height, right / page.width, bottom / page.height),
    )
    size_ratio = min(line.size for line in lines) / body_font.size
    is_title = len(text) <= MAX_HEADING_LENGTH and len(lines) <= 3 and not (text.endswith(".") and len(text) > 30)
    if is_title and size_ratio >= HEADING_SIZE_RATIO:
        block.heading_level = 2 if size_ratio >= 1.5 else 3
        block.text = escape_inline(collapse_whitespace(normalize_characters(text)))
        return block
    block.is_quoted = bool(QUOTATION_PATTERN.fullmatch(text.strip()))
    bullet = BULLET_PATTERN.match(text)
    block.text = render_markdown(characters[bullet.end() if bullet else 0 :], not body_font.is_italic)
    block.text = f"- {block.text}" if bullet else block.text
    return block


def build_blocks(flow: Flow, pages: dict[int, Page], body_font: Font, vocabulary: set[str]) -> list[Block]:
    blocks = []
    for column_count, group in groupby(split_paragraphs(flow), count_columns):
        paragraphs = list(group)
        parts = [build_block(lines, pages[lines[0].page], body_font, vocabulary) for lines in paragraphs]
        if column_count > 2 and len(paragraphs) > 2:
            cells = [
                [normalize_characters(cell) for cell in lines[0].text.split(CELL_SEPARATOR)] for lines in paragraphs
            ]
            parts = [Block(cells=[list(map(escape_inline, row)) for row in cells], page=parts[0].page)]
        blocks += parts
    return blocks


def count_columns(paragraph: Flow) -> int:
    return paragraph[0].text.count(CELL_SEPARATOR) + 1 if len(paragraph) == 1 else 1


def mark_boxed_text(blocks: list[Block], page: Page) -> None:
    """Mark as quoted the paragraphs that a drawn rectangle encloses closely, unless one is a key or a heading."""
    for left, top, right, bottom in page.shapes:
        enclosed = [
            (block, block.box)
            for block in blocks
            if block.box
            and left - 2 <= block.box[0] * page.width <= block.box[2] * page.width <= right + 2
            and top - 4 <= block.box[1] * page.height <= block.box[3] * page.height <= bottom + 4
        ]
        text_height = sum(box[3] - box[1] for _, box in enclosed) * page.height
        is_prose = all(len(block.text) > 40 and not block.heading_level for block, _ in enclosed)
        is_close = 0 < len(enclosed) <= 4 and bottom - top - text_height < 50
        if is_close and is_prose and not any(parse_candidate(block) for block, _ in enclosed):
            for block, _ in enclosed:
                block.is_quoted = True
