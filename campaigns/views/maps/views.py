"""The GM's requests for maps: another window after a pan, a page to print, and an SVG file."""

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from campaigns.engine.state import Site
from campaigns.maps.query import MapQuery, parse_map_query
from campaigns.maps.rendering import render_document, render_window
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm.maps import build_gm_map
from campaigns.projections.player.maps import build_player_map
from campaigns.views.access import require_campaign

AUDIENCES = {"gm": "GM’s map", "players": "Players’ map"}


def read_map_query(request: HttpRequest) -> MapQuery:
    try:
        return parse_map_query(request.GET)
    except ValueError as error:
        raise BadRequest(str(error)) from error


def build_whole_map(request: HttpRequest, campaign: Campaign, site_id: str) -> tuple[Site, str, MapView | None]:
    """Return the site, the query's `audience`, and that audience's map of the query's `level`."""
    audience = request.GET.get("audience", "gm")
    if audience not in AUDIENCES:
        raise BadRequest(f"audience must be gm or players, got {audience[:40]!r}.")
    context = load_context(campaign)
    site = context.get_or_none(Site, site_id)
    if site is None:
        raise Http404
    build_map = build_gm_map if audience == "gm" else build_player_map
    return site, audience, build_map(context, site_id, level_index=read_map_query(request).level_index, window="whole")


@require_safe
@require_campaign
def show_map_window(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    query = read_map_query(request)
    view = build_gm_map(
        load_context(campaign),
        query.site,
        level_index=query.level_index,
        window=query.window,
        selected_area_id=query.area,
    )
    if view is None:
        raise Http404
    return HttpResponse(render_window(view))


@require_safe
@require_campaign
def show_printable_map(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    site, audience, view = build_whole_map(request, campaign, site_id)
    template_context = {"campaign": campaign, "site": site, "audience": audience, "audiences": AUDIENCES, "view": view}
    return render(request, "gm/maps/print.html", template_context)


@require_safe
@require_campaign
def download_map(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    _, audience, view = build_whole_map(request, campaign, site_id)
    if view is None:
        raise Http404
    # The title is the audience's own, so the name of the players' file holds no secret.
    file_name = f"{slugify(view.title, allow_unicode=True) or 'map'}-{audience}.svg"
    headers = {"Content-Disposition": content_disposition_header(True, file_name)}
    return HttpResponse(render_document(view), content_type="image/svg+xml; charset=utf-8", headers=headers)
