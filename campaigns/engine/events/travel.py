"""Events of movement, and of what the players learn about a site."""

from collections.abc import Iterator
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from campaigns.engine.events.base import EventScope, KnowledgeChanged, LogEvent, TextEvent
from campaigns.engine.knowledge import Attribute, Fact

HEX_ATTRIBUTES: tuple[Attribute, ...] = ("terrain", "name", "description", "visited", "safe", "shelter", "entrance")


class HexSighting(Struct, frozen=True, array_like=True):
    area_id: str
    terrain: str

    def create_fact(self, site_id: str) -> Fact:
        return Fact(site_id, self.area_id, "terrain", self.terrain)


class EntranceUsed(LogEvent, frozen=True, kw_only=True):
    """Marks the hex from which the party enters a site."""

    category = "knowledge"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("entrance")


class Arrival(TextEvent, frozen=True, kw_only=True):
    """`name`, `site_name` and `text` are set only where this arrival publishes them."""

    category = "arrival"
    manner: Literal["move", "through", "placed", "emerged"] = "move"
    is_return: bool = False
    name: str = ""
    site_name: str = ""
    visit_number: int = 0
    passage_ids: tuple[str, ...] = ()  # crossed on the way here
    sightings: tuple[HexSighting, ...] = ()

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("visited", str(self.visit_number or ""))
        if self.name:
            yield scope.create_area_fact("name", self.name)
        if self.text:
            yield scope.create_area_fact("description", self.text)
        if self.site_name:
            yield Fact(scope.site_id, scope.site_id, "name", self.site_name)
        yield from (Fact(scope.site_id, passage_id, "visited") for passage_id in self.passage_ids)
        if not scope.is_relocated:
            yield from (sighting.create_fact(scope.site_id) for sighting in self.sightings)

    def correct_title(self, title: str) -> Self:
        return replace(self, corrected_title=title, name=title if self.name else "")


class MoveBlocked(LogEvent, frozen=True, kw_only=True):
    category = "arrival"
    minutes: int
    reason: str = ""

    def to_player_event(self) -> LogEvent:
        return MoveBlocked(minutes=self.minutes)


class Departure(TextEvent, frozen=True, kw_only=True):
    """`text` is the price of fleeing."""

    category = "departure"
    manner: Literal["leave", "retreat", "flee"] = "leave"
    roll_count: int = 0
    is_waived: bool = False


class PartySwitched(LogEvent, frozen=True, kw_only=True):
    category = "arrival"
    party_name: str


class SiteNamed(TextEvent, frozen=True, kw_only=True):
    category = "answer"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, scope.site_id, "name", self.text or None)


class AreaNamed(TextEvent, frozen=True, kw_only=True):
    category = "answer"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("name", self.text or None)


class AreaDescribed(TextEvent, frozen=True, kw_only=True):
    category = "answer"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("description", self.text or None)


class ExitFound(TextEvent, frozen=True, kw_only=True):
    category = "answer"
    exit_id: str

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, self.exit_id, "found", self.text)


class RoomPeeked(LogEvent, frozen=True, kw_only=True):
    category = "answer"
    area_id: str

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, self.area_id, "peeked")


class DriftRolled(LogEvent, frozen=True, kw_only=True):
    category = "bearings"
    face: int
    intended_direction: str
    direction: str


class BearingsFound(LogEvent, frozen=True, kw_only=True):
    """While this is public, the party's entries from `first_entry_number` on are attributed to their true hexes."""

    category = "bearings"
    true_label: str
    believed_label: str
    first_entry_number: int
    sightings: tuple[HexSighting, ...] = ()

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield from (sighting.create_fact(scope.site_id) for sighting in self.sightings)


class HexRevealed(TextEvent, frozen=True, kw_only=True):
    """`text` is the hex's name, if that is revealed too."""

    category = "bearings"
    site_id: str
    label: str
    sighting: HexSighting

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield self.sighting.create_fact(self.site_id)
        if self.text:
            yield Fact(self.site_id, self.sighting.area_id, "name", self.text)


class HexHidden(LogEvent, frozen=True, kw_only=True):
    category = "bearings"
    site_id: str
    area_id: str
    label: str

    def to_player_event(self) -> LogEvent:
        return KnowledgeChanged(facts=tuple(Fact(self.site_id, self.area_id, name, None) for name in HEX_ATTRIBUTES))
