"""Opens a PDF, and builds its `Document`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import islice, pairwise

import pypdfium2
from PIL.Image import Image
from pypdfium2 import raw

from campaigns.importers import limits
from campaigns.importers.document import Block, Box, Chapter, Document, Label, Picture
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.pdf.flows import SENTENCE_END_PATTERN, Flow, build_flows, remove_running_lines
from campaigns.importers.extractors.pdf.lines import Font, Line, Page, read_page
from campaigns.importers.extractors.pdf.paragraphs import (
    HEADING_SIZE_RATIO,
    MAX_HEADING_LENGTH,
    build_blocks,
    mark_boxed_text,
)
from campaigns.importers.text import collapse_whitespace, normalize_characters

MIN_CHARACTER_COUNT = 40
MAX_CAPTION_LENGTH = 30
MAX_CHAPTER_COUNT = 100


def open_pdf(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ImportFormatError("This PDF is protected by a password. Save a copy without one.") from None
        raise ImportFormatError("This PDF is damaged or incomplete. Download or export it again.") from None


def extract_pdf(
    data: bytes, page_range: tuple[int, int] | None, report_progress: Callable[[int, int], None]
) -> Document:
    with closing(open_pdf(data)) as pdf:
        page_count = len(pdf)
        first, last = page_range or (1, page_count)
        if first > page_count:
            raise ImportFormatError(f"The page range starts at {first}, but this PDF ends at page {page_count}.")
        numbers = range(first, min(last, page_count) + 1)
        limits.check_limit(len(numbers), limits.MAX_PAGE_COUNT, "pages")
        pages = []
        for number in numbers:
            report_progress(number - first, len(numbers))
            try:
                with closing(pdf[number - 1]) as page:
                    pages.append(read_page(page, number))
            except pypdfium2.PdfiumError:
                raise ImportFormatError(
                    f"Page {number} of this PDF is damaged. Give a page range without it."
                ) from None
        document = build_document(pages)
        document.page_count, document.chapters = page_count, read_chapters(pdf)
        return document


def read_chapters(pdf: pypdfium2.PdfDocument) -> list[Chapter]:
    starts = {}
    for bookmark in islice((bookmark for bookmark in pdf.get_toc() if not bookmark.level), MAX_CHAPTER_COUNT):
        if (destination := bookmark.get_dest()) and (index := destination.get_index()) is not None:
            starts[index + 1] = collapse_whitespace(normalize_characters(bookmark.get_title()))
    return [Chapter(starts[first], first, end - 1) for first, end in pairwise([*sorted(starts), len(pdf) + 1])]


def build_document(pages: list[Page]) -> Document:
    remove_running_lines(pages)
    lines = [line for page in pages for line in page.lines]
    font_counts: Counter[Font] = Counter()
    for line in lines:
        font_counts[line.font] += sum(map(str.isalpha, line.text))
    if font_counts.total() < MIN_CHARACTER_COUNT:
        raise ImportFormatError(
            "This PDF has no text: it is a scan or a picture. Crawl cannot read text in pictures. "
            "Run it through a text recognition (OCR) program first, or use its pages as map images."
        )
    body_font = font_counts.most_common(1)[0][0]
    vocabulary = collect_vocabulary(lines)
    pages_by_number = {page.number: page for page in pages}
    flows, captions, labels = collect_flows(pages, body_font)
    blocks: list[Block] = []
    for flow in [*flows, *captions]:
        flow_blocks = build_blocks(flow, pages_by_number, body_font, vocabulary)
        flow_blocks[0].is_detached = True
        blocks += flow_blocks
    blocks_by_page = defaultdict(list)
    for block in blocks:
        blocks_by_page[block.page].append(block)
    for page in pages:
        mark_boxed_text(blocks_by_page[page.number], page)
    mark_title(blocks_by_page[min(blocks_by_page, default=0)])
    blank_numbers = ", ".join(str(page.number) for page in pages if not page.lines)
    warnings = [f"These pages have no text that Crawl can read: {blank_numbers}."] if blank_numbers else []
    if garbled_numbers := ", ".join(str(page.number) for page in pages if page.unmapped_count > MIN_CHARACTER_COUNT):
        warnings.append(
            f"A font does not say what its letters are, so text is garbled on these pages: {garbled_numbers}."
        )
    pictures = [Picture(page.number, box) for page in pages for box in normalize_picture_boxes(page)]
    return Document(blocks, warnings=warnings, labels=labels, pictures=pictures)


def normalize_picture_boxes(page: Page) -> list[Box]:
    """Return the visible part of each picture, as fractions of the page."""
    boxes = [
        (max(0, left / page.width), max(0, top / page.height), min(1, right / page.width), min(1, bottom / page.height))
        for left, top, right, bottom in page.pictures
    ]
    return [box for box in boxes if box[0] < box[2] and box[1] < box[3]]


def mark_title(blocks: list[Block]) -> None:
    """The title is the largest heading of the first page, or else a short first line, in a style that is its own."""
    style_counts = Counter(block.style for block in blocks if len(block.text) <= MAX_HEADING_LENGTH)
    top_block = min(blocks, key=lambda block: block.box[1] if block.box else 1, default=None)
    titles = [
        block
        for block in blocks
        if (block.heading_level or block is top_block)
        and (style_counts[block.style] <= 2 and 3 < len(block.text) <= MAX_HEADING_LENGTH)
        and not block.text[0].isdigit()
    ]
    if titles:
        max(titles, key=lambda block: int(re.findall(r"\d+", block.style)[-1])).heading_level = 1


def collect_vocabulary(lines: list[Line]) -> set[str]:
    """Return the lower-case words that occur unbroken."""
    text = re.sub(r"\w+-\n\w+", " ", "\n".join(line.text for line in lines).lower())
    return set(re.findall(r"\w+(?:-\w+)?", text))


def collect_flows(pages: list[Page], body_font: Font) -> tuple[list[Flow], list[Flow], list[Label]]:
    """Return the main flows, joined across pages; the short captions, which must not interrupt them; and the labels."""
    flows: list[Flow] = []
    captions: list[Flow] = []
    labels: list[Label] = []
    open_flow = None
    for page in pages:
        page_flows, label_lines = build_flows(page)
        labels += [
            Label(
                word.strip("(#.):"),
                page.number,
                (left + right) / 2 / page.width,
                (line.baseline - 0.35 * line.size) / page.height,
            )
            for line in label_lines
            for word, (left, right) in zip(line.text.split(), line.word_spans, strict=False)
            if line.font.quarter_turns == 0
        ]
        is_first = True
        for flow in page_flows:
            is_heading = flow[0].size >= HEADING_SIZE_RATIO * body_font.size
            text = " ".join(line.text for line in flow)
            if len(text) < MAX_CAPTION_LENGTH and not is_heading and not SENTENCE_END_PATTERN.search(text):
                captions.append(flow)
                continue
            has_body_text = any(abs(line.size - body_font.size) < 0.6 for line in flow)
            if is_first and open_flow and has_body_text and (not is_heading or open_flow is flows[-1]):
                open_flow += flow
            else:
                flows.append(flow)
                open_flow = flow if has_body_text else open_flow
            is_first = is_first and not has_body_text
    return flows, captions, labels


def render_page_image(data: bytes, number: int, max_side_pixels: int, map_box: Box | None = None) -> Image:
    """Render page `number`, counted from 1. With `map_box` render only that part, without the key's secret text."""
    with closing(open_pdf(data)) as pdf:
        if not 1 <= number <= len(pdf):
            raise ImportFormatError(f"The page number must be from 1 to {len(pdf)}, got {number}.")
        page = pdf[number - 1]
        for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]) if map_box else ():
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        width, height = page.get_size()
        left, top, right, bottom = map_box or (0, 0, 1, 1)
        scale = max_side_pixels / max((right - left) * width, (bottom - top) * height)
        margins = left * width, (1 - bottom) * height, (1 - right) * width, top * height
        image: Image = page.render(scale=scale, crop=margins).to_pil().convert("RGB")
        return image
