"""The review screen. Its state is in the directory of the job that read the file, so a reload loses nothing."""

from pathlib import Path
from typing import Any

import msgspec
from django.contrib import messages
from django.core.files import File
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.engine.dungeon.state import Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.formatting import format_count
from campaigns.engine.party.state import Party
from campaigns.engine.state import Site
from campaigns.importers import jobs
from campaigns.importers.document import Box
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.options import ImportOptions
from campaigns.importers.page_maps import PageMap
from campaigns.importers.pipeline import KIND_NOUNS, get_exit_id, get_table_id
from campaigns.importers.result import format_counts
from campaigns.importers.rows import filter_rows
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm.maps import build_preview_map
from campaigns.services import imports
from campaigns.services.images.maps import attach_level_image
from campaigns.services.jobs import JobError, get_job_directory, run_job
from campaigns.views.access import require_campaign
from campaigns.views.imports.forms import CorrectionForm, PageRangeForm
from campaigns.views.imports.views import start_extraction
from campaigns.views.jobs import get_owned_job
from campaigns.views.submissions import create_once

PAGE_PIXELS = 1600
THUMBNAIL_PIXELS = 300
MAP_PIXELS = 2400


def get_source_directory(request: HttpRequest) -> Path:
    directory = get_job_directory(get_owned_job(request, request.GET.get("job", "")).pk)
    if not (directory / jobs.SOURCE_NAME).exists():
        raise Http404
    return directory


def get_part_number(request: HttpRequest) -> int:
    text = request.GET.get("part", "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def load_review(request: HttpRequest, campaign: Campaign, options: ImportOptions | None = None) -> jobs.Review:
    directory = get_source_directory(request)
    try:
        return run_job(
            jobs.build_review,
            directory,
            options or jobs.load_options(directory),
            load_context(campaign).ruleset,
            "is_public" not in request.POST,
            get_part_number(request),
            limits=jobs.LIMITS,
        )
    except JobError as error:
        return jobs.Review("", error=str(error))


def render_review(request: Any, campaign: Campaign, review: jobs.Review, error: str = "", **page: Any) -> HttpResponse:
    context, result = load_context(campaign), review.result
    page = {
        "campaign": campaign,
        "review": review,
        "error": error or review.error,
        "options": jobs.load_options(get_source_directory(request)),
        "kind_nouns": KIND_NOUNS,
        "page_form": PageRangeForm(),
        "query": f"?job={request.GET['job']}",
        "get_exit_id": get_exit_id,
        "get_table_id": get_table_id,
        "counts": format_counts(result) if result else "",
        "sites": [site for site in context.find(Site) if result and site.kind == result.kind],
        "map": build_preview_map(review.rows, context.ruleset),
    } | page
    template_name = "gm/imports/review_body.html" if request.htmx else "gm/imports/review.html"
    return render(request, template_name, page, status=422 if error else 200)


@require_safe
@require_campaign
def show_review(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_review(request, campaign, load_review(request, campaign))


@require_POST
@require_campaign
def correct_import(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    directory, form = get_source_directory(request), CorrectionForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest(form.errors.as_text(), content_type="text/plain")
    try:
        options = form.apply_correction(jobs.load_options(directory))
    except msgspec.ValidationError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain")
    review = load_review(request, campaign, options)
    if review.error:
        return render_review(request, campaign, load_review(request, campaign), f"Not changed. {review.error}")
    jobs.save_options(directory, options)
    return render_review(request, campaign, review)


@require_POST
@require_campaign
def select_pages(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = PageRangeForm(request.POST)
    if not form.is_valid():
        return render_review(request, campaign, load_review(request, campaign), page_form=form)
    with (get_source_directory(request) / jobs.UPLOAD_NAME).open("rb") as file:
        filename = request.POST.get("filename", "")
        return start_extraction(request, campaign, File(file), filename, form.cleaned_data["pages"])


@require_safe
@require_campaign
def show_source_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return send_page_image(request, get_part_number(request), PAGE_PIXELS)


@require_safe
@require_campaign
def show_page_map(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not (page_map := load_review(request, campaign).page_map):
        raise Http404
    return send_page_image(request, page_map.page, THUMBNAIL_PIXELS, page_map.box)


def send_page_image(
    request: HttpRequest, page_number: int, max_side_pixels: int, map_box: Box | None = None
) -> HttpResponse:
    directory = get_source_directory(request)
    try:
        content, _ = run_job(
            jobs.render_source_page, directory, page_number, max_side_pixels, map_box, limits=jobs.LIMITS
        )
    except ImportFormatError, JobError:
        raise Http404 from None
    return HttpResponse(content, content_type="image/jpeg")


@require_POST
@require_campaign
def accept_import(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    # The worker runs before `store_review` takes the write lock.
    review = load_review(request, campaign)
    try:
        response = store_review(request, campaign, review)
    except RuleViolation as violation:
        return render_review(request, campaign, review, f"{violation} Nothing was imported.")
    # Neither an update nor a repeated request stores this review's rows.
    if "use_map" in request.POST and review.page_map and load_context(campaign).get_or_none(Site, review.rows[0].id):
        attach_page_map(
            request, campaign, review.page_map, filter_rows(review.rows, Level)[0], filter_rows(review.rows, Room)
        )
    return response


def attach_page_map(
    request: HttpRequest, campaign: Campaign, page_map: PageMap, level: Level, rooms: list[Room]
) -> None:
    directory = get_source_directory(request)
    try:
        content, (width, height) = run_job(
            jobs.render_source_page, directory, page_map.page, MAP_PIXELS, page_map.box, limits=jobs.LIMITS
        )
        positions = [(rooms[index].id, (x * width, y * height)) for index, (x, y) in page_map.positions.items()]
        outlined_ids = attach_level_image(campaign, level, content, positions)
    except (JobError, RuleViolation) as error:
        messages.error(request, f"The map image was not added. {error}")
    else:
        outlined_count = format_count(len(outlined_ids), "room")
        messages.success(
            request, f"The map image is added, with {outlined_count} outlined. Check them under “Map image”."
        )


@create_once
def store_review(request: HttpRequest, campaign: Campaign, review: jobs.Review) -> HttpResponse:
    if not (result := review.result):
        raise RuleViolation(review.error)
    if "update" in request.POST:
        site_id = request.POST.get("site_id", "")
        messages.success(request, imports.update_site(campaign, site_id, result, review.rows))
        return redirect("site", campaign.pk, site_id)
    row = imports.store_import(campaign, result, review.rows)
    messages.success(request, f"Imported “{result.name}”: {format_counts(result)}.")
    if isinstance(row, Site | Party):
        return redirect("site" if isinstance(row, Site) else "party", campaign.pk, row.id)
    return redirect("tables", campaign.pk)
