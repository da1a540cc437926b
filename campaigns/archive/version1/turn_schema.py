"""The turn in progress in format version 1. Field names and tags are stored, so they must not be changed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.engine.ruleset.schema import Effect, FindingKind
from campaigns.engine.turns import CheckPurpose

Face = Annotated[int, Meta(ge=1, le=6)]
OptionalFace = Annotated[int, Meta(ge=0, le=6)]
DiceCount = Annotated[int, Meta(ge=0, le=100)]


class Roll(Struct):
    faces: tuple[Face, ...]
    total: int
    typed: bool = False


class Asked(Struct, kw_only=True):
    question: str
    text: str
    free: bool = False
    answered: bool = False
    answer: str = ""


class Chosen(Struct, kw_only=True):
    """An applied complication, or the open thread that it left."""

    key: str
    complication: str
    effect: Effect
    name: str
    text: str
    where: str
    held: bool = False
    told: str = ""
    in_mind: str = ""


class ComplicationTurn(Struct, kw_only=True):
    procedure: Literal["dungeon", "hex"]
    complications: int = 0
    chosen: list[Chosen] = []


class Explore(ComplicationTurn, kw_only=True, tag="explore"):
    returning: bool = False
    minutes_due: int = 0
    no_roll: str = ""
    why: str = ""
    prayer: str = ""
    boon: bool = False
    roll: Roll | None = None
    explorer: str = ""
    tags: list[str] = []
    total: int = 0
    dark: bool = False
    questions: int = 0
    trades: int = 0
    explorer_chooses: bool = False
    asked: list[Asked] = []


class Rest(ComplicationTurn, kw_only=True, tag="rest"):
    title: str
    suggestion: list[str] = []


class WayOut(ComplicationTurn, kw_only=True, tag="way_out"):
    explorer: str = ""
    tags: list[str] = []
    rolls: list[str] = []


class Moment(Struct, kw_only=True, tag="moment"):
    pass


class CheckResult(Struct, kw_only=True):
    dice: list[tuple[str, Face, OptionalFace]]
    foes: tuple[Face, ...]
    success: bool


class Check(Struct, kw_only=True, tag="check"):
    purpose: CheckPurpose
    skill: str = ""
    leader: str = ""
    pool: dict[str, DiceCount] = {}
    extra_dice: DiceCount = 0
    bonus: int = 0
    difficulty: str
    danger: int
    scaled: bool = True
    dc: int = 0
    foes: DiceCount = 0
    result: CheckResult | None = None
    paused: Explore | Rest | WayOut | Moment | Stage | Camp | None = None


class Finding(Struct, kw_only=True):
    outcome: str
    kind: FindingKind
    title: str
    horror: str = ""
    passed_over: int = 0
    described: bool = False
    settled: str = ""


class Stage(Struct, kw_only=True, tag="stage"):
    toward: str = ""
    check: Check | None = None
    face: OptionalFace = 0
    finding: Finding | None = None


class Camp(Struct, kw_only=True, tag="camp"):
    title: str
    minutes: int
    danger: int
    respite: bool
    phase: Literal["watch", "found", "meal", "over"] = "watch"
    check: Check | None = None
    hidden: bool = False
    face: OptionalFace = 0
    ate: dict[str, tuple[int, int, int]] = {}
    activities: dict[str, str] = {}
    held_open: bool = False


Turn = Explore | Rest | WayOut | Moment | Check | Stage | Camp
