from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site
from campaigns.maps.hex_geometry import compute_hex_centre, compute_hex_corners
from tests.support.game import update_row
from tests.support.images import (
    CRYPT,
    HALL,
    MAP_SIZE,
    SECRET_COLOUR,
    SECRET_DOOR,
    WELL,
    ImageClient,
    contains_colour,
    draw_plan,
)
from tests.support.prep import get_text

TRAP, TRAP_COLOUR = (120, 120), (255, 0, 0)


def draw_trapped_plan():
    image = draw_plan()
    ImageDraw.Draw(image).circle(TRAP, 8, TRAP_COLOUR)
    return image


@pytest.fixture
def playing(traced):
    traced.upload(draw_trapped_plan())
    traced.act("site.enter", site_id=traced.site.id)
    return traced


def test_images_that_differ_outside_the_revealed_area_give_the_same_responses(traced, tomb):
    # A hall with its walls and its doorway is all that the players may depend on.
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (*MAP_SIZE, 3), np.uint8))
    revealed_box = (HALL[0] - 10, HALL[1] - 10, HALL[2] + 20, HALL[3] + 10)
    noise.paste(draw_plan().crop(revealed_box), revealed_box)
    traced.act("site.enter", site_id=tomb.site.id)
    outputs = []
    for image in (draw_plan(), noise):
        traced.upload(image)
        # Each run is the first version of its image, as in two campaigns.
        update_row(tomb.site.mapimage_set.get(is_archived=False), version=0)
        [path] = traced.list_picture_paths()
        paths = ["", "atlas/", "map/", *(f"{path}?scale={scale}" for scale in (1, 4, 16))]
        # The Expires header of a page is the time of the request.
        outputs.append([(item.content, {**item.headers, "Expires": ""}) for item in map(traced.get_player_page, paths)])
    assert outputs[0] == outputs[1]
    assert outputs[0][-1][1]["Content-Type"] == "image/webp"


def test_entering_adds_one_picture_and_undo_takes_it_back(playing, tomb):
    [hall_path] = playing.list_picture_paths()
    playing.act("room.go", room_id=tomb.crypt.id, override=True, dice={"explore": "6 6"})
    [crypt_path] = set(playing.list_picture_paths()) - {hall_path}
    assert playing.list_picture_paths("atlas/") == [hall_path, crypt_path]
    assert playing.get_player_page(crypt_path).status_code == 200
    playing.act("history.undo")
    assert playing.list_picture_paths() == [hall_path]
    assert playing.get_player_page(crypt_path).status_code == 404


def test_peek_reveals_a_room(playing, tomb):
    playing.act("room.peek", room_id=tomb.crypt.id)
    assert len(playing.load_pictures()) == 2


def test_url_stops_working_with_the_link(playing):
    [path] = playing.list_picture_paths()
    old_code = playing.campaign.player_code
    update_row(playing.campaign, player_code="another-code")
    assert playing.get_player_page(path).status_code == 200
    assert playing.client.get(f"/p/{old_code}/{path}").status_code == 404


def test_scale_limits_the_pixels_and_never_enlarges(playing):
    widths = [Image.open(BytesIO(playing.load_pictures(scale)[0])).width for scale in (1, 2, 16)]
    assert widths == [widths[0], 2 * widths[0], 2 * widths[0]]
    assert playing.get_player_page(f"{playing.list_picture_paths()[0]}?scale=999").status_code == 400


def test_key_number_is_erased(playing):
    picture = Image.open(BytesIO(playing.load_pictures()[0])).convert("L")
    x, y = picture.width // 2, picture.height // 2
    assert picture.crop((x - 25, y - 25, x + 25, y + 25)).getextrema()[0] > 240


def test_secret_door_is_wall_until_found(playing, tomb):
    image = draw_plan()
    x, y = SECRET_DOOR
    ImageDraw.Draw(image).rectangle((x - 8, y - 14, x + 8, y + 14), SECRET_COLOUR)
    playing.upload(image)
    playing.edit("exit.mark_secret", point=playing.to_point(SECRET_DOOR))
    assert not contains_colour(playing.load_pictures()[0], SECRET_COLOUR)
    playing.act("exit.reveal", exit_id=tomb.chute.id)
    assert contains_colour(playing.load_pictures()[0], SECRET_COLOUR)


@pytest.mark.parametrize("kind", ["erase", "cover"])
def test_brush_removes_a_trap(playing, kind):
    assert contains_colour(playing.load_pictures()[0], TRAP_COLOUR)
    playing.edit("stroke.add", stroke=[kind, 7, [playing.to_point(TRAP)]])
    assert not contains_colour(playing.load_pictures()[0], TRAP_COLOUR)


