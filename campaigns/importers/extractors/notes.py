"""A ZIP file or a directory of notes, such as an Obsidian vault, read as one document."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from campaigns.importers import limits
from campaigns.importers.document import Block, Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.text import escape_inline, normalize_characters, quote_excerpt

NOTE_SUFFIXES = {".md", ".markdown", ".txt", ".html", ".htm", ".csv", ".tsv", ".docx", ".odt", ".xlsx", ".ods", ".pdf"}
NOTE_HEADING_LEVEL = 3


def is_hidden_path(path: PurePosixPath) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)


def get_sort_key(path: PurePosixPath) -> list[list[str]]:
    """Sort a directory's notes before its subdirectories, and "2" before "10"."""
    return [
        [re.sub(r"\d+", lambda match: match[0].zfill(9), part.lower()) for part in parts]
        for parts in (path.parent.parts, [path.name])
    ]


def combine_notes(
    readers: Mapping[PurePosixPath, Callable[[], bytes]], extract_note: Callable[[bytes], Document]
) -> Document:
    """Give each directory and each note a heading, so that a note called "2. Cellar" is a room."""
    paths = sorted((path for path in readers if not is_hidden_path(path)), key=get_sort_key)
    documents, warnings = {}, []
    for path in paths:
        try:
            if path.suffix.lower() not in NOTE_SUFFIXES:
                raise ImportFormatError("It is not a note.")
            documents[path] = extract_note(readers[path]())
            warnings += documents[path].warnings
        except ImportFormatError as error:
            warnings.append(f"{quote_excerpt(path.name)} was left out. {error}")
    if not documents:
        raise ImportFormatError(" ".join(["This holds no notes that Crawl reads.", *warnings[:3]]))
    if len(documents) == 1:
        [document] = documents.values()
        document.warnings = warnings
        return document
    root_names = {path.parent.parts[:1] for path in documents}
    root = PurePosixPath(*root_names.pop()) if len(root_names) == 1 else PurePosixPath()
    blocks, directory = [], root
    for path, document in documents.items():
        if path.parent != directory:
            directory = path.parent
            blocks.append(Block(escape_inline(normalize_characters(directory.name)), heading_level=2))
        blocks += build_note_blocks(normalize_characters(path.stem), document)
    limits.check_limit(len(blocks), limits.MAX_LINE_COUNT, "lines")
    return Document(blocks, root.name, warnings)


def build_note_blocks(stem: str, document: Document) -> list[Block]:
    blocks = document.blocks
    # Notion appends an id to the name.
    title = escape_inline(re.sub(r" [0-9a-f]{32}$", "", stem).replace("_", " "))
    title = re.sub(r"^0*(\d{1,3}[a-z]?)[ .-]+(?=\D)", r"\1. ", title)
    if blocks and blocks[0].heading_level and (blocks[0].heading_level == 1 or blocks[0].text in title):
        own_title, blocks = blocks[0].text, blocks[1:]
        number = re.match(r"\d{1,3}[a-z]?\. ", title)
        title = number[0] + own_title if number and not re.search(r"\d", own_title) else own_title
    if grid := next((grid for grid in document.grids if len({len(row) for row in grid if row}) == 1 < len(grid)), None):
        is_sheet = all(not block.has_gap for block in blocks[1:]) and not blocks[-1].text.endswith(".")
        blocks = [Block(cells=[list(map(escape_inline, row)) for row in grid if row])] if is_sheet else blocks
    for block in blocks:
        block.heading_level = block.heading_level and min(6, max(block.heading_level, 2) + NOTE_HEADING_LEVEL - 1)
    return [Block(title, heading_level=NOTE_HEADING_LEVEL, is_detached=True), *blocks]
