"""The write path for everything other than play: prep, imports, house rules and corrections to the log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone
from msgspec.structs import replace

from campaigns.actions import journal
from campaigns.actions.journal import History, State
from campaigns.actions.transactions import advance_revision, lock_campaign
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.unit_of_work import Change
from campaigns.log.publishing import append_entries
from campaigns.log.sessions import start_session_if_due
from campaigns.models import Campaign, JournalRecord
from campaigns.models.repository import get_snapshot, load_context, save_rows

MERGE_INTERVAL = timedelta(seconds=30)


@contextmanager
def edit_campaign(
    campaign: Campaign, undo_label: str | Callable[[], str] = "", merge_key: str = ""
) -> Iterator[GameContext]:
    """Lock and refresh `campaign`; then store its columns, and the rows and events of the yielded context.

    With `undo_label`, the context's changes are one step of prep's undo; a callable is evaluated after the block.
    A step joins the previous one if both have the same `merge_key` and it follows within `MERGE_INTERVAL`.
    The block may also write through the ORM, which the context does not see and undo does not cover.
    """
    with lock_campaign(campaign.pk) as locked_campaign:
        _copy_columns(locked_campaign, campaign)
        can_merge = bool(merge_key) and timezone.now() - campaign.updated_at < MERGE_INTERVAL
        # A copy, so that uncommitted rows never enter the cache of the current revision.
        context = load_context(campaign, snapshot=get_snapshot(campaign).with_changes([], [], []))
        advance_revision(campaign)
        yield context
        entry_count_before = campaign.entry_count
        save_rows(campaign, context)
        if context.new_entries:
            start_session_if_due(campaign)
            append_entries(campaign, context)
        label = undo_label() if callable(undo_label) else undo_label
        if label and (changes := context.get_changes()):
            _record_step(campaign, label, changes, entry_count_before, merge_key, can_merge=can_merge)
        # A new time invalidates any snapshot that the block cached halfway through its writes.
        campaign.updated_at = timezone.now()
        _copy_columns(campaign, locked_campaign)


def _copy_columns(source: Campaign, target: Campaign) -> None:
    for field in Campaign._meta.concrete_fields:
        setattr(target, field.attname, getattr(source, field.attname))


def _record_step(
    campaign: Campaign, label: str, changes: list[Change], entry_count_before: int, merge_key: str, *, can_merge: bool
) -> None:
    journal.discard_undone_records(campaign, History.PREP)
    records = journal.get_records(campaign, History.PREP)
    previous = records.filter(revision=campaign.revision - 1, state=State.APPLIED, fingerprint=merge_key)
    if can_merge and (record := previous.first()):
        changes, entry_count_before = _merge_changes(record.changes, changes), record.entry_count_before
        record.delete()
    JournalRecord.objects.create(
        campaign=campaign,
        revision=campaign.revision,
        history=History.PREP,
        state=State.APPLIED,
        request_id=f"prep:{campaign.revision}",
        fingerprint=merge_key,
        label=label,
        changes=changes,
        entry_count_before=entry_count_before,
        entry_count_after=campaign.entry_count,
    )
    journal.prune_records(campaign, History.PREP)


def _merge_changes(earlier_changes: list[Change], later_changes: list[Change]) -> list[Change]:
    merged = {(change.row_id, change.field): change for change in earlier_changes}
    for change in later_changes:
        earlier_change = merged.get((change.row_id, change.field), change)
        merged[change.row_id, change.field] = replace(change, before=earlier_change.before)
    return list(merged.values())


def replay_prep_step(campaign: Campaign, *, is_undo: bool) -> str:
    """Undo or redo one step of prep, and return its label."""
    with edit_campaign(campaign) as context:
        label = journal.replay_record(campaign, context, History.PREP, is_undo=is_undo)
        if journal.find_archived_party_references(context):
            raise RuleViolation(f"A party stands in what that would remove ({label}). Move the party out first.")
    return label


def get_prep_labels(campaign: Campaign) -> tuple[str, str]:
    """Return what prep's undo and redo would apply; each is empty if there is nothing."""
    undo_label, redo_label = (
        journal.get_next_label(campaign, History.PREP, is_undo=is_undo) for is_undo in (True, False)
    )
    return undo_label, redo_label
