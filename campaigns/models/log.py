from typing import Any

from django.db import models
from msgspec import Struct

from campaigns.engine.events import get_event_union
from campaigns.engine.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from campaigns.models.campaign import Campaign
from campaigns.models.fields import TypedJSONField

# `LogEntry.Meta.indexes` covers these foreign keys.
ENTRY_RELATION: dict[str, Any] = {"null": True, "db_index": False, "related_name": "+"}


class ThreadSummary(Struct, frozen=True):
    name: str
    text: str
    location_name: str


class GameSession(models.Model):
    """An evening of play. Its times are those of its entries, which differ by audience."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    summary = models.TextField(blank=True, max_length=MAX_TEXT_LENGTH)
    inherited_threads = TypedJSONField(list[ThreadSummary], default=list)  # left open by the previous session

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="game_session_number")]


class LogEntry(models.Model):
    """One event of the log. Within a campaign, `id` and `number` have the same order."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    number = models.PositiveIntegerField()
    session = models.ForeignKey(GameSession, models.CASCADE, db_index=False)
    created_at = models.DateTimeField()
    category = models.CharField(max_length=16)
    event = TypedJSONField(get_event_union())
    player_event = TypedJSONField(get_event_union(), null=True, default=None)  # NULL: `event.to_player_event()`
    is_hidden = models.BooleanField(default=False)
    is_undone = models.BooleanField(default=False)
    is_starred = models.BooleanField(default=False)

    party = models.ForeignKey("Party", models.SET_NULL, **ENTRY_RELATION)
    site = models.ForeignKey("Site", models.SET_NULL, **ENTRY_RELATION)
    area = models.ForeignKey("Area", models.SET_NULL, **ENTRY_RELATION)
    believed_area = models.ForeignKey("Area", models.SET_NULL, **ENTRY_RELATION)
    layer = models.ForeignKey("DelveLayer", models.SET_NULL, **ENTRY_RELATION)
    character = models.ForeignKey("Character", models.SET_NULL, **ENTRY_RELATION)
    site_name = models.TextField(blank=True)
    location_name = models.TextField(blank=True)
    game_time_minutes = models.PositiveIntegerField()
    light = models.PositiveIntegerField()
    food = models.PositiveIntegerField()
    exhaustion = models.PositiveIntegerField()
    search_text = models.TextField(blank=True)

    # What the players get now. Only `campaigns.log.publishing` writes these, and not while the screen is blanked.
    public_event = TypedJSONField(get_event_union(), null=True, default=None)
    public_number = models.PositiveIntegerField(null=True)  # numbered apart, so that no gap reveals a secret
    public_search_text = models.TextField(blank=True)
    is_relocated = models.BooleanField(default=False)
    player_area = models.ForeignKey("Area", models.SET_NULL, **ENTRY_RELATION)  # `area` once relocated
    is_pending = models.BooleanField(default=False)  # the published columns are out of date

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="log_entry_number"),
            models.UniqueConstraint(fields=["campaign", "public_number"], name="log_entry_public_number"),
        ]
        # One for each way that the log is read, so that a page costs the same however long the log grows.
        indexes = [
            *(
                models.Index(fields=[column, "number"])
                for column in ("session", "party", "site", "area", "player_area", "layer", "character")
            ),
            *(models.Index(fields=[column, "category", "number"]) for column in ("campaign", "area", "player_area")),
            models.Index(fields=["campaign", "number"], condition=models.Q(is_starred=True), name="log_entry_starred"),
            models.Index(fields=["campaign", "number"], condition=models.Q(is_pending=True), name="log_entry_pending"),
        ]


class Disclosure(models.Model):
    """One fact of a public event. These rows are an index derived from the log, and no file carries them."""

    entry = models.ForeignKey(LogEntry, models.CASCADE)
    site = models.ForeignKey("Site", models.CASCADE, db_index=False)
    key = models.CharField(max_length=64)  # "attribute:subject_id"
    value = models.TextField(null=True)  # noqa: DJ001 - NULL retracts an earlier value, and "" is a value
    is_current = models.BooleanField()  # set on one row for each key that has a value now

    class Meta:
        indexes = [
            models.Index(fields=["key", "entry"]),
            models.Index(fields=["site", "key"], condition=models.Q(is_current=True), name="disclosure_current"),
        ]
