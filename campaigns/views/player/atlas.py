"""The atlas, and the windows that a map requests when it is panned."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse

from campaigns.maps.query import MapQuery, parse_map_query
from campaigns.maps.rendering import render_window
from campaigns.projections.player.atlas import Atlas, UnknownLocationError
from campaigns.projections.player.screen import build_screen_window
from campaigns.views.player.access import render_player_page, require_player_link

if TYPE_CHECKING:
    from campaigns.maps.scenes import MapView
    from campaigns.models import Campaign


def _parse_query(request: HttpRequest) -> MapQuery:
    try:
        return parse_map_query(request.GET)
    except ValueError as error:
        raise BadRequest(str(error)) from error


def _render_window_response(view: MapView | None) -> HttpResponse:
    if not view:
        raise Http404
    return HttpResponse(render_window(view))


@contextmanager
def _open_atlas(campaign: Campaign) -> Iterator[Atlas]:
    try:
        yield Atlas(campaign)
    except UnknownLocationError as error:
        raise Http404 from error


@require_player_link
def show_screen_window(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _render_window_response(build_screen_window(campaign, _parse_query(request)))


@require_player_link
def show_atlas(request: HttpRequest, campaign: Campaign, site_number: int | None = None) -> HttpResponse:
    """With no `site_number`, show the site that the players found last."""
    query = _parse_query(request)._replace(window="whole")
    with _open_atlas(campaign) as atlas:
        if site_number is None and not atlas.sites:
            return render_player_page(request, campaign, "player/atlas/empty.html")
        site_number = len(atlas.sites) if site_number is None else site_number
        view = atlas.build_view(site_number, query)
        area = atlas.build_area_view(site_number, query.area) if query.area else None
    return render_player_page(request, campaign, "player/atlas/page.html", atlas=view, area=area)


@require_player_link
def show_atlas_area(request: HttpRequest, campaign: Campaign, site_number: int) -> HttpResponse:
    with _open_atlas(campaign) as atlas:
        area = atlas.build_area_view(site_number, request.GET.get("area", ""))
    return render_player_page(request, campaign, "player/atlas/area.html", area=area)


@require_player_link
def show_atlas_window(request: HttpRequest, campaign: Campaign, site_number: int) -> HttpResponse:
    with _open_atlas(campaign) as atlas:
        return _render_window_response(atlas.build_map(site_number, _parse_query(request)))
