from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """The response to a request that created something, replayed when the same request arrives again."""

    digest = models.CharField(max_length=64, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    status_code = models.PositiveSmallIntegerField(default=0)
    headers = models.JSONField(default=dict)
    content = models.TextField(blank=True)
