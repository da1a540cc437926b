"""What the review screen shows of a `Document`: one part of it, with each block under what it became."""

from itertools import batched, groupby

from msgspec import Struct

from campaigns.importers.document import Block, Chapter, Document, render_blocks
from campaigns.importers.formats.area_text import find_read_aloud_indexes
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import ImportResult

PART_BLOCK_COUNT = 150
MAX_SHOWN_CELL_ROW_COUNT = 50


class ReviewBlock(Struct):
    block: Block
    markdown: str
    is_room_start: bool
    is_read_aloud: bool
    is_dropped: bool


class ReviewSection(Struct):
    """Consecutive blocks with one destination: a room, a table, or else the site's notes."""

    room_index: int | None
    table_name: str
    blocks: list[ReviewBlock]


class DocumentPart(Struct):
    """A page of a PDF, or `PART_BLOCK_COUNT` blocks of another document."""

    number: int
    numbers: list[int]
    sections: list[ReviewSection]
    is_page: bool
    chapters: list[Chapter]
    page_count: int


def build_document_part(
    document: Document, result: ImportResult | None, options: ImportOptions, number: int
) -> DocumentPart:
    """Return part `number`, or else the part that holds the first room."""
    parts: dict[int, list[Block]] = {}
    if document.page_count:
        for block in document.blocks:
            parts.setdefault(block.page, []).append(block)
    else:
        parts = dict(enumerate(map(list, batched(document.blocks, PART_BLOCK_COUNT, strict=False)), 1))
    rooms = result.rooms if result else []
    room_indexes = {block_index: index for index, room in enumerate(rooms) for block_index in room.block_indexes}
    table_names = {index: table.name for table in (result.tables if result else []) for index in table.block_indexes}
    if number not in parts:
        numbers = (number for number, blocks in parts.items() if any(block.index in room_indexes for block in blocks))
        number = next(numbers, min(parts, default=0))
    sections = []
    for (room_index, table_name), group in groupby(
        parts.get(number, []),
        lambda block: (
            room_indexes.get(block.index),
            table_names.get(block.index, "") * (block.index not in room_indexes),
        ),
    ):
        indexes = [] if room_index is None else rooms[room_index].block_indexes
        read_aloud_indexes = find_read_aloud_indexes([document.blocks[index] for index in indexes[1:]], options)
        read_aloud_indexes |= {index for index in indexes[:1] if options.read_aloud.get(index)}
        blocks = [
            ReviewBlock(
                block,
                render_blocks([Block(block.text, cells=block.cells[:MAX_SHOWN_CELL_ROW_COUNT])]),
                is_room_start=block.index in indexes[:1],
                is_read_aloud=block.index in read_aloud_indexes,
                is_dropped=options.dropped.get(block.index, False),
            )
            for block in group
        ]
        sections.append(ReviewSection(room_index, table_name, blocks))
    return DocumentPart(
        number, sorted(parts), sections, bool(document.page_count), document.chapters, document.page_count
    )
