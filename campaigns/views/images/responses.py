"""Serves the pictures of maps."""

from functools import wraps

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_safe

from campaigns.engine.images.state import MapImage
from campaigns.maps.pieces import Piece, get_placement
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm.pictures import create_gm_picture
from campaigns.projections.player.pictures import find_piece
from campaigns.services.images.files import load_piece
from campaigns.services.jobs import JobError
from campaigns.views.access import View, require_campaign
from campaigns.views.player.access import require_player_link

SCALES = ("1", "2", "3", "4", "6", "8", "12", "16")  # pixels per map unit
CACHE_CONTROL = "private, max-age=86400, immutable"


def allow_caching(view: View) -> View:
    """Undo `never_cache` for a picture, whose URL changes with its content."""

    @wraps(view)
    def call_view(request: HttpRequest, **arguments: object) -> HttpResponseBase:
        response = view(request, **arguments)
        if response.status_code == 200:
            response["Cache-Control"] = CACHE_CONTROL
            del response["Expires"]
        return response

    return call_view


def create_piece_response(request: HttpRequest, campaign: Campaign, piece: Piece | None) -> HttpResponse:
    if piece is None:
        raise Http404
    if (scale := request.GET.get("scale", "4")) not in SCALES:
        raise BadRequest(f"scale must be one of {', '.join(SCALES)}, got {scale[:20]!r}.")
    try:
        return HttpResponse(load_piece(campaign.pk, piece, int(scale)), content_type="image/webp")
    except JobError as error:
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=503)


@allow_caching
@require_safe
@require_campaign
def show_whole_image(request: HttpRequest, campaign: Campaign, image_id: str, version: str) -> HttpResponse:
    image = load_context(campaign).get_or_none(MapImage, image_id)
    if image is None or not create_gm_picture(image).path.endswith(f"/{version}.webp"):
        raise Http404
    placement = get_placement(image)
    return create_piece_response(request, campaign, Piece(placement, placement.box))


@allow_caching
@require_safe
@require_campaign
def show_preview_piece(request: HttpRequest, campaign: Campaign, token: str) -> HttpResponse:
    return create_piece_response(request, campaign, find_piece(campaign, token, is_preview=True))


@allow_caching
@require_player_link
def show_player_piece(request: HttpRequest, campaign: Campaign, token: str) -> HttpResponse:
    return create_piece_response(request, campaign, find_piece(campaign, token))
