"""The log as the GM reads it: every entry, where it truly happened, beside what the players get of it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.engine.events.base import SpokenEvent
from campaigns.engine.rows import MutableRow, PrepRow, Row
from campaigns.engine.state import Area
from campaigns.log.audience import Audience, SubjectKind
from campaigns.log.messages import LocationNames, render_event
from campaigns.log.sessions import summarize_open_threads
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign, GameSession, LogEntry
from campaigns.models.log import ThreadSummary
from campaigns.projections.gm.maps import build_gm_map
from campaigns.projections.player.log import PlayerNames


class GmAudience(Audience):
    is_gm = True
    number_column = "number"
    event_column = "event"
    search_column = "search_text"
    area_column = "area_id"
    extra_columns = (
        "player_event",
        "player_area_id",
        "public_number",
        "is_hidden",
        "is_undone",
        "site_name",
        "location_name",
    )

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.player_names = PlayerNames(self.context)

    def filter_readable(self, entries: QuerySet[LogEntry], *, include_undone: bool = False) -> QuerySet[LogEntry]:
        entries = entries.exclude(category="knowledge")
        return entries if include_undone else entries.filter(is_undone=False)

    def prefetch_rows(self, rows: Sequence[dict[str, Any]]) -> None:
        self.player_names.prefetch(rows)

    def build_view_fields(self, values: dict[str, Any]) -> dict[str, Any]:
        event = values["event"]
        player_event = values["player_event"] or event.to_player_event()
        message = render_event(event, LocationNames(values["site_name"], values["location_name"]))
        player_message = render_event(player_event, self.player_names.get(values))
        return {
            "message": message,
            "location_name": values["location_name"],
            "is_hidden": values["is_hidden"],
            "was_published": values["public_number"] is not None,
            "is_undone": values["is_undone"],
            "is_unwritten": isinstance(player_event, SpokenEvent) and player_event.delivery != "written",
            "player_message": None if player_message == message else player_message,
        }

    def get_name(self, row: Row) -> str:
        if isinstance(row, Area):
            return self.context.get_area_label(row)
        return (row.name if isinstance(row, PrepRow | MutableRow) else "") or "Unnamed"

    def create_reference(self, row_id: str, entry_number: int) -> str:
        return row_id

    def resolve_reference(self, kind: SubjectKind, reference: str) -> str | None:
        return reference if reference.isalnum() else None

    def build_route_map(self, site_id: str, area_ids: Sequence[str]) -> MapView | None:
        return build_gm_map(self.context, site_id, route=area_ids)

    def match_location_names(self, term: str) -> Q | None:
        return None

    def get_open_threads(self, session: GameSession) -> list[ThreadSummary]:
        next_session = GameSession.objects.filter(campaign=self.campaign, number=session.number + 1).first()
        threads: list[ThreadSummary] = (
            next_session.inherited_threads if next_session else summarize_open_threads(self.campaign)
        )
        return threads
