"""Painting a region."""

from typing import Annotated

from django import forms
from msgspec import Meta

from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.grid import COORDINATE_RANGE, HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_adjacent_hexes, get_hexes
from campaigns.forms.base import NumberField
from campaigns.forms.operations.base import GeometryField, SiteOperation
from campaigns.services.prep import regions

MAX_STROKE_LENGTH = 10_000  # hexes
Stroke = Annotated[list[HexCoordinate], Meta(min_length=1, max_length=MAX_STROKE_LENGTH)]


class AddHex(SiteOperation):
    """Create a hex with the terrain of a neighbour, or restore the one that was erased there."""

    site_kind = "region"
    undo_label = "adding a hex"

    column = NumberField("Column", COORDINATE_RANGE[0], COORDINATE_RANGE[-1])
    row = NumberField("Row", COORDINATE_RANGE[0], COORDINATE_RANGE[-1])

    def apply(self) -> str:
        coordinate = HexCoordinate(**self.cleaned_data)
        hexes = get_hexes(self.context, self.site.id, [coordinate], include_archived=True)
        hexes = hexes or get_adjacent_hexes(self.context, self.site, coordinate)
        terrain = next((region_hex.terrain for region_hex in hexes.values()), next(iter(self.context.ruleset.terrains)))
        return regions.paint_terrain(self.context, self.site, [coordinate], terrain)[0].id


class PaintHexes(SiteOperation):
    """Apply a brush along a stroke. It is `terrain:<id>`, `rivers`, `roads`, `erase_paths` or `erase`."""

    site_kind = "region"
    undo_label = "painting the map"

    brush = forms.CharField()
    stroke = GeometryField("The stroke", Stroke)

    def apply(self) -> None:
        context, site = self.context, self.site
        stroke = [coordinate for coordinate in self.cleaned_data["stroke"] if coordinate.is_in_range]
        if not stroke:
            raise RuleViolation(f"A map’s columns and rows run from {COORDINATE_RANGE[0]} to {COORDINATE_RANGE[-1]}.")
        match self.cleaned_data["brush"].split(":", 1):
            case ["terrain", terrain] if terrain in context.ruleset.terrains:
                regions.paint_terrain(context, site, stroke, terrain)
            case ["rivers" | "roads" as field_name]:
                regions.draw_path(context, site, stroke, field_name)
            case ["erase_paths"]:
                regions.erase_paths(context, site, stroke)
            case ["erase"]:
                regions.erase_hexes(context, site, stroke)
            case _:
                raise RuleViolation(f"There is no brush “{self.cleaned_data['brush'][:40]}”.")
