"""What the hex formats share: terrain and landmark words, and the grid."""

import re
from collections.abc import Iterable

from campaigns.engine.hexcrawl.grid import MAX_REGION_SIZE, HexCoordinate
from campaigns.engine.hexcrawl.state import Landmark
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import Cell, ImportedHex, ImportResult
from campaigns.importers.text import join_unique

# Of two terrains, as in "forest-hill", the earlier wins: it is the one that slows a party more.
TERRAIN_SPELLINGS = {
    "mountains": "mountain mountains mountainous peak peaks",
    "marsh": "marsh marshes marshland swamp swamps bog fen fens mire wetland wetlands",
    "forest": "forest forests forested wood woods wooded woodland tree trees fir firs jungle",
    "hills": "hill hills hilly foothills highlands",
    "snow": "snow ice glacier tundra arctic",
    "desert": "desert deserts dune dunes",
    "wastes": "waste wastes wasteland badlands barren barrens",
    "water": "water ocean sea lake",
    "farmland": "farmland farmlands farm farms field fields",
    "plains": "plain plains grass grassland grasslands meadow meadows prairie steppe savanna",
}
TERRAINS_BY_WORD = {word: terrain for terrain, words in TERRAIN_SPELLINGS.items() for word in words.split()}
TERRAIN_QUALIFIER_PATTERN = re.compile(r"light|dark|dense|deep|heavy|high|low|rolling|open|rocky|pine|salt|and|")
LANDMARK_SPELLINGS: dict[Landmark, str] = {
    "city": "city",
    "town": "town large-town port",
    "village": "village thorp hamlet house inn",
    "castle": "castle keep fort",
    "tower": "tower",
    "temple": "temple shrine",
    "ruin": "ruin ruins",
    "cave": "cave caves dungeon lair mine",
    "camp": "camp",
}
LANDMARKS_BY_WORD = {word: landmark for landmark, words in LANDMARK_SPELLINGS.items() for word in words.split()}
FEATURE_WORDS = {*LANDMARKS_BY_WORD, "law", "chaos", "river", "trail", "road", "bridge"}
COORDINATE_SYNTAX = r"(?:(-?[0-9]{1,3})\.(-?[0-9]{1,3})|(-?[0-9]{2})(-?[0-9]{2}))"


def match_terrain(text: str) -> str:
    """Return the id of the default terrain that every word of `text` fits, or an empty string."""
    words = [word for word in re.split(r"[-_/, ]+", text.lower()) if not TERRAIN_QUALIFIER_PATTERN.fullmatch(word)]
    terrains = {TERRAINS_BY_WORD.get(word) for word in words}
    return "" if None in terrains else next((terrain for terrain in TERRAIN_SPELLINGS if terrain in terrains), "")


def match_landmark(words: Iterable[str]) -> Landmark:
    return next((LANDMARKS_BY_WORD[word] for word in words if word in LANDMARKS_BY_WORD), "")


def get_matched_cell(match: re.Match[str]) -> Cell:
    """Return the column and row of a match whose first four groups are those of `COORDINATE_SYNTAX`."""
    column, row = (int(part) for part in match.groups()[:4] if part)
    return column, row


def check_region_size(cells: Iterable[Cell]) -> None:
    width, height = (max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))
    if max(width, height) > MAX_REGION_SIZE:
        raise ImportFormatError(
            f"This map is {width} by {height} hexes. The limit is {MAX_REGION_SIZE} by {MAX_REGION_SIZE}."
        )


def merge_entries(cell: Cell, entries: list[ImportedHex]) -> ImportedHex:
    """Merge the entries for one hex. It keeps the first name and terrain, and the text of all."""
    first, *others = entries
    terrain = next((entry.terrain for entry in entries if entry.terrain), "")
    other_notes = [
        join_unique([entry.name, entry.terrain if entry.terrain != terrain else "", entry.notes], ": ")
        for entry in others
    ]
    return ImportedHex(
        column=cell[0],
        row=cell[1],
        name=first.name,
        terrain=terrain,
        landmark=next((entry.landmark for entry in entries if entry.landmark), ""),
        description=join_unique(entry.description for entry in entries),
        notes=join_unique([first.notes, *other_notes], "\n\n"),
    )


def align_region(result: ImportResult, is_parity_swapped: bool = False) -> ImportResult:
    """Translate the hexes onto Crawl's grid. An even shift keeps all neighbours; an odd one undoes a parity swap."""
    cells = [(hex_.column, hex_.row) for hex_ in result.hexes]
    check_region_size(cells)
    shifts = [int(is_parity_swapped and not result.is_pointy), int(is_parity_swapped and result.is_pointy)]
    for index, axis in enumerate(zip(*cells, strict=True)):
        if min(axis) + shifts[index] < 0 or max(axis) + shifts[index] > MAX_REGION_SIZE:
            shifts[index] -= (min(axis) + shifts[index]) // 2 * 2
    for hex_ in result.hexes:
        hex_.key = HexCoordinate(hex_.column, hex_.row).label
        hex_.column += shifts[0]
        hex_.row += shifts[1]
    if any(shifts):
        result.warnings.append(
            f"To fit Crawl's grid, column numbers changed by {shifts[0]:+} and row numbers by {shifts[1]:+}. "
            "Every hex has the same neighbours."
        )
    result.hexes.sort(key=lambda hex_: (hex_.column, hex_.row))
    return result
