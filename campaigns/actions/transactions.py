"""The transaction in which every write to a campaign runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from campaigns.models import Campaign
from campaigns.models.statements import PLACEHOLDER, compile_query, update_columns

# SQLite has one writer, and others poll for it with growing sleeps. With this lock each starts as the last one ends.
SQLITE_WRITE_LOCK = threading.Lock()
# `no_key` leaves other transactions free to insert rows that refer to the campaign.
select_campaign_for_update = compile_query(
    lambda: Campaign.objects.select_for_update(no_key=True).filter(pk=PLACEHOLDER)
)


@contextmanager
def lock_campaign(campaign_id: int) -> Iterator[Campaign]:
    """Yield the locked campaign, and save the columns that change."""
    # An enclosing transaction already holds SQLite's own lock, so waiting here could deadlock.
    needs_write_lock = connection.vendor == "sqlite" and not connection.in_atomic_block
    with SQLITE_WRITE_LOCK if needs_write_lock else nullcontext(), transaction.atomic():
        campaigns = select_campaign_for_update(campaign_id)
        if not campaigns:
            raise Campaign.DoesNotExist
        campaign = campaigns[0]
        original_values = _get_column_values(campaign)
        yield campaign
        values = {name: value for name, value in _get_column_values(campaign).items() if value != original_values[name]}
        if values:
            update_columns(Campaign, campaign_id, values)


def advance_revision(campaign: Campaign) -> None:
    campaign.revision += 1
    campaign.updated_at = timezone.now()


def _get_column_values(campaign: Campaign) -> dict[str, Any]:
    return {field.attname: getattr(campaign, field.attname) for field in Campaign._meta.concrete_fields}
