"""Export, import and duplication of a whole campaign. Each starts a job and redirects to its progress page."""

from datetime import date
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from campaigns.archive import jobs
from campaigns.archive.transfer import discard_unfinished_import
from campaigns.archive.writing import get_file_name
from campaigns.engine.formatting import format_count
from campaigns.models import Campaign
from campaigns.models.campaign import create_player_code
from campaigns.services.jobs import start_job
from campaigns.views.access import require_campaign, require_gm
from campaigns.views.jobs import get_owned_job
from campaigns.views.submissions import create_once

MAX_UPLOAD_MEGABYTES = 150


def _get_local_date(request: HttpRequest) -> date:
    """Return the date in the GM's time zone, which the page's script posts."""
    try:
        return date.fromisoformat(request.POST.get("local_date", ""))
    except ValueError:
        return timezone.localdate()


@require_POST
@require_campaign
def export_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    job = start_job(
        request.user,
        jobs.export_to_download,
        campaign.pk,
        get_file_name(campaign, _get_local_date(request)),
        title=f"Exporting {campaign.name}",
        return_url=reverse("prep", args=[campaign.pk]),
        limits=jobs.LIMITS,
    )
    return redirect("job", job.pk)


def _start_import_job(request: HttpRequest, function: Any, argument: int | None, **options: Any) -> HttpResponse:
    player_code = create_player_code()
    job = start_job(
        request.user,
        function,
        argument,
        player_code,
        result_url=reverse("open_imported_campaign"),
        limits=jobs.LIMITS,
        on_failure=partial(discard_unfinished_import, player_code),
        **options,
    )
    return redirect("job", job.pk)


@require_POST
@require_campaign
@create_once
def duplicate_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return_url = reverse("prep", args=[campaign.pk])
    title = f"Copying {campaign.name}"
    return _start_import_job(request, jobs.duplicate_campaign, campaign.pk, title=title, return_url=return_url)


@require_POST
@require_gm
@create_once
def import_campaign(request: HttpRequest) -> HttpResponse:
    upload = request.FILES.get("file")
    if not upload:
        messages.error(request, "Choose a campaign file first.")
    elif (size := upload.size or 0) > MAX_UPLOAD_MEGABYTES * 10**6:
        messages.error(
            request,
            f"That file has {size / 10**6:,.0f} MB, and this page takes up to {MAX_UPLOAD_MEGABYTES} MB. "
            "For a larger one, use “crawl import”.",
        )
    else:
        return _start_import_job(
            request,
            jobs.import_upload,
            request.user.pk,
            title="Importing a campaign",
            uploads={jobs.UPLOAD_NAME: upload},
            return_url=reverse("home"),
        )
    return redirect("home")


@require_safe
@require_gm
def open_imported_campaign(request: HttpRequest) -> HttpResponse:
    summary = get_owned_job(request, request.GET.get("job", "")).result
    if not isinstance(summary, dict) or "repairs" not in summary:
        raise Http404
    message = f"{summary['name']} is ready. It has a player link of its own."
    if summary["repairs"]:
        message += f" The end of its log lists {format_count(len(summary['repairs']), 'repair')} that it needed."
    messages.success(request, message)
    return redirect("prep", summary["campaign_id"])
