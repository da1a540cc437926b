"""The records from which descriptions and answers are rendered. In each row, play state follows the blank line.

A field that is commented as a phrase is inserted into a sentence, so it has no capital and no full stop.
All other text is whole sentences.
"""

from typing import Literal

from msgspec import Struct

from campaigns.engine.rows import FrozenRow, PrepRow

Stance = Literal["hostile", "wary", "neutral", "friendly"]
# A "quoted" creature stands for free text, an area's `inhabitants` or a table's row, and is named by an excerpt.
CreatureKind = Literal["monster", "band", "person", "quoted"]
CreatureStatus = Literal["active", "killed", "driven_off", "befriended"]
ProposalKind = Literal["move", "spread", "conquer", "arrive", "return", "recover", "scavenge", "reset"]


class Record(PrepRow, frozen=True, kw_only=True):
    site_id: str
    notes: str = ""


class SiteHistory(Record, frozen=True, kw_only=True):
    """A site's past, and the options with which it was generated. A site has at most one."""

    founder: str = ""  # a name
    origin: str = ""  # who built it and why
    downfall: str = ""
    prize: str = ""  # a phrase
    prize_area_id: str | None = None
    theme: str = ""
    seed: int = 0
    size: int = 0
    danger: int = 1
    is_pending: bool = False  # the site's areas are generated when they are first needed


class Faction(Record, frozen=True, kw_only=True):
    desire: str = ""  # a phrase that follows "wants"
    fear: str = ""  # a phrase that follows "fears"
    lair_area_id: str | None = None
    stance: Stance = "wary"  # towards the party

    current_stance: Stance | None = None  # None follows `stance`

    @property
    def effective_stance(self) -> Stance:
        return self.current_stance or self.stance


class FactionRelation(Record, frozen=True, kw_only=True):
    """The mutual stance of two factions. `notes` gives its cause."""

    faction_id: str
    other_faction_id: str
    stance: Stance = "wary"

    current_stance: Stance | None = None


class Creature(Record, frozen=True, kw_only=True):
    """A monster, a band or a person. `name` is a person's own name, otherwise a singular noun such as "ghoul"."""

    area_id: str | None = None  # where prep puts it
    faction_id: str | None = None
    kind: CreatureKind = "monster"
    plural_name: str = ""  # empty appends "s" to `name`
    count: int = 1
    appearance: str = ""  # a phrase that stands for a person whose name the players do not know
    activity: str = ""  # a phrase that follows "is" or "are"
    tell: str = ""  # a creature with a tell is a lurker, which descriptions omit
    sign: str = ""  # a phrase: what it leaves behind
    sound: str = ""  # a phrase: what can be heard from the next room
    desire: str = ""  # a phrase that follows "wants"
    threat: str = ""
    severity: int = 1  # 0 (harmless) to 3 (deadly); comparable with `Hazard.severity`
    remedy: str = ""  # how to be safe from it
    stat_line: str = ""

    status: CreatureStatus = "active"
    current_area_id: str | None = None  # None follows `area_id`
    current_count: int | None = None  # None follows `count`
    has_remains: bool = False  # it was killed, and its bodies are still in its area

    @property
    def effective_area_id(self) -> str | None:
        return self.current_area_id or self.area_id

    @property
    def effective_count(self) -> int:
        return self.count if self.current_count is None else self.current_count

    @property
    def is_present(self) -> bool:
        return self.status in ("active", "befriended") and self.effective_count > 0


class Feature(Record, frozen=True, kw_only=True):
    """Something in plain sight. `description` is read aloud; each other text answers one question."""

    area_id: str
    description: str = ""
    purpose: str = ""  # what the area is. An area with one is complete, so "nothing is hidden" is true of it.
    use: str = ""
    defence: str = ""
    shelter: str = ""
    magic: str = ""
    risk: str = ""  # a minor danger, which any hazard or lurker outranks
    treasure: str = ""  # for the GM only
    landmark_area_id: str | None = None  # the hex from which "Where are we?" gives a bearing

    is_looted: bool = False


class Hazard(Record, frozen=True, kw_only=True):
    area_id: str
    effect: str = ""
    tell: str = ""
    remedy: str = ""
    severity: int = 1
    is_quoted: bool = False  # it only holds the play state of the area's own `hazard` text

    is_disarmed: bool = False


class Secret(Record, frozen=True, kw_only=True):
    """A cache, or the clue to the secret exit `exit_id` on one of its sides."""

    area_id: str
    exit_id: str | None = None
    clue: str = ""
    contents: str = ""  # for the GM only: what following the clue uncovers

    is_looted: bool = False


class Lock(Record, frozen=True, kw_only=True):
    """The lock on an exit. `name` is a phrase for its key, such as "a key with a heron on its bow"."""

    exit_id: str
    description: str = ""  # a phrase for the lock itself
    key_area_id: str | None = None
    key_location: str = ""  # a phrase that follows "is", such as "under a loose flagstone"

    is_key_taken: bool = False
    is_unlocked: bool = False


class Trace(Record, frozen=True, kw_only=True):
    """The evidence of an event. Play adds traces as new rows."""

    area_id: str
    creature_id: str | None = None  # who did it
    text: str = ""
    game_time_minutes: int = 0  # negative before day 1
    is_from_play: bool = False


class Proposal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A change that awaits the GM's decision. No proposal depends on another, so any subset can be accepted."""

    id: str
    kind: ProposalKind
    text: str  # for the GM
    game_time_minutes: int
    route: tuple[str, ...]  # area ids, from the creature's area or a way in to the area that changes
    trace_text: str
    origin_trace_text: str = ""
    creature_id: str | None = None  # None for a newcomer
    count: int = 0  # how many leave their group, or join it
    target_id: str | None = None  # the defeated creature, or the hazard
    newcomer_name: str = ""
    newcomer_text: str = ""  # the table row that `newcomer_name` quotes; empty for a built-in newcomer
    is_breach: bool = False  # of a safe area

    @property
    def area_id(self) -> str:
        return self.route[-1]


class SiteClock(FrozenRow, frozen=True, kw_only=True):
    """The game time up to which a site has been simulated. A site has at most one, and it is all play state."""

    site_id: str
    game_time_minutes: int = 0
    proposals: tuple[Proposal, ...] = ()
