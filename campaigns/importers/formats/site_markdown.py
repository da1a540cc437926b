"""Reads Crawl's own Markdown for a dungeon or a region, which `site_export` writes."""

import re
from collections import Counter
from collections.abc import Callable
from typing import get_args

import msgspec
from msgspec import Struct

from campaigns.engine.dungeon.geometry import contains_point, create_rectangle
from campaigns.engine.dungeon.state import Decoration, ExitKind, Point
from campaigns.engine.formulas import FORMULA_PATTERN
from campaigns.engine.hexcrawl.grid import FLAT_OFFSETS, POINTY_OFFSETS, HexCoordinate
from campaigns.engine.hexcrawl.state import Landmark
from campaigns.engine.state import TableRow
from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats import regions
from campaigns.importers.formats.dungeons import DIRECTION_STEPS, compute_door_route
from campaigns.importers.formats.prose_exits import EXIT_KINDS, EXIT_NOUN_PATTERN
from campaigns.importers.formats.rolls import build_table
from campaigns.importers.result import Cell, ImportedArea, ImportedExit, ImportedHex, ImportedRoom, ImportResult
from campaigns.importers.text import escape_markdown, join_unique, quote_excerpt

FORMAT_VERSION = "2"  # a file with no version holds plain text instead of Markdown
# Each mark sets one attribute.
ROOM_MARKS: dict[str, tuple[str, object]] = {
    "passage": ("is_passage", True),
    "way out": ("is_entrance", True),
    "lit": ("is_lit", True),
    "round": ("shape", "ellipse"),
    "cave": ("shape", "cave"),
}
HEX_MARKS: dict[str, tuple[str, object]] = {
    "lit": ("is_lit", True),
    "shelter": ("has_shelter", True),
    "impassable": ("impassable_override", True),
    "passable": ("impassable_override", False),
}
AREA_TEXT_FIELDS = {"key": "key", "hazard": "hazard", "inhabitants": "inhabitants"}
HEX_TEXT_FIELDS = {"terrain": "terrain", "entrance": "entrance_site_name", "entrance room": "entrance_room_name"}

INTEGER = r"-?[0-9]{1,9}"
NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]{1,20})?(?:e-[0-9]{1,3})?"
FIELD_PATTERN = re.compile(
    r"[-*] (?:\*\*)?((?:hazard|inhabitants|marks|shape|terrain|answer [^:]{1,120}|(?:secret )?exit to [^:]+"
    r"|each row once|key|level|outline|decorations|landmark|rivers|roads|entrance(?: room)?|offered for"
    rf"|{INTEGER}(?:(?:[-–]| to ){INTEGER})?))"
    r"(?:\*\*)?:(?:\*\*(?= |$))?(?: |$)(.*)",
    re.I,
)
VERSION_2_LABEL_PATTERN = re.compile(
    r"key|level|outline|decorations|landmark|rivers|roads|entrance.*|offered for", re.I
)
HEADING_PATTERN = re.compile(r"(##?)(?: (.*))?")
ROOM_TITLE_PATTERN = re.compile(r"(\S{1,40})\.(?: (.*))?")
HEX_TITLE_PATTERN = re.compile(r"(?:hex )?(?:(-?\d{1,3})\.(-?\d{1,3})|(-?\d\d|-\d)(-?\d\d|-\d))[.:]?(?: (.*))?", re.I)
TABLE_TITLE_PATTERN = re.compile(r"table:(.*?)(?: ?\(([^()]{1,120})\))?", re.I)
EXIT_PATTERN = re.compile(
    rf"(?P<secret>secret )?exit to (?P<key>\S+)(?: \((?P<kind>{'|'.join(get_args(ExitKind))})\))?"
    rf"(?: at (?P<x>{INTEGER}), ?(?P<y>{INTEGER}))?(?: via (?P<route>.+))?",
    re.I,
)
RECTANGLE_PATTERN = re.compile(rf"([1-9][0-9]{{0,5}}) ?[x×] ?([1-9][0-9]{{0,5}}) at ({INTEGER}), ?({INTEGER})", re.I)
POINT_PATTERN = re.compile(rf"({NUMBER}),({NUMBER})")
ROLL_PATTERN = re.compile(rf"({INTEGER})(?:(?:[-–]| to )({INTEGER}))?")


class Section(Struct):
    title: str
    description: list[str] = []
    notes: list[str] = []
    fields: list[tuple[str, list[str]]] = []


def split_sections(text: str, has_version: bool) -> list[Section]:
    """The first section is the site's own."""
    sections = [Section("")]
    value_lines: list[str] | None = None
    for line in text.split("\n"):
        section = sections[-1]
        if value_lines is not None and (not line.strip() or line.startswith(("  ", "\t"))):
            value_lines.append(line.removeprefix("  "))
            continue
        value_lines = None
        field = FIELD_PATTERN.match(line)
        if heading := HEADING_PATTERN.fullmatch(line.rstrip()):
            if heading[1] == "#" and len(sections) == 1 and not section.title:
                section.title = heading[2] or ""
            else:
                sections.append(Section(heading[2] or ""))
        elif field and (has_version or not VERSION_2_LABEL_PATTERN.fullmatch(field[1])):
            value_lines = [field[2]]
            section.fields.append((field[1], value_lines))
        elif line.startswith(">"):
            section.description.append(line[1:].removeprefix(" "))
        else:
            section.notes.append(line.removeprefix("\\"))
    return sections


