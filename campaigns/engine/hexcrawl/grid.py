"""The hex grid. Flat-topped maps set even columns half a hex lower; pointy-topped maps set even rows to the right."""

from typing import NamedTuple

from campaigns.engine.formatting import format_integer

MAX_REGION_SIZE = 200  # columns or rows of a region when it is created or imported
COORDINATE_RANGE = range(-99, 300)  # how far a region may then grow, by travel or painting

# Each direction's offset from an odd and from an even column (flat) or row (pointy), in the order of their shortcuts.
FLAT_OFFSETS = {
    "north-west": ((-1, -1), (-1, 0)),
    "north": ((0, -1), (0, -1)),
    "north-east": ((1, -1), (1, 0)),
    "south-west": ((-1, 0), (-1, 1)),
    "south": ((0, 1), (0, 1)),
    "south-east": ((1, 0), (1, 1)),
}
POINTY_OFFSETS = {
    "north-west": ((-1, -1), (0, -1)),
    "north-east": ((0, -1), (1, -1)),
    "east": ((1, 0), (1, 0)),
    "west": ((-1, 0), (-1, 0)),
    "south-west": ((-1, 1), (0, 1)),
    "south-east": ((0, 1), (1, 1)),
}


class HexCoordinate(NamedTuple):
    column: int
    row: int

    @property
    def label(self) -> str:
        """The number printed on a map, such as 0203."""
        if 0 <= self.column < 100 and 0 <= self.row < 100:
            return f"{self.column:02}{self.row:02}"
        return f"{format_integer(self.column)}.{format_integer(self.row)}"

    @property
    def is_in_range(self) -> bool:
        return self.column in COORDINATE_RANGE and self.row in COORDINATE_RANGE

    def get_neighbours(self, is_pointy: bool) -> dict[str, HexCoordinate]:
        """Return the six adjacent coordinates by direction."""
        is_even = (self.row if is_pointy else self.column) % 2 == 0
        return {
            direction: HexCoordinate(self.column + offsets[is_even][0], self.row + offsets[is_even][1])
            for direction, offsets in (POINTY_OFFSETS if is_pointy else FLAT_OFFSETS).items()
        }
