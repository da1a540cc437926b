"""The rows of a region."""

from typing import Literal

from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.rows import FrozenRow
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Area

ShelterState = Literal["unknown", "found", "made", "lost"]
Landmark = Literal["", "village", "town", "city", "castle", "tower", "ruin", "temple", "cave", "camp"]


class Hex(Area, frozen=True, kw_only=True):
    column: int
    row: int
    terrain: str = ""  # a terrain id of the ruleset, or any word from an imported file
    impassable_override: bool | None = None  # None follows the terrain
    has_shelter: bool = False  # there is one to find
    landmark: Landmark = ""
    rivers: tuple[str, ...] = ()  # the directions in which a river leaves the centre
    roads: tuple[str, ...] = ()
    entrance_site_id: str | None = None
    entrance_room_id: str | None = None  # which of that site's entrances

    shelter_state: ShelterState = "unknown"
    improvised_site_id: str | None = None  # a site entered from here that prep does not list
    is_drift_only: bool = False  # created by a drift, so absent from the map that the party believes in

    @property
    def coordinate(self) -> HexCoordinate:
        return HexCoordinate(self.column, self.row)

    @property
    def protects_rest(self) -> bool:
        return self.shelter_state == "made" or (self.has_shelter and self.shelter_state != "lost")

    @property
    def has_known_shelter(self) -> bool:
        return self.protects_rest and self.shelter_state != "unknown"

    def is_impassable(self, ruleset: Ruleset) -> bool:
        if self.impassable_override is not None:
            return self.impassable_override
        return self.terrain in ruleset.terrains and ruleset.terrains[self.terrain].is_impassable


class Position(FrozenRow, frozen=True, kw_only=True):
    """Where a party last stood in a region, and how it got there."""

    party_id: str
    site_id: str
    area_id: str
    trail: tuple[tuple[HexCoordinate, HexCoordinate], ...] = ()  # true and believed coordinates, oldest first
