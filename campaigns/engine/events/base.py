"""The base types of log events. Events are stored as JSON, so their tags and fields are part of the data format."""

from collections.abc import Iterator
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from campaigns.engine.knowledge import Attribute, Fact

Category = Literal[
    "arrival", "departure", "rest", "roll", "prayer", "trade", "answer", "complication", "thread", "safety", "note",
    "change", "override", "bearings", "stage", "check", "finding", "fight", "victory", "death", "sanity", "treasure",
    "knowledge",
]  # fmt: skip
# The log is read in turns, and an entry in one of these categories begins one.
HEADING_CATEGORIES: frozenset[Category] = frozenset({"arrival", "departure", "rest", "stage"})
# How the GM gave a text: written on the screen, said aloud, or not at all.
Delivery = Literal["written", "aloud", "none"]


class EventScope(Struct, frozen=True):
    """Where the players take an event to have happened."""

    site_id: str
    area_id: str
    layer_id: str
    is_relocated: bool  # it happened while they were astray, and they have since found their bearings

    def create_area_fact(self, attribute: Attribute, value: str | None = "") -> Fact:
        return Fact(self.site_id, self.area_id, attribute, value)


class LogEvent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag=True):
    """An event names its location only where it teaches the players that name, so that hiding it retracts the name."""

    category: ClassVar[Category]

    # The GM's corrections, which replace the rendered title and detail.
    corrected_title: str | None = None
    corrected_detail: str | None = None

    def get_category(self) -> Category:
        return self.category

    def to_player_event(self) -> LogEvent:
        """Return what the players get when this is published. An event with a secret field must override it."""
        return self

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        """Yield what the players know while this event is public."""
        yield from ()

    def correct_title(self, title: str) -> Self:
        return replace(self, corrected_title=title)

    def correct_detail(self, detail: str) -> Self:
        return replace(self, corrected_detail=detail)


class TextEvent(LogEvent, frozen=True, kw_only=True):
    """An event whose detail is the GM's Markdown. A correction replaces the text itself."""

    text: str = ""

    def correct_detail(self, detail: str) -> Self:
        return replace(self, text=detail)


class SpokenEvent(TextEvent, frozen=True, kw_only=True):
    """An event whose text the GM may have said aloud, in which case only the GM's log holds it."""

    delivery: Delivery = "written"

    def to_player_event(self) -> LogEvent:
        return self if self.delivery == "written" else replace(self, text="")

    def correct_detail(self, detail: str) -> Self:
        return replace(self, text=detail, delivery="written" if detail else self.delivery)


class NumberChange(Struct, frozen=True, array_like=True):
    label: str
    before: int
    after: int


class KnowledgeChanged(LogEvent, frozen=True, kw_only=True):
    """Changes what the players know without a line in the log."""

    category = "knowledge"
    facts: tuple[Fact, ...]
    relocated_facts: tuple[Fact, ...] | None = None  # these replace `facts` once the party has found its bearings

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield from self.relocated_facts if scope.is_relocated and self.relocated_facts is not None else self.facts


class ImportedMessage(LogEvent, frozen=True, kw_only=True):
    """An entry of format version 1, which stored finished sentences. `detail` is Markdown."""

    original_category: Category
    title: str
    detail: str = ""
    faces: tuple[int, ...] = ()
    total: int | None = None
    location_name: str = ""

    def get_category(self) -> Category:
        return self.original_category

    def to_player_event(self) -> LogEvent:
        return replace(self, location_name="")

    def correct_title(self, title: str) -> Self:
        return replace(self, title=title)

    def correct_detail(self, detail: str) -> Self:
        return replace(self, detail=detail)
