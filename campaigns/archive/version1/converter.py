"""Converts one campaign from format version 1. The migration and the import of old files both use this."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import asdict

from campaigns.archive.tables import CampaignData, Values
from campaigns.archive.version1 import schema
from campaigns.archive.version1.knowledge import KnowledgeBuilder
from campaigns.archive.version1.log import LogSummary, convert_entry, summarize_log
from campaigns.archive.version1.parties import convert_parties
from campaigns.archive.version1.sites import convert_sites
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.events.base import ImportedMessage, KnowledgeChanged, LogEvent
from campaigns.engine.formatting import format_count, format_list
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.migration import migrate_row_to_ruleset
from campaigns.engine.state import Area, Visit
from campaigns.models.log import ThreadSummary


def convert_campaign(source: schema.Source) -> CampaignData:
    conversion, summary = Conversion(source), summarize_log(source.iterate_entries())
    convert_sites(conversion)
    convert_parties(conversion, summary.last_roll_areas)
    _create_visits(conversion, summary)
    _drop_unknown_rule_ids(conversion)
    if missing_count := sum(not conversion.has_key(key) for key in summary.referenced_keys if key):
        missing_rows = format_count(missing_count, "missing row")
        conversion.repairs.append(f"The log referred to {missing_rows}. Its entries keep their words.")

    appended_events = list(_iterate_appended_events(conversion, summary))
    sessions = _convert_sessions(conversion, summary, needs_session=bool(appended_events))
    last_session_number = sessions[-1]["number"] if sessions else None
    party_in_play = next(party for party in conversion.list_rows(Party) if party.is_in_play)
    appended_entries = []
    for number, (event, party_id) in enumerate(appended_events, start=summary.entry_count + 1):
        entry = schema.Entry(
            number=number,
            kind="note",
            at=summary.last_created_at,
            session=last_session_number or 1,
            gm=schema.Line(""),
            minutes=party_in_play.game_time_minutes,
            light=party_in_play.light,
            food=party_in_play.food,
            exhaustion=party_in_play.exhaustion,
        )
        values = convert_entry(conversion, entry) | {"event": event, "party_id": party_id}
        if isinstance(event, KnowledgeChanged):
            values |= {"is_hidden": False, "public_event": event}
        appended_entries.append(values)

    rows: dict[str, list[Values]] = defaultdict(list, GameSession=sessions)
    for row in conversion.rows.values():
        rows[type(row).__name__].append(asdict(row))
    entry_count = summary.entry_count + len(appended_entries)
    recap_number = source.campaign.recap
    campaign = {
        "name": source.campaign.name,
        "ruleset": conversion.ruleset,
        "uses_real_dice": source.campaign.real_dice,
        "is_blanked": source.campaign.blanked,
        "entry_count": entry_count,
        "public_entry_count": max(source.campaign.shown_length, summary.max_public_number),
        "current_session_id": last_session_number,
        "session_ends_at": source.campaign.session_ends,
        "recap_session_id": recap_number if any(session["number"] == recap_number for session in sessions) else None,
    }
    row_count = sum(map(len, rows.values())) + entry_count
    entries = _iterate_entries(conversion, appended_entries)
    return CampaignData(campaign, {**rows, "LogEntry": entries}, row_count, conversion.repairs)


def _iterate_entries(conversion: Conversion, appended_entries: list[Values]) -> Iterator[Values]:
    for number, entry in enumerate(conversion.source.iterate_entries(), start=1):
        yield convert_entry(conversion, entry) | {"number": number}
    yield from appended_entries


def _create_visits(conversion: Conversion, summary: LogSummary) -> None:
    """Version 1 flagged an area as visited by any party. The log says which parties were there, and when."""
    source = conversion.source
    visitors: dict[str, dict[str, int]] = defaultdict(dict)  # by area key, the time of each party's visit by its id
    site_visitor_ids = {}
    for (party_key, area_key), minutes in summary.visit_times.items():
        party_id, area = conversion.get_id(Party, party_key), conversion.get_row(Area, area_key)
        if party_id and area:
            visitors[area_key][party_id], site_visitor_ids[area.site_id] = minutes, party_id
    party_in_play = next(party for party in conversion.list_rows(Party) if party.is_in_play)
    for old_area in source.area:
        is_visited = old_area.visited or (old_area.layer and old_area.key in visitors)
        if is_visited and (area := conversion.get_row(Area, old_area.key)):
            # Crossing a passage wrote no entry.
            times = visitors.get(old_area.key) or {site_visitor_ids.get(area.site_id, party_in_play.id): 0}
            for party_id, minutes in times.items():
                conversion.add_row(
                    Visit(party_id=party_id, site_id=area.site_id, area_id=area.id, game_time_minutes=minutes)
                )


def _drop_unknown_rule_ids(conversion: Conversion) -> None:
    for row in list(conversion.rows.values()):
        if isinstance(row, Character | DelveLayer | Party):
            migrated_row, losses = migrate_row_to_ruleset(row, conversion.ruleset, conversion.ruleset, {})
            conversion.add_row(migrated_row)
            if losses:
                conversion.repairs.append(f"“{row.name}” loses {format_list(losses)}, which the rules do not have.")


def _iterate_appended_events(conversion: Conversion, summary: LogSummary) -> Iterator[tuple[LogEvent, str | None]]:
    """Yield the events that follow the old log, each with the id of its party."""
    parties = conversion.list_rows(Party)
    builder = KnowledgeBuilder(conversion, summary)
    if (event := builder.create_event(next(party for party in parties if party.is_in_play))).facts:
        yield event, None
    for old_party in conversion.source.party:
        if old_party.astray and (party := conversion.get_row(Party, old_party.key)) and party.drift:
            yield builder.create_drift_event(old_party.astray), party.id
    if conversion.repairs:
        detail = "\n".join(f"- {escape_markdown(repair)}" for repair in conversion.repairs)
        yield ImportedMessage(original_category="note", title="Repairs made in the upgrade", detail=detail), None


def _convert_sessions(conversion: Conversion, summary: LogSummary, *, needs_session: bool) -> list[Values]:
    """A session's number serves as its id. A session that entries refer to is created if it is missing."""
    sessions = {number: schema.GameSession(number=number) for number in summary.session_numbers}
    sessions |= {session.number: session for session in conversion.source.game_session}
    if needs_session and not sessions:
        sessions[1] = schema.GameSession(number=1)
    return [
        {
            "id": number,
            "number": number,
            "name": session.name,
            "summary": escape_markdown(session.summary),
            "inherited_threads": [
                ThreadSummary(thread.name, escape_markdown(thread.told or thread.text), thread.where)
                for thread in session.inherited
            ],
        }
        for number, session in sorted(sessions.items())
    ]
