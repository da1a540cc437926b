"""Lucide icons as inline SVG, so that a page or an export needs no further request."""

from functools import cache
from pathlib import Path

import msgspec.json
from django.conf import settings
from markupsafe import Markup

# Lucide names for the terms that rulesets use: complication effects, finding kinds and terrain icons.
GAME_ICONS = {
    "light": "flame",
    "food": "drumstick",
    "exhaustion": "battery-low",
    "encounter": "eye",
    "hostile": "swords",
    "lost": "compass",
    "hazard": "triangle-exclamation-point",
    "location": "map-pin",
    "treasure": "gem",
    "respite": "tent",
    "terrain": "circle-dashed",
    "plains": "sprout",
    "farmland": "wheat",
    "forest": "trees",
    "hills": "mountain",
    "mountains": "mountain-snow",
    "marsh": "droplets",
    "desert": "sun",
    "water": "waves-horizontal",
    "snow": "snowflake",
    "wastes": "bone",
}

type IconNodes = list[tuple[str, dict[str, str]]]


@cache
def _load_icons() -> dict[str, msgspec.Raw]:
    path = Path(settings.STATICFILES_DIRS[0], "vendor", "icons", "icon-nodes.json")
    return msgspec.json.decode(path.read_bytes(), type=dict[str, msgspec.Raw])


@cache
def render_icon_shapes(name: str) -> Markup:
    """Return the SVG elements, on a 24×24 grid, of `name`: a key of GAME_ICONS or any Lucide icon name."""
    nodes: IconNodes = msgspec.json.decode(_load_icons()[GAME_ICONS.get(name, name)])
    return Markup().join(
        Markup("<{}{}/>").format(tag, Markup().join(Markup(' {}="{}"').format(*item) for item in attributes.items()))
        for tag, attributes in nodes
    )


@cache
def render_icon(name: str) -> Markup:
    return Markup('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{}</svg>').format(render_icon_shapes(name))
