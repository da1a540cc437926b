from django.db import models

from campaigns.engine.unit_of_work import Change
from campaigns.models.campaign import Campaign
from campaigns.models.fields import TypedJSONField


class JournalRecord(models.Model):
    """One action or prep edit. It is kept for undo, and so that a retried request runs once."""

    class History(models.TextChoices):
        PLAY = "play"
        PREP = "prep"

    class State(models.TextChoices):
        APPLIED = "applied"
        UNDONE = "undone"
        FINAL = "final"  # neither undo nor redo applies

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    revision = models.PositiveIntegerField()
    history = models.CharField(max_length=4, choices=History)
    state = models.CharField(max_length=7, choices=State)
    request_id = models.CharField(max_length=64)
    client_id = models.CharField(max_length=64, blank=True)
    # Equal for the two requests of a double click in play, and for consecutive prep edits that undo as one.
    fingerprint = models.CharField(max_length=200, blank=True)
    label = models.TextField(blank=True)
    changes = TypedJSONField(list[Change], default=list)
    # Its log entries are those numbered above the first count, up to the second.
    entry_count_before = models.PositiveIntegerField()
    entry_count_after = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "revision"], name="journal_revision"),
            models.UniqueConstraint(fields=["campaign", "request_id"], name="journal_request_id"),
        ]
