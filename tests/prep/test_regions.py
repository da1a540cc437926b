import pytest

from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site
from tests.support.factories import HexFactory, RoomFactory
from tests.support.game import dump_database
from tests.support.prep import get_text


def create_region(prep, **values):
    prep.post("new_region", **{"name": "The Moor", "columns": 3, "rows": 2, "terrain": "hills"} | values)
    return prep.context.find(Site, kind="region")[0]


def get_hexes(prep):
    return {region_hex.coordinate.label: region_hex for region_hex in prep.context.find(Hex)}


def list_impassable_labels(prep):
    return [label for label, region_hex in get_hexes(prep).items() if region_hex.is_impassable(prep.campaign.ruleset)]


def paint(prep, site, brush, *stroke):
    return prep.run_operation(site, "hex.paint", brush=brush, stroke=list(stroke))


@pytest.fixture
def moor(prep):
    return create_region(prep)


def test_a_new_region_is_filled_with_one_terrain(prep, moor):
    terrains = {label: region_hex.terrain for label, region_hex in get_hexes(prep).items()}
    assert terrains == dict.fromkeys(["0101", "0102", "0201", "0202", "0301", "0302"], "hills")


def test_a_region_may_start_empty(prep):
    region = create_region(prep, columns=0)
    assert get_hexes(prep) == {}
    assert "map-frame" in prep.get("site", region.id).text


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"columns": 201}, "Columns must be a whole number from 0 to 200, got “201”."),
        ({"rows": "wide"}, "Rows must be a whole number from 0 to 200, got “wide”."),
        ({"terrain": "lava"}, "valid choice"),
    ],
)
def test_an_invalid_region_is_refused_and_its_name_is_kept(prep, values, expected):
    before = dump_database()
    response = prep.post("new_region", **{"name": "The Moor", "columns": 3, "rows": 2, "terrain": "hills"} | values)
    assert expected in get_text(response) and "The Moor" in response.text
    assert dump_database() == before


def test_undo_takes_back_a_stroke_and_not_the_last_play_action(prep, moor):
    prep.act("site.enter", site_id=moor.id)
    before = get_hexes(prep)
    paint(prep, moor, "terrain:water", (3, 2), (3, 2), (4, 2))
    assert list_impassable_labels(prep) == ["0302", "0402"]
    prep.undo()
    assert (get_hexes(prep), prep.party.site_id) == (before, moor.id)


def test_an_erased_hex_returns_with_its_text_and_the_partys_hex_cannot_be_erased(prep, moor):
    prep.act("site.enter", site_id=moor.id)
    prep.save("hex", get_hexes(prep)["0302"], notes="Windy.")
    assert "Move them out" in paint(prep, moor, "erase", (3, 2), prep.context.area.coordinate).text
    paint(prep, moor, "erase", (3, 2))
    assert "0302" not in get_hexes(prep)
    paint(prep, moor, "terrain:marsh", (3, 2))
    assert get_hexes(prep)["0302"].notes == "Windy."


@pytest.mark.parametrize(("is_pointy", "directions"), [("", ("south-east", "north-west")), ("on", ("east", "west"))])
def test_a_river_joins_adjacent_hexes_and_is_erased_from_both(prep, is_pointy, directions):
    region = create_region(prep, is_pointy=is_pointy)
    paint(prep, region, "rivers", (1, 1), (1, 2), (2, 1))
    paint(prep, region, "roads", (1, 1), (3, 2))
    hexes = get_hexes(prep)
    assert (*hexes["0101"].rivers, *hexes["0201"].rivers, *hexes["0101"].roads) == directions
    paint(prep, region, "erase_paths", (1, 1))
    assert not any(region_hex.rivers for region_hex in get_hexes(prep).values())


