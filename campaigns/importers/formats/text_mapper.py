"""Text Mapper's hex maps."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from campaigns.engine.formatting import format_count
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.importers import limits
from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats import regions
from campaigns.importers.result import Cell, ImportedHex, ImportResult
from campaigns.importers.text import escape_markdown, join_unique, quote_excerpt

POINT_SYNTAX = rf"{regions.COORDINATE_SYNTAX}(?:\.?([0-9]{{2}}))?"
HEX_PATTERN = re.compile(rf"{POINT_SYNTAX}(?: (.*))?")
PATH_PATTERN = re.compile(r"(-?[0-9][-0-9.]{6,}) (\S.*)")
LABEL_PATTERN = re.compile(r'(?:\b(\w{1,30})=)?["“”]([^"“”]{0,5000})["“”]')
KEYWORDS_PATTERN = re.compile(r"[-\w %/=]*")
DRAWING_PATTERN = re.compile(r"[#<]|(?:text|label|glow|license|other|url)\b|\S+ (?:attributes|path|lib|xml)\b")
COLOUR_PATTERN = re.compile(
    r"(?:(?:light|dark|blue|gr[ae]y)-?)?(?:green|gr[ae]y|blue|soil|white|black|red|yellow|brown|sand|dust|rock|empty)"
)
PATH_FIELDS = {"river": "rivers", "stream": "rivers", "canal": "rivers", "trail": "roads", "road": "roads"}


def get_lines(document: Document) -> list[str]:
    # A comment starts with "# ", so it is extracted as a heading.
    return [
        block.text for block in document.blocks if not block.heading_level and not DRAWING_PATTERN.match(block.text)
    ]


def is_text_mapper(document: Document) -> bool:
    """Its hex lines are lower-case keywords, whereas those of a hex key are sentences."""
    hex_count = other_count = 0
    for line in get_lines(document):
        match = HEX_PATTERN.fullmatch(line)
        words = LABEL_PATTERN.sub("", match[6] or "") if match else ""
        if (
            match
            and match[6]
            and KEYWORDS_PATTERN.fullmatch(words)
            and words == words.lower()
            and len(words.split()) < 9
        ):
            hex_count += 1
        elif match or not (PATH_PATTERN.match(line) or line.startswith(("include ", "option "))):
            other_count += 1
    return hex_count > 2 * other_count


def parse_text_mapper(document: Document) -> ImportResult:
    result = ImportResult("region", "Text Mapper")
    options = set()
    texts_by_level: dict[int, dict[Cell, list[str]]] = defaultdict(lambda: defaultdict(list))
    paths = []
    for line in get_lines(document):
        if match := HEX_PATTERN.fullmatch(line):
            texts_by_level[int(match[5] or 0)][regions.get_matched_cell(match)].append(match[6] or "")
        elif match := PATH_PATTERN.match(line):
            paths.append(match)
        elif line.startswith("include "):
            result.warnings.append(f"The map includes {quote_excerpt(line[8:])}, which was not loaded.")
        elif line.lower().startswith("option "):
            options.add(line.lower().split()[1])
        else:
            result.warnings.append(f"The line {quote_excerpt(line)} is not a hex or a path, and was left out.")
    result.is_pointy, is_swapped = "horizontal" in options, "swap-even-odd" in options
    level = min(texts_by_level)
    texts_by_cell = {cell: " ".join(texts) for cell, texts in texts_by_level.pop(level).items()}
    regions.check_region_size(texts_by_cell)
    if any(re.search(r"\b(?:wall|door|stairs?)-[nesw]\b", text) for text in texts_by_cell.values()):
        raise ImportFormatError("This Text Mapper file draws a dungeon on squares. Crawl reads only its hex maps.")
    if texts_by_level:
        omitted = format_count(sum(map(len, texts_by_level.values())), "hex", "hexes")
        result.warnings.append(f"Only level {level} was read, which leaves out {omitted} on other levels.")

    hexes = {cell: build_hex(cell, text) for cell, text in texts_by_cell.items()}
    step_count = 0
    for path in paths:
        points = list(re.finditer(rf"(?:^|-){POINT_SYNTAX}", path[1]))
        if len(points) < 2 or int(points[0][5] or 0) != level:
            result.warnings.append(f"The path {quote_excerpt(path[0])} is not on the map, and was left out.")
            continue
        for start, end in pairwise(map(regions.get_matched_cell, points)):
            cells = list(trace_line(start, end, result.is_pointy, is_swapped))
            step_count += len(cells)
            limits.check_limit(step_count, limits.MAX_PATH_STEP_COUNT, "hexes of rivers, roads and other paths")
            add_path(hexes, cells, path[2], result.is_pointy, is_swapped)
    result.hexes = list(hexes.values())
    return regions.align_region(result, is_swapped)


def add_path(hexes: dict[Cell, ImportedHex], cells: list[Cell], text: str, is_pointy: bool, is_swapped: bool) -> None:
    label, words, _ = split_keywords(text)
    note = escape_markdown(join_unique([" ".join(words).capitalize(), label], ": "))
    field = next((PATH_FIELDS[word] for word in words if word in PATH_FIELDS), "")
    dx, dy = is_swapped and not is_pointy, is_swapped and is_pointy
    coordinates = [HexCoordinate(column + dx, row + dy) for column, row in cells]
    for index, cell in enumerate(cells):
        if hex_ := hexes.get(cell):
            hex_.notes = join_unique([*hex_.notes.split("\n"), note])
            adjacent = coordinates[max(0, index - 1) : index + 2]
            neighbours = coordinates[index].get_neighbours(is_pointy)
            directions = [direction for direction, neighbour in neighbours.items() if neighbour in adjacent]
            if field:
                setattr(hex_, field, tuple(dict.fromkeys([*getattr(hex_, field), *directions])))


def split_keywords(text: str) -> tuple[str, list[str], list[str]]:
    """Return the label, the keywords, and the other quoted values."""
    labels, values = [], []
    for key, value in LABEL_PATTERN.findall(text):
        if key in ("", "name"):
            labels.append(value.rpartition("|")[2])
        elif key != "size":
            values.append(f"{key}: {value}")
    words = [word for word in LABEL_PATTERN.sub(" ", text).split() if not word.rstrip("%").lstrip("+-").isdigit()]
    return labels[0] if labels else "", words, labels[1:] + values


def build_hex(cell: Cell, text: str) -> ImportedHex:
    name, words, values = split_keywords(text)
    colours = [word for word in words if COLOUR_PATTERN.fullmatch(word)]
    icons = [word for word in words if word not in colours]
    terrain_words = [word for word in icons if regions.match_terrain(word)]
    unknown_words = [word for word in icons if word not in terrain_words and word not in regions.FEATURE_WORDS]
    terrain = regions.match_terrain(" ".join(terrain_words)) or next(iter(unknown_words + colours), "")
    remainder = ", ".join(word for word in icons if word != terrain and [word] != terrain_words)
    notes = escape_markdown(join_unique([remainder[:1].upper() + remainder[1:], *values]))
    landmark = regions.match_landmark(icons)
    return ImportedHex(column=cell[0], row=cell[1], terrain=terrain, name=name, notes=notes, landmark=landmark)


def trace_line(start: Cell, end: Cell, is_pointy: bool, is_swapped: bool) -> Iterator[Cell]:
    """Yield the hexes on a straight line, with both ends. A pointy-topped map is a transposed flat-topped one."""

    def get_axial_offset(column: int) -> int:
        return (column + (not is_swapped)) // 2

    ends = [cell[::-1] if is_pointy else cell for cell in (start, end)]
    (start_q, start_r), (end_q, end_r) = ((column, row - get_axial_offset(column)) for column, row in ends)
    length = max(abs(end_q - start_q), abs(end_r - start_r), abs(end_q + end_r - start_q - start_r), 1)
    for step in range(length + 1):
        # The epsilons break ties where the line runs along an edge.
        x = start_q + (end_q - start_q) * step / length + 1e-6
        y = start_r + (end_r - start_r) * step / length + 2e-6
        q, r, s = round(x), round(y), round(-x - y)
        q_error, r_error, s_error = abs(q - x), abs(r - y), abs(s + x + y)
        if q_error > max(r_error, s_error):
            q = -r - s
        elif r_error > s_error:
            r = -q - s
        yield (r + get_axial_offset(q), q) if is_pointy else (q, r + get_axial_offset(q))
