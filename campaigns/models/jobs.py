from django.conf import settings
from django.db import models
from django.utils import timezone


class Job(models.Model):
    """The state of a function call in a worker process. Stored so that any server process can report or cancel it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE_STATUSES = (Status.QUEUED, Status.RUNNING)

    id = models.CharField(primary_key=True, max_length=32)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="jobs")
    title = models.TextField()
    result_url = models.TextField(blank=True)
    return_url = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    stage = models.TextField(blank=True)
    completed_count = models.PositiveBigIntegerField(default=0)
    total_count = models.PositiveBigIntegerField(default=0)
    result = models.JSONField(null=True)
    error_message = models.TextField(blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    @property
    def is_active(self) -> bool:
        return self.status in self.ACTIVE_STATUSES
