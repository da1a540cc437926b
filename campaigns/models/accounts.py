from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

HOST_USERNAME = "gm"
INVITATION_LIFETIME = timedelta(days=7)


class User(AbstractUser):
    """A GM. The host is the user whom `crawl` signs in, and who manages the other accounts."""

    # Sessions and sign-in links include this number, so incrementing it invalidates all of them.
    session_version = models.PositiveIntegerField(default=0)

    @classmethod
    def get_host(cls) -> User:
        return cls.objects.get_or_create(username=HOST_USERNAME, defaults={"password": "!"})[0]

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Touch keyboards capitalize the first letter.
        return super().normalize_username(username).casefold()

    @property
    def is_host(self) -> bool:
        return self.username == HOST_USERNAME

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}.{self.session_version}"


class Invitation(models.Model):
    """Permits the creation of one account. Only a digest of its key is stored."""

    digest = models.CharField(max_length=64, unique=True)
    note = models.CharField(max_length=80, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def filter_unexpired(cls) -> models.QuerySet[Invitation]:
        return cls.objects.filter(created_at__gt=timezone.now() - INVITATION_LIFETIME)


class Attempt(models.Model):
    """An attempt at a password or a player code. Stored in the database so that all processes share the counts."""

    client_digest = models.CharField(max_length=64)  # Of the credential type and the client's address.
    subject_digest = models.CharField(max_length=64)  # Of the username or the player code.
    is_successful = models.BooleanField(default=False)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["client_digest", "subject_digest"], name="attempt_client_subject")]
