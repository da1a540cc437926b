import re
from itertools import product
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.engine.delve.state import DelveLayer, DelveLocation, LocationRole
from campaigns.engine.dungeon.geometry import Bounds, create_rectangle
from campaigns.engine.dungeon.state import Decoration, Exit, ExitKind, Level, Room, RoomShape
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex, Landmark
from campaigns.engine.state import Site
from campaigns.maps.hex_geometry import compute_hex_centre, compute_hex_corners
from campaigns.maps.rendering import render_document, render_map
from campaigns.projections.gm.maps import build_gm_map, build_preview_map, create_unsaved_context
from tests.support.factories import DEFAULT_RULESET

MARKUP_NAME = '<script>&"'
DUNGEON_ROWS = [Site(id="site", name=MARKUP_NAME), Level(id="level", site_id="site")]


def create_room(left, **fields):
    return Room(site_id="site", level_id="level", **{"outline": create_rectangle(left, 0, 5, 5), **fields})


def create_dungeon_rows():
    kinds = get_args(Decoration.__annotations__["kind"])
    decorations = tuple(Decoration(kind, 1.5, 1.5) for kind in kinds)
    rooms = [
        create_room(index * 8, shape=shape, name=MARKUP_NAME, key="<", decorations=decorations, is_safe=True)
        for index, shape in enumerate(get_args(RoomShape))
    ]
    exits = [
        Exit(
            site_id="site",
            from_room_id=rooms[0].id,
            to_room_id=to_id,
            kind=kind,
            is_secret=is_secret,
            route=((5, 2), (8, 2)),
        )
        for kind, is_secret, to_id in product(get_args(ExitKind), (False, True), (rooms[1].id, None))
    ]
    return [*DUNGEON_ROWS, *rooms, *exits]


def create_region_rows(is_pointy):
    hexes = [
        Hex(
            site_id="site",
            column=column,
            row=row,
            terrain=terrain,
            landmark=landmark,
            name=MARKUP_NAME,
            has_shelter=True,
        )
        for (column, terrain), (row, landmark) in product(
            enumerate(DEFAULT_RULESET.terrains), enumerate(get_args(Landmark))
        )
    ]
    return [Site(id="site", kind="region", is_pointy=is_pointy, name=MARKUP_NAME), *hexes]


def create_delve_rows():
    layer = DelveLayer(site_id="site", name=MARKUP_NAME)
    locations = [
        DelveLocation(site_id="site", layer_id=layer.id, role=role, name=MARKUP_NAME) for role in get_args(LocationRole)
    ]
    return [Site(id="site", kind="delve", name=MARKUP_NAME), layer, DelveLayer(site_id="site"), *locations]


@pytest.mark.parametrize(
    "rows", [create_dungeon_rows(), create_region_rows(False), create_region_rows(True), create_delve_rows()]
)
def test_document_is_well_formed_and_defines_every_symbol_that_it_uses(rows):
    document = render_document(build_preview_map(rows, DEFAULT_RULESET))
    elements = list(ElementTree.fromstring(document).iter())
    references = set(re.findall(r'(?:href="|url\((?:&#34;)?)#([-\w]+)', document))
    assert references - {element.get("id") for element in elements} == set()
    assert MARKUP_NAME in [element.text for element in elements]
    assert not any(element.tag.endswith("script") for element in elements)


@pytest.mark.parametrize("kind", ["dungeon", "region", "delve"])
def test_empty_site_has_a_map(kind):
    assert "map-frame" in render_map(build_preview_map([Site(kind=kind)], DEFAULT_RULESET), "map")


POINTS = st.tuples(*[st.integers(-8, 8).map(lambda value: value / 2)] * 2)


@given(
    st.lists(st.lists(POINTS, min_size=3, max_size=6).map(tuple), min_size=1, max_size=2).map(tuple),
    st.sampled_from(get_args(RoomShape)),
    st.lists(POINTS, max_size=4).map(tuple),
    st.lists(POINTS, max_size=8),
)
def test_degenerate_geometry_renders(outline, shape, route, water_points):
    decorations = tuple(Decoration("water", *point) for point in water_points)
    room, other = create_room(0, outline=outline, shape=shape, decorations=decorations, is_safe=True), create_room(9)
    exit_ = Exit(site_id="site", from_room_id=room.id, to_room_id=other.id, route=route)
    markup = render_map(build_preview_map([*DUNGEON_ROWS, room, other, exit_], DEFAULT_RULESET), "map")
    assert markup.count("data-room-id") == 2
    assert not re.search(r"\b(nan|inf)\b", markup)


@pytest.mark.parametrize("is_pointy", [False, True])
def test_adjacent_hexes_share_a_side(is_pointy):
    for coordinate in map(HexCoordinate._make, product((-1, 0), repeat=2)):
        corners = set(compute_hex_corners(compute_hex_centre(coordinate, is_pointy), is_pointy))
        for neighbour in coordinate.get_neighbours(is_pointy).values():
            assert len(corners & set(compute_hex_corners(compute_hex_centre(neighbour, is_pointy), is_pointy))) == 2


def test_large_level_is_windowed_round_the_selection():
    rooms = [create_room(index * 8, name=f"Room {index}") for index in range(200)]
    context = create_unsaved_context([*DUNGEON_ROWS, *rooms], DEFAULT_RULESET)
    view = build_gm_map(context, "site", selected_area_id=rooms[100].id)
    assert [room.name for room in view.scene.rooms] == [f"Room {index}" for index in range(97, 104)]
    assert len(build_gm_map(context, "site", window=Bounds(0, 0, 100, 100)).scene.rooms) == 2
    assert build_gm_map(context, "site", window="whole").window is None


def test_labels_omit_default_names_and_shrink_passage_keys():
    rooms = [
        create_room(0, key="1", name="Room 1"),
        create_room(8, key="2", name="Crypt"),
        create_room(16, key="P1", is_passage=True),
    ]
    document = ElementTree.fromstring(render_document(build_preview_map([*DUNGEON_ROWS, *rooms], DEFAULT_RULESET)))
    labels = {"".join(text.itertext()): text.get("class") for text in document.findall(".//{*}text")}
    assert labels == {"1": "map-key", "2": "map-key", "Crypt": "map-name", "P1": "map-note", MARKUP_NAME: "map-heading"}
