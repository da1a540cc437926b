"""Prep's own undo and redo."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from campaigns.actions.editing import get_prep_labels
from campaigns.engine.errors import RuleViolation
from campaigns.models import Campaign
from campaigns.services.prep.edits import replay_prep_edit
from campaigns.views.access import require_campaign
from campaigns.views.submissions import create_once


def render_history(request: HttpRequest, campaign: Campaign, message: str = "", status: int = 200) -> HttpResponse:
    undo_label, redo_label = get_prep_labels(campaign)
    template_context = {"campaign": campaign, "undo_label": undo_label, "redo_label": redo_label, "message": message}
    return render(request, "gm/prep/history.html", template_context, status=status)


@require_safe
@require_campaign
def show_history(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_history(request, campaign)


@require_POST
@require_campaign
@create_once
def apply_history_step(request: HttpRequest, campaign: Campaign, is_undo: bool) -> HttpResponse:
    try:
        label = replay_prep_edit(campaign, is_undo=is_undo)
    except RuleViolation as violation:
        return render_history(request, campaign, str(violation), status=422)
    response = render_history(request, campaign, f"{'Undid' if is_undo else 'Redid'} {label}.", status=201)
    return trigger_client_event(response, "prep:history")
