from django.db import models

from campaigns.engine.hexcrawl import state
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.models.base import RowModel
from campaigns.models.fields import TypedJSONField
from campaigns.models.sites import Area, Site


class Hex(Area):
    ROW_TYPE = state.Hex
    PLAY_FIELDS = (*Area.PLAY_FIELDS, "shelter_state", "improvised_site_id", "is_drift_only")

    column = models.IntegerField()
    row = models.IntegerField()
    terrain = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    impassable_override = models.BooleanField("impassable", null=True, blank=True)
    has_shelter = models.BooleanField("has a shelter to find", default=False)
    landmark = models.CharField(max_length=16, blank=True)
    rivers = TypedJSONField(tuple[str, ...], default=tuple)
    roads = TypedJSONField(tuple[str, ...], default=tuple)
    entrance_site = models.ForeignKey(Site, models.SET_NULL, null=True, blank=True, related_name="+")
    entrance_room = models.ForeignKey("Room", models.SET_NULL, null=True, blank=True, related_name="+")

    shelter_state = models.CharField(max_length=16, default="unknown")
    improvised_site = models.ForeignKey(Site, models.SET_NULL, null=True, blank=True, related_name="+")
    is_drift_only = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["column", "row"])]


class Position(RowModel):
    ROW_TYPE = state.Position
    PLAY_FIELDS = ("area_id", "trail")

    party = models.ForeignKey("Party", models.CASCADE, db_index=False)
    site = models.ForeignKey(Site, models.CASCADE)
    area = models.ForeignKey(Area, models.CASCADE)
    trail = TypedJSONField(tuple[tuple[HexCoordinate, HexCoordinate], ...], default=tuple)

    class Meta(RowModel.Meta):
        constraints = [models.UniqueConstraint(fields=["party", "site"], name="position_party_site")]
