import pytest
from PIL import Image, ImageDraw

from campaigns.engine.dungeon.geometry import compute_bounds, contains_point
from campaigns.engine.dungeon.state import Exit
from campaigns.services.images.rooms import flatten_wall, scale_outline, suggest_exits
from tests.support.images import CORRIDOR, CRYPT, HALL, MAP_SIZE, WELL, draw_plan, get_centre
from tests.support.prep import get_text


def is_in_room(editor, room_index, pixel):
    return contains_point(scale_outline(editor.rooms[room_index].outline), editor.to_point(pixel))


def test_clicks_follow_the_key_and_then_make_new_rooms(editor):
    assert "Click Hall" in get_text(editor.upload(draw_plan()))
    assert "Click Crypt" in get_text(editor.click(get_centre(HALL)))
    editor.click(get_centre(HALL))
    editor.click(get_centre(CRYPT))
    assert "Click a room or a corridor" in get_text(editor.click(get_centre(WELL)))
    editor.click(get_centre(CORRIDOR))
    assert [room.is_passage for room in editor.rooms] == [False, False, False, True]
    assert all(is_in_room(editor, index, get_centre(box)) for index, box in enumerate((HALL, CRYPT, WELL, CORRIDOR)))
    editor.undo()
    assert len(editor.rooms) == 3


def test_second_click_adds_a_part_and_a_third_removes_it(traced, tomb):
    for expected in (True, False):
        traced.click(get_centre(CORRIDOR), area=tomb.hall.id, is_part="on")
        assert is_in_room(traced, 0, get_centre(CORRIDOR)) == expected
        assert is_in_room(traced, 0, get_centre(HALL))


def test_two_keys_in_one_open_space_share_it(editor):
    image = Image.new("RGB", MAP_SIZE)
    ImageDraw.Draw(image).rectangle((100, 100, 700, 300), "white")
    editor.upload(image)
    editor.click((200, 200))
    editor.click((600, 200))
    assert [is_in_room(editor, index, (x, 150)) for index in (0, 1) for x in (300, 500)] == [True, False, False, True]


def test_drawn_outline_and_dragged_corner(editor, tomb):
    editor.upload(draw_plan())
    editor.edit("room.draw", vertices=[editor.to_point(pixel) for pixel in ((0, 0), (100, 0), (100, 100), (0, 100))])
    assert not is_in_room(editor, 0, (150, 150))
    editor.edit("room.move_corner", area=tomb.hall.id, corner=[0, 2], point=editor.to_point((200, 200)))
    assert is_in_room(editor, 0, (150, 150))


@pytest.mark.parametrize(("verdict", "expected"), [("exit", [False]), ("secret", [True]), ("wall", [])])
def test_touching_outlines_suggest_exits_until_settled(traced, tomb, verdict, expected):
    traced.click(get_centre(CORRIDOR))
    passage_id = traced.rooms[-1].id
    assert [item.from_room.name for item in suggest_exits(traced.context, traced.image)] == ["Hall", "Crypt"]
    traced.edit("exit.confirm", pair=tomb.hall.id + passage_id, verdict=verdict)
    traced.undo()
    traced.redo()
    assert [exit_.is_secret for exit_ in traced.context.find(Exit, to_room_id=passage_id)] == expected
    assert len(suggest_exits(traced.context, traced.image)) == 1


def test_secret_door_removes_its_doorway_from_the_outline():
    polygon = ((0, 0), (4, 0), (4, 2), (4.8, 2), (4.8, 3), (4, 3), (4, 5), (0, 5))
    assert compute_bounds([flatten_wall(polygon, (4.5, 2.5))]) == (0, 0, 4, 5)


@pytest.mark.parametrize(
    ("operation_name", "values", "expected"),
    [
        ("room.click", {"point": [-500, 0]}, "Click inside the image."),
        ("room.click", {"point": "north"}, "The point is invalid"),
        ("room.draw", {"vertices": [[0, 0], [1, 0], [1, 1]]}, "too small"),
        ("room.move_corner", {"corner": [0, 0], "point": [0, 0]}, "Select an outlined room first."),
        ("exit.mark_secret", {"point": [0, 0]}, "a room or passage on each side"),
        ("image.crop", {"corners": [[-90, -90], [-10, -10]]}, "at least 2 cells"),
        ("stroke.add", {"stroke": ["erase", 0, [[0, 0]]]}, "The stroke is invalid"),
    ],
)
def test_invalid_operation_changes_nothing(editor, operation_name, values, expected):
    editor.upload(draw_plan())
    before = editor.image, editor.rooms
    response = editor.edit(operation_name, **values)
    assert response.status_code == 422
    assert expected in get_text(response)
    assert (editor.image, editor.rooms) == before
