"""The one write path for play: lock, validate the request, run the rule, store the result, raise the revision."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.db import IntegrityError

from campaigns.actions import journal
from campaigns.actions.journal import History, State
from campaigns.actions.parameters import extract_prefixed_values, parse_arguments
from campaigns.actions.registry import ACTIONS, CONTROLS, HISTORY_ACTIONS
from campaigns.actions.transactions import advance_revision, lock_campaign
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.log.publishing import append_entries, publish_pending_entries
from campaigns.log.sessions import start_session_if_due
from campaigns.models import Campaign, JournalRecord
from campaigns.models.repository import cache_snapshot, get_snapshot, load_context, save_rows
from campaigns.models.snapshot import CampaignSnapshot
from campaigns.models.statements import insert_instance


class StaleRevisionError(RuleViolation):
    pass


@dataclass(frozen=True)
class ActionRequest:
    action_name: str
    form: Mapping[str, str]  # the rule's parameters, typed dice as `dice.<name>`, and `override`
    request_id: str
    client_id: str
    base_revision: int  # the revision that the client showed

    def compute_fingerprint(self) -> str:
        """Return a value that both requests of a double click share, or "" if the action counts every time."""
        if self.action_name not in ACTIONS or not ACTIONS[self.action_name].is_idempotent:
            return ""
        content = repr((self.base_revision, self.action_name, sorted(self.form.items())))
        return hashlib.sha256(content.encode()).hexdigest()


class ActionResult(NamedTuple):
    campaign: Campaign
    context: GameContext  # for reading the committed state
    is_duplicate: bool  # the request had already run, and changed nothing now


def execute_action(owner_id: int | None, campaign_id: int, request: ActionRequest) -> ActionResult:
    """Run `request` on a campaign of `owner_id`. Raises `Campaign.DoesNotExist` or `RuleViolation`."""
    try:
        return _execute_request(owner_id, campaign_id, request)
    except IntegrityError, RuleViolation:
        # A repeated request id violates its unique constraint, unless the rules reject the repeat first.
        if not JournalRecord.objects.filter(campaign_id=campaign_id, request_id=request.request_id).exists():
            raise
    campaign = Campaign.objects.get(pk=campaign_id)
    return ActionResult(campaign, load_context(campaign), is_duplicate=True)


def _execute_request(owner_id: int | None, campaign_id: int, request: ActionRequest) -> ActionResult:
    with lock_campaign(campaign_id) as campaign:
        if campaign.owner_id is None or campaign.owner_id != owner_id:
            raise Campaign.DoesNotExist
        if request.base_revision != campaign.revision and _is_double_click(campaign, request):
            return ActionResult(campaign, load_context(campaign), is_duplicate=True)
        record = JournalRecord(
            campaign_id=campaign.pk,
            history=History.PLAY,
            state=State.FINAL,
            request_id=request.request_id,
            client_id=request.client_id,
            fingerprint=request.compute_fingerprint(),
            entry_count_before=campaign.entry_count,
        )
        snapshot = get_snapshot(campaign)
        if request.action_name in ACTIONS:
            snapshot = _run_rule(campaign, snapshot, request, record)
        elif request.action_name in HISTORY_ACTIONS:
            snapshot = _replay_history(campaign, snapshot, is_undo=request.action_name == "history.undo")
        elif request.action_name in CONTROLS:
            snapshot = _run_control(campaign, snapshot, request)
        else:
            raise RuleViolation("Crawl has no such action. Reload the page.")
        advance_revision(campaign)
        record.revision, record.entry_count_after = campaign.revision, campaign.entry_count
        insert_instance(record)
        journal.prune_records(campaign, History.PLAY)
    cache_snapshot(campaign, snapshot)
    return ActionResult(campaign, load_context(campaign, snapshot=snapshot), is_duplicate=False)


def _run_rule(
    campaign: Campaign, snapshot: CampaignSnapshot, request: ActionRequest, record: JournalRecord
) -> CampaignSnapshot:
    rule, typed_rolls = ACTIONS[request.action_name].rule, extract_prefixed_values(request.form, "dice")
    context = load_context(campaign, typed_rolls, override=bool(request.form.get("override")), snapshot=snapshot)
    start_session_if_due(campaign)
    record.label = rule(context, **parse_arguments(rule, request.form))
    record.changes, record.state = context.get_changes(), State.APPLIED
    journal.validate_play_changes(record.changes)
    if campaign.redo_label:
        journal.discard_undone_records(campaign, History.PLAY)
    campaign.undo_label, campaign.redo_label = record.label, ""
    if not all(entry.is_hidden for entry in context.new_entries):
        campaign.pointer = None
    return snapshot.with_changes(save_rows(campaign, context), *append_entries(campaign, context))


def _replay_history(campaign: Campaign, snapshot: CampaignSnapshot, *, is_undo: bool) -> CampaignSnapshot:
    context = load_context(campaign, snapshot=snapshot)
    label = journal.replay_record(campaign, context, History.PLAY, is_undo=is_undo)
    # Prep may have archived the room, site or party that the party returns to.
    for row in journal.find_archived_party_references(context):
        context.update(row, is_archived=False)
    next_label = journal.get_next_label(campaign, History.PLAY, is_undo=is_undo)
    campaign.undo_label, campaign.redo_label = (next_label, label) if is_undo else (label, next_label)
    return snapshot.with_changes(save_rows(campaign, context), [], None)


def _run_control(campaign: Campaign, snapshot: CampaignSnapshot, request: ActionRequest) -> CampaignSnapshot:
    control, was_blanked = CONTROLS[request.action_name], campaign.is_blanked
    control(campaign, **parse_arguments(control, request.form))
    if was_blanked:
        publish_pending_entries(campaign)
    return snapshot.with_changes([], [], None if was_blanked else [])


def _is_double_click(campaign: Campaign, request: ActionRequest) -> bool:
    """For a request on an older revision. Raises `StaleRevisionError` if another client has acted since."""
    records = journal.get_records(campaign, History.PLAY).filter(revision__gt=request.base_revision)
    pairs = list(records.values_list("client_id", "fingerprint"))
    if request.base_revision > campaign.revision or any(client_id != request.client_id for client_id, _ in pairs):
        raise StaleRevisionError("Another console acted first, so that was not done. This is how things stand now.")
    fingerprint = request.compute_fingerprint()
    return bool(fingerprint) and (request.client_id, fingerprint) in pairs
