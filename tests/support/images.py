"""Draws map images for tests, and uses the image pages through HTTP."""

import json
import re
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image, ImageDraw

from campaigns.engine.dungeon.state import Room
from campaigns.engine.images.state import MapImage
from tests.support.prep import PrepClient

MAP_SIZE = (840, 840)  # two pixels for each map unit
HALL, CRYPT, WELL = (80, 80, 300, 260), (460, 80, 700, 260), (80, 280, 300, 480)
CORRIDOR = (300, 160, 460, 180)
SECRET_DOOR = (190, 270)
SECRET_COLOUR = (255, 0, 255)


def get_centre(box):
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


def draw_plan(rock="black", floor="white", ink="black", grid=None):
    """Return three numbered rooms. A corridor joins the first two, and a wall with an S parts the first and third."""
    image = Image.new("RGB", MAP_SIZE, rock)
    draw = ImageDraw.Draw(image)
    for left, top, right, bottom in (HALL, CRYPT, WELL, CORRIDOR):
        draw.rectangle((left - 5, top - 5, right + 5, bottom + 5), ink)
    for box in (HALL, CRYPT, WELL, CORRIDOR):
        draw.rectangle(box, floor)
    for position in range(0, MAP_SIZE[0], 20) if grid else ():
        draw.line((position, 0, position, MAP_SIZE[1]), grid)
        draw.line((0, position, MAP_SIZE[0], position), grid)
    for number, box in enumerate((HALL, CRYPT, WELL), start=1):
        draw.text(get_centre(box), str(number), ink, anchor="mm", font_size=20)
    draw.text(SECRET_DOOR, "S", SECRET_COLOUR, anchor="mm", font_size=17)
    return image


def encode_image(image, image_format="PNG", **options):
    output = BytesIO()
    image.save(output, image_format, **options)
    return output.getvalue()


def contains_colour(content, colour):
    """Return whether any pixel, even a transparent one, is near `colour`."""
    colours = Image.open(BytesIO(content)).convert("RGB").getcolors(2**24)
    return any(max(abs(a - b) for a, b in zip(item, colour, strict=True)) < 70 for _, item in colours)


class ImageClient(PrepClient):
    def __init__(self, campaign, site):
        super().__init__(campaign)
        self.site = site

    @property
    def image(self):
        [image] = self.context.find(MapImage, site_id=self.site.id)
        return image

    @property
    def rooms(self):
        return self.context.find(Room, site_id=self.site.id)

    def upload(self, content, **values):
        """Return the page that the GM ends on."""
        file = SimpleUploadedFile("map.png", content if isinstance(content, bytes) else encode_image(content))
        return self.client.post(self.get_url("map_image_upload", self.site.id), {"file": file, **values}, follow=True)

    def edit(self, operation_name, **values):
        values = {
            name: json.dumps(value) if isinstance(value, list | tuple) else value for name, value in values.items()
        }
        return self.post("map_image_operation", self.site.id, operation_name, **values)

    def to_point(self, pixel):
        (left, top, right, bottom), source = self.image.box, self.image.source
        return left + pixel[0] * (right - left) / source.width, top + pixel[1] * (bottom - top) / source.height

    def click(self, pixel, **values):
        response = self.edit("room.click", point=self.to_point(pixel), **values)
        assert response.status_code == 201, response.text
        return response

    def add_handout(self, content, owner_id="", name="The traitor.png"):
        url = f"{self.get_url('add_handout')}?owner={owner_id}"
        return self.client.post(url, {"file": SimpleUploadedFile(name, content)})

    def get_player_page(self, path=""):
        return Client().get(f"/p/{self.campaign.player_code}/{path}")

    def list_picture_paths(self, page_path=""):
        return re.findall(r'data-picture="([^"]+)"', self.get_player_page(page_path).text)

    def load_pictures(self, scale=4):
        return [self.get_player_page(f"{path}?scale={scale}").content for path in self.list_picture_paths()]
