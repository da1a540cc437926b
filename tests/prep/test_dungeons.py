from itertools import combinations

import pytest

from campaigns.engine.dungeon.geometry import compute_bounds, rooms_overlap
from campaigns.engine.dungeon.routes import get_connections
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.state import Site
from campaigns.projections.gm.maps import create_unsaved_context
from campaigns.views.prep.site_panel import list_rooms
from tests.support.factories import DEFAULT_RULESET
from tests.support.game import dump_database
from tests.support.prep import get_text


def get_latest_room(prep):
    return prep.context.find(Room)[-1]


def get_bounds(prep, room):
    return compute_bounds(prep.context.get(Room, room.id).outline)


def list_destinations(prep, room):
    context = prep.context
    return [connection.room.name for connection in get_connections(context, context.get(Room, room.id))]


def assert_no_overlap(prep):
    assert not any(rooms_overlap(*pair) for pair in combinations(prep.context.find(Room), 2))


def test_new_and_duplicated_rooms_never_cover_another(prep, tomb):
    for operation_name in ["room.add", "room.duplicate"] * 4:
        assert prep.run_operation(tomb.site, operation_name, room_id=tomb.hall.id).status_code == 201
    assert [room.key for room in prep.context.find(Room)[3:]] == list("12345678")
    assert_no_overlap(prep)


def test_a_duplicate_has_the_text_and_size_but_no_exits_or_visit(prep, tomb):
    prep.act("site.enter", site_id=tomb.site.id)
    prep.run_operation(tomb.site, "room.duplicate", room_id=tomb.hall.id)
    copy = get_latest_room(prep)
    assert (copy.answers, copy.visit_number, get_bounds(prep, copy).width) == (tomb.hall.answers, 0, 5)
    assert list_destinations(prep, copy) == []


@pytest.mark.parametrize("shape", ["polygon", "ellipse", "cave"])
def test_a_drawn_room_is_stored_selected_and_undone(prep, tomb, shape):
    vertices = [[20, 0], [26, 0], [26, 4], [20, 4]]
    response = prep.run_operation(tomb.site, "room.draw", shape=shape, vertices=vertices)
    room = get_latest_room(prep)
    assert (room.shape, get_bounds(prep, room)) == (shape, (20, 0, 26, 4))
    assert f'data-area="{room.id}"' in response.text
    prep.undo()
    assert len(prep.context.find(Room)) == 3


def test_moving_a_room_routes_its_own_exits_again_and_no_others(prep, tomb):
    prep.run_operation(tomb.site, "room.transform", room_id=tomb.crypt.id, offsets=[3, 0, 5, 1])
    assert get_bounds(prep, tomb.crypt) == (11, 0, 18, 4)
    assert prep.context.get(Exit, tomb.arch.id).route[-1][0] == 11
    assert prep.context.get(Exit, tomb.chute.id).route == tomb.chute.route
    assert prep.save("room", tomb.crypt, left=12, width=3) == {}
    assert get_bounds(prep, tomb.crypt) == (12, 0, 15, 4)


def draw_square_room(prep, tomb, left, top):
    vertices = [[left, top], [left + 3, top], [left + 3, top + 3], [left, top + 3]]
    return prep.run_operation(tomb.site, "room.draw", room_id=tomb.hall.id, shape="polygon", vertices=vertices)


def test_a_room_cannot_cover_the_corridor_of_other_rooms(prep, tomb):
    prep.run_operation(tomb.site, "room.transform", room_id=tomb.crypt.id, offsets=[20, 0, 20, 0])
    assert "corridor from Hall to Crypt" in get_text(draw_square_room(prep, tomb, 14, 0))
    assert draw_square_room(prep, tomb, 14, -8).status_code == 201
    room, before = get_latest_room(prep), dump_database()
    for offsets in [0, 8, 0, 8], [0, 0, 0, 8]:
        response = prep.run_operation(tomb.site, "room.transform", room_id=room.id, offsets=offsets)
        assert (response.status_code, "corridor from Hall to Crypt" in get_text(response)) == (422, True)
    assert dump_database() == before

    prep.run_operation(tomb.site, "room.transform", room_id=room.id, offsets=[0, 6, 0, 6])
    assert get_bounds(prep, room) == (14, -2, 17, 1)
    for _ in range(4):
        assert prep.run_operation(tomb.site, "room.duplicate", room_id=room.id).status_code == 201


