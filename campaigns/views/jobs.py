"""The progress page of a background job."""

from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.models.jobs import Job
from campaigns.services.jobs.background import cancel_job, get_job_directory, refresh_job
from campaigns.services.jobs.context import DOWNLOAD_DIRECTORY_NAME
from campaigns.views.access import require_gm


def get_owned_job(request: HttpRequest, job_id: str) -> Job:
    job = get_object_or_404(Job, pk=job_id, owner_id=request.user.pk)
    refresh_job(job)
    return job


def find_download_path(job: Job) -> Path | None:
    paths = (get_job_directory(job.pk) / DOWNLOAD_DIRECTORY_NAME).glob("*")
    return next(paths, None) if job.status == Job.Status.SUCCEEDED else None


def render_job(request: Any, job: Job) -> HttpResponse:
    """Render the progress fragment for htmx, which polls until the job ends, or else the whole page."""
    if job.status == Job.Status.SUCCEEDED and job.result_url:
        url = f"{job.result_url}{'&' if '?' in job.result_url else '?'}job={job.pk}"
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    template_name = "gm/jobs/progress.html" if request.htmx else "gm/jobs/page.html"
    return render(request, template_name, {"job": job, "download_path": find_download_path(job)})


@require_safe
@require_gm
def show_job(request: HttpRequest, job_id: str) -> HttpResponse:
    return render_job(request, get_owned_job(request, job_id))


@require_POST
@require_gm
def request_cancellation(request: HttpRequest, job_id: str) -> HttpResponse:
    cancel_job(get_owned_job(request, job_id))
    return redirect("job", job_id)


@require_safe
@require_gm
def download_job_file(request: HttpRequest, job_id: str) -> FileResponse:
    if not (download_path := find_download_path(get_owned_job(request, job_id))):
        raise Http404
    return FileResponse(download_path.open("rb"), as_attachment=True)


urlpatterns = [
    path("<slug:job_id>/", show_job, name="job"),
    path("<slug:job_id>/cancel/", request_cancellation, name="cancel_job"),
    path("<slug:job_id>/download/", download_job_file, name="job_download"),
]
