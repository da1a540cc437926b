"""The schema of the TOML content. docs/generating.md explains each key of a theme."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.engine.hexcrawl.state import Landmark
from campaigns.engine.world.state import Stance

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Text = Annotated[str, Meta(min_length=1, max_length=600)]
Severity = Annotated[int, Meta(ge=0, le=3)]
Count = Annotated[int, Meta(ge=1, le=100)]
type Items[T] = Annotated[tuple[T, ...], Meta(min_length=1)]
Shape = Literal["rectangle", "round", "octagon", "cross", "hexagon", "apse", "cave"]
DecorationKind = Literal["water", "column", "rubble", "statue", "altar", "well", "table", "tomb"]


class Template(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class HazardTemplate(Template, frozen=True, kw_only=True):
    name: Name
    tell: Text
    effect: Text
    remedy: Text
    severity: Severity = 1


class CacheTemplate(Template, frozen=True, kw_only=True):
    clue: Text
    contents: Text


class FeatureTemplate(Template, frozen=True, kw_only=True):
    name: Name
    look: Text
    use: Text | None = None
    magic: Text | None = None
    defence: Text | None = None
    shelter: Text | None = None
    risk: Text | None = None
    needs_floor: bool = True


class RoomTemplate(Template, frozen=True, kw_only=True):
    name: Name
    look: Text
    purpose: Text
    trace: Text
    defence: Text | None = None
    magic: Text | None = None
    hazard: HazardTemplate | None = None
    cache: CacheTemplate | None = None
    near: Name | None = None
    size: Literal["small", "medium", "large", "long"] = "medium"
    shape: Shape | None = None
    decoration: DecorationKind | None = None
    lit: bool = False
    plain_floor: bool = True  # false keeps out the shared details, hazards and caches that need one


class CreatureTemplate(Template, frozen=True, kw_only=True):
    name: Name
    plural: Name | None = None
    count: tuple[Count, Count] = (1, 1)
    activities: tuple[Text, ...] = ()
    tell: Text | None = None
    sign: Text
    sound: Text | None = None
    desire: Text
    threat: Text
    remedy: Text | None = None
    severity: Severity = 2
    traces: Items[Text]
    is_band: bool = False  # a faction's members always are
    human_habits: bool = True  # a room's own trace may be theirs


class FactionTemplate(Template, frozen=True, kw_only=True):
    name: Name
    arrival: Text
    fear: Text
    stance: Stance = "wary"
    leader: Text
    members: CreatureTemplate


class PersonTemplate(Template, frozen=True, kw_only=True):
    appearance: Text
    activity: Text
    sign: Text
    desire: Text
    notes: Text


class PrizeTemplate(Template, frozen=True, kw_only=True):
    name: Name
    look: Text
    magic: Text


class Theme(Template, frozen=True, kw_only=True):
    name: Name
    setting: Literal["built", "cave"] = "built"
    shapes: Items[Shape] = ("rectangle",)
    rooms_per_level: Annotated[int, Meta(ge=7, le=30)] = 24
    doors: tuple[Name, ...] = ()
    terrains: tuple[Name, ...] = ()
    site_names: Items[Name]
    origins: Items[Text]
    downfalls: Items[Text]
    approach: Text
    atmosphere: tuple[Text, ...] = ()
    layer_name: Name
    layer_look: Text
    horrors: Annotated[tuple[Text, ...], Meta(min_length=2)]
    prizes: Items[PrizeTemplate]
    entrance: RoomTemplate
    sanctum: RoomTemplate
    rooms: Items[RoomTemplate]
    factions: Items[FactionTemplate]
    monsters: Items[CreatureTemplate]
    guardian: CreatureTemplate


class Setting(Template, frozen=True, kw_only=True):
    """What suits every theme that is built, or every theme that is a cave."""

    back_entrances: Items[Text]
    rooms: Items[RoomTemplate]
    hazards: Items[HazardTemplate]
    caches: Items[Text]
    secret_exits: Items[CacheTemplate]


class LockTemplate(Template, frozen=True, kw_only=True):
    lock: Text
    key: Text


class ConflictTemplate(Template, frozen=True, kw_only=True):
    stance: Stance
    cause: Text
    trace: Text


class CommonContent(Template, frozen=True, kw_only=True):
    given_names: Items[Name]
    family_names: Items[Name]
    treasures: Items[Text]
    key_locations: Items[Text]
    leader_notes: Items[Text]
    leader_activities: Items[Text]
    respites: Items[Text]
    benefits: Items[Text]
    weak_horrors: Items[Text]
    strong_horrors: Items[Text]
    ways_out: Items[Text]
    ways_down: Items[Text]
    quests: Items[Text]
    locks: Items[LockTemplate]
    conflicts: Items[ConflictTemplate]
    details: Items[FeatureTemplate]
    passages: Items[RoomTemplate]
    plain_rooms: Items[RoomTemplate]  # for a room whose name says what it is
    people: Items[PersonTemplate]
    factions: Items[FactionTemplate]
    monsters: Items[CreatureTemplate]


class TerrainContent(Template, frozen=True, kw_only=True):
    nouns: Items[Name]
    shelters: Items[Text]
    exposures: Items[Text]  # why a hex has no shelter
    passers: Items[Text]
    scenes: Items[FeatureTemplate]
    hazards: Items[HazardTemplate]
    creatures: Items[CreatureTemplate]


class LandmarkTemplate(FeatureTemplate, frozen=True, kw_only=True):
    landmark: Landmark


class TroubleTemplate(Template, frozen=True, kw_only=True):
    look: Text
    trace: Text
    notes: Text


class RegionContent(Template, frozen=True, kw_only=True):
    names: Items[Name]
    histories: Items[Text]
    name_prefixes: Items[Name]
    settlement_suffixes: Items[Name]
    tellers: Items[Text]
    rivers: Items[Text]
    roads: Items[Text]
    crossings: Items[Text]
    enchantments: Items[Text]  # each suits every terrain, including water
    settlements: Items[FeatureTemplate]
    settlement_hazards: Items[HazardTemplate]
    troubles: Items[TroubleTemplate]
    hosts: Items[PersonTemplate]
    travellers: Items[PersonTemplate]
    waysides: Items[FeatureTemplate]
    landmarks: Items[LandmarkTemplate]
    terrains: dict[str, TerrainContent]
