"""Selects the entries that a recap tells, by the types and fields of their events."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from msgspec import Struct

from campaigns.engine.events import delve, exploration, party, travel
from campaigns.engine.events.base import LogEvent, SpokenEvent
from campaigns.engine.formatting import format_count, format_list
from campaigns.log.audience import EntryView, LoadedEntry

MAX_TOPIC_ENTRY_COUNT = 30
# Each topic's heading, and the query of the log page that lists all of its entries.
TOPICS = {
    "star": ("Moments to remember", "starred=1"),
    "answer": ("What they learnt", "kind=answer"),
    "complication": ("What befell them", "kind=complication"),
    "fight": ("Fights", "kind=fight"),
    "treasure": ("Treasure", "kind=treasure"),
    "death": ("Deaths", "kind=death"),
    "safety": ("Made safe", "kind=safety"),
    "note": ("Notes", "kind=note"),
}
TOPICS_BY_CATEGORY = {"sanity": "complication", "victory": "fight", **{topic_id: topic_id for topic_id in TOPICS}}


class Topic(Struct, frozen=True):
    id: str
    heading: str
    log_query: str
    entries_by_location: list[list[EntryView]]
    footnote: str
    omitted_count: int


def is_rest(event: LogEvent) -> bool:
    return event.get_category() == "rest" and not isinstance(event, party.DowntimeSpent)


def format_frequency(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


class TopicBuilder:
    """Takes a session's entries in order."""

    def __init__(self) -> None:
        self.entries: dict[str, dict[Hashable, LoadedEntry]] = defaultdict(dict)
        self.omitted_counts: Counter[str] = Counter()
        self.supply_counts: Counter[str] = Counter()
        self.unwritten_count = self.held_count = 0
        self.previous_event: LogEvent | None = None

    def add_entry(self, entry: LoadedEntry) -> None:
        if entry.view.is_starred:
            self._keep_entry("star", entry)
        match event := entry.event:
            case SpokenEvent(text="") if entry.view.category == "answer":
                self.unwritten_count += 1
            case exploration.ComplicationHeld(corrected_title=None, corrected_detail=None):
                self.held_count += 1
            case exploration.ComplicationApplied() if event.supply_change:
                self.supply_counts[event.name] += 1
            case exploration.ComplicationRevealed() if event.applied_id in self.entries["complication"]:
                pass  # The GM's recap already tells it, in the area where it happened.
            case exploration.ComplicationEvent():
                self._keep_entry("complication", entry, event.applied_id)
            case travel.BearingsFound() | travel.DriftRolled():
                self._keep_entry("complication", entry)
            case exploration.SafetyChanged(is_safe=False) | exploration.ShelterChanged(has_shelter=False):
                self.entries["safety"].pop((entry.area_id, type(event)), None)
            case exploration.SafetyChanged() | exploration.ShelterChanged():
                self._keep_entry("safety", entry, (entry.area_id, type(event)))
            case party.StatusChanged(before="fallen"):
                self.entries["death"].pop(entry.character_id, None)
            case party.FightWon() if isinstance(self.previous_event, delve.EncounterSettled):
                pass  # The Valor belongs to the fight that was just told.
            case travel.RoomPeeked():
                pass  # The map shows it.
            case _ if entry.view.category in TOPICS_BY_CATEGORY:
                keys = {"death": entry.character_id, "answer": (entry.area_id, entry.layer_id, entry.view.message)}
                self._keep_entry(TOPICS_BY_CATEGORY[entry.view.category], entry, keys.get(entry.view.category))
        self.previous_event = event

    def _keep_entry(self, topic_id: str, entry: LoadedEntry, key: Hashable = None) -> None:
        """A later entry with the same `key` replaces the earlier one."""
        entries, key = self.entries[topic_id], key or entry.order
        if key in entries or len(entries) < MAX_TOPIC_ENTRY_COUNT:
            entries[key] = entry
        else:
            self.omitted_counts[topic_id] += 1

    def build_topics(self) -> list[Topic]:
        topics = []
        for topic_id, (heading, log_query) in TOPICS.items():
            groups = defaultdict(list)
            for entry in self.entries[topic_id].values():
                groups[entry.area_id or entry.layer_id].append(entry.view)
            footnote = self._format_footnote(topic_id)
            if groups or footnote:
                topics.append(
                    Topic(topic_id, heading, log_query, list(groups.values()), footnote, self.omitted_counts[topic_id])
                )
        return topics

    def _format_footnote(self, topic_id: str) -> str:
        sentences = []
        if topic_id == "answer" and self.unwritten_count:
            sentences.append(f"{format_count(self.unwritten_count, 'answer was', 'answers were')} not written down.")
        if topic_id == "complication" and self.supply_counts:
            losses = [f"{name} {format_frequency(count)}" for name, count in self.supply_counts.items()]
            sentences.append(f"The way took its toll: {format_list(losses)}.")
        if topic_id == "complication" and self.held_count:
            sentences.append(f"The GM held back {format_count(self.held_count, 'complication')} at the time.")
        return " ".join(sentences)
