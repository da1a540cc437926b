"""The console: one page for a whole evening, the view that runs its actions, its dialogs and its search box."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from campaigns.actions.execution import ActionRequest, StaleRevisionError, execute_action
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.log.search import MAX_QUERY_LENGTH
from campaigns.models import Campaign, Room
from campaigns.models.repository import load_context
from campaigns.projections.gm.console.dialogs import DIALOG_BUILDERS
from campaigns.projections.gm.search import Search, search_campaign
from campaigns.realtime.broadcast import broadcast_state
from campaigns.services.generation import ensure_site_generated, fill_rooms
from campaigns.views.access import get_owned_campaigns, require_campaign, require_gm
from campaigns.views.console.panels import build_panel_context

MAX_ID_LENGTH = 40
ENVELOPE_FIELDS = ("request_id", "client_id", "base_revision")


def parse_action_request(request: HttpRequest, action_name: str) -> ActionRequest | None:
    """Return None if an id or the revision is missing or malformed."""
    form = {name: str(request.POST[name]) for name in request.POST}
    request_id, client_id, base_revision = (form.pop(name, "") for name in ENVELOPE_FIELDS)
    has_valid_ids = all(text.isalnum() and len(text) <= MAX_ID_LENGTH for text in (request_id, client_id))
    if not has_valid_ids or not (base_revision.isdecimal() and len(base_revision) < 10):
        return None
    return ActionRequest(action_name, form, request_id, client_id, int(base_revision))


def render_update(
    request: HttpRequest, campaign: Campaign, context: GameContext, status: int = HTTPStatus.OK, **values: Any
) -> HttpResponse:
    panel_context = build_panel_context(campaign, context, request.headers.get("Crawl-Panel-Digests", ""))
    html = render_to_string("gm/console/update.html", {"violation": None, **panel_context, **values})
    return HttpResponse(html, status=status)


@require_safe
@gzip_page
@require_campaign
def show_console(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = load_context(campaign)
    if request.htmx:  # type: ignore[attr-defined]
        return render_update(request, campaign, context)
    return render(request, "gm/console/page.html", build_panel_context(campaign, context))


@require_POST
@gzip_page
@require_gm
def run_action(request: HttpRequest, campaign_id: int, action_name: str) -> HttpResponse:
    action_request = parse_action_request(request, action_name)
    if not action_request:
        message = f"request_id and client_id must be 1 to {MAX_ID_LENGTH} letters or digits, base_revision a number."
        return HttpResponseBadRequest(message, content_type="text/plain")
    try:
        if action_name == "site.enter":
            # Generating writes prep, which a play action must not do.
            campaign = get_owned_campaigns(request.user).get(pk=campaign_id)
            ensure_site_generated(campaign, action_request.form.get("site_id", ""))
        campaign, context, _ = execute_action(request.user.pk, campaign_id, action_request)
    except Campaign.DoesNotExist:
        raise Http404 from None
    except RuleViolation as violation:
        campaign = get_object_or_404(get_owned_campaigns(request.user), pk=campaign_id)
        status = HTTPStatus.CONFLICT if isinstance(violation, StaleRevisionError) else HTTPStatus.UNPROCESSABLE_CONTENT
        values = {"violation": violation, "action_name": action_name, "parameters": action_request.form}
        return render_update(request, campaign, load_context(campaign), status, **values)
    # A duplicate is broadcast too: its first attempt may have stopped between the commit and the broadcast.
    broadcast_state(campaign, context, exclude_client_id=action_request.client_id)
    return render_update(request, campaign, context)


@require_POST
@require_campaign
def fill_in_room(request: HttpRequest, campaign: Campaign, room_id: str) -> HttpResponse:
    room = get_object_or_404(Room, campaign=campaign, pk=room_id)
    try:
        fill_rooms(campaign, room.site_id, room.pk)
    except RuleViolation as violation:
        campaign.refresh_from_db()
        return render_update(
            request, campaign, load_context(campaign), HTTPStatus.UNPROCESSABLE_CONTENT, violation=violation
        )
    return render_update(request, campaign, load_context(campaign))


@require_safe
@require_campaign
def show_dialog(request: HttpRequest, campaign: Campaign, dialog_name: str) -> HttpResponse:
    if dialog_name not in DIALOG_BUILDERS:
        raise Http404
    try:
        values = DIALOG_BUILDERS[dialog_name](load_context(campaign), request.GET.get("id", ""))
    except RuleViolation:
        raise Http404 from None
    values |= {"campaign": campaign, "ruleset": campaign.ruleset}
    return render(request, f"gm/console/dialogs/{dialog_name}.html", values)


class HexForm(forms.Form):
    column = forms.IntegerField(min_value=-9999, max_value=9999)
    row = forms.IntegerField(min_value=-9999, max_value=9999)


@require_safe
@require_campaign
def show_hex_dialog(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Open the hex at a coordinate of the party's region. A map holds no hex ids."""
    form, context = HexForm(request.GET), load_context(campaign)
    if not form.is_valid() or not context.party.site_id:
        raise Http404
    for region_hex in get_hexes(context, context.party.site_id, [HexCoordinate(**form.cleaned_data)]).values():
        return redirect(reverse("console_dialog", args=[campaign.pk, "area"], query={"id": region_hex.id}))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_safe
@require_campaign
def show_search_results(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    query, scope = request.GET.get("query", ""), request.GET.get("scope", "")
    search = Search(campaign, load_context(campaign), query[:MAX_QUERY_LENGTH].replace("\x00", ""))
    values = {"query": query, "scope": scope, "sections": search_campaign(search, scope)}
    return render(
        request, "gm/search/results.html", {"campaign": campaign, "is_console": "console" in request.GET, **values}
    )
