from django.db import models

from campaigns.engine.images import state
from campaigns.models.base import PrepRowModel, RowModel
from campaigns.models.campaign import Campaign
from campaigns.models.dungeons import Level, Room
from campaigns.models.fields import TypedJSONField
from campaigns.models.sites import Area, Site
from campaigns.models.world import Creature


class ImageFile(models.Model):
    """Immutable bytes, addressed by their SHA-256 digest. They are in the database so that every process has them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    digest = models.CharField(max_length=64)
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "digest"], name="image_file_digest")]


class MapImage(RowModel):
    ROW_TYPE = state.MapImage

    site = models.ForeignKey(Site, models.CASCADE)
    level = models.ForeignKey(Level, models.CASCADE, null=True, blank=True)
    source = TypedJSONField(state.ImageSource)
    player_source = TypedJSONField(state.ImageSource, null=True, blank=True)
    quarter_turn_count = models.PositiveIntegerField(default=0)
    crop = TypedJSONField(state.CropBox)
    box = TypedJSONField(state.MapBox)
    is_aligned = models.BooleanField(default=True)
    strokes = TypedJSONField(tuple[state.Stroke, ...], default=tuple)
    walls = TypedJSONField(tuple[tuple[state.MapPoint, ...], ...], default=tuple)
    doors = TypedJSONField(tuple[state.MapPoint, ...], default=tuple)
    version = models.PositiveIntegerField(default=0)


class RoomAnchor(RowModel):
    ROW_TYPE = state.RoomAnchor

    site = models.ForeignKey(Site, models.CASCADE)
    level = models.ForeignKey(Level, models.CASCADE)
    room = models.ForeignKey(Room, models.CASCADE, related_name="+")
    point = TypedJSONField(state.MapPoint)
    label = TypedJSONField(state.Stroke, null=True, blank=True)


class Handout(PrepRowModel):
    ROW_TYPE = state.Handout

    source = TypedJSONField(state.ImageSource)
    area = models.ForeignKey(Area, models.CASCADE, null=True, blank=True, related_name="+")
    creature = models.ForeignKey(Creature, models.CASCADE, null=True, blank=True, related_name="+")
