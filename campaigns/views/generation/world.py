"""The pages of records, and "Before next session"."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns import models
from campaigns.engine.context import GameContext
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.state import Site, Thread
from campaigns.engine.world.links import RECORD_LINK_PATTERN
from campaigns.engine.world.listing import KIND_NAMES, RECORD_KINDS, ListedRecord, get_record_texts, is_listed
from campaigns.engine.world.state import Creature, Faction, Trace
from campaigns.log.recap import build_recap
from campaigns.log.sessions import get_last_finished_number
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.gm import records
from campaigns.projections.gm.briefing import build_briefing
from campaigns.projections.gm.log import GmAudience
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.prep.rows import load_row_form
from campaigns.views.submissions import create_once

PAGE_SIZE = 100


def _get_site_or_404(context: GameContext, site_id: str) -> Site:
    if site := context.get_or_none(Site, site_id):
        return site
    raise Http404


@require_safe
@require_campaign
def list_records(request: HttpRequest, campaign: Campaign, site_id: str, kind: str) -> HttpResponse:
    context = load_context(campaign)
    site = _get_site_or_404(context, site_id)
    if kind not in RECORD_KINDS:
        raise Http404
    row_ids = records.query_records(campaign, kind).filter(Q(site_id=site_id)).order_by("is_archived", "id")
    page = Paginator(row_ids.values_list("id", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = context.find_including_archived(RECORD_KINDS[kind].row_type, id=tuple(page))
    template_context = {
        "campaign": campaign,
        "site": site,
        "kind": kind,
        "kinds": RECORD_KINDS,
        "page": page,
        "lines": records.build_record_lines(context, sorted(rows, key=lambda row: row.is_archived)),
    }
    return render(request, "gm/world/records.html", template_context)


def _create_record(context: GameContext, kind: str, site_id: str, area_id: str | None) -> ListedRecord:
    if kind in ("rumour", "thread"):
        return Thread(kind="rumour" if kind == "rumour" else "custom", site_id=site_id, area_id=area_id)
    if kind == "faction":
        return Faction(site_id=site_id, name="New faction", lair_area_id=area_id)
    if kind == "creature":
        return Creature(site_id=site_id, name="creature", area_id=area_id)
    fields: dict[str, Any] = {"site_id": site_id, "area_id": area_id}
    if RECORD_KINDS[kind].row_type is Trace:
        fields["game_time_minutes"] = context.party.game_time_minutes
    return RECORD_KINDS[kind].row_type(**fields)


@require_POST
@require_campaign
@create_once
def add_record(request: HttpRequest, campaign: Campaign, site_id: str) -> HttpResponse:
    """Without a posted `area_id`, a record that needs an area starts in the site's first."""
    site, kind = _get_site_or_404(load_context(campaign), site_id), request.POST.get("kind", "")
    if kind not in (*RECORD_KINDS, "rumour"):
        raise Http404
    areas = models.Area.objects.filter(site_id=site_id, is_archived=False).values_list("id", flat=True)
    area_id = request.POST.get("area_id") or None
    if area_id and not (area_id.isalnum() and areas.filter(id=area_id).exists()):
        raise Http404
    if kind in ("feature", "hazard", "secret", "trace") and not (area_id := area_id or areas.first()):
        messages.error(request, f"A {kind} needs a room, hex or location to be in, and {site.name} has none yet.")
        return redirect("records", campaign.pk, site_id, kind)
    with edit_prep(campaign, f"adding a {kind}") as context:
        record = context.add(_create_record(context, kind, site_id, area_id))
    return redirect("record", campaign.pk, KIND_NAMES[type(record)], record.id)


@require_safe
@require_campaign
def show_record(request: HttpRequest, campaign: Campaign, kind: str, row_id: str) -> HttpResponse:
    form = load_row_form(campaign, kind, row_id)
    if kind not in RECORD_KINDS or not is_listed(form.row):
        raise Http404
    template_context = {
        "campaign": campaign,
        "form": form,
        "kind_title": RECORD_KINDS[kind].title,
        "line": records.build_record_lines(form.context, [form.row])[0],
        "linked_texts": [text for text in get_record_texts(form.row).values() if RECORD_LINK_PATTERN.search(text)],
        "related_lines": records.build_record_lines(form.context, records.find_related_records(form.context, form.row)),
        "entries": records.find_record_entries(campaign, form.row),
    }
    return render(request, "gm/world/record.html", template_context)


@require_safe
@require_campaign
def follow_record_link(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Go to the record, area or site called `name`. A record in the party's site is preferred."""
    name = request.GET.get("name", "").replace("\0", "").strip()[:MAX_NAME_LENGTH]
    context = load_context(campaign)
    if not name:
        raise Http404
    condition = Q(name__iexact=name, is_archived=False)
    for scope in (Q(site_id=context.party.site_id), Q()):
        for kind in RECORD_KINDS:
            if record := records.query_records(campaign, kind).filter(condition, scope).first():
                return redirect("record", campaign.pk, kind, record.pk)
        if area := models.Area.objects.filter(condition, scope, campaign=campaign).first():
            return redirect(reverse("site", args=[campaign.pk, area.site_id], query={"area": area.pk}))
    if site := models.Site.objects.filter(condition, campaign=campaign).first():
        return redirect("site", campaign.pk, site.pk)
    messages.error(request, f"No record, area or place is called “{name}”.")
    return redirect("prep", campaign.pk)


@require_safe
@require_campaign
def show_briefing(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    template_context = {
        "campaign": campaign,
        "briefing": build_briefing(load_context(campaign)),
        "recap": build_recap(GmAudience(campaign), get_last_finished_number(campaign), map_count=0),
    }
    return render(request, "gm/world/briefing.html", template_context)
