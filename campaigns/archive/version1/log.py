"""Converts log entries. Each audience's sentence is kept word for word in an `ImportedMessage`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from campaigns.archive.tables import Values
from campaigns.archive.version1 import schema
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.events.base import Category, ImportedMessage
from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import Area, Site


@dataclass
class LogSummary:
    """What the conversion of rows needs from the log."""

    entry_count: int = 0
    last_created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    max_public_number: int = 0
    session_numbers: set[int] = field(default_factory=set)
    visit_times: dict[tuple[str, str], int] = field(default_factory=dict)  # by party key and area key
    last_roll_areas: dict[str, str] = field(default_factory=dict)  # by party key
    corrected_safety_notes: dict[tuple[str, str], str] = field(default_factory=dict)  # by area key and original note
    referenced_keys: set[str] = field(default_factory=set)


def summarize_log(entries: Iterable[schema.Entry]) -> LogSummary:
    summary = LogSummary()
    for entry in entries:
        summary.entry_count += 1
        summary.last_created_at = entry.at
        summary.max_public_number = max(summary.max_public_number, entry.shown_number or 0)
        summary.session_numbers.add(entry.session)
        summary.referenced_keys.update((entry.party, entry.place, entry.area, entry.layer, entry.character))
        if entry.undone or not entry.area:
            continue
        if entry.kind == "arrival" or (entry.party, entry.area) not in summary.visit_times:
            summary.visit_times[entry.party, entry.area] = entry.minutes
        if entry.kind == "roll":
            summary.last_roll_areas[entry.party] = entry.area
        if entry.kind == "safety" and entry.first_shown and entry.shown:
            note = "" if entry.hidden else entry.shown.detail
            summary.corrected_safety_notes[entry.area, entry.first_shown.detail] = note
    return summary


def create_message(category: Category, line: schema.Line) -> ImportedMessage:
    return ImportedMessage(
        original_category=category,
        title=line.text,
        detail=escape_markdown(line.detail),
        faces=line.faces,
        total=line.total,
        location_name=line.where,
    )


def convert_entry(conversion: Conversion, entry: schema.Entry) -> Values:
    party, site = conversion.get_row(Party, entry.party), conversion.get_row(Site, entry.place)
    area_id = believed_area_id = conversion.get_id(Area, entry.area)
    # Once a party has found its bearings, what it did astray belongs to the true hexes.
    if party and party.drift and entry.number >= party.drift.first_entry_number:
        believed_area_id = conversion.get_id(Area, entry.believed_area)
    event = create_message(entry.kind, entry.gm)
    player_event = None
    if entry.shown:
        player_event = event if entry.shown == entry.gm else create_message(entry.kind, entry.shown)
    elif entry.gm.where:
        # If the GM reveals this entry, its location would give away a true hex or a secret name.
        player_event = create_message(
            entry.kind, schema.Line(entry.gm.text, entry.gm.detail, entry.gm.faces, entry.gm.total)
        )
    is_hidden = entry.hidden or not entry.shown
    return {
        "number": entry.number,
        "session_id": entry.session,
        "created_at": entry.at,
        "event": event,
        "player_event": None if player_event is event else player_event,
        "public_event": None if is_hidden or entry.undone else player_event,
        "public_number": entry.shown_number,
        "is_hidden": is_hidden,
        "is_undone": entry.undone,
        "is_starred": entry.starred,
        "party_id": party.id if party else None,
        "site_id": site.id if site else None,
        "area_id": area_id,
        "believed_area_id": believed_area_id,
        "player_area_id": believed_area_id,
        "is_relocated": False,
        "layer_id": conversion.get_id(DelveLayer, entry.layer),
        "character_id": conversion.get_id(Character, entry.character),
        "site_name": site.name if site else "",
        "location_name": entry.gm.where,
        "game_time_minutes": entry.minutes,
        "light": entry.light,
        "food": entry.food,
        "exhaustion": entry.exhaustion,
    }
