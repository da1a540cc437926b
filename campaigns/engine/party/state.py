"""The rows of parties and characters."""

from typing import Literal

from msgspec import Struct

from campaigns.engine.clock import START_TIME_MINUTES
from campaigns.engine.rows import MutableRow
from campaigns.engine.ruleset.schema import Stat
from campaigns.engine.turns import Turn

CharacterStatus = Literal["active", "away", "fallen"]


class DriftState(Struct, kw_only=True):
    """What the party has done since it went astray."""

    first_entry_number: int
    true_area_ids: list[str] = []
    believed_area_ids: list[str] = []


class Pool(Struct, frozen=True, array_like=True):
    leader_id: str
    points: dict[str, int]  # by character id


class Party(MutableRow, kw_only=True):
    is_in_play: bool = False
    light: int = 6
    food: int = 6
    exhaustion: int = 0
    game_time_minutes: int = START_TIME_MINUTES
    explorer_id: str | None = None
    site_id: str | None = None
    area_id: str | None = None
    layer_id: str | None = None
    entrance_hex_id: str | None = None  # the hex from which it entered the current site
    believed_hex_id: str | None = None  # set, with `drift`, while it is astray
    drift: DriftState | None = None
    is_steadied: bool = False
    last_pools: dict[str, Pool] = {}  # by skill
    suggestions: dict[str, str] = {}  # text for the GM's boxes by slot id, until the turn ends
    turn: Turn | None = None
    turn_start_number: int = 0  # the turn's log entries are those of this party with a higher number


class Character(MutableRow, kw_only=True):
    party_id: str
    player: str = ""
    character_class: str = ""
    tags: list[str] = []
    sees_in_dark: bool = False
    bonus: int = 0
    level: int = 1
    skills: list[str] = []
    # Maximum points are prep and spent points are play, so undo never reverts a level-up.
    fort: int = 4
    ref: int = 4
    will: int = 4

    fort_spent: int = 0
    ref_spent: int = 0
    will_spent: int = 0
    rations: int = 6
    valor: int = 0
    madness: int = 0
    sanity_damage: int = 0
    status: CharacterStatus = "active"
    marching_rank: int = 0  # never above 0, so a new character walks at the back

    def get_max_points(self, stat: Stat) -> int:
        return int(getattr(self, stat))

    def get_points(self, stat: Stat) -> int:
        return max(0, self.get_max_points(stat) - int(getattr(self, f"{stat}_spent")))

    def set_points(self, stat: Stat, points: int) -> None:
        setattr(self, f"{stat}_spent", self.get_max_points(stat) - points)

    @property
    def has_spent_points(self) -> bool:
        return bool(self.fort_spent or self.ref_spent or self.will_spent)

    def refill_points(self) -> None:
        self.fort_spent = self.ref_spent = self.will_spent = 0
