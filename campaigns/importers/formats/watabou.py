"""watabou's One Page Dungeon, exported as JSON."""

import math
import re
from collections import defaultdict
from itertools import count, product
from typing import Annotated, Any

from msgspec import Meta, Struct

from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.dungeon.state import Decoration, ExitKind
from campaigns.engine.limits import MAX_COORDINATE
from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.json_values import Coordinate, convert_json
from campaigns.importers.formats import dungeons
from campaigns.importers.result import Cell, ImportedExit, ImportedRoom, ImportResult
from campaigns.importers.text import escape_markdown, join_unique, quote_excerpt

ENTRANCE_TYPE, SECRET_TYPE, STAIRS_DOWN_TYPE = 3, 6, 8
DOOR_TYPES: dict[int, tuple[str, ExitKind]] = {
    0: ("Opening", "open"),
    2: ("Archway", "arch"),
    3: ("Stairs", "stairs"),
    4: ("Portcullis", "portcullis"),
    5: ("Large door", "door"),
    7: ("Heavy door", "barred"),
    8: ("Stairs", "stairs"),
    9: ("Steps", "stairs"),
}
REMAINS_PATTERN = re.compile(r"\b(?:remains|corpse|body|skeleton of|dead(?!-)|dying)\b", re.I)
PERSON_PATTERN = re.compile(
    r"An? (?:[\w-]{1,20},? ){0,3}(?:human|elf|dwarf|halfling|gnome|orc|ogre|goblin|kobold|troll|ghost|man|woman|monk"
    r"|bard|wizard|priest|cleric|thief|rogue|knight|warrior|merchant|adventurer|explorer)[.,]"
    r"|An? [\w -]{1,40}(?:, (?:sleeping|hiding|lying|locked in|bound)|\. (?:Pleads|Wants|Asks|Offers|Can|Will)) "
)
SideLength = Annotated[int, Meta(ge=1, le=MAX_COORDINATE)]
FractionalCoordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class Position(Struct):
    x: FractionalCoordinate
    y: FractionalCoordinate

    @property
    def cell(self) -> Cell:
        return math.floor(self.x), math.floor(self.y)


class Rectangle(Struct):
    x: Coordinate
    y: Coordinate
    w: SideLength
    h: SideLength
    rotunda: bool = False


class Door(Struct):
    x: Coordinate
    y: Coordinate
    dir: Position
    type: int = 1


class Note(Struct):
    pos: Position
    text: str = ""
    ref: str | int = ""


class WatabouFile(Struct):
    rects: list[Rectangle]
    doors: list[Door]
    notes: list[Note] = []
    columns: list[Position] = []
    water: list[Position] = []
    title: str = ""
    story: str = ""


def parse_watabou(value: dict[str, Any]) -> ImportResult:
    file = convert_json(value, WatabouFile, "a One Page Dungeon")
    result = ImportResult("dungeon", "One Page Dungeon", file.title, escape_markdown(file.story))
    doors: dict[Cell, Door] = {}
    for door in file.doors:
        if (door.x, door.y) not in doors or door.type == SECRET_TYPE:
            doors[door.x, door.y] = door
    rectangles = [rect for rect in file.rects if not (rect.w == rect.h == 1 and (rect.x, rect.y) in doors)]
    limits.check_limit(len(rectangles), limits.MAX_ROOM_COUNT, "rooms and passages")
    limits.check_limit(len(doors), limits.MAX_EXIT_COUNT, "exits")
    limits.check_limit(sum(rect.w * rect.h for rect in rectangles), limits.MAX_CELL_COUNT, "map cells")
    if not rectangles:
        raise ImportFormatError("This One Page Dungeon has no rooms.")

    indexes_by_cell: dict[Cell, int] = {}
    for index, rect in enumerate(rectangles):
        room = ImportedRoom(is_passage=min(rect.w, rect.h) == 1, shape="ellipse" if rect.rotunda else "polygon")
        room.outline = create_rectangle(rect.x, rect.y, rect.w, rect.h)
        result.rooms.append(room)
        cells = product(range(rect.x, rect.x + rect.w), range(rect.y, rect.y + rect.h))
        indexes_by_cell.update(dict.fromkeys(cells, index))
    add_decorations(result, file, indexes_by_cell)

    notes: dict[int, list[str]] = defaultdict(list)
    printed_keys: dict[int, str] = {}
    for note in file.notes:
        if (room_index := indexes_by_cell.get(note.pos.cell)) is not None:
            notes[room_index].append(escape_markdown(note.text))
            printed_keys.setdefault(room_index, str(note.ref).strip())
        else:
            result.notes = join_unique([result.notes, escape_markdown(note.text)])
            result.warnings.append(
                f"The note {quote_excerpt(note.text)} is in no room, so it went to the site's notes."
            )

    entrance_index = add_exits(result, doors, indexes_by_cell, notes)
    for index, room in enumerate(result.rooms):
        room.notes = join_unique(notes[index])
        room.inhabitants = join_unique(
            text for text in notes[index] if PERSON_PATTERN.match(text) and "dead " not in text
        )
        room.hazard = dungeons.find_trap_text(room.notes)
        if remains := join_unique(filter(REMAINS_PATTERN.search, notes[index])):
            room.answers["recent"] = remains
        dungeons.fill_answers(room)
    assign_keys(result, printed_keys, entrance_index)
    dungeons.set_entrance(result, entrance_index)
    return result


