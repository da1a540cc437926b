import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter
from shapely import Point, Polygon, box

from campaigns.maps.raster.segmentation import Segmenter
from tests.support.images import CORRIDOR, CRYPT, HALL, MAP_SIZE, WELL, draw_plan, get_centre

ROOMS = (HALL, CRYPT, WELL)


def outline_room(image, point):
    return Segmenter(np.asarray(image), (0, 0, *MAP_SIZE)).outline_rooms([point])[0]


def compute_overlap(polygon, expected):
    return Polygon(polygon).intersection(expected).area / Polygon(polygon).union(expected).area


def add_shade(image):
    return Image.fromarray((np.asarray(image) * np.linspace(0.55, 1, MAP_SIZE[0])[:, None]).astype(np.uint8))


STYLES = {
    "solid rock": lambda: draw_plan(),
    "line drawing": lambda: draw_plan(rock="white"),
    "blue with a grid": lambda: draw_plan(rock="#3a78b8", ink="#3a78b8", grid="#3a78b8"),
    "black grid": lambda: draw_plan(rock="white", grid="black"),
    "light on dark": lambda: draw_plan(rock="#102030", floor="#102030", ink="white"),
    "photograph": lambda: add_shade(draw_plan("white", grid="#ccd").filter(ImageFilter.GaussianBlur(1))),
    "large": lambda: draw_plan(rock="white").resize((3000, 3000)),
}


@pytest.mark.parametrize("style", STYLES)
def test_click_outlines_the_room_without_its_corridor(style):
    segmenter = Segmenter(np.asarray(STYLES[style]()), (0, 0, *MAP_SIZE))
    for bounds in ROOMS:
        [room] = segmenter.outline_rooms([get_centre(bounds)])
        assert compute_overlap(room.outline[0], box(*bounds)) > 0.93
        assert not room.is_passage


def test_click_in_a_corridor_gives_a_passage():
    room = outline_room(draw_plan(), get_centre(CORRIDOR))
    assert room.is_passage
    assert compute_overlap(room.outline[0], box(*CORRIDOR)) > 0.8


def test_circled_number_is_a_label_and_no_wall():
    image, (x, y) = draw_plan(), get_centre(HALL)
    ImageDraw.Draw(image).circle((x, y), 16, outline="black", width=2)
    room = outline_room(image, (x, y))
    assert compute_overlap(room.outline[0], box(*HALL)) > 0.93
    assert box(*room.label_box).contains(Point(x, y).buffer(14))


def test_gap_in_the_outer_wall_does_not_leak():
    image = draw_plan(rock="white")
    ImageDraw.Draw(image).rectangle((690, 130, 720, 210), "white")
    assert compute_overlap(outline_room(image, get_centre(CRYPT)).outline[0], box(*CRYPT)) > 0.85


def test_gallery_excludes_the_vault_that_it_surrounds():
    image = Image.new("RGB", MAP_SIZE, "black")
    for inset, colour in ((100, "white"), (220, "black"), (240, "white")):
        ImageDraw.Draw(image).rectangle((inset, inset, 840 - inset, 840 - inset), colour)
    gallery = Polygon(outline_room(image, (160, 420)).outline[0])
    assert gallery.contains(Point(680, 420))
    assert not gallery.contains(Point(420, 420))


def test_benchmark_prints_one_polygon_for_each_point(tmp_path):
    draw_plan().save(tmp_path / "map.png")
    points = ["{},{}".format(*get_centre(bounds)) for bounds in ROOMS]
    output = subprocess.check_output([sys.executable, "-m", "benchmarks", "outlines", tmp_path / "map.png", *points])
    for polygon, bounds in zip(json.loads(output), ROOMS, strict=True):
        assert compute_overlap(polygon, box(*bounds)) > 0.93