@pytest.mark.parametrize(
    ("operation_name", "values", "expected"),
    [
        ("room.transform", {"offsets": [8, 0, 8, 0]}, "would cover part of Crypt"),
        ("room.transform", {"offsets": [0, 0, -5, 0]}, "from 1 to 500 cells each way, got 0 by 3"),
        ("room.transform", {"offsets": [99_999, 0, 99_999, 0]}, "within 100,000 cells"),
        ("room.transform", {"offsets": "left"}, "The offset of each side is invalid"),
        ("room.draw", {"shape": "cave", "vertices": [[1, 1], [4, 1], [4, 2], [1, 2]]}, "would cover part of Hall"),
        ("room.draw", {"shape": "cave", "vertices": [[20, 0], [22, 2], [24, 4]]}, "enclose at least 1 cell"),
        ("room.draw", {"shape": "cave", "vertices": [[0, 0], [1e9, 0], [0, 5]]}, "The outline is invalid"),
        ("exit.add", {"destination": "HALL"}, "must lead to another room"),
        ("exit.add", {"destination": " "}, "leads to is required"),
        ("exit.draw", {"to_room_id": "nowhere"}, "no longer in The Tomb"),
    ],
)
def test_an_invalid_operation_is_explained_and_changes_nothing(prep, tomb, operation_name, values, expected):
    before = dump_database()
    response = prep.run_operation(tomb.site, operation_name, room_id=tomb.hall.id, request_id="first", **values)
    assert (response.status_code, expected in get_text(response)) == (422, True)
    assert dump_database() == before


def test_an_exit_leads_to_a_room_by_name_or_creates_it(prep, tomb):
    for destination in ("crypt", "Pit"):
        prep.run_operation(tomb.site, "exit.add", room_id=tomb.well.id, destination=destination)
    assert list_destinations(prep, tomb.well) == ["Hall", "Crypt", "Pit"]
    room_exit = prep.context.find(Exit)[-1]
    prep.save("exit", room_exit, kind="portcullis", is_secret="true")
    room_exit = prep.context.get(Exit, room_exit.id)
    assert (room_exit.kind, room_exit.is_secret, len(room_exit.route) > 1) == ("portcullis", True, True)


def test_a_deleted_exit_or_room_leaves_play_and_can_be_restored(prep, tomb):
    for row in (tomb.arch, tomb.crypt):
        prep.run_operation(tomb.site, "row.delete", row_id=row.id)
        assert list_destinations(prep, tomb.hall) == ["Well"]
        prep.run_operation(tomb.site, "row.restore", row_id=row.id)
        assert list_destinations(prep, tomb.hall) == ["Crypt", "Well"]


def test_a_restored_room_moves_aside_if_its_space_was_taken(prep, tomb):
    prep.run_operation(tomb.site, "row.delete", row_id=tomb.crypt.id)
    prep.run_operation(tomb.site, "room.transform", room_id=tomb.hall.id, offsets=[8, 0, 8, 0])
    prep.run_operation(tomb.site, "row.restore", row_id=tomb.crypt.id)
    assert len(prep.context.find(Room)) == 3
    assert_no_overlap(prep)


def test_stairs_down_create_a_level_that_cannot_be_deleted_while_it_has_rooms(prep, tomb):
    prep.run_operation(tomb.site, "room.add_below", room_id=tomb.hall.id)
    lower_level, stairs = prep.context.find(Level)[-1], prep.context.find(Exit)[-1]
    assert (lower_level.index, get_latest_room(prep).level_id, stairs.kind) == (1, lower_level.id, "stairs")
    assert "This level has rooms" in prep.run_operation(tomb.site, "row.delete", row_id=lower_level.id).text
    prep.save("room", tomb.hall, level_id=lower_level.id)
    assert prep.context.get(Room, tomb.hall.id).level_id == lower_level.id
    assert_no_overlap(prep)


def test_an_operation_for_another_kind_of_site_is_not_found(prep, tomb):
    for operation_name in ("hex.paint", "layer.add", "room.unknown"):
        assert prep.run_operation(tomb.site, operation_name).status_code == 404


def test_rooms_are_listed_in_numeric_order_of_key():
    rooms = [Room(site_id="site", level_id="level", key=key) for key in ("10", "", "2b", "A1", "2")]
    context = create_unsaved_context(rooms, DEFAULT_RULESET)
    assert [room.key for room in list_rooms(context, Site(id="site", name="Tomb"))] == ["2", "2b", "10", "A1", ""]
