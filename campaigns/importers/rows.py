"""Conversion between an `ImportResult` and engine rows."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from campaigns.engine.dungeon.layout import lay_out_dungeon
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character, Party
from campaigns.engine.rows import Row, TextOrigin
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import RandomTable, Site
from campaigns.importers.result import (
    ImportedCharacter,
    ImportedExit,
    ImportedHex,
    ImportedRoom,
    ImportedTable,
    ImportResult,
)

TEXT_FIELDS = ("name", "description", "notes", "hazard", "inhabitants", "rows")


def copy_fields(source: Struct, target_type: type[Struct]) -> dict[str, Any]:
    """Return the fields of `source` that `target_type` also has."""
    return {name: value for name, value in asdict(source).items() if name in target_type.__struct_fields__}


def build_row[RowType: Struct](row_type: type[RowType], source: Struct, **fields: Any) -> RowType:
    values = copy_fields(source, row_type) | fields
    # An empty field has an origin too, so that an update can tell it from one that the GM emptied.
    origins: dict[str, TextOrigin] = {name: "import" for name in TEXT_FIELDS if name in values}
    origins |= {f"answers.{question_id}": "import" for question_id in values.get("answers", {})}
    return row_type(**values, origins=origins)


def filter_rows[RowType](rows: Iterable[Row], row_type: type[RowType]) -> list[RowType]:
    return [row for row in rows if isinstance(row, row_type)]


def build_rows(result: ImportResult, ruleset: Ruleset, is_private: bool = True) -> list[Row]:
    """Return the site or party, and then what belongs to it. Entrances are left to `link_entrances`."""
    if result.kind == "party":
        party = Party(name=result.name)
        return [party, *(build_character(character, party, ruleset) for character in result.characters)]
    if result.kind == "tables":
        return [build_row(RandomTable, table, rows=tuple(table.rows)) for table in result.tables]
    site = build_row(Site, result, is_private=is_private)
    levels, rooms, exits = build_dungeon(result, site) if result.kind == "dungeon" else ([], [], [])
    hexes = [build_row(Hex, hex_, site_id=site.id, is_private=is_private) for hex_ in result.hexes]
    if result.start_index is not None:
        site = replace(site, start_area_id=(rooms or hexes)[result.start_index].id)
    tables = [build_row(RandomTable, table, rows=tuple(table.rows), site_id=site.id) for table in result.tables]
    return [site, *levels, *rooms, *exits, *hexes, *tables]


def build_character(character: ImportedCharacter, party: Party, ruleset: Ruleset) -> Character:
    values = {name: value for name, value in asdict(character).items() if value is not None}
    skills = {skill.casefold() for skill in character.skills}
    values["skills"] = [skill for skill in ruleset.skills if skill.casefold() in skills]
    return Character(**values, party_id=party.id, tags=ruleset.suggest_tags(character.character_class))


def build_dungeon(result: ImportResult, site: Site) -> tuple[list[Level], list[Room], list[Exit]]:
    names = dict.fromkeys([*result.level_names, *(room.level_name for room in result.rooms)]) or [""]
    levels = {name: Level(site_id=site.id, index=index, name=name) for index, name in enumerate(names)}
    rooms = [
        build_row(Room, room, site_id=site.id, level_id=levels[room.level_name].id, is_private=site.is_private)
        for room in result.rooms
    ]
    exits = [
        build_row(
            Exit,
            exit_,
            site_id=site.id,
            from_room_id=rooms[exit_.from_index].id,
            to_room_id=None if exit_.to_index is None else rooms[exit_.to_index].id,
        )
        for exit_ in result.exits
    ]
    rooms, exits = lay_out_dungeon(rooms, exits)
    return list(levels.values()), sorted(rooms, key=lambda room: room.id), exits


def link_entrances(
    rows: Sequence[Row], result: ImportResult, sites: Sequence[Site], rooms: Sequence[Room]
) -> list[Row]:
    """Point each hex at the one of `sites` that `result` names. A name that matches none goes to the hex's notes."""
    sites_by_name = {site.name: site for site in sites if site.kind != "region"}
    room_ids = {(room.site_id, room.name): room.id for room in rooms}
    entrances = {(hex_.column, hex_.row): hex_ for hex_ in result.hexes if hex_.entrance_site_name}
    linked_rows = []
    for row in rows:
        if isinstance(row, Hex) and (source := entrances.get(row.coordinate)):
            if site := sites_by_name.get(source.entrance_site_name):
                room_id = room_ids.get((site.id, source.entrance_room_name)) if source.entrance_room_name else None
                row = replace(row, entrance_site_id=site.id, entrance_room_id=room_id)
            else:
                row = replace(row, notes=f"{row.notes}\n\nEntrance: {source.entrance_site_name}".strip())
        linked_rows.append(row)
    return linked_rows


def convert_rows(rows: Sequence[Row], entrance_names: dict[str | None, str]) -> ImportResult:
    """Invert `build_rows` for one site. `entrance_names` has the names of the sites and rooms that hexes lead to."""
    [site] = filter_rows(rows, Site)
    result = ImportResult("region" if site.kind == "region" else "dungeon", name=site.name, notes=site.notes)
    result.is_pointy = site.is_pointy
    level_names: dict[str, str] = {}
    for level in sorted(filter_rows(rows, Level), key=lambda level: level.index):
        is_taken = level.name in level_names.values()
        level_names[level.id] = f"{level.name or 'Level'} {level.index + 1}" if is_taken else level.name
    result.level_names = list(level_names.values())
    rooms, hexes = filter_rows(rows, Room), filter_rows(rows, Hex)
    indexes: dict[str | None, int] = {area.id: index for index, area in enumerate(rooms or hexes)}
    result.start_index = indexes.get(site.start_area_id)
    result.rooms = [
        ImportedRoom(**copy_fields(room, ImportedRoom), level_name=level_names[room.level_id]) for room in rooms
    ]
    result.exits = [
        ImportedExit(indexes[exit_.from_room_id], indexes.get(exit_.to_room_id), **copy_fields(exit_, ImportedExit))
        for exit_ in filter_rows(rows, Exit)
        if exit_.from_room_id in indexes and (exit_.to_room_id is None or exit_.to_room_id in indexes)
    ]
    result.exits.sort(key=lambda exit_: exit_.from_index)
    result.hexes = [
        ImportedHex(
            **copy_fields(hex_, ImportedHex),
            entrance_site_name=entrance_names.get(hex_.entrance_site_id, ""),
            entrance_room_name=entrance_names.get(hex_.entrance_room_id, ""),
        )
        for hex_ in hexes
    ]
    result.tables = [
        replace(ImportedTable(**copy_fields(table, ImportedTable)), rows=list(table.rows))
        for table in filter_rows(rows, RandomTable)
    ]
    return result
