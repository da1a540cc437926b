"""The Import page, and a site's Markdown export."""

from io import BytesIO
from typing import Any

from django.core.files import File
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.engine.state import Site
from campaigns.importers import jobs
from campaigns.importers.site_export import render_site_markdown
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.services import imports
from campaigns.services.jobs import start_job
from campaigns.views.access import require_campaign
from campaigns.views.imports.forms import SourceForm


@require_http_methods(["GET", "POST"])
@require_campaign
def show_import_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = SourceForm(request.POST, request.FILES) if request.method == "POST" else SourceForm()
    if form.is_valid():
        upload = form.get_upload()
        return start_extraction(request, campaign, upload, upload.name or "", form.cleaned_data["pages"])
    page = {"campaign": campaign, "form": form}
    return render(request, "gm/imports/source.html", page, status=422 if form.errors else 200)


def start_extraction(
    request: HttpRequest, campaign: Campaign, upload: File[Any], filename: str, page_range: tuple[int, int] | None
) -> HttpResponse:
    job = start_job(
        request.user,
        jobs.extract_upload,
        filename,
        page_range,
        title=f"Reading {filename[:100] or 'the text'}",
        uploads={jobs.UPLOAD_NAME: upload},
        result_url=reverse("review_import", args=[campaign.pk]),
        return_url=reverse("import", args=[campaign.pk]),
        limits=jobs.LIMITS,
    )
    return redirect("job", job.pk)


@require_safe
@require_campaign
def export_site(request: HttpRequest, campaign: Campaign, site_id: str) -> FileResponse:
    context = load_context(campaign)
    site = context.get_or_none(Site, site_id)
    if not site or site.is_archived or site.kind == "delve":
        raise Http404
    return FileResponse(
        BytesIO(render_site_markdown(imports.export_site(context, site)).encode()),
        as_attachment=True,
        filename=f"{slugify(site.name, allow_unicode=True) or site.kind}.md",
        content_type="text/markdown; charset=utf-8",
    )
