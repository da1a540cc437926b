"""A site's page, on which the map is the editor."""

from itertools import product
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event
from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Level
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site, SiteKind
from campaigns.forms.base import get_posted_data
from campaigns.forms.operations import OPERATIONS
from campaigns.forms.operations.regions import AddHex
from campaigns.forms.regions import NewRegionForm, get_terrain_choices
from campaigns.forms.sites import NewSiteForm
from campaigns.maps.rendering import render_map
from campaigns.models import Campaign
from campaigns.models.repository import insert_rows, load_context
from campaigns.projections.gm.maps import build_gm_map
from campaigns.services.generation import ensure_site_generated
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.prep.rows import load_row_form
from campaigns.views.prep.site_panel import build_panel_context, find_shown_level
from campaigns.views.submissions import create_once

MIN_DRAWING_WIDTH, MIN_DRAWING_HEIGHT = 380, 260  # map units


def get_site_or_404(context: GameContext, site_id: str) -> Site:
    if site := context.get_or_none(Site, site_id):
        return site
    raise Http404


@require_campaign
@create_once
def add_site(request: HttpRequest, campaign: Campaign, kind: SiteKind) -> HttpResponse:
    form = (NewRegionForm if kind == "region" else NewSiteForm)(get_posted_data(request))
    if kind == "region":
        form.set_choices(terrain=get_terrain_choices(campaign.ruleset).items())
    if not form.is_valid():
        return render(request, "gm/prep/new_site.html", {"campaign": campaign, "form": form, "kind": kind})
    values = form.cleaned_data
    with edit_prep(campaign, f"adding {values['name']}") as context:
        site = context.add(Site(kind=kind, name=values["name"], is_pointy=values.get("is_pointy", False)))
        # These rows bypass the journal: undo archives the site, which is enough.
        if kind == "dungeon":
            insert_rows(campaign, [Level(site_id=site.id)])
        elif kind == "region":
            coordinates = product(range(1, values["columns"] + 1), range(1, values["rows"] + 1))
            terrain = values["terrain"]
            insert_rows(campaign, (Hex(site_id=site.id, column=x, row=y, terrain=terrain) for x, y in coordinates))
    return redirect("site", campaign.pk, site.id)


def build_selection_context(request: HttpRequest, campaign: Campaign, site_id: str) -> dict[str, Any]:
    """Return the panel for the query's `area` (the id of any row of the site) or `column` and `row`, on its `level`."""
    context = load_context(campaign)
    site, row_id, empty_coordinate = get_site_or_404(context, site_id), request.GET.get("area", ""), None
    if site.kind == "region" and (coordinate_form := AddHex(context, site, request.GET)).is_valid():
        coordinate = HexCoordinate(**coordinate_form.cleaned_data)
        region_hex = get_hexes(context, site.id, [coordinate]).get(coordinate)
        row_id, empty_coordinate = (region_hex.id, None) if region_hex else ("", coordinate)
    panel = build_panel_context(request, campaign, context, site, row_id, request.GET.get("level", ""))
    return {**panel, "empty_coordinate": empty_coordinate, "has_focus": "focus" in request.GET}


def render_site_map(campaign: Campaign, context: GameContext, site: Site, level: Level | None) -> str:
    view = build_gm_map(context, site.id, level_index=level.index if level else None, window="whole")
    if view and site.kind == "dungeon":
        # A small dungeon would otherwise fill the frame, and leave no ground to draw on.
        margin = min(MIN_DRAWING_WIDTH - view.bounds.width, MIN_DRAWING_HEIGHT - view.bounds.height) / 2
        view = replace(view, bounds=view.bounds.add_margin(max(0, margin)))
    return render_map(view, "prep-map", reverse("map_window", args=[campaign.pk]))


@require_safe
@require_campaign
def show_site(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    ensure_site_generated(campaign, site_id)
    panel = build_selection_context(request, campaign, site_id)
    map_markup = render_site_map(campaign, panel["context"], panel["site"], panel["level"])
    return render(request, "gm/prep/site.html", {**panel, "map_markup": map_markup})


@require_safe
@require_campaign
def show_site_map(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    context = load_context(campaign)
    site = get_site_or_404(context, site_id)
    level = find_shown_level(context, site, None, request.GET.get("level", ""))
    return HttpResponse(render_site_map(campaign, context, site, level))


@require_safe
@require_campaign
def show_site_panel(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    return render(request, "gm/prep/site_panel.html", build_selection_context(request, campaign, site_id))


@require_safe
@require_campaign
def redirect_to_layer(request: HttpRequest, campaign: Campaign, layer_id: str) -> HttpResponse:
    site_id = load_row_form(campaign, "layer", layer_id).row.site_id
    return redirect(f"{reverse('site', args=[campaign.pk, site_id])}?area={layer_id}")


@require_POST
@require_campaign
@create_once
def run_site_operation(request: HttpRequest, campaign: Campaign, site_id: str, operation_name: str) -> HttpResponse:
    """Apply an operation and return the panel. `current_area` and `current_level` say what the client shows."""
    site, operation_class = get_site_or_404(load_context(campaign), site_id), OPERATIONS.get(operation_name)
    if operation_class is None or operation_class.site_kind not in (None, site.kind):
        raise Http404
    selected_id, error_message = None, ""
    try:
        with edit_prep(campaign, operation_class.undo_label) as context:
            operation = operation_class(context, site, request.POST)
            if not operation.is_valid():
                raise RuleViolation(operation.get_error_text())
            selected_id = operation.apply()
    except RuleViolation as violation:
        error_message = str(violation)
    row_id, level_id = selected_id or request.POST.get("current_area", ""), request.POST.get("current_level", "")
    panel = build_panel_context(request, campaign, load_context(campaign), site, row_id, level_id)
    template_context = {
        **panel,
        "error_message": error_message,
        "has_focus": bool(selected_id and "focus" in request.POST),
    }
    response = render(request, "gm/prep/site_panel.html", template_context, status=422 if error_message else 201)
    return trigger_client_event(response, "prep:changed")
