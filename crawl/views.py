"""The health check and the error handlers."""

import sys

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.models import Campaign
from crawl.storage.failures import classify_failure


@require_safe
@never_cache
def check_health(request: HttpRequest) -> HttpResponse:
    """Succeed if the database responds. Redis is not checked, because play continues without it."""
    Campaign.objects.exists()
    return HttpResponse("ok", content_type="text/plain")


def handle_csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403.html", status=403)


def handle_server_error(request: HttpRequest) -> HttpResponse:
    """Respond to a storage failure with 503. The console shows its Crawl-Error header and retries the request."""
    failure = classify_failure(sys.exception())
    if not failure:
        return render(request, "500.html", status=500)
    response = render(request, "503.html", {"advice": failure.advice}, status=503)
    response["Crawl-Error"] = failure.advice
    return response
