"""Laying a hex grid over an image, and naming its terrain."""

from itertools import product

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import Bounds
from campaigns.engine.dungeon.state import Point
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.grid import MAX_REGION_SIZE, HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.images.state import MapImage, MapPoint
from campaigns.engine.state import Site
from campaigns.forms.base import CheckboxField, NumberField
from campaigns.forms.images.base import ImageOperation
from campaigns.forms.operations.base import GeometryField
from campaigns.maps.hex_geometry import compute_hex_centre
from campaigns.maps.pieces import get_placement
from campaigns.services.images import jobs
from campaigns.services.images.files import IMAGE_LIMITS
from campaigns.services.jobs import run_job
from campaigns.services.prep.regions import paint_terrain, set_terrain

MAX_STRETCH_FACTOR = 1.6
MAX_IMAGE_SIZE = 20_000  # map units


def group_hexes(campaign_id: int, context: GameContext, image: MapImage) -> list[tuple[str, list[Hex]]]:
    """Return the hexes on `image` in groups of like colour. It waits for the worker."""
    is_pointy, placement = context.get(Site, image.site_id).is_pointy, get_placement(image)
    centres = {
        compute_hex_centre(hex_.coordinate, is_pointy): hex_ for hex_ in context.find(Hex, site_id=image.site_id)
    }
    points = sorted(filter(placement.box.contains_point, centres))
    groups = run_job(jobs.group_hexes, campaign_id, placement, points, limits=IMAGE_LIMITS) if points else []
    return [(colour, [centres[points[index]] for index in indexes]) for colour, indexes in groups]


class AlignGrid(ImageOperation):
    """Stretch the image so that `points` are the centres of the top left and the bottom right hex."""

    site_kind = "region"
    undo_label = "aligning the grid"

    points = GeometryField("The centre of the first and of the last hex", tuple[MapPoint, MapPoint])
    columns = NumberField("Columns", 2, MAX_REGION_SIZE)
    rows = NumberField("Rows", 2, MAX_REGION_SIZE)
    is_pointy = CheckboxField("Pointy-topped hexes")
    is_first_shifted = CheckboxField("The first column is lower, or the first row further right")

    def list_coordinates(self) -> list[HexCoordinate]:
        # Even columns or rows are the shifted ones, so the other parity is numbered from 0.
        values = self.cleaned_data
        column = 0 if values["is_first_shifted"] and not values["is_pointy"] else 1
        row = 0 if values["is_first_shifted"] and values["is_pointy"] else 1
        ranges = range(column, column + values["columns"]), range(row, row + values["rows"])
        return [HexCoordinate(*pair) for pair in product(*ranges)]

    def apply(self, context: GameContext, image: MapImage) -> None:
        site, is_pointy = context.get(Site, image.site_id), self.cleaned_data["is_pointy"]
        if is_pointy != site.is_pointy and context.get_knowledge(site.id).get_all("terrain"):
            raise RuleViolation("The party has travelled here, so the hexes must keep their orientation.")
        coordinates, (first, last) = self.list_coordinates(), self.cleaned_data["points"]
        start, end = (compute_hex_centre(coordinates[index], is_pointy) for index in (0, -1))
        if min(last[0] - first[0], last[1] - first[1]) < 1:
            raise RuleViolation("Click the top left hex first, then the bottom right one.")
        scale_x, scale_y = ((end[axis] - start[axis]) / (last[axis] - first[axis]) for axis in (0, 1))
        if not 1 / MAX_STRETCH_FACTOR < scale_x / scale_y < MAX_STRETCH_FACTOR:
            size = f"{self.cleaned_data['columns']} columns and {self.cleaned_data['rows']} rows"
            raise RuleViolation(f"{size} do not fit between those points. Count them again.")

        def move_point(x: float, y: float) -> Point:
            return round(start[0] + (x - first[0]) * scale_x, 2), round(start[1] + (y - first[1]) * scale_y, 2)

        box = Bounds(*move_point(*image.box[:2]), *move_point(*image.box[2:]))
        if max(map(abs, box)) > MAX_IMAGE_SIZE:
            raise RuleViolation("Those points are too close together for that many hexes.")
        strokes = tuple(
            replace(item, radius=min(500, item.radius * scale_x), points=tuple(move_point(*xy) for xy in item.points))
            for item in image.strokes
        )
        context.update(image, box=tuple(box), strokes=strokes, is_aligned=True)
        site = context.update(site, is_pointy=is_pointy)
        existing = get_hexes(context, site.id, coordinates, include_archived=True)
        missing = [coordinate for coordinate in coordinates if coordinate not in existing]
        paint_terrain(context, site, missing, next(iter(context.ruleset.terrains), ""))


class PaintGroups(ImageOperation):
    """`terrain_N` names the group at index N of `group_hexes`. An empty one leaves its hexes as they are."""

    site_kind = "region"
    undo_label = "naming the terrain"

    def prepare(self, campaign_id: int, context: GameContext, image: MapImage) -> None:
        self.groups = group_hexes(campaign_id, context, image)

    def apply(self, context: GameContext, image: MapImage) -> None:
        for index, (_, hexes) in enumerate(self.groups):
            terrain = self.data.get(f"terrain_{index}")
            if terrain and terrain not in context.ruleset.terrains:
                raise RuleViolation(f"Terrain must be one of this campaign’s, got “{terrain[:40]}”.")
            for hex_ in hexes if terrain else ():
                set_terrain(context, hex_, str(terrain))
