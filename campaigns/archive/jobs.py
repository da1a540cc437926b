"""Export, import and duplication as job functions, which run in a worker process."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

from campaigns.archive import transfer
from campaigns.archive.reading import is_campaign_file
from campaigns.archive.writing import write_campaign_file
from campaigns.importers.errors import ImportFormatError
from campaigns.models import Campaign
from campaigns.models.campaign import create_player_code
from campaigns.services.jobs import JobContext, JobError, JobLimits, Progress, run_job

LIMITS = JobLimits(timeout_seconds=3600, memory_megabytes=4000)
UPLOAD_NAME = "upload"


class ImportSummary(TypedDict):
    campaign_id: int
    name: str
    repairs: list[str]


def export_to_download(job: JobContext, campaign_id: int, file_name: str) -> None:
    export_to_path(job, campaign_id, job.create_download_path(file_name))


def export_to_path(job: JobContext, campaign_id: int, path: Path) -> None:
    with path.open("wb") as output:
        write_campaign_file(campaign_id, output, job.report_progress)


def import_from_path(job: JobContext, owner_id: int, player_code: str, path: Path) -> ImportSummary:
    with path.open("rb") as file:
        campaign, repairs = transfer.import_campaign(owner_id, file, job.report_progress, player_code)
    return {"campaign_id": campaign.pk, "name": campaign.name, "repairs": repairs}


def import_upload(job: JobContext, owner_id: int, player_code: str) -> ImportSummary:
    path = job.directory / UPLOAD_NAME
    try:
        with path.open("rb") as file:
            if path.stat().st_size and not is_campaign_file(file):
                raise ImportFormatError(
                    "This is not a Crawl campaign file. To import a dungeon, a hex map, tables or a party, "
                    "open a campaign and choose Import on its Prep page."
                )
        return import_from_path(job, owner_id, player_code, path)
    except ImportFormatError as error:
        raise JobError(f"{error} Nothing was imported.") from None
    finally:
        path.unlink()


def duplicate_campaign(job: JobContext, campaign_id: int, player_code: str) -> ImportSummary:
    try:
        copy = transfer.duplicate_campaign(Campaign.objects.get(pk=campaign_id), job.report_progress, player_code)
    except ImportFormatError as error:
        raise JobError(f"The campaign cannot be copied. {error}") from None
    return {"campaign_id": copy.pk, "name": copy.name, "repairs": []}


def run_import(owner_id: int, path: Path, on_progress: Callable[[Progress], None]) -> ImportSummary:
    """Import the campaign file `path` in a worker, and wait for it. Raises `ImportFormatError` or `JobError`."""
    player_code = create_player_code()
    try:
        return run_job(import_from_path, owner_id, player_code, path.resolve(), limits=LIMITS, on_progress=on_progress)
    finally:
        transfer.discard_unfinished_import(player_code)
