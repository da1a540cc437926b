"""The GM's list of handouts, and the players' copies."""

from pathlib import PurePath
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.state import Handout
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.state import Area
from campaigns.engine.world.state import Creature
from campaigns.models import Campaign
from campaigns.models.images import ImageFile
from campaigns.models.repository import load_context
from campaigns.projections.player.handouts import list_shown_handouts
from campaigns.services.images import jobs
from campaigns.services.images.files import IMAGE_LIMITS, store_file, validate_upload
from campaigns.services.jobs import JobError, run_job
from campaigns.services.prep.archiving import get_row_label
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.images.responses import allow_caching
from campaigns.views.player.access import render_player_page, require_player_link


def find_owner(context: GameContext, row_id: str | None) -> Area | Creature | None:
    return context.get_or_none(Area, row_id) or context.get_or_none(Creature, row_id)


def get_owner_or_404(request: HttpRequest, context: GameContext) -> Area | Creature | None:
    """Return the area or creature that the query's `owner` names. Without one, it is the campaign."""
    owner = find_owner(context, request.GET.get("owner"))
    if request.GET.get("owner") and not owner:
        raise Http404
    return owner


def render_handouts(request: HttpRequest, campaign: Campaign, error_message: str = "") -> HttpResponse:
    context = load_context(campaign)
    owner = get_owner_or_404(request, context)
    rows = [(item, find_owner(context, item.area_id or item.creature_id)) for item in context.find(Handout)]
    values = {
        "campaign": campaign,
        "owner": owner,
        "owner_label": get_row_label(context, owner) if owner else "",
        "handouts": [
            (handout, get_row_label(context, row) if row else "") for handout, row in rows if owner in (None, row)
        ],
        "error_message": error_message,
    }
    return render(request, "gm/images/handouts.html", values, status=422 if error_message else 200)


def redirect_to_handouts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    response = redirect("handouts", campaign.pk)
    response["Location"] += f"?{urlencode({'owner': request.GET.get('owner', '')})}"
    return response


@require_safe
@require_campaign
def show_handouts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_handouts(request, campaign)


@require_POST
@require_campaign
def add_handout(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The same picture is added to one owner only once, which also makes a repeated request harmless."""
    owner = get_owner_or_404(request, load_context(campaign))
    try:
        file = validate_upload(request.FILES.get("file"))
        source, content = run_job(jobs.convert_handout, file.read(), limits=IMAGE_LIMITS)
    except (RuleViolation, JobError) as error:
        return render_handouts(request, campaign, str(error))
    area_id, creature_id = (owner.id if isinstance(owner, kind) else None for kind in (Area, Creature))
    with edit_prep(campaign, "adding a handout") as context:
        store_file(campaign.pk, source, content)
        if not any(row.source == source for row in context.find(Handout, area_id=area_id, creature_id=creature_id)):
            name = PurePath(file.name or "").stem[:MAX_NAME_LENGTH]
            context.add(Handout(name=name, source=source, area_id=area_id, creature_id=creature_id))
    return redirect_to_handouts(request, campaign)


@require_POST
@require_campaign
def delete_handout(request: HttpRequest, campaign: Campaign, handout_id: str) -> HttpResponse:
    with edit_prep(campaign, "deleting a handout") as context:
        if not (handout := context.get_or_none(Handout, handout_id)):
            raise Http404
        context.update(handout, is_archived=True)
    return redirect_to_handouts(request, campaign)


def create_file_response(campaign: Campaign, digest: str) -> HttpResponse:
    file = get_object_or_404(ImageFile, campaign=campaign, digest=digest)
    return HttpResponse(bytes(file.content), content_type="image/webp")


@allow_caching
@require_safe
@require_campaign
def show_handout_file(request: HttpRequest, campaign: Campaign, digest: str) -> HttpResponse:
    return create_file_response(campaign, digest)


@allow_caching
@require_player_link
def show_player_handout_file(request: HttpRequest, campaign: Campaign, digest: str) -> HttpResponse:
    if not any(source.digest == digest for source in list_shown_handouts(campaign)):
        raise Http404
    return create_file_response(campaign, digest)


@require_player_link
def show_player_handouts(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_player_page(request, campaign, "player/atlas/handouts.html", sources=list_shown_handouts(campaign))