@pytest.mark.parametrize(
    ("brush", "stroke", "expected"),
    [
        ("terrain:lava", [(1, 1)], "no brush “terrain:lava”"),
        ("terrain:water", [(1, 2, 3)], "The stroke is invalid"),
        ("terrain:water", [(300, 1)], "from -99 to 299"),
        ("terrain:water", [(1, 1)] * 10_001, "10000"),
    ],
    ids=range(4),
)
def test_an_invalid_stroke_is_explained_and_paints_nothing(prep, moor, brush, stroke, expected):
    before = dump_database()
    assert expected in get_text(paint(prep, moor, brush, *stroke))
    assert dump_database() == before


def test_a_hex_beyond_the_edge_is_created_on_request_and_not_by_selecting_it(prep, moor):
    assert "There is no hex at 0402" in prep.get("site_panel", moor.id, column=4, row=2).text
    assert "0402" not in get_hexes(prep)
    prep.run_operation(moor, "hex.add", column=4, row=2)
    assert get_hexes(prep)["0402"].terrain == "hills"


def test_impassable_follows_each_change_of_terrain(prep, moor):
    tab = prep.open_editor("hex", get_hexes(prep)["0101"])
    assert tab.save(terrain="water")["fields"]["is_impassable"]["value"] is True
    tab.save(is_impassable="false")
    assert list_impassable_labels(prep) == []
    tab.save(is_impassable="true")
    tab.save(terrain="hills")
    assert list_impassable_labels(prep) == []


def test_the_latest_start_hex_is_where_play_starts(prep, moor):
    for label in ("0102", "0202"):
        prep.save("hex", get_hexes(prep)[label], is_start="true")
    prep.act("site.enter", site_id=moor.id)
    assert prep.context.area.coordinate.label == "0202"


@pytest.mark.parametrize("terrain", ["", "lava"])
def test_an_imported_hex_without_a_known_terrain_can_be_saved(prep, moor, terrain):
    region_hex = HexFactory(site=prep.campaign.site_set.get(kind="region"), column=9, row=9, terrain=terrain)
    assert prep.save("hex", region_hex, name="Crag", terrain=terrain) == {}
    assert (get_hexes(prep)["0909"].name, get_hexes(prep)["0909"].terrain) == ("Crag", terrain)


def test_a_cleared_entrance_leaves_the_hex_and_the_players_map(prep, moor, tomb):
    back_door = RoomFactory(site=tomb.site, is_entrance=True)
    prep.act("site.enter", site_id=moor.id)
    region_hex = prep.context.area
    prep.save("hex", region_hex, entrance=f"{tomb.site.id}/{back_door.id}")
    prep.act("explore.waive")
    prep.act("site.enter", site_id=tomb.site.id)
    assert prep.party.area_id == back_door.id
    assert prep.context.get_knowledge(moor.id).has("entrance", region_hex.id)
    prep.save("hex", region_hex, entrance="")
    region_hex = prep.context.get(Hex, region_hex.id)
    assert (region_hex.entrance_site_id, region_hex.improvised_site_id) == (None, None)
    assert not prep.context.get_knowledge(moor.id).has("entrance", region_hex.id)


def test_clearing_the_shelter_removes_a_found_one_from_the_players_map_until_undone(prep, moor):
    prep.act("site.enter", site_id=moor.id)
    region_hex = prep.context.area
    prep.save("hex", region_hex, has_shelter="true")
    prep.act("explore.roll", dice={"explore": "6 6"})
    prep.act("question.ask", question_id="shelter")
    prep.act("question.answer", question_id="shelter", text="A barn.")
    assert prep.context.get_knowledge(moor.id).has("shelter", region_hex.id)
    prep.save("hex", region_hex, has_shelter="false")
    assert not prep.context.area.protects_rest
    assert not prep.context.get_knowledge(moor.id).has("shelter", region_hex.id)
    prep.undo()
    assert prep.context.area.has_known_shelter
    assert prep.context.get_knowledge(moor.id).has("shelter", region_hex.id)
