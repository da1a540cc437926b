"""donjon's random dungeons, exported as JSON."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any

from msgspec import Struct, field

from campaigns.engine.dungeon.geometry import Outline, create_rectangle
from campaigns.engine.dungeon.state import ExitKind
from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.json_values import Coordinate, convert_json
from campaigns.importers.formats import dungeons
from campaigns.importers.formats.dungeons import DIRECTION_STEPS
from campaigns.importers.formats.rolls import build_table, parse_range
from campaigns.importers.result import Cell, ImportedExit, ImportedRoom, ImportResult
from campaigns.importers.text import collapse_whitespace, escape_markdown, join_unique, quote_excerpt

DOOR_BIT_NAMES = ("arch", "door", "locked", "trapped", "secret", "portcullis")
# A lock cannot be seen, so a locked door is an ordinary one on the players' map.
DOOR_TYPES: dict[str, tuple[str, ExitKind]] = {"arch": ("archway", "arch"), "portcullis": ("portcullis", "portcullis")}
# Only these words of a door's description reach its name, which players see.
APPEARANCE_PATTERN = re.compile(r"\b(?:simple|good|strong|wooden|stone|iron)(?= (?:wooden|door|portcullis))", re.I)
TRAP_PATTERN = re.compile(r"to disable|\bdisable device\b|\bthievery\b|\btrap\b", re.I)


class Position(Struct):
    row: Coordinate
    col: Coordinate

    @property
    def cell(self) -> Cell:
        return self.col, self.row


class Door(Position):
    type: str = "door"
    desc: str = ""
    out_id: int | None = None
    trap: str = ""
    secret: str = ""


class Stair(Position):
    key: str = "down"


class Egress(Position):
    room_id: int | None = None


class CorridorFeature(Struct):
    detail: str = ""
    summary: str = ""
    marks: list[Position] = []


class Contents(Struct):
    summary: str = ""
    detail: dict[str, str | list[str]] = {}


class DonjonRoom(Struct):
    id: int
    north: Coordinate
    south: Coordinate
    west: Coordinate
    east: Coordinate
    shape: str = ""
    doors: dict[str, list[Door]] = {}
    contents: Contents = field(default_factory=Contents)

    @property
    def cell_count(self) -> int:
        return max(0, self.east - self.west + 1) * max(0, self.south - self.north + 1)


class Settings(Struct):
    name: str = ""
    n_rows: Coordinate | None = None


class DonjonFile(Struct):
    cell_bit: dict[str, int]
    cells: list[list[int]]
    rooms: list[DonjonRoom | None]
    settings: Settings
    details: dict[str, Any] = {}
    stairs: list[Stair] = []
    egress: list[Egress] = []
    corridor_features: dict[str, CorridorFeature] = {}
    wandering_monsters: dict[str, str] = {}


def convert_text(text: str) -> str:
    return escape_markdown(collapse_whitespace(text))


def parse_donjon(value: dict[str, Any]) -> ImportResult:
    file = convert_json(value, DonjonFile, "a donjon dungeon")
    source_rooms = list({room.id: room for room in file.rooms if room}.values())
    limits.check_limit(len(source_rooms), limits.MAX_ROOM_COUNT, "rooms and passages")
    cell_count = max(sum(map(len, file.cells)), sum(room.cell_count for room in source_rooms))
    limits.check_limit(cell_count, limits.MAX_CELL_COUNT, "map cells")
    if not source_rooms:
        raise ImportFormatError("This donjon dungeon has no rooms.")
    notes = join_unique(
        f"{topic.capitalize()}: {convert_text(str(text))}" for topic, text in file.details.items() if text
    )
    result = ImportResult("dungeon", "donjon", file.settings.name, notes)
    builder = DungeonBuilder(file, source_rooms, result)
    builder.add_doors()
    builder.add_openings()
    builder.add_corridor_features()
    entrance_index = builder.add_entrances()

    illumination = str(file.details.get("illumination", "")).lower()
    for index, room in enumerate(result.rooms):
        room.is_lit = illumination.startswith("bright") or (illumination.startswith("average") and not room.is_passage)
        room.notes, room.hazard = join_unique(builder.notes[index]), join_unique(builder.hazards[index])
        if builder.secrets[index]:
            room.answers["hidden"] = join_unique(builder.secrets[index])
        dungeons.fill_answers(room)
    dungeons.set_entrance(result, entrance_index)

    rows = []
    for roll, text in file.wandering_monsters.items():
        if roll_range := parse_range(roll):
            rows.append(TableRow(*roll_range, collapse_whitespace(text)))
        else:
            result.warnings.append(f"The wandering monster {quote_excerpt(text)} has no roll, and was left out.")
    if rows:
        result.tables.append(build_table("Wandering monsters", "", rows, result.warnings))
        result.tables[0].purpose = "encounter"
    return result


class DungeonBuilder:
    """Maps cells to room indexes, and collects the text of each room."""

    def __init__(self, file: DonjonFile, source_rooms: list[DonjonRoom], result: ImportResult) -> None:
        self.file, self.source_rooms, self.result = file, source_rooms, result
        self.indexes_by_id: dict[int | None, int] = {room.id: index for index, room in enumerate(source_rooms)}
        self.indexes_by_cell: dict[Cell, int] = {}
        self.notes: dict[int, list[str]] = defaultdict(list)
        self.hazards: dict[int, list[str]] = defaultdict(list)
        self.secrets: dict[int, list[str]] = defaultdict(list)

        # Only `cells` is padded; every other coordinate in the file is not.
        padding = max(0, len(file.cells) - (file.settings.n_rows or len(file.cells))) // 2
        bits_by_cell = {
            (x - padding, y - padding): bits for y, row in enumerate(file.cells) for x, bits in enumerate(row) if bits
        }
        room_mask, corridor_mask = file.cell_bit.get("room", 2), file.cell_bit.get("corridor", 4)
        door_mask = sum(file.cell_bit.get(name, 0) for name in DOOR_BIT_NAMES)
        self.corridor_cells = {
            cell for cell, bits in bits_by_cell.items() if bits & corridor_mask and not bits & (room_mask | door_mask)
        }
        for index, source in enumerate(source_rooms):
            box = list(product(range(source.west, source.east + 1), range(source.north, source.south + 1)))
            cells = [cell for cell in box if bits_by_cell.get(cell, 0) & room_mask and cell not in self.indexes_by_cell]
            self.indexes_by_cell.update(dict.fromkeys(cells or box, index))
            room = ImportedRoom(key=str(source.id), name=f"Room {source.id}")
            room.shape = "ellipse" if source.shape == "circle" else "polygon"
            room.outline = cover_cells(box if room.shape == "ellipse" else cells or box)
            result.rooms.append(room)
            self.add_contents(index, source.contents)

    def get_room_index(self, cell: Cell) -> int | None:
        """Return the room at `cell`. A corridor becomes a passage when it is first asked for."""
        if cell not in self.indexes_by_cell and cell in self.corridor_cells:
            index = len(self.result.rooms)
            limits.check_limit(index + 1, limits.MAX_ROOM_COUNT, "rooms and passages")
            self.indexes_by_cell[cell] = index
            cells = [cell]
            for x, y in cells:
                for dx, dy in DIRECTION_STEPS.values():
                    neighbour = x + dx, y + dy
                    if neighbour in self.corridor_cells and neighbour not in self.indexes_by_cell:
                        self.indexes_by_cell[neighbour] = index
                        cells.append(neighbour)
            key = f"P{index - len(self.source_rooms) + 1}"
            passage = ImportedRoom(key=key, name=f"Passage {key}", is_passage=True, outline=cover_cells(cells))
            self.result.rooms.append(passage)
        return self.indexes_by_cell.get(cell)

    def add_contents(self, index: int, contents: Contents) -> None:
        room, notes = self.result.rooms[index], self.notes[index]
        if not contents.detail:
            notes.append(convert_text(contents.summary))
        for topic, detail in contents.detail.items():
            lines = [
                convert_text(line) for line in ([detail] if isinstance(detail, str) else detail) if line.strip("- ")
            ]
            if topic == "room_features":
                room.description = join_unique(lines)
            elif topic == "monster":
                room.inhabitants = join_unique(line for line in lines if not line.startswith("Treasure"))
                notes += [line for line in lines if line.startswith("Treasure")]
            elif topic == "trap":
                self.hazards[index] += lines
            else:
                notes.append(f"{topic.replace('_', ' ').capitalize()}: {'; '.join(lines)}")
                if topic == "hidden_treasure":
                    self.secrets[index].append(notes[-1])
                    self.hazards[index] += filter(TRAP_PATTERN.search, lines)

    def add_doors(self) -> None:
        sides_by_cell: dict[Cell, list[tuple[int, str, Door]]] = defaultdict(list)
        for index, source in enumerate(self.source_rooms):
            for direction in DIRECTION_STEPS:
                for door in source.doors.get(direction, []):
                    sides_by_cell[door.cell].append((index, direction, door))
        limits.check_limit(len(sides_by_cell), limits.MAX_EXIT_COUNT, "exits")
        for (x, y), sides in sides_by_cell.items():
            index, direction, door = sides[0]
            dx, dy = DIRECTION_STEPS[direction]
            to_index = self.indexes_by_id.get(door.out_id)
            if to_index is None:
                to_index = self.get_room_index((x + dx, y + dy))
            for side in sides:
                self.describe_door(*side)
            if to_index is None or to_index == index:
                key = self.result.rooms[index].key
                self.result.warnings.append(f"The {direction} door of room {key} leads nowhere. It is in its notes.")
                continue
            if all(side[0] != to_index for side in sides):
                self.describe_door(to_index, dungeons.get_direction((-dx, -dy)), door)
            noun, kind = DOOR_TYPES.get(door.type, ("door", "door"))
            name = " ".join([*APPEARANCE_PATTERN.findall(door.desc)[:2], noun]).capitalize()
            is_secret = any(side[2].type == "secret" for side in sides)
            route = dungeons.compute_door_route((x, y), (dx, dy))
            self.result.exits.append(ImportedExit(index, to_index, name, kind, is_secret, route))

    def describe_door(self, index: int, direction: str, door: Door) -> None:
        text = convert_text(join_unique([door.desc or door.type.capitalize(), door.secret], ". "))
        self.notes[index].append(f"{direction.capitalize()}: {text}")
        if door.type == "secret":
            self.secrets[index].append(convert_text(f"A secret door to the {direction}. {door.secret}"))
        if door.trap or door.type == "trapped":
            self.hazards[index].append(convert_text(f"The {direction} door is trapped. {door.trap}"))
            self.notes[index].append(self.hazards[index][-1])

    def add_openings(self) -> None:
        """Connect each cavern, which has no doors, to whatever it touches."""
        caverns = {index for index, source in enumerate(self.source_rooms) if not any(source.doors.values())}
        connected_pairs = set()
        for (x, y), index in list(self.indexes_by_cell.items()):
            for dx, dy in DIRECTION_STEPS.values() if index in caverns else ():
                to_index = self.get_room_index((x + dx, y + dy))
                if to_index not in (None, index) and (pair := frozenset((index, to_index))) not in connected_pairs:
                    connected_pairs.add(pair)
                    wall_point = dungeons.compute_door_route((x, y), (dx, dy))[1]
                    self.result.exits.append(ImportedExit(index, to_index, "Opening", "open", route=(wall_point,) * 2))

    def add_corridor_features(self) -> None:
        for feature in self.file.corridor_features.values():
            text = convert_text(feature.detail or feature.summary)
            indexes = {index for mark in feature.marks if (index := self.get_room_index(mark.cell)) is not None}
            for index in indexes:
                (self.hazards if TRAP_PATTERN.search(text) else self.notes)[index].append(text)
            if not indexes:
                self.result.notes = join_unique([self.result.notes, text])

    def add_entrances(self) -> int:
        """Mark the entrances and return the main one: an egress, else the stairs up, else the first room."""
        indexes = [
            self.indexes_by_id[egress.room_id]
            if egress.room_id in self.indexes_by_id
            else self.get_room_index(egress.cell)
            for egress in self.file.egress
        ]
        for stair in self.file.stairs:
            if (index := self.get_room_index(stair.cell)) is None:
                self.result.warnings.append(f"The stairs at {stair.col}, {stair.row} are in no corridor.")
                continue
            self.notes[index].append(f"Stairs lead {convert_text(stair.key)}, off this map.")
            if stair.key == "up":
                indexes.append(index)
        entrance_indexes = [index for index in indexes if index is not None]
        for index in entrance_indexes:
            self.result.rooms[index].is_entrance = True
        return entrance_indexes[0] if entrance_indexes else 0


def cover_cells(cells: Iterable[Cell]) -> Outline:
    """Cover `cells` with rectangles, each as wide and then as tall as possible."""
    remaining = set(cells)
    outline: Outline = ()
    for y, x in sorted((y, x) for x, y in remaining):
        if (x, y) not in remaining:
            continue
        width = height = 1
        while (x + width, y) in remaining:
            width += 1
        while all((x + offset, y + height) in remaining for offset in range(width)):
            height += 1
        remaining.difference_update(product(range(x, x + width), range(y, y + height)))
        outline += create_rectangle(x, y, width, height)
    return outline
