"""The game sessions that an audience knows of. Each lasts from the first entry that it can read to the last."""

from datetime import datetime
from typing import Any

from django.db.models import Exists, QuerySet, Subquery
from msgspec import Struct

from campaigns.log.audience import Audience, EntryView
from campaigns.models import GameSession

PAGE_SIZE = 20


class SessionView(Struct, frozen=True):
    number: int
    name: str
    summary: str
    started_at: datetime | None
    game_time_range: str
    is_running: bool

    @property
    def title(self) -> str:
        return format_session_title(self.number, self.name)


def format_session_title(number: int, name: str) -> str:
    return f"Session {number}: {name}" if name else f"Session {number}"


def get_known_sessions(audience: Audience) -> QuerySet[GameSession]:
    sessions = GameSession.objects.filter(campaign=audience.campaign).order_by("-number")
    return sessions if audience.is_gm else sessions.filter(Exists(audience.build_entry_subquery("session")))


def build_session_view(
    audience: Audience, session: GameSession, first: EntryView | None, last: EntryView | None
) -> SessionView:
    is_running = session.pk == audience.campaign.current_session_id and audience.campaign.is_session_running
    game_time_range = " to ".join(dict.fromkeys([first.game_time, last.game_time])) if first and last else ""
    started_at = first.created_at if first else None
    return SessionView(session.number, session.name, session.summary, started_at, game_time_range, is_running)


def load_sessions_page(audience: Audience, before_number: int) -> tuple[list[SessionView], int | None]:
    """Return a page of sessions, newest first, and the `before_number` of the next page."""
    numbers = audience.build_entry_subquery("session").values("number")
    queryset: QuerySet[Any] = get_known_sessions(audience).annotate(
        first_number=Subquery(numbers.order_by("number")[:1]), last_number=Subquery(numbers.order_by("-number")[:1])
    )
    sessions = list((queryset.filter(number__lt=before_number) if before_number else queryset)[: PAGE_SIZE + 1])
    end_numbers = [number for session in sessions for number in (session.first_number, session.last_number) if number]
    entries = audience.load_entries(audience.get_entries().filter(number__in=end_numbers), len(end_numbers))
    views = {entry.order: entry.view for entry in entries}
    page = [
        build_session_view(audience, session, views.get(session.first_number), views.get(session.last_number))
        for session in sessions[:PAGE_SIZE]
    ]
    return page, page[-1].number if len(sessions) > PAGE_SIZE else None
