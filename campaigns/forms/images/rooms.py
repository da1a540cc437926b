"""Outlining rooms on an image.

`target` says whom an outline is for: a room's id, "new", "passage", or "again" for the selected room `area`.
With `is_part`, the outline is added to the selected room instead, or removed from it.
"""

import math
from typing import Annotated

from django import forms
from msgspec import Meta
from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import compute_polygon_area, contains_point
from campaigns.engine.dungeon.state import Point, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.lookup import get_anchors, list_pending_rooms, list_traced_rooms
from campaigns.engine.images.state import MapImage, MapPoint
from campaigns.forms.base import CheckboxField
from campaigns.forms.images.base import ImageOperation
from campaigns.forms.operations.base import GeometryField
from campaigns.forms.operations.dungeons import MAX_VERTEX_COUNT
from campaigns.maps.pieces import get_placement
from campaigns.maps.tracing import TracedRoom
from campaigns.services.images import jobs, rooms
from campaigns.services.images.files import IMAGE_LIMITS
from campaigns.services.jobs import run_job

# In map units.
MIN_SPLIT_DISTANCE = 15
MIN_OUTLINE_AREA = 10

Vertices = Annotated[tuple[MapPoint, ...], Meta(min_length=3, max_length=MAX_VERTEX_COUNT)]
Index = Annotated[int, Meta(ge=0)]


class RoomOperation(ImageOperation):
    site_kind = "dungeon"

    area = forms.CharField(required=False)

    def require_selected_room(self, context: GameContext, image: MapImage) -> Room:
        if self.cleaned_data["area"] not in get_anchors(context, image):
            raise RuleViolation("Select an outlined room first.")
        return context.get(Room, self.cleaned_data["area"])


class OutlineOperation(RoomOperation):
    undo_label = "outlining a room"

    target = forms.CharField(required=False)
    is_part = CheckboxField("Part of the selected room")

    def find_target(self, context: GameContext, image: MapImage) -> Room | None:
        """Return None for a new room. A click that was queued behind another moves on to the next room of the key."""
        target = self.cleaned_data["target"]
        if target == "again":
            return self.require_selected_room(context, image)
        if target in ("new", "passage"):
            return None
        room = context.get_or_none(Room, target)
        if room and room.site_id == image.site_id and room.id not in get_anchors(context, image):
            return None if room.is_archived else room
        return next(iter(list_pending_rooms(context, image, target)), None)

    def store_outline(self, context: GameContext, image: MapImage, traced: TracedRoom, point: Point | None) -> None:
        if self.cleaned_data["is_part"]:
            room = self.require_selected_room(context, image)
            outline = traced.outline and (*rooms.scale_outline(room.outline), *traced.outline)
            rooms.set_outline(context, image, room, TracedRoom(outline))
            return
        target = self.cleaned_data["target"]
        is_passage = target == "passage" or traced.is_passage
        room = self.find_target(context, image) or rooms.add_room(context, image, is_passage=is_passage)
        self.selection["area"] = rooms.set_outline(context, image, room, traced, point).id
        if target not in ("new", "passage"):
            self.selection["target"] = next((item.id for item in list_pending_rooms(context, image, room.id)), "new")


class ClickRoom(OutlineOperation):
    point = GeometryField("The point", MapPoint)

    traced: TracedRoom | None = None
    remainder: tuple[Room, TracedRoom] | None = None  # the room that was clicked, without what the click takes

    def prepare(self, campaign_id: int, context: GameContext, image: MapImage) -> None:
        point, placement, is_part = self.cleaned_data["point"], get_placement(image), self.cleaned_data["is_part"]
        if not placement.box.contains_point(point):
            raise RuleViolation("Click inside the image.")
        selected = self.require_selected_room(context, image) if is_part else None
        target = None if is_part else self.find_target(context, image)
        clicked = rooms.find_room_at(context, image, point)
        arguments = (campaign_id, placement, image.walls)
        if clicked is None or clicked == target:
            others = (room for room in list_traced_rooms(context, image) if room != target)
            occupied = tuple(polygon for room in others for polygon in rooms.scale_outline(room.outline))
            [self.traced] = run_job(jobs.outline_rooms, *arguments, [point], occupied, limits=IMAGE_LIMITS)
            return
        outline, anchor = rooms.scale_outline(clicked.outline), get_anchors(context, image)[clicked.id]
        other_parts = tuple(polygon for polygon in outline if not contains_point((polygon,), point))
        if clicked == selected and contains_point(other_parts, anchor.point):
            self.remainder = clicked, TracedRoom(other_parts)
        elif (target or selected) and math.dist(point, anchor.point) >= MIN_SPLIT_DISTANCE:
            points = [anchor.point, point]
            remainder, taken = run_job(jobs.split_room, *arguments, points, outline, limits=IMAGE_LIMITS)
            self.remainder, self.traced = (clicked, remainder), None if clicked == selected else taken
        else:
            self.selection["area"] = clicked.id

    def apply(self, context: GameContext, image: MapImage) -> None:
        if self.remainder:
            rooms.set_outline(context, image, *self.remainder)
        if self.traced:
            self.store_outline(context, image, self.traced, self.cleaned_data["point"])


class DrawRoom(OutlineOperation):
    vertices = GeometryField("The outline", Vertices)

    def apply(self, context: GameContext, image: MapImage) -> None:
        if compute_polygon_area(self.cleaned_data["vertices"]) < MIN_OUTLINE_AREA:
            raise RuleViolation("That outline is too small to be a room.")
        self.store_outline(context, image, TracedRoom((self.cleaned_data["vertices"],)), None)


class MoveCorner(RoomOperation):
    undo_label = "moving a corner"

    corner = GeometryField("The corner", tuple[Index, Index])  # the indexes of its polygon and of itself
    point = GeometryField("The point", MapPoint)

    def apply(self, context: GameContext, image: MapImage) -> None:
        room, (polygon_index, index) = self.require_selected_room(context, image), self.cleaned_data["corner"]
        polygons = list(map(list, rooms.scale_outline(room.outline)))
        if polygon_index >= len(polygons) or index >= len(polygons[polygon_index]):
            raise RuleViolation("That corner is no longer part of the outline.")
        polygons[polygon_index][index] = self.cleaned_data["point"]
        rooms.set_outline(context, image, room, TracedRoom(tuple(map(tuple, polygons))))


class ConfirmExits(RoomOperation):
    """Settle the suggested exit between the two rooms of `pair`, or without it every suggestion."""

    undo_label = "settling a suggested exit"

    pair = forms.CharField(required=False)
    verdict = forms.ChoiceField(choices={"exit": "Exit", "secret": "Secret", "wall": "Wall"})

    def apply(self, context: GameContext, image: MapImage) -> None:
        verdict = self.cleaned_data["verdict"]
        for suggestion in rooms.suggest_exits(context, image):
            if self.cleaned_data["pair"] in ("", suggestion.from_room.id + suggestion.to_room.id):
                exit_ = replace(rooms.create_exit(suggestion), is_secret=verdict == "secret")
                # Updated after it is added, so that undo and redo both leave a rejected exit archived.
                context.update(context.add(exit_), is_archived=verdict == "wall")


class MarkSecretDoor(RoomOperation):
    undo_label = "marking a secret door"

    point = GeometryField("The point", MapPoint)

    def apply(self, context: GameContext, image: MapImage) -> None:
        rooms.mark_secret_door(context, image, self.cleaned_data["point"])
