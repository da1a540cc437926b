"""Converts places, layers, areas and random tables."""

import re
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from campaigns.archive.version1 import schema
from campaigns.archive.version1.dungeons import convert_exits, create_outline, move_rooms_into_range
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex, ShelterState
from campaigns.engine.state import RandomTable, Site, SiteKind, TableRow

HEX_KEY_PATTERN = re.compile(r"(.+)_(-?\d{1,4})_(-?\d{1,4})")
MAX_SIDE_COUNT = 999_999  # the most that a formula can state
SITE_KINDS: dict[str, SiteKind] = {"dungeon": "dungeon", "hex": "region", "delve": "delve"}


def parse_hex_key(key: str) -> tuple[str, HexCoordinate] | None:
    """Return the region's key and the coordinate, of which the key of a hex consists."""
    match = HEX_KEY_PATTERN.fullmatch(key)
    return (match[1], HexCoordinate(int(match[2]), int(match[3]))) if match else None


def convert_sites(conversion: Conversion) -> None:
    source = conversion.source
    for place in source.place:
        site = Site(
            name=place.name,
            is_archived=place.archived,
            kind=SITE_KINDS[place.kind],
            notes=escape_markdown(place.notes),
            is_private=place.private,
            is_pointy=place.pointy,
            quest=escape_markdown(place.quest),
            is_quest_done=place.quest_done,
            visited_room_count=place.areas_visited,
        )
        conversion.add_row(site, place.key)
        if site.kind == "dungeon":
            _get_or_create_level(conversion, site)
    for layer in source.delve_layer:
        _convert_layer(conversion, layer)
    for area in source.area:
        _convert_area(conversion, area)
    for area in source.area:
        if hex_ := conversion.get_row(Hex, area.key):
            _link_hex(conversion, area, hex_)
    move_rooms_into_range(conversion)
    convert_exits(conversion)
    for table in source.random_table:
        _convert_table(conversion, table)


def _get_or_recover_site(conversion: Conversion, key: str, kind: SiteKind) -> Site:
    """Return the site `key` if it is of `kind`. Otherwise return a new one, so that its rows keep their text."""
    for candidate_key in (key, f"{key}/{kind}"):
        if (site := conversion.get_row(Site, candidate_key)) and site.kind == kind:
            return site
    site = Site(name=f"Recovered {kind}", kind=kind, is_private=True)
    conversion.repairs.append(f"The {kind} “{key[:40]}” was missing. Its contents are in “{site.name}”.")
    conversion.add_row(site, "" if conversion.get_row(Site, key) else key)
    return conversion.add_row(site, f"{key}/{kind}")


def _get_or_create_level(conversion: Conversion, site: Site) -> Level:
    key = f"{site.id}/level"
    return conversion.get_row(Level, key) or conversion.add_row(Level(site_id=site.id), key)


def _convert_layer(conversion: Conversion, layer: schema.DelveLayer) -> DelveLayer:
    ruleset = conversion.ruleset
    used_entries = (text for texts in layer.prepared.values() for text in texts if crc32(text.encode()) in layer.used)
    row = DelveLayer(
        name=layer.name,
        is_archived=layer.archived,
        site_id=_get_or_recover_site(conversion, layer.place, "delve").id,
        description=escape_markdown(layer.description),
        notes=escape_markdown(layer.notes),
        difficulty=layer.difficulty,
        danger=layer.danger,
        dc=layer.dc,
        guardian=escape_markdown(layer.guardian),
        guardian_after=layer.guardian_after,
        reward=escape_markdown(layer.reward),
        success_table=(*layer.success_table, *ruleset.success_table[len(layer.success_table) :])[:6],
        failure_table=(*layer.failure_table, *ruleset.failure_table[len(layer.failure_table) :])[:6],
        prepared_entries={outcome: tuple(map(escape_markdown, texts)) for outcome, texts in layer.prepared.items()},
        stage_count=layer.stages,
        is_guardian_overcome=layer.overcome,
        is_reward_taken=layer.reward_taken,
        used_entry_checksums=tuple(crc32(escape_markdown(text).encode()) for text in used_entries),
    )
    return conversion.add_row(row, layer.key)


