import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.ruleset.schema import Ruleset, load_default_ruleset
from campaigns.models.fields import TypedJSONField

# One letter case and no similar characters, because the code is typed with a remote control.
PLAYER_CODE_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


def create_player_code() -> str:
    return "".join(secrets.choice(PLAYER_CODE_ALPHABET) for _ in range(10))


class Campaign(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)  # NULL while it is being imported
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_archived = models.BooleanField(default=False)
    ruleset = TypedJSONField(Ruleset, default=load_default_ruleset)
    player_code = models.CharField(max_length=16, unique=True, default=create_player_code)
    uses_real_dice = models.BooleanField(default=False)
    is_blanked = models.BooleanField(default=False)
    # Where the GM points, in the units of the map's drawing, until the next play action.
    pointer = TypedJSONField(tuple[float, float], null=True, default=None)

    revision = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now)
    # What undo and redo would apply in play; empty if there is nothing.
    undo_label = models.TextField(blank=True)
    redo_label = models.TextField(blank=True)
    entry_count = models.PositiveIntegerField(default=0)
    public_entry_count = models.PositiveIntegerField(default=0)

    current_session = models.ForeignKey("GameSession", models.SET_NULL, null=True, related_name="+")
    # When the session ends unless play continues; NULL until the players are shown something in it.
    session_ends_at = models.DateTimeField(null=True)
    recap_session = models.ForeignKey("GameSession", models.SET_NULL, null=True, related_name="+")

    @property
    def is_between_sessions(self) -> bool:
        has_ended = self.session_ends_at is not None and self.session_ends_at <= timezone.now()
        return not self.current_session_id or has_ended

    @property
    def is_session_running(self) -> bool:
        return self.session_ends_at is not None and not self.is_between_sessions