def test_reveal_brush_adds_a_picture_until_it_is_reset(playing):
    playing.edit("stroke.add", stroke=["reveal", 10, [playing.to_point(CRYPT[:2])]])
    assert len(playing.list_picture_paths()) == 2
    playing.edit("stroke.clear")
    assert len(playing.list_picture_paths()) == 1


def test_wall_margin_never_shows_the_floor_of_a_neighbour(editor, tomb):
    image = Image.new("RGB", MAP_SIZE, "white")
    image.paste(SECRET_COLOUR, (203, 0, 840, 840))
    editor.upload(image)
    for left, right in ((100, 200), (201, 400)):
        corners = ((left, 0), (right, 0), (right, 840), (left, 840))
        editor.edit("room.draw", vertices=[editor.to_point(corner) for corner in corners])
    editor.act("site.enter", site_id=tomb.site.id)
    assert not contains_colour(editor.load_pictures()[0], SECRET_COLOUR)


def test_room_that_is_not_outlined_reveals_no_pixels(editor, tomb):
    editor.upload(draw_plan())
    editor.act("site.enter", site_id=tomb.site.id)
    assert editor.list_picture_paths() == []
    assert "map-floor" in editor.get_player_page("map/").text


def test_room_that_is_moved_away_from_its_click_reveals_no_pixels(playing, tomb):
    playing.run_operation(tomb.site, "room.transform", room_id=tomb.hall.id, offsets=[20, 25, 20, 25])
    assert playing.list_picture_paths() == []


def test_players_version_replaces_the_pixels(playing):
    playing.upload(draw_plan(floor="#00ff00").resize((420, 420)), version="players")
    [picture] = playing.load_pictures()
    assert contains_colour(picture, (0, 255, 0))
    assert not contains_colour(picture, TRAP_COLOUR)


def test_rooms_keep_their_pixels_through_a_crop_and_a_turn(playing):
    playing.edit("image.crop", corners=[playing.to_point((40, 20)), playing.to_point((760, WELL[3] + 40))])
    playing.edit("image.turn")
    picture = Image.open(BytesIO(playing.load_pictures()[0])).convert("RGB")
    # The trap was 40 pixels from the top left corner of the floor, which is now at the top right.
    red, green, _ = picture.getpixel((picture.width - 50, 50))
    assert red - green > 200


@pytest.fixture
def region(editor):
    """A region of 4 by 3 hexes whose first column is blue and the rest green, aligned on its image."""
    editor.post("new_region", name="Fen", columns=0, rows=0, terrain=next(iter(editor.campaign.ruleset.terrains)))
    region = ImageClient(editor.campaign, editor.context.find(Site)[-1])
    image = Image.new("RGB", (300, 300), "white")
    for column in range(1, 5):
        for row in range(1, 4):
            corners = compute_hex_corners(compute_hex_centre((column, row), False), False)
            ImageDraw.Draw(image).polygon([(2 * x, 2 * y) for x, y in corners], "blue" if column == 1 else "#00ff00")
    region.upload(image)
    region.edit("grid.align", points=[region.to_point((60, 68)), region.to_point((240, 238))], columns=4, rows=3)
    return region


def test_grid_alignment_creates_hexes_and_colours_name_their_terrain(region):
    assert region.image.box == pytest.approx((0, 0, 150, 150), abs=0.1)
    assert "9 hexes, such as 0201" in get_text(region.get("map_image_terrain", region.site.id))
    region.edit("grid.paint", terrain_0="forest", terrain_1="marsh")
    terrains = {(hex_.column, hex_.terrain) for hex_ in region.context.find(Hex, site_id=region.site.id)}
    assert terrains == {(1, "marsh"), (2, "forest"), (3, "forest"), (4, "forest")}


def test_players_get_the_hexes_that_they_know(region):
    region.act("site.enter", site_id=region.site.id)
    known_count = len(region.context.get_knowledge(region.site.id).get_all("terrain"))
    assert 0 < len(region.load_pictures()) <= known_count < 12


def test_party_that_is_astray_gets_the_pictures_of_a_clean_move(region, dice):
    [start] = region.context.find(Hex, site_id=region.site.id, column=2, row=3)
    region.act("site.enter", site_id=region.site.id)
    region.act("hex.place_party", hex_id=start.id, override=True)
    region.act("hex.move", direction="north", override=True, dice={"explore": "1 1"})
    region.act("complication.choose", complication_id="lost")
    outcomes = []
    for face in (6, 1):
        dice.faces[:] = [face, 6, 6, 6]
        region.act("hex.move", direction="south-east", override=True)
        outcomes.append((region.party.area_id, region.list_picture_paths(), region.load_pictures()))
        region.act("history.undo")
    assert outcomes[0][0] != outcomes[1][0]
    assert outcomes[0][1:] == outcomes[1][1:]
