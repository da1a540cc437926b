"""Events of the Explore turn: the roll, answers, complications, safety and one-roll rests."""

from collections.abc import Iterator

from campaigns.engine.dice import Roll
from campaigns.engine.events.base import EventScope, LogEvent, NumberChange, SpokenEvent, TextEvent
from campaigns.engine.knowledge import Fact
from campaigns.engine.ruleset.schema import Effect


class ExploreRolled(LogEvent, frozen=True, kw_only=True):
    category = "roll"
    explorer_name: str
    roll: Roll
    bonus: int = 0
    exhaustion: int = 0
    question_count: int
    complication_count: int
    is_dark: bool = False
    has_boon: bool = False

    @property
    def total(self) -> int:
        return self.roll.total + self.bonus - self.exhaustion


class PrayerMade(LogEvent, frozen=True, kw_only=True):
    category = "prayer"
    explorer_name: str
    complication_name: str


class QuestionsTraded(LogEvent, frozen=True, kw_only=True):
    category = "trade"
    count: int = 1


class RollWaived(LogEvent, frozen=True, kw_only=True):
    category = "override"


class RollCalled(LogEvent, frozen=True, kw_only=True):
    category = "override"


class RuleOverridden(LogEvent, frozen=True, kw_only=True):
    category = "override"
    label: str
    reason: str = ""

    def to_player_event(self) -> LogEvent:
        # The reason can name a room that the players have not seen.
        return RuleOverridden(label=self.label)


class AnswerGiven(SpokenEvent, frozen=True, kw_only=True):
    category = "answer"
    question_id: str
    question: str


class FollowUpGiven(TextEvent, frozen=True, kw_only=True):
    category = "answer"
    subject: str = ""


class ComplicationHeld(LogEvent, frozen=True, kw_only=True):
    """What the players get of a held-back complication, whichever it is."""

    category = "complication"
    applied_id: str


class ComplicationEvent(TextEvent, frozen=True, kw_only=True):
    category = "complication"
    applied_id: str
    effect: Effect
    name: str


class ComplicationApplied(ComplicationEvent, frozen=True, kw_only=True):
    is_held: bool = False
    supply_change: NumberChange | None = None
    chooser_name: str = ""

    def to_player_event(self) -> LogEvent:
        return ComplicationHeld(applied_id=self.applied_id) if self.is_held else self


class ComplicationRevealed(ComplicationEvent, frozen=True, kw_only=True):
    pass


class ComplicationDescribed(ComplicationEvent, frozen=True, kw_only=True):
    pass


class ThreadResolved(LogEvent, frozen=True, kw_only=True):
    category = "thread"
    name: str
    location_name: str = ""

    def to_player_event(self) -> LogEvent:
        return ThreadResolved(name=self.name)


class SafetyChanged(TextEvent, frozen=True, kw_only=True):
    category = "safety"
    is_safe: bool

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("safe", self.text if self.is_safe else None)


class ShelterChanged(LogEvent, frozen=True, kw_only=True):
    category = "safety"
    has_shelter: bool

    def get_facts(self, scope: EventScope) -> Iterator[Fact]:
        yield scope.create_area_fact("shelter", "" if self.has_shelter else None)


class RestTaken(LogEvent, frozen=True, kw_only=True):
    category = "rest"
    is_night: bool
    end_time_minutes: int
    cleared_exhaustion: int = 0
    fed_names: tuple[str, ...] = ()
    has_food: bool = True
    complication_count: int = 0


class TableRolled(TextEvent, frozen=True, kw_only=True):
    category = "roll"
    number: int
    table_name: str = ""
    die: str = ""

    def to_player_event(self) -> LogEvent:
        # A table's name is the GM's own, and may give away a secret.
        return TableRolled(number=self.number, text=self.text)


class NoteWritten(TextEvent, frozen=True, kw_only=True):
    category = "note"


class RulesChanged(LogEvent, frozen=True, kw_only=True):
    category = "change"
    is_reverted: bool = False
    changes: tuple[str, ...] = ()