def add_decorations(result: ImportResult, file: WatabouFile, indexes_by_cell: dict[Cell, int]) -> None:
    decorations = defaultdict(list)
    for water in file.water:
        decorations[indexes_by_cell.get(water.cell)].append(Decoration("water", water.x + 0.5, water.y + 0.5))
    for column in file.columns:
        decorations[indexes_by_cell.get(column.cell)].append(Decoration("column", column.x, column.y))
    for index, room in enumerate(result.rooms):
        room.decorations = tuple(decorations[index])


def add_exits(
    result: ImportResult, doors: dict[Cell, Door], indexes_by_cell: dict[Cell, int], notes: dict[int, list[str]]
) -> int:
    """Add an exit for each door, and return the index of the main entrance."""
    entrances = []
    for (x, y), door in doors.items():
        dx, dy = door.dir.cell
        if (x - dx, y - dy) not in indexes_by_cell:
            dx, dy = -dx, -dy
        from_index, to_index = indexes_by_cell.get((x - dx, y - dy)), indexes_by_cell.get((x + dx, y + dy))
        if from_index is None:
            result.warnings.append(f"The door at {x}, {y} touches no room, and was left out.")
        elif to_index is None and door.type == STAIRS_DOWN_TYPE:
            notes[from_index].append("Stairs lead down, off this map.")
        elif from_index != to_index:
            name, kind = DOOR_TYPES.get(door.type, ("Door", "door"))
            route = dungeons.compute_door_route((x, y), (dx, dy))
            result.exits.append(ImportedExit(from_index, to_index, name, kind, door.type == SECRET_TYPE, route))
            if door.type == SECRET_TYPE:
                notes[from_index].append(f"A secret door is in the {dungeons.get_direction((dx, dy))} wall.")
                if to_index is not None:
                    notes[to_index].append(f"A secret door is in the {dungeons.get_direction((-dx, -dy))} wall.")
            elif to_index is None:
                result.rooms[from_index].is_entrance = True
                entrances.append(((x, y) != (0, 0), door.type != ENTRANCE_TYPE, from_index))
    return min(entrances)[2] if entrances else 0


def assign_keys(result: ImportResult, printed_keys: dict[int, str], entrance_index: int) -> None:
    """Keep the numbers printed on the map. Other rooms take the free numbers, from the entrance inwards."""
    indexes_by_key = {key: index for index, key in printed_keys.items() if re.fullmatch(r"[0-9]{1,5}[a-z]?", key)}
    keys = {index: key for key, index in indexes_by_key.items()}
    free_keys = (str(number) for number in count(1) if str(number) not in indexes_by_key)
    passage_numbers = count(1)
    for index in dict.fromkeys([*dungeons.find_reachable_indexes(result, entrance_index), *range(len(result.rooms))]):
        room = result.rooms[index]
        room.key = keys.get(index) or (f"P{next(passage_numbers)}" if room.is_passage else next(free_keys))
        room.name = f"{'Passage' if room.is_passage else 'Room'} {room.key}"
