"""Writes a site's prep as the Markdown that `formats.site_markdown` reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from campaigns.engine.dungeon.geometry import Outline, compute_bounds, create_rectangle
from campaigns.engine.dungeon.state import Point
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.importers.formats.rolls import format_range
from campaigns.importers.formats.site_markdown import (
    FIELD_PATTERN,
    FORMAT_VERSION,
    HEADING_PATTERN,
    HEX_MARKS,
    ROOM_MARKS,
)
from campaigns.importers.result import ImportedArea, ImportResult


def render_site_markdown(site: ImportResult) -> str:
    front_matter = [f"crawl: {site.kind}", f"version: {FORMAT_VERSION}"]
    if site.kind == "region":
        front_matter.append(f"hexes: {'pointy' if site.is_pointy else 'flat'}")
    level_fields = [render_field("Level", name) for name in site.level_names] if any(site.level_names) else []
    parts = ["\n".join(["---", *front_matter, "---"]), *render_section(f"# {site.name}", "", site.notes, level_fields)]
    parts += render_rooms(site)
    for index, hex_ in enumerate(site.hexes):
        label = HexCoordinate(hex_.column, hex_.row).label
        fields = render_optional_fields(
            {
                "Terrain": hex_.terrain,
                "Landmark": hex_.landmark,
                "Rivers": ", ".join(hex_.rivers),
                "Roads": ", ".join(hex_.roads),
                "Entrance": hex_.entrance_site_name,
                "Entrance room": hex_.entrance_room_name,
                "Marks": format_marks(hex_, HEX_MARKS, index == site.start_index),
            }
        )
        parts += render_area(f"## Hex {label.replace('−', '-')} {hex_.name}", label, hex_, fields)
    for table in site.tables:
        settings = {"Offered for": table.purpose or "nothing", "Terrain": table.terrain}
        fields = render_optional_fields(settings | {"Each row once": "yes" if table.is_drawn_once else ""})
        fields += [render_field(format_range(row.low, row.high), row.text) for row in table.rows]
        parts += render_section(f"## Table: {table.name} ({table.die})", "", table.notes, fields)
    return "\n\n".join(parts) + "\n"


def render_rooms(site: ImportResult) -> list[str]:
    # Exits refer to a room by the label in its heading, which must be unique, whereas a key need not be.
    key_counts = Counter(room.key for room in site.rooms)
    labels = [
        room.key if key_counts[room.key] == 1 and re.fullmatch(r"(?!outside$)\w[\w,.-]*", room.key) else f"#{index + 1}"
        for index, room in enumerate(site.rooms)
    ]
    exit_fields = defaultdict(list)
    for exit_ in site.exits:
        target = "outside" if exit_.to_index is None else labels[exit_.to_index]
        route = f" via {format_points(exit_.route)}" if exit_.route else ""
        label = f"{'Secret exit' if exit_.is_secret else 'Exit'} to {target} ({exit_.kind}){route}"
        exit_fields[exit_.from_index].append(render_field(label, exit_.name))
    parts = []
    for index, room in enumerate(site.rooms):
        is_on_first_level = room.level_name == "".join(site.level_names[:1])
        fields = [*exit_fields[index], *([] if is_on_first_level else [render_field("Level", room.level_name)])]
        fields += render_optional_fields(
            {
                "Marks": format_marks(room, ROOM_MARKS, index == site.start_index),
                **format_outline(room.outline),
                "Decorations": "; ".join(
                    f"{item.kind} {format_points([(item.x, item.y)])}" for item in room.decorations
                ),
            }
        )
        parts += render_area(f"## {labels[index]}. {room.name}", labels[index], room, fields)
    return parts


def render_area(title: str, label: str, area: ImportedArea, other_fields: list[str]) -> list[str]:
    texts = {"Hazard": area.hazard, "Inhabitants": area.inhabitants}
    texts |= {f"Answer {question_id}": answer for question_id, answer in area.answers.items()}
    key_fields = [render_field("Key", area.key)] if area.key != label else []
    return render_section(
        title, area.description, area.notes, [*key_fields, *render_optional_fields(texts), *other_fields]
    )


def render_section(title: str, description: str, notes: str, fields: list[str]) -> list[str]:
    quotation = "\n".join(f"> {line}" if line else ">" for line in description.split("\n")) if description else ""
    # A backslash keeps a line of the notes from being read as structure.
    body = "\n".join(
        f"\\{line}"
        if line.startswith(("\\", ">")) or HEADING_PATTERN.fullmatch(line.rstrip()) or FIELD_PATTERN.match(line)
        else line
        for line in notes.split("\n")
    )
    return list(filter(None, [title.rstrip(), quotation, body, "\n".join(fields)]))


def render_field(label: str, text: str) -> str:
    return f"- {label}: {text}".replace("\n", "\n  ").rstrip()


def render_optional_fields(texts: dict[str, str]) -> list[str]:
    return [render_field(label, text) for label, text in texts.items() if text]


def format_marks(area: ImportedArea, marks: dict[str, tuple[str, object]], is_start: bool) -> str:
    names = [name for name, (attribute, value) in marks.items() if getattr(area, attribute) == value]
    return ", ".join([*names, *["start"] * is_start])


def format_points(points: Iterable[Point]) -> str:
    return " ".join(",".join(str(value).removesuffix(".0") for value in point) for point in points)


def format_outline(outline: Outline) -> dict[str, str]:
    """Use the shorter Shape field if every polygon is a rectangle of whole cells."""
    rectangles = []
    for polygon in outline:
        bounds = compute_bounds([polygon])
        left, top, width, height = map(round, (bounds.left, bounds.top, bounds.width, bounds.height))
        if not (width and height) or create_rectangle(left, top, width, height) != (polygon,):
            return {"Outline": "; ".join(map(format_points, outline))}
        rectangles.append(f"{width}x{height} at {left},{top}")
    return {"Shape": "; ".join(rectangles)}
