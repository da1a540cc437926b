"""Events of the living world. Only `CreatureMet` is public when it is logged."""

from collections.abc import Iterator

from campaigns.engine.events.base import EventScope, LogEvent, TextEvent
from campaigns.engine.knowledge import Fact


class AreaMarked(TextEvent, frozen=True, kw_only=True):
    category = "note"
    label: str


class WorldChanged(TextEvent, frozen=True, kw_only=True):
    category = "note"
    time_label: str


class PartyCaughtUp(LogEvent, frozen=True, kw_only=True):
    category = "note"
    before_minutes: int
    after_minutes: int


class CreatureMet(LogEvent, frozen=True, kw_only=True):
    category = "note"
    creature_id: str
    name: str

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, self.creature_id, "met", self.name)
