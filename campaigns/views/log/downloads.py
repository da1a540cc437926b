"""A session or a whole log as a file."""

import gzip
from collections.abc import Iterator
from datetime import UTC, tzinfo
from functools import partial
from io import BytesIO
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns.log.audience import Audience
from campaigns.log.exports import LogExport
from campaigns.log.exports.csv import write_csv
from campaigns.log.exports.html import write_html
from campaigns.log.exports.markdown import write_markdown
from campaigns.models import Campaign
from campaigns.projections.player.log import PlayerAudience
from campaigns.services.jobs import JobContext, run_job

FORMATS = {"md": (write_markdown, "text/markdown"), "html": (write_html, "text/html"), "csv": (write_csv, "text/csv")}
# A shorter export takes less time than starting the worker does.
MIN_WORKER_ENTRY_COUNT = 3000
CHUNK_SIZE = 64 * 1024
TIME_ZONE_COOKIE_NAME = "crawl_time_zone"


def download_log(request: HttpRequest, audience: Audience, extension: str, number: str = "") -> StreamingHttpResponse:
    campaign = audience.campaign
    if request.GET.get("version") == "players":
        audience = PlayerAudience(campaign)
    session_number, time_zone = int(number) if number else None, _get_time_zone(request)
    export = LogExport(audience, session_number, time_zone)
    if number and not export.sessions:
        raise Http404
    if number or campaign.entry_count < MIN_WORKER_ENTRY_COUNT:
        content = _compress_export(export, extension)
    else:
        content = run_job(_export_in_worker, type(audience), campaign.pk, time_zone, extension)
    words = [campaign.name, number and f"session {number}", "rolls" * (extension == "csv"), "gm" * audience.is_gm]
    file_name = f"{slugify(' '.join(words), allow_unicode=True) or 'campaign'}.{extension}"
    return StreamingHttpResponse(
        _iterate_chunks(content),
        content_type=f"{FORMATS[extension][1]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file_name)},
    )


def _get_time_zone(request: HttpRequest) -> tzinfo:
    """Return the browser's time zone, which static/js/log.js stores in a cookie."""
    try:
        return ZoneInfo(request.COOKIES.get(TIME_ZONE_COOKIE_NAME, "UTC"))
    except ZoneInfoNotFoundError, ValueError, OSError:
        return UTC


def _export_in_worker(
    job: JobContext, audience_type: type[Audience], campaign_id: int, time_zone: tzinfo, extension: str
) -> bytes:
    return _compress_export(LogExport(audience_type(Campaign.objects.get(pk=campaign_id)), None, time_zone), extension)


def _compress_export(export: LogExport, extension: str) -> bytes:
    """The file is held compressed, which takes a small part of its size in memory."""
    buffer = BytesIO()
    with gzip.open(buffer, "wt", compresslevel=1, encoding="utf-8", newline="") as file:
        file.writelines(FORMATS[extension][0](export))
    return buffer.getvalue()


def _iterate_chunks(compressed_content: bytes) -> Iterator[bytes]:
    return iter(partial(gzip.GzipFile(fileobj=BytesIO(compressed_content)).read, CHUNK_SIZE), b"")
