"""The JSON that `crawl import --dump` and `crawl generate --dump` print."""

from collections.abc import Sequence
from typing import Any

from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character
from campaigns.engine.rows import Row
from campaigns.engine.state import Area, RandomTable, Site
from campaigns.importers.rows import filter_rows


def build_dump(kind: str, name: str, rows: Sequence[Row], warnings: Sequence[str] = ()) -> dict[str, Any]:
    areas, exits = filter_rows(rows, Area), filter_rows(rows, Exit)
    indexes = {area.id: index for index, area in enumerate(areas)}
    level_names = {level.id: level.name for level in filter_rows(rows, Level)}
    return {
        "kind": kind,
        "name": name,
        "warnings": list(warnings),
        "notes": "\n\n".join(site.notes for site in filter_rows(rows, Site)),
        "areas": [dump_area(area, level_names) for area in areas],
        "exits": [
            {"from": indexes[exit_.from_room_id], "to": indexes[exit_.to_room_id], **dump_exit(exit_)}
            for exit_ in exits
            if exit_.to_room_id
        ],
        "outside_exits": [
            {"from": indexes[exit_.from_room_id], **dump_exit(exit_)} for exit_ in exits if not exit_.to_room_id
        ],
        "tables": [
            {
                "name": table.name,
                "die": table.die,
                "purpose": table.purpose,
                "notes": table.notes,
                "rows": [list(row) for row in table.rows],
            }
            for table in filter_rows(rows, RandomTable)
        ],
        "characters": [dump_character(character) for character in filter_rows(rows, Character)],
    }


def dump_exit(exit_: Exit) -> dict[str, Any]:
    return {"secret": exit_.is_secret, "kind": exit_.kind, "name": exit_.name}


def dump_character(character: Character) -> dict[str, Any]:
    fields = ("name", "player", "level", "fort", "ref", "will", "skills", "sees_in_dark", "rations")
    return {field: getattr(character, field) for field in fields} | {"class": character.character_class}


def dump_area(area: Area, level_names: dict[str, str]) -> dict[str, Any]:
    values = {
        field: getattr(area, field)
        for field in ("key", "name", "description", "notes", "hazard", "inhabitants", "answers")
    }
    values |= {"level": "", "passage": False, "way_out": False, "terrain": ""}
    if isinstance(area, Room):
        values |= {"level": level_names.get(area.level_id, ""), "passage": area.is_passage, "way_out": area.is_entrance}
    if isinstance(area, Hex):
        values |= {field: getattr(area, field) for field in ("column", "row", "terrain", "landmark", "rivers", "roads")}
        values["key"] = area.key or area.coordinate.label
    return values
