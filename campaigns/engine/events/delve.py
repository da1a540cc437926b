"""Events of a delve."""

from collections.abc import Iterator
from typing import Literal, Self

from msgspec.structs import replace

from campaigns.engine.delve.state import LocationRole
from campaigns.engine.events.base import Category, EventScope, LogEvent, NumberChange, SpokenEvent, TextEvent
from campaigns.engine.knowledge import Fact
from campaigns.engine.ruleset.schema import FindingKind
from campaigns.engine.turns import EncounterResult


class LayerEntered(TextEvent, frozen=True, kw_only=True):
    category = "arrival"
    name: str
    danger: int
    valor_changes: tuple[NumberChange, ...] = ()
    location_name: str
    location_description: str = ""
    role: LocationRole
    site_name: str = ""
    quest: str = ""

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, scope.layer_id, "visited")
        yield Fact(scope.site_id, scope.layer_id, "name", self.name)
        yield Fact(scope.site_id, scope.layer_id, "description", self.text)
        yield Fact(scope.site_id, scope.layer_id, "danger", str(self.danger))
        yield scope.create_area_fact("name", self.location_name)
        yield scope.create_area_fact("role", self.role)
        if self.location_description:
            yield scope.create_area_fact("description", self.location_description)
        if self.site_name:
            yield Fact(scope.site_id, scope.site_id, "name", self.site_name)
        if self.quest:
            yield Fact(scope.site_id, scope.site_id, "quest", self.quest)

    def correct_title(self, title: str) -> Self:
        return replace(self, name=title)


class LocationDiscovered(TextEvent, frozen=True, kw_only=True):
    category = "finding"
    area_id: str
    name: str
    role: LocationRole
    is_reached: bool = False

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, self.area_id, "name", self.name)
        yield Fact(scope.site_id, self.area_id, "role", self.role)
        if self.text:
            yield Fact(scope.site_id, self.area_id, "description", self.text)

    def correct_title(self, title: str) -> Self:
        return replace(self, corrected_title=title, name=title)


class StageStarted(LogEvent, frozen=True, kw_only=True):
    category = "stage"
    purpose: Literal["explore", "navigate", "guardian", "reward"]
    danger: int


class DestinationReached(TextEvent, frozen=True, kw_only=True):
    category = "finding"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        if self.text:
            yield scope.create_area_fact("description", self.text)


class FindingRolled(LogEvent, frozen=True, kw_only=True):
    category = "finding"
    kind: FindingKind
    title: str
    face: int
    is_success: bool


class FindingDescribed(SpokenEvent, frozen=True, kw_only=True):
    kind: FindingKind
    title: str

    def get_category(self) -> Category:
        return "treasure" if self.kind == "treasure" else "answer"


class EncounterSettled(LogEvent, frozen=True, kw_only=True):
    category = "fight"
    title: str
    result: EncounterResult


class GuardianOvercome(LogEvent, frozen=True, kw_only=True):
    category = "victory"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, scope.layer_id, "overcome")


class QuestCompleted(TextEvent, frozen=True, kw_only=True):
    category = "victory"

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield Fact(scope.site_id, scope.site_id, "quest_done")


class TreasureFound(TextEvent, frozen=True, kw_only=True):
    category = "treasure"
