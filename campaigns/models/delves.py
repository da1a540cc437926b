from django.db import models

from campaigns.engine.delve import state
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.models.base import PrepRowModel, create_notes_field, create_text_field
from campaigns.models.fields import TypedJSONField
from campaigns.models.sites import Area, Site


class DelveLayer(PrepRowModel):
    ROW_TYPE = state.DelveLayer
    PLAY_FIELDS = ("stage_count", "is_guardian_overcome", "is_reward_taken", "used_entry_checksums")

    site = models.ForeignKey(Site, models.CASCADE)
    description = create_text_field("what the players see")
    notes = create_notes_field()
    difficulty = models.CharField(max_length=MAX_NAME_LENGTH, default="medium")
    danger = models.PositiveIntegerField(default=1)
    dc = models.PositiveIntegerField(null=True, blank=True)
    guardian = create_text_field("guardian")
    guardian_after = models.PositiveIntegerField(null=True, blank=True)
    reward = create_text_field("reward")
    success_table = TypedJSONField(tuple[str, ...], default=tuple)
    failure_table = TypedJSONField(tuple[str, ...], default=tuple)
    prepared_entries = TypedJSONField(dict[str, tuple[str, ...]], default=dict)

    stage_count = models.PositiveIntegerField(default=0)
    is_guardian_overcome = models.BooleanField(default=False)
    is_reward_taken = models.BooleanField(default=False)
    used_entry_checksums = TypedJSONField(tuple[int, ...], default=tuple)


class DelveLocation(Area):
    ROW_TYPE = state.DelveLocation
    PLAY_FIELDS = (*Area.PLAY_FIELDS, "is_known")

    layer = models.ForeignKey(DelveLayer, models.CASCADE)
    role = models.CharField(max_length=16, default="location")

    is_known = models.BooleanField(default=False)