def parse_points(text: str) -> tuple[Point, ...]:
    matches = [POINT_PATTERN.fullmatch(token) for token in text.split()]
    if not all(matches):
        raise ValueError(text)
    return tuple((float(match[1]), float(match[2])) for match in matches if match)


class SiteReader:
    def __init__(self, front_matter: dict[str, str]) -> None:
        self.has_version = "version" in front_matter
        self.result = ImportResult(
            "region" if front_matter["crawl"].lower() == "region" else "dungeon", "Crawl Markdown"
        )
        self.result.is_pointy = front_matter.get("hexes", "").lower() == "pointy"
        self.room_indexes: dict[str, int] = {}
        self.cells: set[Cell] = set()
        self.exit_fields: list[tuple[int, re.Match[str], ImportedExit]] = []

    def join_lines(self, lines: list[str]) -> str:
        text = "\n".join(lines).strip()
        return text if self.has_version else escape_markdown(text)

    def read(self, text: str) -> ImportResult:
        result = self.result
        site, *sections = split_sections(text, self.has_version)
        limits.check_limit(len(sections), limits.MAX_HEX_ENTRY_COUNT * 2, "headings")
        result.name = site.title
        result.level_names = [" ".join(lines).strip() for label, lines in site.fields if label.lower() == "level"]
        notes = [*site.description, *site.notes]
        notes += [f"{label}: {' '.join(lines)}" for label, lines in site.fields if label.lower() != "level"]
        for section in sections:
            if match := TABLE_TITLE_PATTERN.fullmatch(section.title):
                self.add_table(section, match[1].strip(), match[2] or "")
            elif result.kind == "dungeon":
                self.add_room(section)
            elif match := HEX_TITLE_PATTERN.fullmatch(section.title):
                self.add_hex(section, regions.get_matched_cell(match), match[5] or "")
            else:
                result.warnings.append(
                    f"The heading {quote_excerpt(section.title)} has no hex number, so it is a note."
                )
                notes += [section.title, *section.description, *section.notes]
                notes += [f"{label}: {' '.join(lines)}" for label, lines in section.fields]
        result.notes = self.join_lines(notes)
        self.add_exits()
        if not all(HexCoordinate(*cell).is_in_range for cell in self.cells):
            regions.align_region(result)
        return result

    def add_room(self, section: Section) -> None:
        match = ROOM_TITLE_PATTERN.fullmatch(section.title)
        key, name = (match[1], match[2] or "") if match else (f"R{len(self.room_indexes) + 1}", section.title)
        if key in self.room_indexes:
            raise ImportFormatError(f"Two rooms have the key {quote_excerpt(key)}. Give each its own.")
        self.room_indexes[key] = len(self.result.rooms)
        room = ImportedRoom(key=key, name=name, level_name="".join(self.result.level_names[:1]))
        self.fill_area(room, section, ROOM_MARKS, lambda label, text: self.set_room_field(room, label, text))
        self.result.rooms.append(room)

    def add_hex(self, section: Section, cell: Cell, name: str) -> None:
        if cell in self.cells:
            raise ImportFormatError(f"{quote_excerpt(section.title)} is the second heading for its hex. Keep one.")
        self.cells.add(cell)
        hex_ = ImportedHex(column=cell[0], row=cell[1], name=name, key=HexCoordinate(*cell).label)
        self.fill_area(hex_, section, HEX_MARKS, lambda label, text: self.set_hex_field(hex_, label, text))
        self.result.hexes.append(hex_)

    def fill_area(
        self,
        area: ImportedArea,
        section: Section,
        marks: dict[str, tuple[str, object]],
        set_field: Callable[[str, str], None],
    ) -> None:
        """`set_field` handles the labels of one kind of area, and raises `ValueError` for one that it cannot use."""
        for label, lines in section.fields:
            text = "\n".join(lines).strip()
            mark_names = {name.strip().lower() for name in text.split(",")}
            if label.lower() == "key":
                area.key = text
            elif field := AREA_TEXT_FIELDS.get(label.lower()):
                setattr(area, field, join_unique([getattr(area, field), self.join_lines(lines)]))
            elif label.lower().startswith("answer "):
                area.answers[label[7:]] = join_unique([area.answers.get(label[7:], ""), self.join_lines(lines)])
            elif label.lower() == "marks" and mark_names <= {*marks, "start"}:
                for name in mark_names - {"start"}:
                    setattr(area, *marks[name])
                if "start" in mark_names:
                    self.result.start_index = len(self.result.rooms) + len(self.result.hexes)
            else:
                try:
                    set_field(label, text)
                except ValueError:
                    line = f"{label}: {text}"
                    self.result.warnings.append(f"{area.key} has {quote_excerpt(line)}, which was kept only as a note.")
                    section.notes.append(line)
        area.description, area.notes = self.join_lines(section.description), self.join_lines(section.notes)

    def set_room_field(self, room: ImportedRoom, label: str, text: str) -> None:
        parts = [part.strip() for part in text.split(";")]
        rectangles = [match for part in parts if (match := RECTANGLE_PATTERN.fullmatch(part))]
        if label.lower() == "level":
            room.level_name = text
        elif label.lower() == "shape" and len(rectangles) == len(parts):
            for match in rectangles:
                room.outline += create_rectangle(*map(int, match.group(3, 4, 1, 2)))
        elif label.lower() == "outline" and all(len(part.split()) > 2 for part in parts):
            room.outline += tuple(map(parse_points, parts))
        elif label.lower() == "decorations":
            values = [
                (kind, *point)
                for kind, _, points in (part.partition(" ") for part in parts)
                for point in parse_points(points)
            ]
            room.decorations = msgspec.convert(values, tuple[Decoration, ...])
        elif match := EXIT_PATTERN.fullmatch(label):
            noun = EXIT_NOUN_PATTERN.search(text)
            kind = (
                msgspec.convert(match["kind"].lower(), ExitKind)
                if match["kind"]
                else EXIT_KINDS[noun[1].lower()]
                if noun
                else "door"
            )
            exit_ = ImportedExit(
                len(self.result.rooms), None, text, kind, bool(match["secret"]), parse_points(match["route"] or "")
            )
            self.exit_fields.append((len(self.result.rooms), match, exit_))
        else:
            raise ValueError(label)

    def set_hex_field(self, hex_: ImportedHex, label: str, text: str) -> None:
        directions = tuple(direction.strip().lower() for direction in text.split(","))
        if field := HEX_TEXT_FIELDS.get(label.lower()):
            setattr(hex_, field, text)
        elif label.lower() == "landmark":
            hex_.landmark = msgspec.convert(text.lower(), Landmark)
        elif label.lower() in ("rivers", "roads") and set(directions) <= {*FLAT_OFFSETS, *POINTY_OFFSETS}:
            setattr(hex_, label.lower(), directions)
        else:
            raise ValueError(label)

    def add_exits(self) -> None:
        """An exit that is written under both of its rooms is added once."""
        unpaired_counts: Counter[tuple[object, ...]] = Counter()
        rooms = self.result.rooms
        for index, match, exit_ in self.exit_fields:
            exit_.to_index = self.room_indexes.get(match["key"])
            if exit_.to_index == index or (exit_.to_index is None and match["key"].lower() != "outside"):
                self.result.warnings.append(
                    f"Room {rooms[index].key} has an exit to {quote_excerpt(match['key'])}, "
                    "which is no other room. It was left out."
                )
                continue
            properties = exit_.name, exit_.is_secret, match["x"], match["y"], exit_.route
            if unpaired_counts[exit_.to_index, index, *properties]:
                unpaired_counts[exit_.to_index, index, *properties] -= 1
                continue
            unpaired_counts[index, exit_.to_index, *properties] += 1
            if match["x"] and exit_.to_index is not None:
                exit_.route = find_door_route((int(match["x"]), int(match["y"])), rooms[index], rooms[exit_.to_index])
            self.result.exits.append(exit_)

    def add_table(self, section: Section, name: str, die: str) -> None:
        if die and not FORMULA_PATTERN.fullmatch(die):
            name, die = f"{name} ({die})", ""
        rows, settings = [], {"each row once": "", "offered for": "encounter", "terrain": ""}
        for label, lines in section.fields:
            text = "\n".join(lines).strip()
            if roll := ROLL_PATTERN.fullmatch(label):
                low, high = sorted((int(roll[1]), int(roll[2] or roll[1])))
                rows.append(TableRow(low, high, text))
            elif label.lower() in settings:
                settings[label.lower()] = text
            else:
                section.notes.append(f"{label}: {text}")
        if not rows:
            self.result.warnings.append(f"The table {quote_excerpt(name)} has no rows such as “- 1-2: Rats”.")
            return
        table = build_table(name, die, rows, self.result.warnings)
        table.is_drawn_once, table.terrain = settings["each row once"].lower() == "yes", settings["terrain"]
        table.purpose = "" if settings["offered for"] == "nothing" else settings["offered for"]
        table.notes = self.join_lines([*section.description, *section.notes])
        self.result.tables.append(table)


def find_door_route(cell: Cell, from_room: ImportedRoom, to_room: ImportedRoom) -> tuple[Point, ...]:
    """Return the route through `cell` if it lies between the rooms. Otherwise the layout will find one."""
    x, y = cell[0] + 0.5, cell[1] + 0.5
    for dx, dy in DIRECTION_STEPS.values():
        if contains_point(from_room.outline, (x - dx, y - dy)) and contains_point(to_room.outline, (x + dx, y + dy)):
            return compute_door_route(cell, (dx, dy))
    return ()
