"""Access control for the pages behind a player link."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from campaigns.projections.player.links import find_campaign

if TYPE_CHECKING:
    from campaigns.models import Campaign


def render_player_page(
    request: HttpRequest, campaign: Campaign, template_name: str, *, status: int = 200, **variables: object
) -> HttpResponse:
    """Render a template that extends `player/page.html`. It never receives `campaign` itself."""
    page_variables = {"campaign_name": campaign.name, "code": campaign.player_code, **variables}
    return render(request, template_name, page_variables, status=status)


def require_player_link(
    view: Callable[Concatenate[HttpRequest, Campaign, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Replace the `code` argument of `view` by its campaign. Only GET and HEAD are allowed."""

    @require_safe
    @never_cache
    @gzip_page
    @wraps(view)
    def call_view(request: HttpRequest, code: str, **arguments: Any) -> HttpResponseBase:
        if not (campaign := find_campaign(code)):
            return render(request, "player/invalid_link.html", status=404)
        try:
            return view(request, campaign, **arguments)
        except Http404:
            return render_player_page(request, campaign, "player/not_found.html", status=404)

    return call_view
