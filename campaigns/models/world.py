"""The records from which descriptions and answers are rendered."""

from typing import Any

from django.db import models

from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.world import state
from campaigns.models.base import PrepRowModel, RowModel, create_notes_field, create_text_field
from campaigns.models.dungeons import Exit
from campaigns.models.fields import TypedJSONField
from campaigns.models.sites import Area, Site


def create_optional_reference(model: type[models.Model]) -> models.ForeignKey[Any, Any]:
    return models.ForeignKey(model, models.SET_NULL, null=True, blank=True, related_name="+")


class RecordModel(PrepRowModel):
    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    notes = create_notes_field()

    class Meta(PrepRowModel.Meta):
        abstract = True


class AreaRecordModel(RecordModel):
    area = models.ForeignKey(Area, models.CASCADE, related_name="+")

    class Meta(RecordModel.Meta):
        abstract = True


class SiteHistory(RecordModel):
    ROW_TYPE = state.SiteHistory

    founder = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    origin = create_text_field("origin")
    downfall = create_text_field("downfall")
    prize = create_text_field("prize")
    prize_area = create_optional_reference(Area)
    theme = models.CharField(max_length=255, blank=True)
    seed = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(default=0)
    danger = models.PositiveIntegerField(default=1)
    is_pending = models.BooleanField(default=False)


class Faction(RecordModel):
    ROW_TYPE = state.Faction
    PLAY_FIELDS = ("current_stance",)

    desire = create_text_field("wants")
    fear = create_text_field("fears")
    lair_area = create_optional_reference(Area)
    stance = models.CharField(max_length=16, default="wary")

    current_stance = models.CharField(max_length=16, null=True, blank=True)  # noqa: DJ001 (NULL follows `stance`)


class FactionRelation(RecordModel):
    ROW_TYPE = state.FactionRelation
    PLAY_FIELDS = ("current_stance",)

    faction = models.ForeignKey(Faction, models.CASCADE, related_name="+")
    other_faction = models.ForeignKey(Faction, models.CASCADE, related_name="+")
    stance = models.CharField(max_length=16, default="wary")

    current_stance = models.CharField(max_length=16, null=True, blank=True)  # noqa: DJ001 (NULL follows `stance`)


class Creature(RecordModel):
    ROW_TYPE = state.Creature
    PLAY_FIELDS = ("status", "current_area_id", "current_count", "has_remains")

    area = create_optional_reference(Area)
    faction = create_optional_reference(Faction)
    kind = models.CharField(max_length=16, default="monster")
    plural_name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    count = models.PositiveIntegerField(default=1)
    appearance = create_text_field("appearance")
    activity = create_text_field("activity")
    tell = create_text_field("tell")
    sign = create_text_field("sign")
    sound = create_text_field("sound")
    desire = create_text_field("wants")
    threat = create_text_field("threat")
    severity = models.PositiveIntegerField(default=1)
    remedy = create_text_field("remedy")
    stat_line = create_text_field("stat line")

    status = models.CharField(max_length=16, default="active")
    current_area = create_optional_reference(Area)
    current_count = models.PositiveIntegerField(null=True, blank=True)
    has_remains = models.BooleanField(default=False)


class Feature(AreaRecordModel):
    ROW_TYPE = state.Feature
    PLAY_FIELDS = ("is_looted",)

    description = create_text_field("description")
    purpose = create_text_field("purpose")
    use = create_text_field("use")
    defence = create_text_field("defence")
    shelter = create_text_field("shelter")
    magic = create_text_field("magic")
    risk = create_text_field("risk")
    treasure = create_text_field("treasure")
    landmark_area = create_optional_reference(Area)

    is_looted = models.BooleanField(default=False)


class Hazard(AreaRecordModel):
    ROW_TYPE = state.Hazard
    PLAY_FIELDS = ("is_disarmed",)

    effect = create_text_field("effect")
    tell = create_text_field("tell")
    remedy = create_text_field("remedy")
    severity = models.PositiveIntegerField(default=1)
    is_quoted = models.BooleanField(default=False)

    is_disarmed = models.BooleanField(default=False)


class Secret(AreaRecordModel):
    ROW_TYPE = state.Secret
    PLAY_FIELDS = ("is_looted",)

    exit = models.ForeignKey(Exit, models.CASCADE, null=True, blank=True, related_name="+")
    clue = create_text_field("clue")
    contents = create_text_field("contents")

    is_looted = models.BooleanField(default=False)


class Lock(RecordModel):
    ROW_TYPE = state.Lock
    PLAY_FIELDS = ("is_key_taken", "is_unlocked")

    exit = models.ForeignKey(Exit, models.CASCADE, related_name="+")
    description = create_text_field("description")
    key_area = create_optional_reference(Area)
    key_location = create_text_field("where the key is")

    is_key_taken = models.BooleanField(default=False)
    is_unlocked = models.BooleanField(default=False)


class Trace(AreaRecordModel):
    ROW_TYPE = state.Trace

    creature = create_optional_reference(Creature)
    text = create_text_field("text")
    game_time_minutes = models.IntegerField(default=0)
    is_from_play = models.BooleanField(default=False)


class SiteClock(RowModel):
    ROW_TYPE = state.SiteClock
    PLAY_FIELDS = ("game_time_minutes", "proposals")

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    game_time_minutes = models.PositiveIntegerField(default=0)
    proposals = TypedJSONField(tuple[state.Proposal, ...], default=tuple)
