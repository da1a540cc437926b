import base64
import json
import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image

from campaigns.archive.transfer import duplicate_campaign
from campaigns.engine.dungeon.geometry import compute_bounds
from campaigns.engine.dungeon.state import Exit, Level
from campaigns.engine.images.lookup import get_anchors
from campaigns.engine.state import Site
from campaigns.maps.raster.decoding import decode_map
from campaigns.models.images import ImageFile, MapImage
from campaigns.models.repository import load_context
from campaigns.services.images.maps import attach_level_image
from tests.support.images import CRYPT, HALL, ImageClient, draw_plan, encode_image, get_centre
from tests.support.prep import get_text


@pytest.mark.parametrize(
    ("image", "image_format", "expected"),
    [
        (Image.new("CMYK", (4, 4), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("RGB", (4, 4), "blue").quantize(), "PNG", (0, 0, 255)),
        (Image.new("RGBA", (4, 4), (0, 0, 0, 0)), "WEBP", (255, 255, 255)),
        (Image.new("I;16", (4, 4), 0x8000), "PNG", (128, 128, 128)),
    ],
)
def test_colour_modes_decode_to_rgb(image, image_format, expected):
    assert decode_map(encode_image(image, image_format))[0, 0].tolist() == pytest.approx(expected, abs=3)


def test_exif_orientation_is_applied(editor):
    exif = Image.Exif()
    exif[0x0112] = 6
    editor.upload(encode_image(Image.new("RGB", (60, 40)), "JPEG", exif=exif))
    assert (editor.image.source.width, editor.image.source.height) == (40, 60)


@pytest.mark.parametrize(
    ("create_content", "expected"),
    [
        (lambda: b"not an image", "not a PNG, JPEG or WebP"),
        (lambda: encode_image(draw_plan(), "GIF"), "not a PNG, JPEG or WebP"),
        (lambda: encode_image(draw_plan())[:2000], "truncated or damaged"),
        (lambda: encode_image(draw_plan(), "JPEG")[:5000], "truncated or damaged"),
        (lambda: encode_image(Image.new("1", (10_001, 10_000))), "at most 100 megapixels, got 10,001 by 10,000"),
        (lambda: bytes(51 * 2**20), "at most 50 MB, got 51.0 MB"),
        (lambda: b'{"image": ""}', "not a Universal VTT map"),
    ],
)
def test_invalid_file_is_rejected_and_nothing_is_stored(editor, create_content, expected):
    assert expected in get_text(editor.upload(create_content()))
    assert not ImageFile.objects.exists()
    assert not MapImage.objects.exists()


def test_replacement_keeps_the_rooms_and_stores_each_file_once(traced):
    rooms = traced.rooms
    traced.upload(draw_plan().resize((1260, 1260)))
    assert traced.image.source.width == 1260
    traced.upload(draw_plan())
    assert traced.rooms == rooms
    assert len(get_anchors(traced.context, traced.image)) == 3
    assert ImageFile.objects.count() == 2


def test_players_version_must_have_the_shape_of_the_map(traced):
    assert "840 by 840 pixels, got 400 by 100" in get_text(
        traced.upload(Image.new("RGB", (400, 100)), version="players")
    )
    assert ImageFile.objects.count() == 1


def test_attach_level_image_outlines_rooms_from_pixels(editor, tomb):
    level = editor.context.get(Level, tomb.hall.level_id)
    positions = [(tomb.hall.id, get_centre(HALL)), (tomb.crypt.id, get_centre(CRYPT))]
    assert attach_level_image(tomb.campaign, level, encode_image(draw_plan()), positions) == [
        tomb.hall.id,
        tomb.crypt.id,
    ]
    assert compute_bounds(editor.rooms[1].outline).width == pytest.approx(12, abs=0.3)


def test_universal_vtt_file_brings_rooms_and_exits(editor):
    def create_line(*points):
        return [{"x": x + 13, "y": y + 12} for x, y in points]

    walls = [create_line((5, 3), (5, 1), (1, 1), (1, 6), (5, 6), (5, 4)), create_line((5, 1), (11, 1), (11, 6), (5, 6))]
    document = {
        "resolution": {"map_origin": {"x": 13, "y": 12}, "map_size": {"x": 12, "y": 8}, "pixels_per_grid": 10},
        "line_of_sight": walls,
        "portals": [{"position": create_line((5, 3.5))[0], "bounds": create_line((5, 3), (5, 4))}],
        "image": base64.b64encode(encode_image(Image.new("RGB", (120, 80), "brown"))).decode(),
    }
    editor.post("new_dungeon", name="Academy")
    editor.site = editor.context.find(Site)[-1]
    editor.upload(json.dumps(document).encode())
    expected = [pytest.approx(bounds, abs=0.1) for bounds in ((1, 1, 5, 6), (5, 1, 11, 6))]
    assert sorted(tuple(compute_bounds(room.outline)) for room in editor.rooms) == expected
    [door] = editor.context.find(Exit, site_id=editor.site.id)
    assert door.route[0] == pytest.approx((5, 3.5), abs=0.1)


def test_campaign_file_carries_images_and_outlines(traced):
    traced.act("site.enter", site_id=traced.site.id)
    copy = duplicate_campaign(traced.campaign, lambda *_: None, "copy-code")
    pictures = ImageClient(copy, load_context(copy).site).load_pictures()
    assert pictures == traced.load_pictures()
    assert Image.open(BytesIO(pictures[0])).width > 200


def test_server_modules_do_not_load_image_libraries():
    code = (
        "import django, sys; django.setup(); import crawl.urls, pickle;"
        "from campaigns.services.images import jobs; pickle.dumps(jobs.render_piece);"
        "print([name for name in ('PIL', 'cv2', 'numpy') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
