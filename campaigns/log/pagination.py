"""Divides entries into pages of whole turns."""

from django.db.models import QuerySet
from msgspec import Struct

from campaigns.engine.events.base import HEADING_CATEGORIES
from campaigns.log.audience import Audience, EntryView, LoadedEntry, parse_number
from campaigns.models import LogEntry

PAGE_SIZE = 100
SHORT_PAGE_SIZE = 40


class LogPage(Struct, frozen=True):
    turns: list[list[EntryView]]  # newest first; each turn's entries are oldest first
    next_before: int | None  # the `before` parameter of the next page


def starts_turn(entry: LoadedEntry, previous: LoadedEntry, *, is_sparse: bool = False) -> bool:
    """`is_sparse` is for entries picked from many turns, where a change of location also starts a group."""
    has_moved = is_sparse and (entry.area_id, entry.layer_id) != (previous.area_id, previous.layer_id)
    is_new_session = entry.view.session_number != previous.view.session_number
    return has_moved or is_new_session or entry.view.category in HEADING_CATEGORIES


def group_into_turns(entries: list[LoadedEntry], *, is_sparse: bool = False) -> list[list[EntryView]]:
    """Both `entries` and the returned turns are newest first."""
    turns: list[list[EntryView]] = []
    for index, entry in enumerate(entries):
        if not index or starts_turn(entries[index - 1], entry, is_sparse=is_sparse):
            turns.append([])
        turns[-1].insert(0, entry.view)
    return turns


def filter_before(audience: Audience, entries: QuerySet[LogEntry], before: str) -> QuerySet[LogEntry]:
    # An entry that was revealed later has a high public number, but keeps its position in the log.
    matches = LogEntry.objects.filter(campaign=audience.campaign, **{audience.number_column: parse_number(before)})
    number = parse_number(before) and matches.values_list("number", flat=True).first()
    return entries.filter(number__lt=number) if number else entries


def load_page(
    audience: Audience, entries: QuerySet[LogEntry], size: int, *, is_sparse: bool
) -> tuple[LogPage, list[LoadedEntry]]:
    """A turn that the page would cut goes whole to the next page."""
    loaded_entries = audience.load_entries(entries.order_by("-number"), size + 1)
    turns, has_more = group_into_turns(loaded_entries, is_sparse=is_sparse), len(loaded_entries) > size
    if has_more:
        turns = turns[:-1] or [turns[0][1:]]
    return LogPage(turns, turns[-1][0].number if has_more else None), loaded_entries


def load_turn_of_entry(audience: Audience, number: int) -> list[EntryView]:
    """Return the turn that holds an entry, or an empty list if the audience has no such entry."""
    matches = audience.load_entries(
        audience.get_entries(include_undone=True).filter(**{audience.number_column: number}), 1
    )
    if not matches:
        return []
    entries, order = audience.get_entries(), matches[0].order
    earlier = audience.load_entries(entries.filter(number__lt=order).order_by("-number"), SHORT_PAGE_SIZE)
    later = audience.load_entries(entries.filter(number__gt=order).order_by("number"), SHORT_PAGE_SIZE)
    return next(turn for turn in group_into_turns(later[::-1] + matches + earlier) if matches[0].view in turn)
