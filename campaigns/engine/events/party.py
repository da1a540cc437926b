"""Events of the party: its numbers, group checks, rests under threat, Valor, Sanity and downtime."""

from msgspec import Struct

from campaigns.engine.dice import Roll
from campaigns.engine.events.base import Category, LogEvent, NumberChange
from campaigns.engine.party.state import CharacterStatus
from campaigns.engine.ruleset.schema import Stat
from campaigns.engine.turns import RestActivity


class NumberChanged(LogEvent, frozen=True, kw_only=True):
    category = "change"
    change: NumberChange


class ClockChanged(LogEvent, frozen=True, kw_only=True):
    category = "change"
    before: int
    after: int


class MarchingOrderChanged(LogEvent, frozen=True, kw_only=True):
    category = "change"
    names: tuple[str, ...]


class StatusChanged(LogEvent, frozen=True, kw_only=True):
    character_name: str
    before: CharacterStatus
    after: CharacterStatus

    def get_category(self) -> Category:
        return "death" if self.after == "fallen" else "change"


class CheckRolled(LogEvent, frozen=True, kw_only=True):
    category = "check"
    leader_name: str
    skill: str
    stat: Stat
    spent_points: tuple[tuple[str, int], ...] = ()  # with each contributor's name
    extra_dice: int = 0
    roll: Roll
    reroll: Roll | None = None
    bonus: int = 0
    madness: int = 0
    total: int
    dc: int = 0
    foe_roll: Roll | None = None
    is_success: bool
    is_steadied: bool = False
    reason: str = ""

    @property
    def dice_count(self) -> int:
        return sum(points for _, points in self.spent_points) + self.extra_dice


class CheckAbandoned(LogEvent, frozen=True, kw_only=True):
    category = "check"
    skill: str


class CampMade(LogEvent, frozen=True, kw_only=True):
    category = "rest"
    is_night: bool


class AmbushDifficulty(Struct, frozen=True, omit_defaults=True):
    dc: int
    base_dc: int = 0
    danger: int = 0
    hiding_skill: str = ""  # set if the party hid successfully
    is_respite: bool = False


class AmbushRolled(LogEvent, frozen=True, kw_only=True):
    category = "roll"
    face: int
    difficulty: AmbushDifficulty


class RestBroken(LogEvent, frozen=True, kw_only=True):
    category = "finding"
    title: str


class RationPassed(LogEvent, frozen=True, kw_only=True):
    category = "change"
    giver_name: str
    recipient_name: str
    remaining_rations: int


class FoodShared(LogEvent, frozen=True, kw_only=True):
    category = "change"
    remaining_food: int


class MealEaten(LogEvent, frozen=True, kw_only=True):
    category = "change"
    fed_names: tuple[str, ...] = ()
    unfed_names: tuple[str, ...] = ()
    cleared_exhaustion: int = 0


class RestActivityChosen(LogEvent, frozen=True, kw_only=True):
    category = "change"
    character_name: str
    activity: RestActivity


class FightWon(LogEvent, frozen=True, kw_only=True):
    category = "victory"
    valor: tuple[tuple[str, int], ...] = ()  # with each character's name


class CharacterKilled(LogEvent, frozen=True, kw_only=True):
    category = "death"
    character_name: str
    level: int


class SanityRoll(Struct, frozen=True, array_like=True):
    character_id: str
    character_name: str
    face: int
    dc: int
    damage: int


class SanityChecked(LogEvent, frozen=True, kw_only=True):
    category = "sanity"
    horror: str
    rolls: tuple[SanityRoll, ...]


class DowntimeSpent(LogEvent, frozen=True, kw_only=True):
    category = "rest"
    day_count: int
    changes: tuple[NumberChange, ...] = ()
