"""Builds the sample adventure's rows from its TOML files, whose keys are the rows' field names."""

import tomllib
from importlib.resources import files
from itertools import pairwise, product
from typing import Any

import msgspec
from msgspec.structs import replace

from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.rows import Row
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site

type SiteRows = tuple[Site, list[Row]]


def load_data(file_stem: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{file_stem}.toml").read_text(encoding="utf-8"))


def build_dungeon() -> SiteRows:
    data = load_data("dungeon")
    site = Site(kind="dungeon", name=data["name"], notes=data["notes"])
    levels = [Level(site_id=site.id, index=index, name=name) for index, name in enumerate(data["levels"])]
    rooms_by_alias = {}
    for number, fields in enumerate(data["rooms"], start=1):
        water = [
            ["water", x + 0.5, y + 0.5]
            for left, top, width, height in fields.pop("pools", ())
            for x, y in product(range(left, left + width), range(top, top + height))
        ]
        fields["decorations"] = [*water, *fields.get("decorations", ())]
        alias, level = fields.pop("id"), levels[fields.pop("level")]
        fields |= {"site_id": site.id, "level_id": level.id, "key": str(number)}
        rooms_by_alias[alias] = msgspec.convert(fields, Room)
    exits = []
    for fields in data["exits"]:
        from_room, to_room = rooms_by_alias[fields.pop("from_room")], rooms_by_alias[fields.pop("to_room")]
        fields |= {"site_id": site.id, "from_room_id": from_room.id, "to_room_id": to_room.id}
        exits.append(msgspec.convert(fields, Exit))
    return site, [*levels, *rooms_by_alias.values(), *exits]


def build_delve(ruleset: Ruleset) -> SiteRows:
    data = load_data("delve")
    site = Site(kind="delve", name=data["name"], notes=data["notes"], quest=data["quest"])
    outcome_tables = {"success_table": ruleset.success_table, "failure_table": ruleset.failure_table}
    rows: list[Row] = []
    for depth, fields in enumerate(data["layers"], start=1):
        locations = fields.pop("locations")
        layer = msgspec.convert({"site_id": site.id, "danger": depth, **outcome_tables, **fields}, DelveLayer)
        rows += [layer, *(DelveLocation(site_id=site.id, layer_id=layer.id, **location) for location in locations)]
    return site, rows


def find_directions(chains: list[list[list[int]]], coordinate: HexCoordinate) -> tuple[str, ...]:
    """Return the directions in which `chains` of [column, row] leave the hex at `coordinate`."""
    steps = {(tuple(start), tuple(end)) for chain in chains for start, end in pairwise(chain)}
    return tuple(
        direction
        for direction, neighbour in coordinate.get_neighbours(is_pointy=False).items()
        if (coordinate, neighbour) in steps or (neighbour, coordinate) in steps
    )


def build_region(site_ids_by_kind: dict[str, str]) -> SiteRows:
    """Build the region. The `entrance` of a hex in its file is a key of `site_ids_by_kind`."""
    data = load_data("region")
    site = Site(kind="region", name=data["name"], notes=data["notes"])
    keyed_hexes = {(fields.pop("column"), fields.pop("row")): fields for fields in data["hexes"]}
    hexes = {}
    for row, line in enumerate(data["terrain"], start=1):
        for column, terrain in enumerate(line.split(), start=1):
            fields = keyed_hexes.get((column, row), {})
            fields["entrance_site_id"] = site_ids_by_kind.get(fields.pop("entrance", ""))
            fields |= {name: find_directions(data[name], HexCoordinate(column, row)) for name in ("rivers", "roads")}
            hexes[column, row] = Hex(site_id=site.id, column=column, row=row, terrain=terrain, **fields)
    return replace(site, start_area_id=hexes[tuple(data["start"])].id), list(hexes.values())
