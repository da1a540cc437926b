"""An area's generated text in prep, and the buttons that reroll or fill it in."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.rows import PrepRow
from campaigns.engine.state import Area, Site
from campaigns.engine.world.facts import load_area_facts
from campaigns.engine.world.state import Creature
from campaigns.generation.export import render_area
from campaigns.generation.filling import is_room_empty
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm.records import build_record_lines, find_area_records
from campaigns.services import generation
from campaigns.views.access import require_campaign
from campaigns.views.submissions import create_once


def _get_row_or_404[R: PrepRow](campaign: Campaign, row_id: str, *row_types: type[R]) -> R:
    context = load_context(campaign)
    for row_type in row_types:
        if (row := context.get_or_none(row_type, row_id)) and not row.is_archived:
            return row
    raise Http404


def _apply_edit(
    request: HttpRequest, campaign: Campaign, row: Site | Area | Creature, edit: Callable[[], object]
) -> HttpResponse:
    """Run `edit`, then go to the form's `next` path or else to `row` in prep."""
    try:
        edit()
    except RuleViolation as error:
        messages.error(request, str(error))
    next_url = request.POST.get("next", "")
    if next_url.startswith("/") and url_has_allowed_host_and_scheme(next_url, allowed_hosts=None):
        return redirect(next_url)
    if isinstance(row, Site):
        return redirect("site", campaign.pk, row.id)
    area_id = row.id if isinstance(row, Area) else row.area_id or ""
    return redirect(f"{reverse('site', args=[campaign.pk, row.site_id])}?area={area_id}")


@require_safe
@require_campaign
def show_area_records(request: HttpRequest, campaign: Campaign, area_id: str) -> HttpResponse:
    context = load_context(campaign)
    area = _get_row_or_404(campaign, area_id, Area)
    facts = load_area_facts(context, area)
    template_context = {
        "campaign": campaign,
        "area": area,
        "site": context.get(Site, area.site_id),
        "facts": facts,
        "rendered": render_area(facts.site, area, context.ruleset, context.party.game_time_minutes),
        "record_lines": build_record_lines(context, find_area_records(context, area)),
        "is_room": isinstance(area, Room),
        "is_empty": is_room_empty(facts),
    }
    return render(request, "gm/generation/records.html", template_context)


@require_POST
@require_campaign
@create_once
def fill_site(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    site = _get_row_or_404(campaign, site_id, Site)
    return _apply_edit(
        request,
        campaign,
        site,
        lambda: messages.success(request, f"Filled in {generation.fill_rooms(campaign, site_id)}."),
    )


@require_POST
@require_campaign
@create_once
def fill_room(request: HttpRequest, campaign: Campaign, area_id: str) -> HttpResponse:
    room = _get_row_or_404(campaign, area_id, Room)
    return _apply_edit(request, campaign, room, lambda: generation.fill_rooms(campaign, room.site_id, room.id))


@require_POST
@require_campaign
@create_once
def reroll_room(request: HttpRequest, campaign: Campaign, area_id: str) -> HttpResponse:
    room = _get_row_or_404(campaign, area_id, Room)
    return _apply_edit(request, campaign, room, lambda: generation.reroll_room(campaign, room.id))


@require_POST
@require_campaign
@create_once
def reroll_creature(request: HttpRequest, campaign: Campaign, creature_id: str) -> HttpResponse:
    creature = _get_row_or_404(campaign, creature_id, Creature)
    return _apply_edit(request, campaign, creature, lambda: generation.reroll_creature(campaign, creature.id))


@require_POST
@require_campaign
@create_once
def reroll_name(request: HttpRequest, campaign: Campaign, row_id: str) -> HttpResponse:
    row_types: tuple[type[Site | Area | Creature], ...] = (Site, Area, Creature)
    row = _get_row_or_404(campaign, row_id, *row_types)
    return _apply_edit(request, campaign, row, lambda: generation.reroll_name(campaign, row.id))
