"""Drawing a dungeon."""

from typing import Annotated

from django import forms
from msgspec import Meta

from campaigns.engine.dungeon.geometry import Bounds, compute_bounds, compute_polygon_area
from campaigns.engine.dungeon.state import Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.limits import MAX_COORDINATE
from campaigns.forms.base import NameField
from campaigns.forms.dungeons import MAX_ROOM_SIZE, SHAPE_LABELS
from campaigns.forms.operations.base import GeometryField, SiteOperation
from campaigns.services.prep import dungeons

MAX_VERTEX_COUNT = 500
Coordinate = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Vertices = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(min_length=3, max_length=MAX_VERTEX_COUNT)]


def validate_size(bounds: Bounds) -> None:
    if not (1 <= bounds.width <= MAX_ROOM_SIZE and 1 <= bounds.height <= MAX_ROOM_SIZE):
        size = f"{bounds.width:g} by {bounds.height:g}"
        raise RuleViolation(f"A room must be from 1 to {MAX_ROOM_SIZE} cells each way, got {size}.")


class DungeonOperation(SiteOperation):
    site_kind = "dungeon"


class AddRoom(DungeonOperation):
    """Add a room in free space, joined to the room `room_id` if that is given."""

    undo_label = "adding a room"

    level_id = forms.CharField(required=False)
    room_id = forms.CharField(required=False)

    def get_level(self) -> Level:
        if self.cleaned_data["level_id"]:
            return self.get_row(Level, "level_id")
        levels = dungeons.list_levels(self.context, self.site.id)
        return levels[0] if levels else dungeons.add_level(self.context, self.site.id)

    def apply(self) -> str:
        if not self.cleaned_data["room_id"]:
            return dungeons.add_room(self.context, self.get_level()).id
        return dungeons.add_joined_room(self.context, self.get_row(Room, "room_id")).id


class DrawRoom(AddRoom):
    undo_label = "drawing a room"

    shape = forms.ChoiceField(choices=SHAPE_LABELS)
    vertices = GeometryField("The outline", Vertices)

    def apply(self) -> str:
        polygon = self.cleaned_data["vertices"]
        validate_size(compute_bounds([polygon]))
        if (area := compute_polygon_area(polygon)) < 1:
            raise RuleViolation(f"The outline must enclose at least 1 cell, got {area:g}.")
        room = dungeons.add_room(self.context, self.get_level(), outline=(polygon,), shape=self.cleaned_data["shape"])
        if self.cleaned_data["room_id"]:
            dungeons.add_exit(self.context, self.get_row(Room, "room_id"), room)
        return room.id


class RoomOperation(DungeonOperation):
    room_id = forms.CharField()

    @property
    def room(self) -> Room:
        return self.get_row(Room, "room_id")


class AddRoomBelow(RoomOperation):
    undo_label = "adding stairs down"

    def apply(self) -> str:
        return dungeons.add_room_below(self.context, self.room).id


class DuplicateRoom(RoomOperation):
    undo_label = "duplicating a room"

    def apply(self) -> str:
        return dungeons.duplicate_room(self.context, self.room).id


class TransformRoom(RoomOperation):
    """Move each side of a room's bounding box. Offsets, unlike positions, add up when requests are queued."""

    undo_label = "moving or resizing a room"

    offsets = GeometryField("The offset of each side", tuple[Coordinate, Coordinate, Coordinate, Coordinate])

    def apply(self) -> str:
        sides = zip(compute_bounds(self.room.outline), self.cleaned_data["offsets"], strict=True)
        bounds = Bounds(*(side + offset for side, offset in sides))
        validate_size(bounds)
        dungeons.store_geometry(self.context, dungeons.fit_room(self.room, bounds))
        return self.room.id


class DrawExit(RoomOperation):
    undo_label = "adding an exit"

    to_room_id = forms.CharField()

    def apply(self) -> str:
        return dungeons.add_exit(self.context, self.room, self.get_row(Room, "to_room_id")).id


class AddExit(RoomOperation):
    """Add an exit to the room with a given name or key. An unknown name creates its room."""

    undo_label = "adding an exit"

    destination = NameField("The room that it leads to")

    def apply(self) -> None:
        context, destination = self.context, self.cleaned_data["destination"]
        matches = [
            room
            for room in context.find(Room, site_id=self.site.id)
            if destination.casefold() in (context.get_area_label(room).casefold(), room.key.casefold())
        ]
        if len(matches) > 1:
            raise RuleViolation(f"{len(matches)} rooms are called {destination}. Type the key of one.")
        if matches:
            dungeons.add_exit(context, self.room, matches[0])
        else:
            dungeons.add_joined_room(context, self.room, destination)


class AddLevel(DungeonOperation):
    undo_label = "adding a level"

    def apply(self) -> str:
        return dungeons.add_level(self.context, self.site.id).id