def _convert_area(conversion: Conversion, area: schema.Area) -> None:
    site, hex_key = conversion.get_row(Site, area.place), parse_hex_key(area.key)
    kind: SiteKind = site.kind if site else "delve" if area.layer else "region" if hex_key else "dungeon"
    if kind == "region" and not hex_key:
        kind = "dungeon"
    site = _get_or_recover_site(conversion, area.place, kind)
    values: dict[str, Any] = {
        "name": area.name,
        "is_archived": area.archived,
        "site_id": site.id,
        "description": escape_markdown(area.description),
        "notes": escape_markdown(area.notes),
        "answers": {question_id: escape_markdown(text) for question_id, text in area.answers.items()},
        "hazard": escape_markdown(area.hazard),
        "inhabitants": escape_markdown(area.inhabitants),
        "is_lit": area.lit,
        "is_private": area.private,
        "is_safe": area.safe,
        "safety_note": escape_markdown(area.safe_how),
    }
    row: Room | Hex | DelveLocation
    if kind == "region" and hex_key:
        terrain = conversion.ruleset.terrains.get(area.terrain)
        shelter_state: ShelterState = ("found" if area.shelter else "made") if area.sheltered else "unknown"
        row = Hex(
            **values,
            column=hex_key[1].column,
            row=hex_key[1].row,
            terrain=area.terrain,
            impassable_override=None if area.impassable == bool(terrain and terrain.is_impassable) else area.impassable,
            has_shelter=area.shelter,
            shelter_state=shelter_state,
        )
    elif kind == "delve":
        layer = conversion.get_row(DelveLayer, area.layer)
        if not layer or layer.site_id != site.id:
            conversion.repairs.append(f"The layer of “{area.name}” was missing. It is now in “Recovered layer”.")
            key = f"{site.id}/layer" if layer or not area.layer else area.layer
            layer = conversion.get_row(DelveLayer, key) or _convert_layer(
                conversion, schema.DelveLayer(key=key, name="Recovered layer", place=area.place)
            )
        row = DelveLocation(**values, layer_id=layer.id, role=area.role, is_known=area.seen)
    else:
        row = Room(
            **values,
            level_id=_get_or_create_level(conversion, site).id,
            is_passage=area.passage,
            is_entrance=area.way_out,
            shape="ellipse" if area.round else "polygon",
            outline=create_outline(area),
            visit_number=area.visit_number,
        )
    conversion.add_row(row, area.key)


def _link_hex(conversion: Conversion, area: schema.Area, hex_: Hex) -> None:
    label = area.name or f"Hex {hex_.coordinate.label}"
    entrance_id = conversion.resolve_reference(Site, area.entrance, label)
    used_entrance_id = conversion.resolve_reference(Site, area.entrance_known, label)
    improvised_id = used_entrance_id if used_entrance_id != entrance_id else None
    conversion.add_row(replace(hex_, entrance_site_id=entrance_id, improvised_site_id=improvised_id))
    site = conversion.rows[hex_.site_id]
    if area.way_out and not area.archived and not site.start_area_id:
        conversion.add_row(replace(site, start_area_id=hex_.id))


def _convert_die(conversion: Conversion, table: schema.RandomTable) -> str:
    try:
        return normalize_formula(table.die)
    except RuleViolation:
        highest_number = max((high for _, high, _ in table.rows), default=6)
        die = f"1d{min(max(1, highest_number), MAX_SIDE_COUNT)}"
        conversion.repairs.append(
            f"The die of “{table.name}” was “{table.die}”, which cannot be rolled. It is now {die}."
        )
        return die


def _convert_table(conversion: Conversion, table: schema.RandomTable) -> None:
    site_id = conversion.resolve_reference(Site, table.place, table.name)
    layer_id = conversion.resolve_reference(DelveLayer, table.layer, table.name)
    # Without its site or layer, the table would offer results everywhere.
    is_detached = bool(table.place and not site_id) or bool(table.layer and not layer_id)
    row = RandomTable(
        name=table.name,
        is_archived=table.archived,
        die=_convert_die(conversion, table),
        rows=tuple(TableRow(low, high, escape_markdown(text)) for low, high, text in table.rows),
        is_drawn_once=table.once,
        notes=escape_markdown(table.notes),
        purpose="" if is_detached else table.purpose,
        site_id=site_id,
        layer_id=layer_id,
        terrain=table.terrain,
        drawn_rows=table.drawn,
    )
    conversion.add_row(row, table.key)
