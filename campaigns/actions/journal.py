"""Undo and redo. The journal holds (row, field, before, after), so no action has undo code of its own."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec
from django.db.models import QuerySet

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.dungeon.state import Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.party.state import Party
from campaigns.engine.rows import Row
from campaigns.engine.state import Area, Site
from campaigns.engine.unit_of_work import Change
from campaigns.log.publishing import publish_pending_entries
from campaigns.models import Campaign, JournalRecord, LogEntry
from campaigns.models.snapshot import get_row_models

History = JournalRecord.History
State = JournalRecord.State

# Per history. It bounds undo, and is far more than the requests that can pass before a retry.
RETAINED_RECORD_COUNT = 1000
PRUNE_INTERVAL = 100


def get_records(campaign: Campaign, history: History) -> QuerySet[JournalRecord]:
    return JournalRecord.objects.filter(campaign=campaign, history=history)


def _get_replayable_records(campaign: Campaign, history: History, *, is_undo: bool) -> QuerySet[JournalRecord]:
    """Return the records in the order in which undo, or redo, takes them."""
    records = get_records(campaign, history).filter(state=State.APPLIED if is_undo else State.UNDONE)
    return records.order_by("-revision" if is_undo else "revision")


def get_next_label(campaign: Campaign, history: History, *, is_undo: bool) -> str:
    return _get_replayable_records(campaign, history, is_undo=is_undo).values_list("label", flat=True).first() or ""


def discard_undone_records(campaign: Campaign, history: History) -> None:
    get_records(campaign, history).filter(state=State.UNDONE).update(state=State.FINAL, changes=[])


def clear_history(campaign: Campaign) -> None:
    """End undo and redo, in play and in prep. The caller saves `campaign`."""
    JournalRecord.objects.filter(campaign=campaign).exclude(state=State.FINAL).update(state=State.FINAL, changes=[])
    campaign.undo_label = campaign.redo_label = ""


def prune_records(campaign: Campaign, history: History) -> None:
    if campaign.revision % PRUNE_INTERVAL == 0:
        records = get_records(campaign, history)
        revisions = records.order_by("-revision").values_list("revision", flat=True)
        for revision in revisions[RETAINED_RECORD_COUNT : RETAINED_RECORD_COUNT + 1]:
            records.filter(revision__lte=revision).delete()


def validate_play_changes(changes: Iterable[Change]) -> None:
    for change in changes:
        if change.field != "is_archived" and change.field not in get_row_models()[change.row_type].PLAY_FIELDS:
            raise TypeError(f"{change.row_type}.{change.field} is prep, which a play action must not change.")


def replay_record(campaign: Campaign, context: GameContext, history: History, *, is_undo: bool) -> str:
    """Apply the next undo or redo to `context` and to the log, and return its label. The caller saves the rows."""
    record = _get_replayable_records(campaign, history, is_undo=is_undo).first()
    if not record:
        raise RuleViolation(f"There is nothing to {'undo' if is_undo else 'redo'}.")
    _apply_changes(context, record.changes, is_undo=is_undo)
    JournalRecord.objects.filter(pk=record.pk).update(state=State.UNDONE if is_undo else State.APPLIED)
    if record.entry_count_after > record.entry_count_before:
        numbers = (record.entry_count_before + 1, record.entry_count_after)
        LogEntry.objects.filter(campaign=campaign, number__range=numbers).update(is_undone=is_undo, is_pending=True)
        publish_pending_entries(campaign)
    return record.label


@cache
def _get_field_types(row_type: type[Row]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(row_type)}


def _apply_changes(context: GameContext, changes: Iterable[Change], *, is_undo: bool) -> None:
    values_by_row: dict[tuple[type[Row], str], dict[str, Any]] = defaultdict(dict)
    for change in changes:
        row_type = get_row_models()[change.row_type].ROW_TYPE
        value = change.before if is_undo else change.after
        field_type = _get_field_types(row_type)[change.field]
        values_by_row[row_type, change.row_id][change.field] = msgspec.convert(value, field_type)
    for (row_type, row_id), values in values_by_row.items():
        context.update(context.get(row_type, row_id), **values)


def find_archived_party_references(context: GameContext) -> list[Row]:
    """Return the archived rows that a party's position depends on, and the party in play if that is archived."""
    rows: list[Row | None] = []
    for party in context.find_including_archived(Party):
        if party.is_in_play or not party.is_archived:
            rows += [party, context.get_or_none(Site, party.site_id), context.get_or_none(DelveLayer, party.layer_id)]
            for area_id in (party.area_id, party.entrance_hex_id, party.believed_hex_id):
                if area := context.get_or_none(Area, area_id):
                    level = context.get(Level, area.level_id) if isinstance(area, Room) else None
                    rows += [area, level, context.get(Site, area.site_id)]
    return [row for row in rows if row and row.is_archived]
