"""Parses the query string with which the browser requests another window of a map."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from campaigns.engine.dungeon.geometry import Bounds
from campaigns.maps.scenes import WindowRequest

MAX_WINDOW_SIZE = 10_000  # map units; static/js/map/viewport.js never asks for more
BOX_PATTERN = re.compile(r"(-?[0-9]{1,8}),(-?[0-9]{1,8}),([0-9]{1,8}),([0-9]{1,8})")
LEVEL_PATTERN = re.compile(r"-?[0-9]{1,6}")


class MapQuery(NamedTuple):
    site: str | None
    level_index: int | None
    window: WindowRequest
    area: str | None  # the selected one


def parse_map_query(parameters: Mapping[str, Any]) -> MapQuery:
    """Read `site`, `level`, `area` and `box`, all optional. Raise ValueError if one is malformed."""
    level, box = parameters.get("level"), parameters.get("box")
    if level and not LEVEL_PATTERN.fullmatch(level):
        raise ValueError(f"level must be a whole number of at most 6 digits, got {level[:40]!r}.")
    window: WindowRequest = "focus"
    if box is not None:
        if not (match := BOX_PATTERN.fullmatch(box)):
            raise ValueError(f"box must be four whole numbers, as in left,top,width,height, got {box[:60]!r}.")
        left, top, width, height = map(int, match.groups())
        window = Bounds(left, top, left + min(width, MAX_WINDOW_SIZE), top + min(height, MAX_WINDOW_SIZE))
    return MapQuery(
        parameters.get("site") or None, int(level) if level else None, window, parameters.get("area") or None
    )
