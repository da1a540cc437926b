"""Room outlines and the positions of their decorations."""

from typing import NamedTuple

from campaigns.engine.dungeon.geometry import compute_bounds
from campaigns.engine.dungeon.state import Decoration, Point, Polygon, RoomShape
from campaigns.generation.randomness import RandomSource
from campaigns.generation.schema import DecorationKind, Shape

SIDE_RANGES = {"small": (4, 5), "medium": (5, 7), "large": (7, 9)}
# Unit vectors at 30° intervals, as literals because `math.cos` differs between platforms.
QUADRANT = ((1.0, 0.0), (0.87, 0.5), (0.5, 0.87))
UNIT_CIRCLE = tuple(
    point for turn in range(4) for x, y in QUADRANT for point in [((x, y), (-y, x), (-x, -y), (y, -x))[turn]]
)


class Footprint(NamedTuple):
    """A room's bounding box in cells. Every shape touches the middle of each side, so corridors attach there."""

    shape: Shape
    width: int
    height: int
    left: int = 0
    top: int = 0

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def room_shape(self) -> RoomShape:
        return "ellipse" if self.shape == "round" else "cave" if self.shape == "cave" else "polygon"


def create_footprint(random: RandomSource, shape: Shape, size: str) -> Footprint:
    if size == "long":
        width, height = random.shuffle_items([3, random.draw_integer(7, 10)])
        shape = shape if shape in ("cave", "apse") else "rectangle"
    else:
        width, height = (random.draw_integer(*SIDE_RANGES[size]) for _ in range(2))
    if shape == "rectangle":
        return Footprint(shape, width, height)
    if shape == "cave":
        return Footprint(shape, (width + 1) | 1, (height + 1) | 1)
    return Footprint(shape, width | 1, (height if shape == "apse" else width) | 1)


def create_outline(random: RandomSource, footprint: Footprint) -> Polygon:
    half_width, half_height = footprint.width / 2, footprint.height / 2
    inset = max(1, min(footprint.width, footprint.height) // 3 - (footprint.shape == "cross"))
    inner_x, inner_y = half_width - inset, half_height - inset
    # Each quadrant is listed for the south-east corner, from the east side to the south side.
    square: list[Point] = [(half_width, half_height)]
    bevel: list[Point] = [(half_width, inner_y), (inner_x, half_height)]
    notch: list[Point] = [(half_width, inner_y), (inner_x, inner_y), (inner_x, half_height)]
    pointed: list[Point] = [(half_width, 0.5), (half_width - footprint.width // 4 - 0.25, half_height)]
    quadrant = {"octagon": bevel, "cross": notch, "hexagon": pointed}.get(footprint.shape, square)
    northern = bevel if footprint.shape == "apse" else quadrant
    offsets = [
        *quadrant,
        *((-x, y) for x, y in reversed(quadrant)),
        *((-x, -y) for x, y in northern),
        *((x, -y) for x, y in reversed(northern)),
    ]
    if footprint.shape == "cave":
        radii = [1 if index % 3 == 0 else 0.78 + 0.36 * random.draw_fraction() for index in range(len(UNIT_CIRCLE))]
        offsets = [(x * r * half_width, y * r * half_height) for (x, y), r in zip(UNIT_CIRCLE, radii, strict=True)]
    centre_x, centre_y = footprint.centre
    return tuple((round(centre_x + x, 2), round(centre_y + y, 2)) for x, y in offsets)


def create_decorations(outline: Polygon, kind: DecorationKind | None) -> tuple[Decoration, ...]:
    """Return decorations in the middle of `outline`, which every generated shape covers."""
    if kind is None:
        return ()
    left, top, right, bottom = bounds = compute_bounds([outline])
    centre_x, centre_y = bounds.centre
    reach_x, reach_y = int((right - left) * 0.27), int((bottom - top) * 0.27)
    offsets: list[Point] = [(0, -reach_y - 0.3)]  # above the room's label
    if kind == "water":
        centre_x, centre_y = centre_x // 1 + 0.5, centre_y // 1 + 0.5
        cells = [(x, y) for x in range(-reach_x, reach_x + 1) for y in range(-reach_y, reach_y + 1)]
        offsets = [(x, y) for x, y in cells if abs(x) + abs(y) < max(3, reach_x + reach_y)]
    elif kind == "column":
        offsets = [(x * max(reach_x, 0.75), y * max(reach_y, 0.75)) for x in (-1, 1) for y in (-1, 1)]
    elif kind == "rubble":
        offsets = [(-reach_x, 0), (0, reach_y / 2 + 0.3), (reach_x, -0.4)]
    return tuple(Decoration(kind, centre_x + x, centre_y + y) for x, y in offsets)
