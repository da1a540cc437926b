"""Import and duplication. A campaign has no owner until its last row is stored, so nobody sees it half imported."""

from collections import deque
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO

from django.apps import apps
from django.db import DataError, IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.archive.reading import read_campaign_file
from campaigns.archive.storing import CampaignWriter
from campaigns.archive.tables import BATCH_SIZE, CampaignData, ProgressCallback
from campaigns.archive.writing import write_campaign_file
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.importers.errors import ImportFormatError
from campaigns.models import Campaign, LogEntry

COPY_SUFFIX = " (copy)"
# A running import renews `updated_at` after every batch.
ABANDONED_IMPORT_AGE = timedelta(minutes=2)


def check_campaign_file(file: IO[bytes]) -> CampaignData:
    """Validate the whole file without using the database. The rows of the result are exhausted."""
    data = read_campaign_file(file)
    for rows in data.rows.values():
        deque(rows, maxlen=0)
    return data


def import_campaign(
    owner_id: int, file: IO[bytes], report_progress: ProgressCallback, player_code: str
) -> tuple[Campaign, list[str]]:
    """Store `file` as a new campaign, and return it with a description of each repair. Raises `ImportFormatError`.

    The caller chooses `player_code`, so that it can call `discard_unfinished_import` if this process is killed.
    """
    data = read_campaign_file(file)
    return _store_campaign(owner_id, data, report_progress, player_code), data.repairs


def duplicate_campaign(campaign: Campaign, report_progress: ProgressCallback, player_code: str) -> Campaign:
    with TemporaryFile() as file:
        write_campaign_file(campaign.pk, file, report_progress)
        data = read_campaign_file(file)
        data.campaign["name"] = campaign.name[: MAX_NAME_LENGTH - len(COPY_SUFFIX)] + COPY_SUFFIX
        return _store_campaign(campaign.owner_id, data, report_progress, player_code)


def _store_campaign(
    owner_id: int | None, data: CampaignData, report_progress: ProgressCallback, player_code: str
) -> Campaign:
    discard_unfinished_imports(ABANDONED_IMPORT_AGE)
    writer = CampaignWriter(apps, data)
    unfinished_campaigns = Campaign.objects.filter(player_code=player_code, owner=None)

    def renew_and_report(stage: str, completed_count: int, total_count: int) -> None:
        unfinished_campaigns.update(updated_at=timezone.now())
        report_progress(stage, completed_count, total_count)

    try:
        writer.insert_campaign(player_code=player_code)
        writer.insert_rows(renew_and_report)
        if not unfinished_campaigns.update(owner_id=owner_id, updated_at=timezone.now()):
            raise ImportFormatError("Crawl was restarted during the import. Import the file again.")
    except (IntegrityError, DataError) as error:
        raise ImportFormatError(f"The database rejected the file: {str(error).splitlines()[0]}.") from None
    finally:
        discard_unfinished_import(player_code)
    return Campaign.objects.get(pk=writer.campaign_id)


def discard_unfinished_import(player_code: str) -> None:
    _delete_campaigns(Campaign.objects.filter(owner=None, player_code=player_code))


def discard_unfinished_imports(min_age: timedelta = timedelta()) -> None:
    """Delete what killed imports have left. Start-up calls this with no `min_age`."""
    _delete_campaigns(Campaign.objects.filter(owner=None, updated_at__lte=timezone.now() - min_age))


def _delete_campaigns(campaigns: QuerySet[Campaign]) -> None:
    for campaign in campaigns:
        entries = LogEntry.objects.filter(campaign=campaign).only("pk")
        while entry_ids := list(entries.values_list("pk", flat=True)[:BATCH_SIZE]):
            entries.filter(pk__in=entry_ids).delete()
        campaign.delete()
