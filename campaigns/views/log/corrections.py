"""Correcting, starring, hiding and revealing an entry. With htmx, each replaces the entry in place."""

from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from campaigns.forms.log import CorrectionForm
from campaigns.log.audience import EntryView
from campaigns.log.publishing import get_player_event
from campaigns.models import Campaign, LogEntry
from campaigns.projections.gm.log import GmAudience
from campaigns.realtime.broadcast import broadcast_state
from campaigns.services.corrections import Wording, correct_entry, edit_entry, get_wording
from campaigns.views.access import require_campaign
from campaigns.views.log.pages import render_log_page

# The field that each mark sets, and its value.
MARKS = {
    "star": ("is_starred", True),
    "unstar": ("is_starred", False),
    "hide": ("is_hidden", True),
    "reveal": ("is_hidden", False),
}


def _load_entry_view(audience: GmAudience, number: int) -> EntryView:
    for entry in audience.load_entries(audience.get_entries(include_undone=True).filter(number=number), 1):
        return entry.view
    raise Http404


def _render_entry(
    request: Any, campaign: Campaign, number: int, template_name: str = "log/entry_fragment.html"
) -> HttpResponse:
    audience = GmAudience(campaign)
    entry = _load_entry_view(audience, number)
    if not request.htmx:
        return redirect("entry", campaign.pk, number)
    return render_log_page(request, audience, template_name, entry=entry)


def _get_initial_values(entry: LogEntry, view: EntryView, *, is_writing_in: bool) -> dict[str, str]:
    title, detail = get_wording(entry.event, view.message)
    player_title, player_detail = get_wording(get_player_event(entry), view.player_message or view.message)
    has_same_words = is_writing_in or not view.player_message or get_player_event(entry) == entry.event
    player_choice = "nothing" if entry.is_hidden else "same" if has_same_words else "own"
    return {
        "title": title,
        "detail": detail,
        "player_choice": player_choice,
        "player_title": player_title,
        "player_detail": player_detail,
    }


@require_campaign
def edit_wording(request: Any, campaign: Campaign, number: int) -> HttpResponse:
    if "cancel" in request.GET:
        return _render_entry(request, campaign, number)
    audience = GmAudience(campaign)
    view, entry = _load_entry_view(audience, number), LogEntry.objects.get(campaign=campaign, number=number)
    initial = _get_initial_values(entry, view, is_writing_in="spoken" in request.GET)
    form = CorrectionForm(request.POST, initial=initial, auto_id=f"entry{number}_%s")
    if not form.is_valid():
        status = 422 if form.is_bound else 200
        return render_log_page(request, audience, "log/correction.html", status, form=form, number=number)
    wording = Wording(form.get_changed_value("title"), form.get_changed_value("detail"))
    player_wording = Wording(form.get_changed_value("player_title"), form.get_changed_value("player_detail"))
    with edit_entry(campaign, number) as entry:
        correct_entry(entry, wording, form.cleaned_data["player_choice"], player_wording)
    broadcast_state(campaign)
    return _render_entry(request, campaign, number)


@require_safe
@require_campaign
def preview_reveal(request: Any, campaign: Campaign, number: int) -> HttpResponse:
    return _render_entry(request, campaign, number, "log/reveal_preview.html")


@require_POST
@require_campaign
def mark_entry(request: Any, campaign: Campaign, number: int) -> HttpResponse:
    _load_entry_view(GmAudience(campaign), number)
    if request.POST.get("mark") not in MARKS:
        return HttpResponseBadRequest(f"`mark` must be one of {', '.join(MARKS)}.")
    with edit_entry(campaign, number) as entry:
        setattr(entry, *MARKS[request.POST["mark"]])
    broadcast_state(campaign)
    return _render_entry(request, campaign, number)
