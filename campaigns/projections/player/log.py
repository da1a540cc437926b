"""The log as the players read it: published events, under the names that they know now."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.engine.context import GameContext
from campaigns.engine.events.base import ImportedMessage
from campaigns.engine.rows import MutableRow, Row
from campaigns.engine.state import Area, Site
from campaigns.log.audience import Audience, SubjectKind, parse_number
from campaigns.log.messages import LocationNames, render_event
from campaigns.log.search_text import normalize_text
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign, Disclosure, GameSession, LogEntry
from campaigns.models.log import ThreadSummary
from campaigns.projections.player.maps import build_player_map
from campaigns.projections.player.names import get_player_area_name, get_player_location_names, get_player_site_name


class PlayerNames:
    """Memoizes the players' names for the locations of many entries."""

    def __init__(self, context: GameContext) -> None:
        self.context = context
        self.names: dict[tuple[str | None, ...], LocationNames] = {}

    def prefetch(self, rows: Sequence[dict[str, Any]]) -> None:
        locations = {self._get_location(values) for values in rows} - self.names.keys()
        for row_type, index in ((Site, 0), (Area, 1)):
            if row_ids := {location[index] for location in locations} - {None}:
                self.context.find_including_archived(row_type, id=tuple(row_ids))
        self.names |= {location: get_player_location_names(self.context, *location) for location in locations}

    def get(self, values: dict[str, Any]) -> LocationNames:
        return self.names[self._get_location(values)]

    def _get_location(self, values: dict[str, Any]) -> tuple[str | None, str | None, str | None]:
        return values["site_id"], values["player_area_id"], values["layer_id"]


class PlayerAudience(Audience):
    """The players' URLs name a row by the number of a public entry about it, never by its id."""

    is_gm = False
    number_column = "public_number"
    event_column = "public_event"
    search_column = "public_search_text"
    area_column = "player_area_id"

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.player_names = PlayerNames(self.context)

    def filter_readable(self, entries: QuerySet[LogEntry], *, include_undone: bool = False) -> QuerySet[LogEntry]:
        return entries.filter(public_event__isnull=False, public_number__isnull=False)

    def prefetch_rows(self, rows: Sequence[dict[str, Any]]) -> None:
        self.player_names.prefetch(rows)

    def build_view_fields(self, values: dict[str, Any]) -> dict[str, Any]:
        event, names = values["public_event"], self.player_names.get(values)
        stored_name = event.location_name if isinstance(event, ImportedMessage) else ""
        return {"message": render_event(event, names), "location_name": stored_name or names.area}

    def get_name(self, row: Row) -> str:
        if isinstance(row, MutableRow):
            return row.name
        if isinstance(row, Site):
            return get_player_site_name(self.context, row)
        if isinstance(row, Area):
            return get_player_area_name(self.context, row)
        return get_player_location_names(self.context, getattr(row, "site_id", None), None, row.id).area

    def create_reference(self, row_id: str, entry_number: int) -> str:
        return str(entry_number)

    def resolve_reference(self, kind: SubjectKind, reference: str) -> str | None:
        entries = self.get_entries().filter(public_number=parse_number(reference))
        row_id: str | None = next(iter(entries.values_list(self.get_subject_column(kind), flat=True)), None)
        return row_id

    def build_route_map(self, site_id: str, area_ids: Sequence[str]) -> MapView | None:
        if self.campaign.is_blanked:
            return None
        return build_player_map(self.context, site_id, route=area_ids, has_party=False)

    @cached_property
    def known_names(self) -> dict[str, str]:
        """The normalized names that the players know, by row id."""
        disclosures = Disclosure.objects.filter(site__campaign=self.campaign, is_current=True, key__startswith="name:")
        return {
            key.removeprefix("name:"): normalize_text(name or "")
            for key, name in disclosures.values_list("key", "value")
        }

    def match_location_names(self, term: str) -> Q | None:
        row_ids = [row_id for row_id, name in self.known_names.items() if term in name]
        return Q(player_area_id__in=row_ids) | Q(layer_id__in=row_ids, player_area_id=None) if row_ids else None

    def get_open_threads(self, session: GameSession) -> list[ThreadSummary]:
        return []
