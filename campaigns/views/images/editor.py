"""The page on which a map image is added and its rooms are outlined."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.lookup import find_map_image, get_anchors, list_pending_rooms
from campaigns.engine.images.state import MapImage
from campaigns.forms.images import OPERATIONS
from campaigns.forms.images.base import ImageOperation
from campaigns.forms.images.regions import group_hexes
from campaigns.maps.tracing import MapUpload
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm.image_editor import build_editor_map
from campaigns.services.images import jobs
from campaigns.services.images.files import IMAGE_LIMITS, validate_upload
from campaigns.services.images.maps import MapTarget, store_upload
from campaigns.services.images.rooms import suggest_exits
from campaigns.services.jobs import JobError, start_job
from campaigns.services.prep.dungeons import get_level_labels
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.prep.site_panel import find_shown_level
from campaigns.views.prep.sites import get_site_or_404
from campaigns.views.submissions import create_once


def get_target_or_404(request: HttpRequest, context: GameContext, site_id: str) -> MapTarget:
    site = get_site_or_404(context, site_id)
    level = find_shown_level(context, site, None, request.GET.get("level", ""))
    if not level and site.kind != "region":
        raise Http404
    return MapTarget(site.id, level.id if level else None)


def require_image(context: GameContext, target: MapTarget) -> MapImage:
    if image := find_map_image(context, *target):
        return image
    raise RuleViolation("Add the map’s image first.")


def build_room_values(context: GameContext, image: MapImage, state: Mapping[str, Any]) -> dict[str, Any]:
    anchors, pending_rooms = get_anchors(context, image), list_pending_rooms(context, image)
    selected_room = context.get(Room, state["area"]) if state.get("area") in anchors else None
    other_rooms = [room for room in context.find(Room, site_id=image.site_id) if room.level_id != image.level_id]
    targets = [*(room.id for room in pending_rooms), "new", "passage", *(room.id for room in other_rooms)]
    return {
        "pending_rooms": pending_rooms,
        "other_rooms": other_rooms,
        "traced_count": len(anchors),
        "selected_room": selected_room,
        "target": state["target"] if state.get("target") in targets else targets[0],
        "suggestions": suggest_exits(context, image),
    }


def render_editor(
    request: HttpRequest, campaign: Campaign, target: MapTarget, state: Mapping[str, Any], error_message: str = ""
) -> HttpResponse:
    """`state` is the client's `area`, `target` and `view`, and the fields of the grid."""
    context = load_context(campaign)
    image = find_map_image(context, *target)
    values: dict[str, Any] = {
        "campaign": campaign,
        "context": context,
        "site": get_site_or_404(context, target.site_id),
        "level_id": target.level_id or "",
        "level_labels": get_level_labels(context, target.site_id),
        "image": image,
        "state": state,
        "error_message": error_message,
    }
    if image:
        values |= build_room_values(context, image, state) if image.level_id else {}
        values["view"] = build_editor_map(context, image, is_preview=state.get("view") == "players")
    template_name = "gm/images/editor.html" if "HX-Request" in request.headers else "gm/images/page.html"
    status = 422 if error_message else 201 if request.method == "POST" else 200
    return render(request, template_name, values, status=status)


@require_safe
@require_campaign
def show_editor(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    target = get_target_or_404(request, load_context(campaign), site_id)
    return render_editor(request, campaign, target, request.GET.dict())


@require_safe
@require_campaign
def show_terrain_groups(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    context = load_context(campaign)
    image = find_map_image(context, site_id, None)
    if not image:
        raise Http404
    try:
        values: dict[str, Any] = {"error_message": "", "groups": group_hexes(campaign.pk, context, image)}
    except JobError as error:
        values = {"error_message": str(error), "groups": []}
    return render(request, "gm/images/terrain.html", {"campaign": campaign, **values})


@require_POST
@require_campaign
def upload_image(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    context, is_for_players = load_context(campaign), request.POST.get("version") == "players"
    target = get_target_or_404(request, context, site_id)
    try:
        file = validate_upload(request.FILES.get("file"))
        if is_for_players:
            require_image(context, target)
    except RuleViolation as violation:
        return render_editor(request, campaign, target, {}, str(violation))

    def finish_upload(upload: MapUpload) -> None:
        try:
            store_upload(campaign, target, upload, is_for_players)
        except RuleViolation as violation:
            raise JobError(str(violation)) from None

    url = f"{reverse('map_image', args=[campaign.pk, site_id])}?{urlencode({'level': target.level_id or ''})}"
    job = start_job(
        request.user,
        jobs.inspect_upload,
        campaign.pk,
        title="Adding the map",
        uploads={jobs.UPLOAD_NAME: file},
        result_url=url,
        return_url=url,
        limits=IMAGE_LIMITS,
        on_success=finish_upload,
    )
    return redirect("job", job.pk)


@create_once
def apply_operation(
    request: HttpRequest, campaign: Campaign, target: MapTarget, operation: ImageOperation
) -> HttpResponse:
    with edit_prep(campaign, operation.undo_label) as context:
        operation.apply(context, require_image(context, target))
    response = render_editor(request, campaign, target, request.POST.dict() | operation.selection)
    return trigger_client_event(response, "prep:changed")


@require_POST
@require_campaign
def run_operation(request: HttpRequest, campaign: Campaign, site_id: str, operation_name: str) -> HttpResponse:
    context, operation_class = load_context(campaign), OPERATIONS.get(operation_name)
    target = get_target_or_404(request, context, site_id)
    if operation_class is None or operation_class.site_kind not in (None, get_site_or_404(context, site_id).kind):
        raise Http404
    operation = operation_class(request.POST)
    try:
        if not operation.is_valid():
            raise RuleViolation(operation.get_error_text())
        operation.prepare(campaign.pk, context, require_image(context, target))
        return apply_operation(request, campaign, target, operation)
    except (RuleViolation, JobError) as error:
        campaign.refresh_from_db()
        return render_editor(request, campaign, target, request.POST.dict(), str(error))
