"""The rules as data. Code implements the effects; names, numbers and lists belong to the campaign.

Field names are the keys of the house-rules file, so renaming one needs `field(name=...)`.
"""

import re
from importlib.resources import files
from typing import Literal

import msgspec.toml
from msgspec import Struct, field

Stat = Literal["fort", "ref", "will"]
STATS: tuple[Stat, ...] = ("fort", "ref", "will")
Effect = Literal["light", "food", "exhaustion", "encounter", "hostile", "lost", "hazard"]
WorldPace = Literal["off", "slow", "normal", "fast"]
FindingKind = Literal["encounter", "location", "treasure", "respite"]


class RulesetStruct(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Band(RulesetStruct, frozen=True):
    low: int
    high: int
    question_count: int = field(name="questions")
    complication_count: int = field(name="complications")


class TimeRules(RulesetStruct, frozen=True):
    rest_minutes: int
    stage_minutes: int
    night_rest_hours: int
    night_begins: int
    night_ends: int


class Terrain(RulesetStruct, frozen=True):
    name: str
    colour: str
    icon: str
    is_impassable: bool = field(default=False, name="impassable")


class Question(RulesetStruct, frozen=True):
    text: str
    effect: Literal["", "bearings", "shelter"] = ""
    is_suggested_on_return: bool = field(default=False, name="on_return")


class Complication(RulesetStruct, frozen=True):
    name: str
    effect: Effect
    text: str
    is_repeatable: bool = field(default=False, name="twice")
    is_held: bool = field(default=False, name="held")


class Procedure(RulesetStruct, frozen=True):
    """Everything that distinguishes a dungeon from a region."""

    name: str
    area_noun: str = field(name="area")
    minutes: int
    has_daylight: bool = field(name="daylight")
    questions: tuple[str, ...]
    complications: tuple[str, ...]
    rest_complications: int
    night_complications: int
    night_suggestion: tuple[str, ...] = ()


class TagEffect(RulesetStruct, frozen=True):
    """What a class tag does for its Explorer under one procedure."""

    text: str
    free_question: str = field(default="", name="question")
    can_pray: bool = field(default=False, name="prays")
    barred_complication: str = field(default="", name="bars")
    noticed_complication: str = field(default="", name="notices")
    can_choose: bool = field(default=False, name="chooses")


class Tag(RulesetStruct, frozen=True):
    name: str
    classes: tuple[str, ...]
    effects: dict[str, TagEffect] = field(name="gifts")  # by procedure id


class Horror(RulesetStruct, frozen=True):
    dc: int
    damage: int


class DelveOutcome(RulesetStruct, frozen=True):
    name: str
    kind: FindingKind
    horror: str = ""


class Ruleset(RulesetStruct, frozen=True):
    explorer_bonus: bool
    see_neighbours: bool
    lost_chance: int
    terrains: dict[str, Terrain]
    bands: tuple[Band, ...]
    time: TimeRules
    skills: dict[str, Stat]
    questions: dict[str, Question]
    complications: dict[str, Complication]
    procedures: dict[str, Procedure]
    tags: dict[str, Tag]

    madness: bool
    steady_dc: int
    danger_scaling: Literal["multiply", "gentle"]
    foes: int
    ambush_dc: int
    guardian_after: int
    rests: Literal["delves", "everywhere"]
    opposed: tuple[str, ...]
    difficulties: dict[str, int]
    check_skills: dict[str, str]
    sanity: dict[str, Horror]
    outcomes: dict[str, DelveOutcome]
    success_table: tuple[str, ...]
    failure_table: tuple[str, ...]

    world_pace: WorldPace = "off"  # rules that were stored without this key stay as they were

    def compute_scaled_dc(self, difficulty: str, danger: int) -> int:
        dc = self.difficulties[difficulty]
        return dc * danger if self.danger_scaling == "multiply" else dc + 5 * (danger - 1)

    def get_band(self, total: int) -> Band:
        return next((band for band in self.bands if total <= band.high), self.bands[-1])

    def get_terrain_name(self, terrain_id: str) -> str:
        """A `terrain_id` that the ruleset lacks is a word from an imported file, and is its own name."""
        return self.terrains[terrain_id].name if terrain_id in self.terrains else terrain_id.capitalize() or "Hex"

    def suggest_tags(self, character_class: str) -> list[str]:
        """Return the ids of the tags whose classes occur in `character_class`, as in "Cleric/Rogue"."""
        return [
            tag_id
            for tag_id, tag in self.tags.items()
            if any(re.search(rf"\b{re.escape(name)}\b", character_class, re.IGNORECASE) for name in tag.classes)
        ]

    def get_question_ids(self, procedure_id: str) -> list[str]:
        """Return every question that can be asked under a procedure, with the free ones last."""
        effects = [tag.effects[procedure_id] for tag in self.tags.values() if procedure_id in tag.effects]
        question_ids = [*self.procedures[procedure_id].questions, *(effect.free_question for effect in effects)]
        return list(dict.fromkeys(filter(None, question_ids)))


def load_default_ruleset() -> Ruleset:
    return msgspec.toml.decode(files(__package__).joinpath("defaults.toml").read_bytes(), type=Ruleset)
