"""Edits that apply to the image of a level and of a region alike."""

from abc import abstractmethod
from typing import ClassVar

from django.http import QueryDict

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import compute_bounds
from campaigns.engine.images.state import MapImage, MapPoint, Stroke
from campaigns.engine.state import SiteKind
from campaigns.forms.base import PrepForm
from campaigns.forms.operations.base import GeometryField
from campaigns.services.images import maps


class ImageOperation(PrepForm):
    site_kind: ClassVar[SiteKind | None] = None  # None applies to every kind
    undo_label: ClassVar[str]

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.selection: dict[str, str] = {}  # overrides the page's `area` and `target`

    def prepare(self, campaign_id: int, context: GameContext, image: MapImage) -> None:
        """Do what waits for the worker. This runs before the campaign is locked."""

    @abstractmethod
    def apply(self, context: GameContext, image: MapImage) -> None:
        """Make the change or raise `RuleViolation`."""


class TurnImage(ImageOperation):
    undo_label = "turning the image"

    def apply(self, context: GameContext, image: MapImage) -> None:
        maps.turn_image(context, image)


class CropImage(ImageOperation):
    undo_label = "cropping the image"

    corners = GeometryField("The crop", tuple[MapPoint, MapPoint])

    def apply(self, context: GameContext, image: MapImage) -> None:
        maps.crop_image(context, image, compute_bounds([self.cleaned_data["corners"]]))


class RemoveImage(ImageOperation):
    undo_label = "removing the image"

    def apply(self, context: GameContext, image: MapImage) -> None:
        maps.remove_image(context, image)


class RemovePlayerVersion(ImageOperation):
    undo_label = "removing the players’ version"

    def apply(self, context: GameContext, image: MapImage) -> None:
        maps.set_player_source(context, image, None)


class AddStroke(ImageOperation):
    undo_label = "a brush stroke"

    stroke = GeometryField("The stroke", Stroke)

    def apply(self, context: GameContext, image: MapImage) -> None:
        context.update(image, strokes=(*image.strokes, self.cleaned_data["stroke"]))


class ClearStrokes(ImageOperation):
    """Remove the strokes that reveal or cover. Those that erase secrets stay."""

    undo_label = "resetting the fog"

    def apply(self, context: GameContext, image: MapImage) -> None:
        context.update(image, strokes=tuple(stroke for stroke in image.strokes if stroke.kind == "erase"))
