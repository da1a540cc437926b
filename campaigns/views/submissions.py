"""Idempotency for forms that create something: a double click or a retry creates it once."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Concatenate
from uuid import uuid4

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.html import format_html

from campaigns.models.submissions import Submission

RETENTION = timedelta(days=1)
SUCCESS_STATUS_CODES = {201, 202, 204, 302, 303}


def render_request_id_input() -> str:
    return format_html('<input type="hidden" name="request_id" value="{}">', uuid4().hex)


def compute_request_digest(request: HttpRequest) -> str:
    """Hash the request id with the values, because a form restored by Back and then edited is a new submission."""
    values = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    uploads = [(upload.name, upload.size) for _, uploads in request.FILES.lists() for upload in uploads]
    return hashlib.sha256(json.dumps([request.user.pk, request.path, values, uploads]).encode()).hexdigest()


def create_once[**Parameters](
    view: Callable[Concatenate[HttpRequest, Parameters], HttpResponse],
) -> Callable[Concatenate[HttpRequest, Parameters], HttpResponse]:
    """Run `view` at most once for each `request_id`, and replay its response to duplicates.

    `view` runs in a transaction, so it must start jobs and broadcast with `transaction.on_commit`. It reports success
    by a status in `SUCCESS_STATUS_CODES` or by `HX-Redirect`. After any other response the request can be repeated.
    """

    @wraps(view)
    def call_view(request: HttpRequest, /, *args: Parameters.args, **kwargs: Parameters.kwargs) -> HttpResponse:
        if not request.POST.get("request_id"):
            return view(request, *args, **kwargs)
        with transaction.atomic():
            # A concurrent duplicate blocks on the primary key until this transaction ends.
            submission, is_new = Submission.objects.get_or_create(digest=compute_request_digest(request))
            if not is_new:
                return HttpResponse(submission.content, status=submission.status_code, headers=submission.headers)
            response = view(request, *args, **kwargs)
            if response.status_code in SUCCESS_STATUS_CODES or "HX-Redirect" in response:
                submission.status_code = response.status_code
                submission.headers = dict(response.headers)
                submission.content = response.text
                submission.save()
                Submission.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()
            else:
                submission.delete()
            return response

    return call_view
