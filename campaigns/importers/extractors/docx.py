"""Word documents, by way of HTML."""

from io import BytesIO
from typing import Any
from xml.parsers.expat import ExpatError

import mammoth

from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.html import extract_html
from campaigns.importers.extractors.markdown import READ_ALOUD_CLASS_PATTERN
from campaigns.importers.extractors.packages import DAMAGE_MESSAGE

STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Read aloud'] => blockquote > p:fresh
"""


def extract_docx(data: bytes) -> Document:
    counters: dict[tuple[bool, int], int] = {}

    def transform_paragraph(paragraph: Any) -> Any:
        if READ_ALOUD_CLASS_PATTERN.search(paragraph.style_name or ""):
            return paragraph.copy(style_name="Read aloud")
        if not (paragraph.numbering and paragraph.numbering.is_ordered):
            if (paragraph.style_name or "").lower().startswith("heading"):
                counters.pop((False, 0), None)
            return paragraph
        # An automatic number is not in the text, and an HTML list would restart after each unnumbered paragraph.
        is_heading = (paragraph.style_name or "").lower().startswith("heading")
        key = is_heading, int(paragraph.numbering.level_index)
        for other_key in [other for other in counters if (not other[0], other[1]) > (not key[0], key[1])]:
            del counters[other_key]
        counters[key] = counters.get(key, 0) + 1
        number_run = mammoth.documents.run([mammoth.documents.text(f"{counters[key]}. ")])
        return paragraph.copy(children=[number_run, *paragraph.children], numbering=None)

    try:
        conversion = mammoth.convert_to_html(
            BytesIO(data),
            style_map=STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
            transform_document=mammoth.transforms.paragraph(transform_paragraph),
        )
    except ExpatError, AttributeError, TypeError, RecursionError:
        raise ImportFormatError(DAMAGE_MESSAGE) from None
    return extract_html(conversion.value)
