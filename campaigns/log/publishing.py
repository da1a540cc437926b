"""Stores new entries, and keeps what the players get in step with the log.

An entry's published columns and its `Disclosure` rows are derived from its other columns. While the screen is
blanked they are left as they are, and entries that change are marked as pending.
"""

from collections.abc import Sequence
from itertools import batched

from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from msgspec.structs import asdict

from campaigns.engine.context import GameContext
from campaigns.engine.entries import NewEntry, StoredEntry
from campaigns.engine.events.base import EventScope, LogEvent
from campaigns.engine.events.travel import BearingsFound
from campaigns.engine.knowledge import Fact
from campaigns.log.search_text import compute_search_text
from campaigns.log.sessions import extend_session, set_recap
from campaigns.models import Campaign, Disclosure, LogEntry
from campaigns.models.statements import insert_instance

BATCH_SIZE = 500
PUBLISHED_FIELDS = ("public_event", "public_number", "public_search_text", "is_pending")


def get_player_event(entry: LogEntry) -> LogEvent:
    """Return what the players get of `entry` unless it is hidden or undone."""
    player_event: LogEvent = entry.player_event or entry.event.to_player_event()
    return player_event


def get_public_facts(entry: LogEntry) -> list[Fact]:
    if entry.public_event is None:
        return []
    scope = EventScope(entry.site_id or "", entry.player_area_id or "", entry.layer_id or "", entry.is_relocated)
    return [fact for fact in entry.public_event.get_facts(scope) if fact.site_id and fact.subject_id]


def format_fact_key(fact: Fact) -> str:
    return f"{fact.attribute}:{fact.subject_id}"


def append_entries(campaign: Campaign, context: GameContext) -> tuple[list[StoredEntry], list[Fact] | None]:
    """Store the entries logged in `context`. Return them, and their public facts or None if older entries changed."""
    new_entries = context.new_entries
    relocates_entries = any(isinstance(new_entry.event, BearingsFound) for new_entry in new_entries)
    is_deferred = campaign.is_blanked or relocates_entries
    entries = [_build_entry(campaign, new_entry, is_pending=is_deferred) for new_entry in new_entries]
    for entry in entries:
        insert_instance(entry)
    stored_entries = [
        StoredEntry(*(getattr(entry, name) for name in StoredEntry.__struct_fields__)) for entry in entries
    ]
    if relocates_entries:
        publish_pending_entries(campaign)
        return stored_entries, None
    return stored_entries, _append_disclosures(context, entries)


def _build_entry(campaign: Campaign, new_entry: NewEntry, *, is_pending: bool) -> LogEntry:
    campaign.entry_count += 1
    entry = LogEntry(
        **asdict(new_entry),
        campaign_id=campaign.pk,
        number=campaign.entry_count,
        session_id=campaign.current_session_id,
        created_at=timezone.now(),
        category=new_entry.event.get_category(),
        search_text=compute_search_text(new_entry.event, new_entry.site_name, new_entry.location_name),
        player_area_id=new_entry.believed_area_id,
        is_pending=is_pending,
    )
    if not is_pending:
        _update_published_fields(campaign, entry)
    return entry


def _update_published_fields(campaign: Campaign, entry: LogEntry) -> None:
    public_event = None if entry.is_hidden or entry.is_undone else get_player_event(entry)
    entry.public_event, entry.public_search_text, entry.is_pending = (
        public_event,
        compute_search_text(public_event),
        False,
    )
    if public_event and not entry.public_number and public_event.get_category() != "knowledge":
        campaign.public_entry_count += 1
        entry.public_number = campaign.public_entry_count
        if entry.session_id == campaign.current_session_id and not campaign.is_between_sessions:
            extend_session(campaign)


def _append_disclosures(context: GameContext, entries: Sequence[LogEntry]) -> list[Fact]:
    """Store the facts of the latest entries. Most repeat a known value or add a new one, and need no update."""
    facts = [(entry, fact) for entry in entries for fact in get_public_facts(entry)]
    disclosures = [_build_disclosure(entry, fact) for entry, fact in facts]
    latest_by_key = {
        disclosure.key: (disclosure, fact) for disclosure, (_, fact) in zip(disclosures, facts, strict=True)
    }
    superseded_keys = []
    for key, (disclosure, fact) in latest_by_key.items():
        known_value = context.get_knowledge(fact.site_id).get(fact.attribute, fact.subject_id)
        disclosure.is_current = fact.value not in (known_value, None)
        if known_value not in (fact.value, None):
            superseded_keys.append(key)
    if superseded_keys:
        Disclosure.objects.filter(key__in=superseded_keys, is_current=True).update(is_current=False)
    for disclosure in disclosures:
        insert_instance(disclosure)
    return [fact for _, fact in facts]


def _build_disclosure(entry: LogEntry, fact: Fact) -> Disclosure:
    return Disclosure(
        entry_id=entry.pk, site_id=fact.site_id, key=format_fact_key(fact), value=fact.value, is_current=False
    )


def publish_pending_entries(campaign: Campaign) -> None:
    """Bring pending entries up to date, unless the screen is blanked. The caller saves `campaign`."""
    if campaign.is_blanked:
        return
    pending_entries = LogEntry.objects.filter(campaign=campaign, is_pending=True).order_by("number")
    entries = list(pending_entries)
    if [entry for entry in entries if _relocate_drift_entries(entry)]:
        entries = list(pending_entries.all())
    for batch in batched(entries, BATCH_SIZE, strict=False):
        for entry in batch:
            _update_published_fields(campaign, entry)
            entry.save(update_fields=PUBLISHED_FIELDS)
        _replace_disclosures(batch)


def show_recap(campaign: Campaign, session_number: int) -> None:
    """Put a session's recap on the players' screen, which ends any blanking."""
    campaign.is_blanked = False
    # First, because publishing an entry takes a recap down.
    publish_pending_entries(campaign)
    set_recap(campaign, session_number)


def _relocate_drift_entries(entry: LogEntry) -> bool:
    """If `entry` ends a drift, attribute that drift's entries to their true hexes while it is public."""
    if not isinstance(entry.event, BearingsFound):
        return False
    is_public = not entry.is_hidden and not entry.is_undone
    drift_entries = LogEntry.objects.filter(
        party_id=entry.party_id, number__gte=entry.event.first_entry_number, number__lt=entry.number
    )
    drift_entries.update(
        is_relocated=is_public, player_area=F("area" if is_public else "believed_area"), is_pending=True
    )
    return True


def _replace_disclosures(entries: Sequence[LogEntry]) -> None:
    old_disclosures = Disclosure.objects.filter(entry__in=entries)
    new_disclosures = [_build_disclosure(entry, fact) for entry in entries for fact in get_public_facts(entry)]
    keys = {*old_disclosures.values_list("key", flat=True), *(disclosure.key for disclosure in new_disclosures)}
    if not keys:
        return
    old_disclosures.delete()
    Disclosure.objects.bulk_create(new_disclosures, batch_size=BATCH_SIZE)
    later_disclosures = Disclosure.objects.filter(key=OuterRef("key"), entry_id__gt=OuterRef("entry_id"))
    for key_batch in batched(keys, BATCH_SIZE, strict=False):
        Disclosure.objects.filter(key__in=key_batch, is_current=True).update(is_current=False)
        Disclosure.objects.filter(~Exists(later_disclosures), key__in=key_batch).exclude(value=None).update(
            is_current=True
        )
