"""Records as lines of a list, with where each is and what is known of it."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet
from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.state import Area, Thread
from campaigns.engine.world import listing
from campaigns.engine.world.listing import RECORD_KINDS, ListedRecord
from campaigns.engine.world.state import Creature, Faction, Trace
from campaigns.log.audience import EntryView
from campaigns.log.search import search_entries
from campaigns.models import Campaign, RowModel
from campaigns.models.snapshot import get_row_models
from campaigns.projections.gm.log import GmAudience

MAX_ENTRY_COUNT = 20
MAX_RELATED_COUNT = 20
# The SQL form of `listing.is_listed`.
UNLISTED_CONDITIONS = {"thread": Q(kind="complication"), "hazard": Q(is_quoted=True)}


class RecordLine(Struct, frozen=True):
    row: ListedRecord
    kind: str
    title: str
    state: str
    area_id: str | None
    area_label: str


def query_records(campaign: Campaign, kind: str) -> QuerySet[RowModel]:
    model = get_row_models()[RECORD_KINDS[kind].row_type.__name__]
    return model._default_manager.filter(campaign=campaign).exclude(UNLISTED_CONDITIONS.get(kind, Q(pk=None)))


def build_record_lines(context: GameContext, records: Iterable[ListedRecord]) -> list[RecordLine]:
    pairs = [(record, listing.get_record_area_id(record)) for record in records]
    area_ids = tuple(sorted({area_id for _, area_id in pairs if area_id}))
    areas = context.find_including_archived(Area, id=area_ids) if area_ids else []
    labels = {area.id: context.get_area_label(area) for area in areas}
    return [
        RecordLine(
            record,
            listing.KIND_NAMES[type(record)],
            listing.get_record_title(record),
            listing.format_record_state(record),
            area_id,
            labels.get(area_id or "", ""),
        )
        for record, area_id in pairs
    ]


def find_area_records(context: GameContext, area: Area) -> list[ListedRecord]:
    records: list[ListedRecord] = []
    for kind in RECORD_KINDS.values():
        # Neither of these is located by `area_id` alone.
        filters = {"site_id": area.site_id} if kind.row_type in (Faction, Creature) else {"area_id": area.id}
        records += context.find(kind.row_type, **filters)
    return [row for row in records if listing.is_listed(row) and listing.get_record_area_id(row) == area.id]


def find_related_records(context: GameContext, record: ListedRecord) -> list[ListedRecord]:
    """Return a faction's members or a creature's traces, and the open threads that link to the record."""
    related: list[ListedRecord] = []
    if isinstance(record, Faction):
        related += context.find(Creature, faction_id=record.id)
    if isinstance(record, Creature):
        related += sorted(context.find(Trace, creature_id=record.id), key=lambda trace: -trace.game_time_minutes)
    threads = context.find(Thread, kind=("custom", "plan", "rumour"), is_resolved=False)
    linking_threads = [row for row in threads if f"[[{record.name}]]".casefold() in row.text.casefold()]
    return [*linking_threads, *related][:MAX_RELATED_COUNT]


def find_record_entries(campaign: Campaign, record: ListedRecord) -> list[EntryView]:
    """Return the latest log entries that name the record or, if it has no name, quote its first text."""
    phrases = [record.name or next(iter(listing.get_record_texts(record).values()), "")]
    if isinstance(record, Creature):
        phrases += [record.plural_name, record.appearance]
    audience = GmAudience(campaign)
    entries = {entry.number: entry for phrase in phrases for entry in search_entries(audience, phrase, MAX_ENTRY_COUNT)}
    return sorted(entries.values(), key=lambda entry: -entry.number)[:MAX_ENTRY_COUNT]
