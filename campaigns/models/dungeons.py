from django.db import models

from campaigns.engine.dungeon import state
from campaigns.models.base import PrepRowModel
from campaigns.models.fields import TypedJSONField
from campaigns.models.sites import Area, Site


class Level(PrepRowModel):
    ROW_TYPE = state.Level

    site = models.ForeignKey(Site, models.CASCADE)
    index = models.IntegerField(default=0)


class Room(Area):
    ROW_TYPE = state.Room
    PLAY_FIELDS = (*Area.PLAY_FIELDS, "visit_number")

    level = models.ForeignKey(Level, models.CASCADE)
    is_passage = models.BooleanField("a mere passage", default=False)
    is_entrance = models.BooleanField("a way in and out", default=False)
    shape = models.CharField(max_length=16, default="polygon")
    outline = TypedJSONField(tuple[state.Polygon, ...], default=tuple)
    decorations = TypedJSONField(tuple[state.Decoration, ...], default=tuple)

    visit_number = models.PositiveIntegerField(default=0)


class Exit(PrepRowModel):
    ROW_TYPE = state.Exit
    PLAY_FIELDS = ("is_found",)

    site = models.ForeignKey(Site, models.CASCADE)
    from_room = models.ForeignKey(Room, models.CASCADE, related_name="+")
    to_room = models.ForeignKey(Room, models.CASCADE, null=True, blank=True, related_name="+")
    kind = models.CharField(max_length=16, default="door")
    is_secret = models.BooleanField("secret", default=False)
    route = TypedJSONField(tuple[state.Point, ...], default=tuple)

    is_found = models.BooleanField(default=False)
