"""The kinds of record that the GM edits by hand, and their text for lists, search and the Markdown export."""

from typing import NamedTuple

from campaigns.engine.clock import format_game_time
from campaigns.engine.context import GameContext
from campaigns.engine.formatting import escape_markdown
from campaigns.engine.state import Area, Thread
from campaigns.engine.world.state import Creature, Faction, Feature, Hazard, Secret, Trace
from campaigns.engine.world.wording import STATUS_LABELS

type ListedRecord = Faction | Creature | Feature | Hazard | Secret | Trace | Thread


class RecordKind(NamedTuple):
    row_type: type[ListedRecord]
    title: str
    text_labels: dict[str, str]  # by field name


RECORD_KINDS = {
    "faction": RecordKind(Faction, "Factions", {"desire": "Wants", "fear": "Fears", "notes": "GM notes"}),
    "creature": RecordKind(
        Creature,
        "Creatures",
        {
            "appearance": "Looks like",
            "activity": "Doing",
            "desire": "Wants",
            "threat": "Threat",
            "remedy": "Remedy",
            "sign": "Sign",
            "sound": "Sound",
            "tell": "Tell",
            "stat_line": "Stat line",
            "notes": "GM notes",
        },
    ),
    "feature": RecordKind(
        Feature,
        "Features",
        {
            "description": "What the players see",
            "purpose": "Purpose",
            "use": "Use",
            "defence": "Defence",
            "shelter": "Shelter",
            "magic": "Magic",
            "risk": "Risk",
            "treasure": "Treasure",
            "notes": "GM notes",
        },
    ),
    "hazard": RecordKind(
        Hazard, "Hazards", {"effect": "Effect", "tell": "Tell", "remedy": "Remedy", "notes": "GM notes"}
    ),
    "secret": RecordKind(Secret, "Secrets", {"clue": "Clue", "contents": "Contents", "notes": "GM notes"}),
    "trace": RecordKind(Trace, "Traces", {"text": "Evidence", "notes": "GM notes"}),
    "thread": RecordKind(Thread, "Rumours and threads", {"text": "Text", "notes": "GM notes"}),
}
KIND_NAMES = {kind.row_type: name for name, kind in RECORD_KINDS.items()}
MAX_TITLE_LENGTH = 70


def is_listed(record: ListedRecord) -> bool:
    """Return False for the rows that only hold the play state of a complication or of an area's own text."""
    if isinstance(record, Thread):
        return record.kind != "complication"
    return not (isinstance(record, Hazard) and record.is_quoted)


def get_record_texts(record: ListedRecord) -> dict[str, str]:
    """Return the texts that are not empty, by label."""
    labels = RECORD_KINDS[KIND_NAMES[type(record)]].text_labels
    return {label: text for name, label in labels.items() if (text := getattr(record, name))}


def get_record_title(record: ListedRecord) -> str:
    """Return the name, or else the start of the first text."""
    text = next(iter(get_record_texts(record).values()), f"New {KIND_NAMES[type(record)]}")
    return record.name or (text if len(text) <= MAX_TITLE_LENGTH else f"{text[:MAX_TITLE_LENGTH].rstrip()}…")


def get_record_area_id(record: ListedRecord) -> str | None:
    if isinstance(record, Faction):
        return record.lair_area_id
    return record.effective_area_id if isinstance(record, Creature) else record.area_id


def format_record_state(record: ListedRecord) -> str:
    """Return a phrase for its number, its time or what play has done to it; "" if there is nothing to say."""
    match record:
        case Faction():
            return record.effective_stance
        case Creature():
            count = f"{record.effective_count} of them" if record.effective_count > 1 else ""
            return ", ".join(filter(None, [count, "" if record.status == "active" else STATUS_LABELS[record.status]]))
        case Hazard():
            return "disarmed" if record.is_disarmed else ""
        case Trace():
            return format_game_time(record.game_time_minutes) if record.game_time_minutes >= 0 else "before day 1"
        case Thread():
            due_text = "" if record.due_time_minutes is None else f"due {format_game_time(record.due_time_minutes)}"
            return "resolved" if record.is_resolved else due_text
    return "looted" if record.is_looted else ""


def format_site_records(context: GameContext, site_id: str) -> str:
    """Return the records of a site as Markdown lists under bold labels."""
    area_labels = {area.id: context.get_area_label(area) for area in context.find(Area, site_id=site_id)}
    blocks = []
    for kind in RECORD_KINDS.values():
        lines = []
        for record in filter(is_listed, context.find(kind.row_type, site_id=site_id)):
            details = filter(None, [area_labels.get(get_record_area_id(record) or ""), format_record_state(record)])
            lines.append(f"- {escape_markdown(' · '.join([record.name or 'Unnamed', *details]))}")
            lines += [f"  - {label}: {' '.join(text.split())}" for label, text in get_record_texts(record).items()]
        if lines:
            blocks += [f"**{kind.title}**", "\n".join(lines)]
    return "\n\n".join(blocks)
