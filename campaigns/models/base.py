"""Abstract models for the engine's rows, and the field factories that they share."""

from typing import ClassVar

from django.db import models

from campaigns.engine.limits import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, MAX_TEXT_LENGTH
from campaigns.engine.rows import Row, TextOrigin, create_id
from campaigns.models.campaign import Campaign
from campaigns.models.fields import TypedJSONField


class RowModel(models.Model):
    """Stores the engine row `ROW_TYPE`, which has the same class name and attribute names."""

    ROW_TYPE: ClassVar[type[Row]]
    # The attributes that only play actions change. All others are prep, except `is_archived`, which both change.
    PLAY_FIELDS: ClassVar[tuple[str, ...]] = ()

    id = models.CharField(primary_key=True, max_length=32, default=create_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE)
    is_archived = models.BooleanField(default=False)

    class Meta:
        abstract = True
        ordering = ["id"]


class PrepRowModel(RowModel):
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    origins = TypedJSONField(dict[str, TextOrigin], default=dict)

    class Meta(RowModel.Meta):
        abstract = True


def create_text_field(label: str) -> models.TextField[str, str]:
    return models.TextField(label, blank=True, max_length=MAX_TEXT_LENGTH)


def create_notes_field() -> models.TextField[str, str]:
    return models.TextField("GM notes", blank=True, max_length=MAX_NOTES_LENGTH)
