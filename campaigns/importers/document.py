"""The one representation that every file type is extracted into."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from campaigns.importers.text import HTML_BREAK_PATTERN, MULTIPLICATION_PATTERN, WIKI_LINK_PATTERN, strip_markup

type Grid = list[list[str]]
type Box = tuple[float, float, float, float]  # left, top, right and bottom, as fractions of the page

BULLET_PATTERN = re.compile(r"[-*+•] (.+)")
RUN_IN_TITLE_PATTERN = re.compile(r"\*\*[^*]+(?:[.:]\*\*|\*\*:) ")
FIELD_LABEL_PATTERN = re.compile(r"[a-z -]{3,20}: ")
LOCAL_LINK_PATTERN = re.compile(
    r"!\[([^\[\]]{0,300})\]\([^()]{0,2000}\)|\[([^\[\]]{1,300})\]\((?!https?:)[^()]{0,500}\)"
)


class Block(Struct, omit_defaults=True):
    """A line of a text file, a paragraph of a laid-out file, or a table."""

    text: str = ""  # inline Markdown, with any list marker but without heading or quotation markers
    heading_level: int = 0
    is_quoted: bool = False  # a block quotation, or text in a box
    has_gap: bool = True  # False if it is on the line after the previous block
    is_detached: bool = False  # it starts a text frame that does not continue the previous block
    indent: int = 0
    cells: Grid = []  # a table; the first row is the header, which may be blank
    style: str = ""  # identifies the font of the first word, where the file has fonts
    page: int = 0
    box: Box | None = None
    index: int = 0

    @property
    def plain_text(self) -> str:
        return strip_markup(self.text)


class Label(Struct, frozen=True):
    """Short text that stands alone on a page, such as a room number on a map."""

    text: str
    page: int
    x: float  # the centre, as a fraction of the page
    y: float


class Picture(Struct, frozen=True):
    page: int
    box: Box


class Chapter(Struct, frozen=True):
    title: str
    first_page: int
    last_page: int


class Document(Struct, omit_defaults=True):
    blocks: list[Block] = []
    title: str = ""
    warnings: list[str] = []
    # Delimited text is ambiguous, so there is one grid for each separator that occurs. A lone sheet is one.
    grids: list[Grid] = []
    labels: list[Label] = []
    pictures: list[Picture] = []
    page_count: int = 0
    chapters: list[Chapter] = []

    def __post_init__(self) -> None:
        for index, block in enumerate(self.blocks):
            block.index = index

    def get_grids(self) -> list[Grid]:
        tables = [[list(map(strip_markup, row)) for row in block.cells] for block in self.blocks if block.cells]
        return self.grids or tables


def is_wrapped(previous: Block, block: Block) -> bool:
    """Return whether `block` continues a sentence that `previous` began."""
    if block.has_gap or block.cells or block.heading_level or previous.heading_level or not previous.text:
        return False
    if previous.is_quoted != block.is_quoted or previous.text[-1] in ".!?" or FIELD_LABEL_PATTERN.match(block.text):
        return False
    return block.text[:1].islower() or (block.text[:1].isdigit() and previous.text.endswith((" to", " room", " area")))


def convert_inline(text: str) -> str:
    """Reduce images and links into other files to their labels, since their targets are not imported."""
    text = LOCAL_LINK_PATTERN.sub(lambda match: match[1] or match[2] or "", WIKI_LINK_PATTERN.sub(r"\1", text))
    return MULTIPLICATION_PATTERN.sub(r"\\*", HTML_BREAK_PATTERN.sub(" ", text))


def render_grid(grid: Grid) -> str:
    width = max(map(len, grid))
    rows = [
        [convert_inline(cell).replace("|", "\\|").replace("\n", " ") for cell in row] + [""] * (width - len(row))
        for row in grid
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * width, *rows[1:]])


def render_blocks(blocks: Iterable[Block]) -> str:
    """Return `blocks` as Markdown."""
    parts: list[str] = []
    previous = Block()
    for block in blocks:
        text = render_grid(block.cells) if block.cells else re.sub(r"^• ", "- ", convert_inline(block.text))
        if not text:
            continue
        if is_wrapped(previous, block):
            parts.append(f" {text}")
        else:
            is_separate = block.has_gap or block.cells or previous.cells or previous.is_quoted != block.is_quoted
            heading = "#" * max(3, block.heading_level) + " " if block.heading_level else ""
            indent = "" if is_separate else " " * block.indent
            parts.append(
                ("\n\n" if is_separate else "\n") + ("> " if block.is_quoted else "") + indent + heading + text
            )
        previous = block
    return "".join(parts).strip()


def split_title(blocks: Sequence[Block]) -> tuple[str, Sequence[Block]]:
    """Split off the first top-level heading, or else a first line that is short and is no sentence."""
    for index, block in enumerate(blocks):
        if block.heading_level == 1:
            return block.plain_text, [*blocks[:index], *blocks[index + 1 :]]
    text = blocks[0].plain_text if blocks and not blocks[0].heading_level else ""
    if 0 < len(text) <= 80 and not text.endswith((".", ":")) and not RUN_IN_TITLE_PATTERN.match(blocks[0].text):
        return text, blocks[1:]
    return "", blocks
