"""Naming, starting and ending game sessions, and putting a recap on the players' screen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from campaigns.actions.editing import edit_campaign
from campaigns.engine.errors import RuleViolation
from campaigns.forms.log import SessionForm
from campaigns.log import sessions
from campaigns.log.publishing import show_recap
from campaigns.models import Campaign, GameSession
from campaigns.realtime.broadcast import broadcast_state
from campaigns.views.access import require_campaign


@require_campaign
def edit_session(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    session = get_object_or_404(GameSession, campaign=campaign, number=number)
    form = SessionForm(request.POST, initial={"name": session.name, "summary": session.summary})
    if not form.is_valid():
        variables = {"campaign": campaign, "form": form, "number": number, "nav_section": "log"}
        return render(request, "log/session_form.html", variables, status=422 if form.is_bound else 200)
    with edit_campaign(campaign):
        GameSession.objects.filter(pk=session.pk).update(**form.cleaned_data)
    broadcast_state(campaign)
    return redirect("session", campaign.pk, number)


@require_POST
@require_campaign
def start_or_end_session(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    is_ending = "end" in request.POST
    with edit_campaign(campaign):
        (sessions.end_session if is_ending else sessions.start_session)(campaign)
    broadcast_state(campaign)
    if campaign.current_session:
        result = "has ended. The next starts when play does" if is_ending else "has begun"
        messages.success(request, f"Session {campaign.current_session.number} {result}.")
    return redirect("sessions", campaign.pk)


@require_POST
@require_campaign
def set_screen_recap(request: HttpRequest, campaign: Campaign, number: int) -> HttpResponse:
    get_object_or_404(GameSession, campaign=campaign, number=number)
    try:
        with edit_campaign(campaign):
            if "remove" in request.POST:
                campaign.recap_session = None
            else:
                show_recap(campaign, number)
    except RuleViolation as error:
        messages.error(request, str(error))
    else:
        broadcast_state(campaign)
    return redirect("session", campaign.pk, number)
