"""The audience of a log page decides which entries exist, what they say and what things are called."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, ClassVar, Literal

from django.db.models import OuterRef, Q, QuerySet
from msgspec import Struct

from campaigns.engine.clock import format_game_time
from campaigns.engine.events.base import Category, LogEvent
from campaigns.engine.rows import Row
from campaigns.log.messages import LogMessage
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign, GameSession, LogEntry
from campaigns.models.log import ThreadSummary
from campaigns.models.repository import get_snapshot, load_context

BATCH_SIZE = 1000
SHARED_COLUMNS = (
    "number", "created_at", "is_starred", "session__number", "game_time_minutes", "party_id", "site_id", "layer_id",
    "character_id", "light", "food", "exhaustion",
)  # fmt: skip

# These words are part of the log's URLs.
SubjectKind = Literal["party", "place", "layer", "area", "character"]


class EntryView(Struct, frozen=True, kw_only=True):
    """An entry as a template gets it."""

    number: int  # in the audience's own numbering
    category: Category
    message: LogMessage
    location_name: str
    location_link: tuple[SubjectKind, str] | None  # the kind and reference of its location's page
    game_time_minutes: int
    created_at: datetime
    session_number: int
    is_starred: bool
    # Only the GM's audience sets the remaining fields.
    is_hidden: bool = False
    was_published: bool = True
    is_undone: bool = False
    is_unwritten: bool = False  # the players' log lacks the text, which was spoken or never given
    player_message: LogMessage | None = None  # where it differs from `message`

    @property
    def game_time(self) -> str:
        return format_game_time(self.game_time_minutes)

    @property
    def title_punctuation(self) -> str:
        """What the title needs before the detail can follow on the same line."""
        return "." if self.message.title[-1:].isalnum() or self.message.title.endswith(")") else ""


class LoadedEntry(Struct, frozen=True, kw_only=True):
    """An entry with the event and ids that sort it, which stay on the server."""

    view: EntryView
    event: LogEvent
    order: int
    party_id: str | None
    site_id: str | None
    layer_id: str | None
    area_id: str | None
    character_id: str | None
    supplies: tuple[int, int, int]


class Audience(ABC):
    is_gm: ClassVar[bool]
    number_column: ClassVar[str]
    event_column: ClassVar[str]
    search_column: ClassVar[str]
    area_column: ClassVar[str]
    extra_columns: ClassVar[tuple[str, ...]] = ()

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        # A private copy of the snapshot, so that reading old entries does not fill the cache that play uses.
        self.context = load_context(campaign, snapshot=get_snapshot(campaign).with_changes([], [], []))

    @abstractmethod
    def filter_readable(self, entries: QuerySet[LogEntry], *, include_undone: bool = False) -> QuerySet[LogEntry]: ...

    def get_entries(self, *, include_undone: bool = False) -> QuerySet[LogEntry]:
        return self.filter_readable(LogEntry.objects.filter(campaign=self.campaign), include_undone=include_undone)

    def build_entry_subquery(self, column: str) -> QuerySet[LogEntry]:
        """Select the entries whose `column` is the outer row, which must belong to the campaign.

        With a condition on the campaign too, SQLite would use that index and scan the whole log.
        """
        return self.filter_readable(LogEntry.objects.filter(**{column: OuterRef("pk")}))

    @abstractmethod
    def build_view_fields(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return `message`, `location_name` and any other fields of `EntryView` that depend on the audience."""

    @abstractmethod
    def get_name(self, row: Row) -> str: ...

    @abstractmethod
    def create_reference(self, row_id: str, entry_number: int) -> str:
        """Return how a URL names a row, given the number of an entry that concerns it."""

    @abstractmethod
    def resolve_reference(self, kind: SubjectKind, reference: str) -> str | None: ...

    @abstractmethod
    def build_route_map(self, site_id: str, area_ids: Sequence[str]) -> MapView | None: ...

    @abstractmethod
    def match_location_names(self, term: str) -> Q | None:
        """Return a condition for the entries whose location's name holds `term`, if `search_column` lacks it."""

    @abstractmethod
    def get_open_threads(self, session: GameSession) -> list[ThreadSummary]: ...

    def get_subject_column(self, kind: SubjectKind) -> str:
        return {"area": self.area_column, "place": "site_id"}.get(kind, f"{kind}_id")

    def load_entries(self, entries: QuerySet[LogEntry], limit: int) -> list[LoadedEntry]:
        columns = {*SHARED_COLUMNS, self.number_column, self.event_column, self.area_column, *self.extra_columns}
        rows = list(entries.values(*columns)[:limit])
        self.prefetch_rows(rows)
        return [self._build_entry(values) for values in rows]

    @abstractmethod
    def prefetch_rows(self, rows: Sequence[dict[str, Any]]) -> None:
        """Load at once whatever `build_view_fields` reads for these entries."""

    def iterate_entries(self, entries: QuerySet[LogEntry]) -> Iterator[LoadedEntry]:
        """Yield `entries` in order, holding one batch at a time and no cursor."""
        last_number = 0
        while True:
            batch = self.load_entries(entries.filter(number__gt=last_number).order_by("number"), BATCH_SIZE)
            yield from batch
            if len(batch) < BATCH_SIZE:
                return
            last_number = batch[-1].order

    def _build_entry(self, values: dict[str, Any]) -> LoadedEntry:
        number, event, area_id = values[self.number_column], values[self.event_column], values[self.area_column]
        kind: SubjectKind = "area" if area_id else "layer"
        location_id = area_id or values["layer_id"]
        view = EntryView(
            number=number,
            category=event.get_category(),
            location_link=(kind, self.create_reference(location_id, number)) if location_id else None,
            game_time_minutes=values["game_time_minutes"],
            created_at=values["created_at"],
            session_number=values["session__number"],
            is_starred=values["is_starred"],
            **self.build_view_fields(values),
        )
        return LoadedEntry(
            view=view,
            event=event,
            order=values["number"],
            party_id=values["party_id"],
            site_id=values["site_id"],
            layer_id=values["layer_id"],
            area_id=area_id,
            character_id=values["character_id"],
            supplies=(values["light"], values["food"], values["exhaustion"]),
        )


def parse_number(text: str) -> int:
    """Return 0 for any `text` that cannot be the number of an entry or a session."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
