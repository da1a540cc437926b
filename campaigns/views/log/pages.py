from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.log.audience import Audience, SubjectKind, parse_number
from campaigns.log.filters import filter_log
from campaigns.log.pagination import load_turn_of_entry
from campaigns.log.recap import build_recap
from campaigns.log.search import MAX_QUERY_LENGTH, highlight_terms
from campaigns.log.session_list import load_sessions_page
from campaigns.log.subject_page import load_subject_page
from campaigns.log.subjects import list_subjects
from campaigns.views.player.access import render_player_page


def render_log_page(
    request: HttpRequest, audience: Audience, template_name: str, status: int = 200, **variables: Any
) -> HttpResponse:
    campaign = audience.campaign

    def get_url(name: str, *arguments: object) -> str:
        if audience.is_gm:
            return reverse(name, args=[campaign.pk, *arguments])
        return reverse(f"player_{name}", args=[campaign.player_code, *arguments])

    variables = {
        "log_url": get_url,
        "is_gm": audience.is_gm,
        "highlight": partial(highlight_terms, terms=[]),
    } | variables
    if audience.is_gm:
        return render(request, template_name, {"campaign": campaign, "nav_section": "log", **variables}, status=status)
    return render_player_page(request, campaign, template_name, status=status, **variables)


def _get_next_page_url(request: HttpRequest, before: int | None) -> str:
    query = request.GET.copy()
    query["before"] = str(before)
    return f"?{query.urlencode()}" if before else ""


def show_log(request: HttpRequest, audience: Audience) -> HttpResponse:
    result = filter_log(audience, request.GET.dict())
    return render_log_page(
        request,
        audience,
        "log/log.html",
        result=result,
        next_page_url=_get_next_page_url(request, result.page.next_before),
        highlight=partial(highlight_terms, terms=result.terms),
        max_query_length=MAX_QUERY_LENGTH,
    )


def show_entry(request: HttpRequest, audience: Audience, number: int) -> HttpResponse:
    turn = load_turn_of_entry(audience, number)
    if not turn:
        raise Http404
    return render_log_page(request, audience, "log/entry.html", turn=turn, number=number)


def show_sessions(request: HttpRequest, audience: Audience) -> HttpResponse:
    sessions, next_before = load_sessions_page(audience, parse_number(request.GET.get("before", "")))
    next_page_url = _get_next_page_url(request, next_before)
    return render_log_page(request, audience, "log/sessions.html", sessions=sessions, next_page_url=next_page_url)


def show_session(request: HttpRequest, audience: Audience, number: int) -> HttpResponse:
    recap = build_recap(audience, number)
    if not recap:
        raise Http404
    return render_log_page(request, audience, "log/session.html", recap=recap)


def show_subjects(request: HttpRequest, audience: Audience) -> HttpResponse:
    kinds: tuple[SubjectKind, ...] = ("place", "party", "character")
    subjects = {kind: list(list_subjects(audience, kind).values()) for kind in kinds}
    return render_log_page(request, audience, "log/subjects.html", subjects=subjects)


def show_subject(request: HttpRequest, audience: Audience, kind: SubjectKind, reference: str) -> HttpResponse:
    result = load_subject_page(audience, kind, reference, request.GET.get("before", ""))
    if not result:
        raise Http404
    next_page_url = _get_next_page_url(request, result.page.next_before)
    return render_log_page(request, audience, "log/subject.html", result=result, next_page_url=next_page_url)
