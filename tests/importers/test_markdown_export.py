"""As Markdown, and importing it again."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.state import Site, TableRow
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import ImportedExit, ImportedHex, ImportedRoom, ImportedTable, ImportResult
from campaigns.importers.rows import build_rows
from campaigns.importers.site_export import render_site_markdown
from campaigns.importers.validation import validate_result
from campaigns.models.repository import load_context
from campaigns.services.imports import export_site, store_import
from tests.importers.files import parse_input

SEEDED_SETTINGS = settings(derandomize=True, database=None, deadline=None, max_examples=60)
FRAGMENTS = [
    "\n",
    "\n\n",
    " ",
    "## 1. A",
    "#",
    "> ",
    "\\",
    "- Hazard: x",
    "- 1: y",
    "```",
    "---",
    "**",
    "(d6)",
    "Table: ",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=5).map("".join)
NUMBERS = st.integers(-50, 50)
AREA_FIELDS = dict.fromkeys(["name", "description", "notes", "hazard", "inhabitants"], TEXTS) | {
    "answers": st.dictionaries(st.sampled_from(["hidden", "safe"]), TEXTS),
    "is_lit": st.booleans(),
}
OUTLINES = st.builds(create_rectangle, NUMBERS, NUMBERS, st.integers(1, 9), st.integers(1, 9))
ROOMS = st.builds(
    ImportedRoom, key=st.sampled_from(["", "1", "2a"]), is_passage=st.booleans(), outline=OUTLINES, **AREA_FIELDS
)
EXITS = st.builds(ImportedExit, st.just(0), st.sampled_from([1, None]), TEXTS, st.just("arch"), st.booleans())
TABLE_ROWS = st.builds(lambda text: [TableRow(2, 12, text)], TEXTS)
TABLES = st.builds(
    ImportedTable, TEXTS, st.just("2d6"), TABLE_ROWS, st.booleans(), TEXTS, st.sampled_from(["", "encounter"])
)
HEXES = st.builds(ImportedHex, column=st.integers(1, 200), row=st.integers(1, 200), terrain=TEXTS, **AREA_FIELDS)


def assert_round_trip(site):
    site = validate_result(site)
    copy = parse_input(render_site_markdown(site))
    assert replace(copy, format_name="", warnings=[], level_names=[]) == site


@SEEDED_SETTINGS
@given(TEXTS, ROOMS, ROOMS, st.lists(EXITS, max_size=3), st.lists(TABLES, max_size=1))
def test_any_dungeon_round_trips(notes, first, second, exits, tables):
    rooms = [replace(first, is_entrance=True), second]
    assert_round_trip(ImportResult("dungeon", name="Pit", notes=notes, rooms=rooms, exits=exits, tables=tables))


@SEEDED_SETTINGS
@given(HEXES, st.booleans())
def test_any_region_round_trips(hex_, is_pointy):
    assert_round_trip(ImportResult("region", name="Fens", hexes=[hex_], is_pointy=is_pointy))


def test_sample_sites_round_trip_through_the_database(sample_campaign):
    context = load_context(sample_campaign)
    originals = {site.kind: export_site(context, site) for site in context.find(Site) if site.kind != "delve"}
    hexes = originals["region"].hexes
    assert all(any(getattr(hex_, name) for hex_ in hexes) for name in ("answers", "has_shelter", "entrance_site_name"))
    assert originals["region"].start_index is not None
    for original in reversed(originals.values()):
        result = parse_input(render_site_markdown(original))
        copy = store_import(sample_campaign, result, build_rows(result, context.ruleset))
        assert (export_site(load_context(sample_campaign), copy), result.warnings) == (original, [])


def test_version_1_export_loads_whole():
    result = parse_input((Path(__file__).parent / "version-1-export.md").read_bytes())
    rooms = {room.key: room for room in result.rooms}
    assert (result.name, result.warnings, sorted(rooms)) == ("Ghoul Wells", [], ["1", "2", "3", "P1"])
    assert (rooms["1"].description, rooms["1"].inhabitants) == ("A dry well", "2 x Ghoul")
    assert rooms["1"].answers["subtle"] == "The east door is trapped. Darts: 1d4"
    assert (rooms["2"].shape, rooms["2"].outline) == ("ellipse", create_rectangle(8, 0, 3, 3))
    assert (rooms["P1"].is_passage, rooms["P1"].is_entrance) == (True, True)
    assert sorted((exit_.name, exit_.is_secret) for exit_ in result.exits) == [
        ("Archway", False),
        ("Iron door", False),
        ("Stone door", True),
    ]
    assert [(table.purpose, len(table.rows)) for table in result.tables] == [("encounter", 6)]


def test_mistakes_in_an_edited_export_are_reported():
    result = parse_input(
        "---\ncrawl: dungeon\n---\n## 1. A\n- Exit to 9: Door\n"
        "## 9. Well\nDeep.\n- Exit to 1: Door\n- Exit to 77: Door\n- Shape: big\n## Cellar"
    )
    assert (len(result.rooms), len(result.exits), result.rooms[1].notes) == (3, 1, "Deep.\nShape: big")
    assert "big" in result.warnings[0]
    assert "77" in result.warnings[1]
    with pytest.raises(ImportFormatError, match="Two rooms have the key “1”"):
        parse_input("---\ncrawl: dungeon\n---\n## 1. A\n## 1. B")
