from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import URLPattern, URLResolver, path, re_path
from django.views.decorators.http import require_safe

from campaigns.log.audience import Audience
from campaigns.log.subjects import SUBJECT_TYPES
from campaigns.models import Campaign
from campaigns.projections.gm.log import GmAudience
from campaigns.projections.player.log import PlayerAudience
from campaigns.views.access import View, require_campaign
from campaigns.views.log import corrections, downloads, pages, sessions
from campaigns.views.player.access import require_player_link


def _create_reading_patterns(
    guard: Callable[[View], View], audience_type: type[Audience], name_prefix: str
) -> list[URLPattern]:
    """`guard` resolves the URL's campaign, and rejects a request that may not read it as `audience_type`."""

    def bind_audience(page: View) -> View:
        @wraps(page)
        def call_page(request: HttpRequest, campaign: Campaign, **arguments: Any) -> HttpResponseBase:
            return page(request, audience_type(campaign), **arguments)

        return require_safe(guard(call_page))

    extension = rf"\.(?P<extension>{'|'.join(downloads.FORMATS)})$"
    routes: list[tuple[str, View, str]] = [
        ("^log/$", pages.show_log, "log"),
        ("^sessions/$", pages.show_sessions, "sessions"),
        ("^about/$", pages.show_subjects, "subjects"),
        (rf"^about/(?P<kind>{'|'.join(SUBJECT_TYPES)})/(?P<reference>[-\w]+)/$", pages.show_subject, "subject"),
        (f"^log{extension}", downloads.download_log, "export_log"),
        (f"^sessions/(?P<number>[0-9]{{1,9}}){extension}", downloads.download_log, "export_session"),
    ]
    return [
        *(re_path(route, bind_audience(page), name=name_prefix + name) for route, page, name in routes),
        path("log/<int:number>/", bind_audience(pages.show_entry), name=f"{name_prefix}entry"),
        path("sessions/<int:number>/", bind_audience(pages.show_session), name=f"{name_prefix}session"),
    ]


campaign_urlpatterns: list[URLPattern | URLResolver] = [
    *_create_reading_patterns(require_campaign, GmAudience, ""),
    path("log/<int:number>/correct/", corrections.edit_wording, name="correct_entry"),
    path("log/<int:number>/reveal/", corrections.preview_reveal, name="preview_reveal"),
    path("log/<int:number>/mark/", corrections.mark_entry, name="mark_entry"),
    path("sessions/start-or-end/", sessions.start_or_end_session, name="start_or_end_session"),
    path("sessions/<int:number>/edit/", sessions.edit_session, name="edit_session"),
    path("sessions/<int:number>/show/", sessions.set_screen_recap, name="set_screen_recap"),
]
player_urlpatterns = _create_reading_patterns(require_player_link, PlayerAudience, "player_")
