from typing import ClassVar

from django.db import models

from campaigns.engine import state
from campaigns.engine.limits import MAX_KEY_LENGTH, MAX_NAME_LENGTH
from campaigns.models.base import PrepRowModel, RowModel, create_notes_field, create_text_field
from campaigns.models.fields import TypedJSONField


class Site(PrepRowModel):
    ROW_TYPE = state.Site
    PLAY_FIELDS = ("is_quest_done", "visited_room_count")

    kind = models.CharField(max_length=16, default="dungeon")
    notes = create_notes_field()
    is_private = models.BooleanField("keep its name from the players until I show it", default=False)
    is_pointy = models.BooleanField(default=False)
    start_area = models.ForeignKey("Area", models.SET_NULL, null=True, blank=True, related_name="+")
    quest = create_text_field("a patron’s quest")

    is_quest_done = models.BooleanField(default=False)
    visited_room_count = models.PositiveIntegerField(default=0)


class Area(PrepRowModel):
    """The parent table of Room, Hex and DelveLocation, which lets one foreign key refer to any of them."""

    PLAY_FIELDS: ClassVar[tuple[str, ...]] = ("is_safe", "safety_note")

    site = models.ForeignKey(Site, models.CASCADE)
    key = models.CharField(max_length=MAX_KEY_LENGTH, blank=True)
    description = create_text_field("what the players see")
    notes = create_notes_field()
    answers = TypedJSONField(dict[str, str], default=dict)
    hazard = create_text_field("hazard")
    inhabitants = create_text_field("inhabitants")
    is_lit = models.BooleanField("lit", default=False)
    is_private = models.BooleanField("secret until I show it", default=False)

    is_safe = models.BooleanField(default=False)
    safety_note = create_text_field("how it was made safe")


class Visit(RowModel):
    ROW_TYPE = state.Visit
    PLAY_FIELDS = ("game_time_minutes",)

    party = models.ForeignKey("Party", models.CASCADE, db_index=False)
    site = models.ForeignKey(Site, models.CASCADE)
    area = models.ForeignKey(Area, models.CASCADE)
    game_time_minutes = models.PositiveIntegerField(default=0)

    class Meta(RowModel.Meta):
        constraints = [models.UniqueConstraint(fields=["party", "area"], name="visit_party_area")]


class Thread(PrepRowModel):
    ROW_TYPE = state.Thread
    PLAY_FIELDS = ("is_held", "is_resolved")

    kind = models.CharField(max_length=16, default="custom")
    text = create_text_field("text")
    notes = create_notes_field()
    effect = models.CharField(max_length=16, blank=True)
    party = models.ForeignKey("Party", models.SET_NULL, null=True, blank=True, related_name="+")
    site = models.ForeignKey(Site, models.SET_NULL, null=True, blank=True, related_name="+")
    area = models.ForeignKey(Area, models.SET_NULL, null=True, blank=True, related_name="+")
    location_name = models.TextField(blank=True)
    due_time_minutes = models.PositiveIntegerField(null=True, blank=True)

    is_held = models.BooleanField(default=False)
    is_resolved = models.BooleanField(default=False)

    class Meta(PrepRowModel.Meta):
        indexes = [models.Index(fields=["campaign", "is_resolved"])]


class RandomTable(PrepRowModel):
    ROW_TYPE = state.RandomTable
    PLAY_FIELDS = ("drawn_rows",)

    die = models.CharField(max_length=MAX_NAME_LENGTH, default="1d6")
    rows = TypedJSONField(tuple[state.TableRow, ...], default=tuple)
    is_drawn_once = models.BooleanField("each row comes up only once", default=False)
    notes = create_notes_field()
    purpose = models.CharField(max_length=2 * MAX_NAME_LENGTH, blank=True)
    site = models.ForeignKey(Site, models.SET_NULL, null=True, blank=True, related_name="+")
    layer = models.ForeignKey("DelveLayer", models.SET_NULL, null=True, blank=True, related_name="+")
    terrain = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)

    drawn_rows = TypedJSONField(tuple[int, ...], default=tuple)
