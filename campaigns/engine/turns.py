"""The turn in progress. It is stored on the party, so these shapes are part of the data format.

A turn holds only what rules need. The text that the screens show comes from the turn's log entries.
"""

from typing import Literal

from msgspec import Struct

from campaigns.engine.dice import Roll
from campaigns.engine.ruleset.schema import Effect, FindingKind

NoRollReason = Literal["", "passage", "safe", "waived", "blocked"]
CheckPurpose = Literal["free", "steady", "stage", "hide", "alert"]
EncounterResult = Literal["won", "past", "fled"]
RestActivity = Literal["item", "trait", "check"]


class TurnStruct(Struct, omit_defaults=True, kw_only=True):
    pass


class AskedQuestion(TurnStruct, kw_only=True):
    question_id: str
    text: str
    is_free: bool = False
    is_answered: bool = False


class AppliedComplication(TurnStruct, kw_only=True):
    id: str
    complication_id: str
    effect: Effect
    name: str
    text: str
    area_id: str | None = None  # whose hazard and inhabitants it draws on
    character_id: str | None = None
    is_held: bool = False
    is_described: bool = False


class ComplicationTurn(TurnStruct, kw_only=True):
    """The base of the turns that can bring complications."""

    procedure_id: str
    complication_count: int = 0
    complications: list[AppliedComplication] = []

    @property
    def remaining_complication_count(self) -> int:
        return max(0, self.complication_count - len(self.complications))


class ExploreTurn(ComplicationTurn, kw_only=True, tag="explore"):
    is_return: bool = False
    minutes_due: int = 0  # at a site's entrance, the area's time passes only with the roll
    no_roll_reason: NoRollReason = ""
    blocked_direction: str = ""
    prayer_complication_id: str = ""
    has_boon: bool = False
    roll: Roll | None = None
    # The remaining fields are set by the roll.
    explorer_id: str | None = None
    tags: list[str] = []
    question_count: int = 0
    trade_count: int = 0
    is_explorer_choosing: bool = False
    questions: list[AskedQuestion] = []

    @property
    def is_awaiting_roll(self) -> bool:
        return self.roll is None and not self.no_roll_reason

    @property
    def remaining_question_count(self) -> int:
        return max(0, self.question_count - sum(not question.is_free for question in self.questions))


class RestTurn(ComplicationTurn, kw_only=True, tag="rest"):
    """A one-roll rest."""

    is_night: bool = False
    suggested_complication_ids: list[str] = []


class DepartureTurn(ComplicationTurn, kw_only=True, tag="departure"):
    """The rolls for every room between the party and the outside, made at once."""

    explorer_id: str | None = None
    tags: list[str] = []
    roll_count: int = 0
    complication_area_ids: list[str] = []  # the room of each complication, in order


class NoticeTurn(TurnStruct, kw_only=True, tag="notice"):
    """Something has happened that needs no input. The turn's first log entry says what."""


class PoolDie(Struct, frozen=True, array_like=True):
    contributor_id: str | None  # None for an extra die
    face: int
    rerolled_face: int  # 0 unless a 1 was rerolled


class CheckResult(TurnStruct, kw_only=True):
    dice: list[PoolDie]
    foe_faces: tuple[int, ...]
    is_success: bool


class GroupCheck(TurnStruct, kw_only=True, tag="check"):
    """A turn of its own, which may interrupt another turn, or a part of a stage or a camp."""

    purpose: CheckPurpose
    skill: str = ""
    leader_id: str = ""
    pool: dict[str, int] = {}  # points by character id
    extra_dice: int = 0
    bonus: int = 0
    difficulty: str
    danger: int
    is_scaled: bool = True
    foe_count: int = 0  # above 0, the check is opposed
    result: CheckResult | None = None
    paused_turn: ExploreTurn | RestTurn | DepartureTurn | NoticeTurn | StageTurn | CampTurn | None = None


class Finding(TurnStruct, kw_only=True):
    outcome_id: str  # of the ruleset, or "guardian" or "reward"
    kind: FindingKind
    title: str
    horror: str = ""
    skipped_entry_count: int = 0
    is_described: bool = False
    result: EncounterResult | None = None

    @property
    def is_unsettled(self) -> bool:
        return self.kind == "encounter" and not self.result


class StageTurn(TurnStruct, kw_only=True, tag="stage"):
    purpose: Literal["explore", "navigate", "guardian", "reward", "broken_rest"]
    destination_id: str | None = None
    check: GroupCheck | None = None
    table_face: int = 0
    finding: Finding | None = None


class CampTurn(TurnStruct, kw_only=True, tag="camp"):
    """A rest under group-check rules."""

    is_night: bool
    minutes: int
    danger: int
    is_respite: bool
    phase: Literal["watch", "found", "meal", "over"] = "watch"
    check: GroupCheck | None = None
    is_hidden: bool = False
    ambush_face: int = 0
    spent_points_before_meal: dict[str, tuple[int, int, int]] = {}  # by the id of each character who ate
    activities: dict[str, RestActivity] = {}
    is_recovery_deferred: bool = False


Turn = ExploreTurn | RestTurn | DepartureTurn | NoticeTurn | GroupCheck | StageTurn | CampTurn
