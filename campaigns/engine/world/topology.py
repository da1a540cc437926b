"""Where the inhabitants of a site can go."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.dungeon.state import Exit
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Area, Site
from campaigns.engine.world.descriptions import SETTLEMENT_LANDMARKS
from campaigns.engine.world.facts import AreaFacts, SiteFacts
from campaigns.engine.world.marks import CLOSED_EXIT_KINDS
from campaigns.engine.world.state import Creature

REGION_RADIUS = 4  # in hexes from the party; the rest of a region is not simulated

type Route = tuple[str, ...]  # area ids, from the origin to the destination


def is_roaming(creature: Creature) -> bool:
    """Return whether `creature` ever leaves its area. People, lurkers and the party's friends do not."""
    # Text that counts no group may well name somebody on whom the adventure depends.
    is_person = creature.kind == "person" or (creature.kind == "quoted" and creature.area_id and creature.count == 1)
    return creature.status == "active" and not is_person and not creature.tell


class Topology:
    """The base class describes a delve, whose locations have no exits and can each be reached from the layer."""

    def __init__(self, context: GameContext, site: Site) -> None:
        self.context = context
        self.site = site
        self.facts = SiteFacts(context, site.id)

    @cached_property
    def areas(self) -> dict[str, Area]:
        return {area.id: area for area in self.load_areas()}

    def load_areas(self) -> list[Area]:
        locations = self.context.find(DelveLocation, site_id=self.site.id)
        return [location for location in locations if location.is_known and location.role == "location"]

    def get_neighbour_ids(self, area_id: str) -> list[str]:
        return []

    def is_way_in(self, area_id: str) -> bool:
        return True

    def is_protected(self, area_id: str) -> bool:
        return self.areas[area_id].is_safe

    def format_arrival(self, route: Route) -> str:
        """Return a phrase such as "by the north door", as seen from the end of `route`."""
        return "from deeper in"

    def format_departure(self, route: Route) -> str:
        return self.format_arrival(route[1::-1])

    def get_area_facts(self, area_id: str) -> AreaFacts:
        return AreaFacts(self.facts, self.areas[area_id])

    def iterate_routes(self, area_id: str, max_distance: int, can_cross: Callable[[str], bool]) -> Iterator[Route]:
        """Yield the shortest route to `area_id` from each other unprotected area, nearest first."""
        visited_ids, queue = {area_id}, deque[Route]([(area_id,)])
        while queue:
            route = queue.popleft()
            for neighbour_id in self.get_neighbour_ids(route[0]):
                if neighbour_id not in visited_ids and not self.is_protected(neighbour_id):
                    visited_ids.add(neighbour_id)
                    yield (neighbour_id, *route)
                    if len(route) < max_distance and can_cross(neighbour_id):
                        queue.append((neighbour_id, *route))


class DungeonTopology(Topology):
    def load_areas(self) -> list[Area]:
        return list(self.facts.rooms.values())

    @cached_property
    def _unlocked_exit_ids(self) -> set[str]:
        return {lock.exit_id for lock in self.facts.locks if lock.is_unlocked}

    @cached_property
    def _entrance_ids(self) -> set[str]:
        rooms = self.facts.rooms
        return {room.id for room in rooms.values() if room.is_entrance} or set(list(rooms)[:1])

    def _get_passable_exits(self, area_id: str) -> dict[str, Exit]:
        """Return the exits that are neither undiscovered nor closed, by the id of the room beyond."""
        return {
            other_id: room_exit
            for room_exit in self.facts.exits[area_id]
            if (other_id := room_exit.get_other_room_id(area_id) or "") in self.areas
            and room_exit.is_usable
            and (room_exit.kind not in CLOSED_EXIT_KINDS or room_exit.id in self._unlocked_exit_ids)
        }

    def get_neighbour_ids(self, area_id: str) -> list[str]:
        return list(self._get_passable_exits(area_id))

    def is_way_in(self, area_id: str) -> bool:
        return area_id in self._entrance_ids

    def format_arrival(self, route: Route) -> str:
        if len(route) == 1:
            return "from outside"
        return f"by {self.get_area_facts(route[-1]).format_exit(self._get_passable_exits(route[-1])[route[-2]])}"


class RegionTopology(Topology):
    """The passable hexes around the party. Those at the edge of that window are the ways in."""

    def load_areas(self) -> list[Area]:
        centre = self.context.area
        if not isinstance(centre, Hex):
            return []
        coordinates = {centre.coordinate}
        for _ in range(REGION_RADIUS):
            coordinates |= {row for point in coordinates for row in point.get_neighbours(self.site.is_pointy).values()}
        hexes = get_hexes(self.context, self.site.id, coordinates).values()
        return [region_hex for region_hex in hexes if not region_hex.is_impassable(self.context.ruleset)]

    @cached_property
    def _directions(self) -> dict[str, dict[str, str]]:
        """The direction of each neighbour, by the ids of the hex and of the neighbour."""
        hex_ids = {area.coordinate: area.id for area in self.areas.values() if isinstance(area, Hex)}
        return {
            hex_id: {
                hex_ids[neighbour]: direction
                for direction, neighbour in coordinate.get_neighbours(self.site.is_pointy).items()
                if neighbour in hex_ids
            }
            for coordinate, hex_id in hex_ids.items()
        }

    def get_neighbour_ids(self, area_id: str) -> list[str]:
        return list(self._directions[area_id])

    def is_way_in(self, area_id: str) -> bool:
        return len(self._directions[area_id]) < 6

    def is_protected(self, area_id: str) -> bool:
        area = self.areas[area_id]
        return area.is_safe or (
            isinstance(area, Hex) and (area.has_known_shelter or area.landmark in SETTLEMENT_LANDMARKS)
        )

    def format_arrival(self, route: Route) -> str:
        return f"from the {self._directions[route[-1]][route[-2]]}" if len(route) > 1 else "from further off"

    def format_departure(self, route: Route) -> str:
        return f"to the {self._directions[route[0]][route[1]]}"


def create_topology(context: GameContext, site: Site) -> Topology:
    return {"dungeon": DungeonTopology, "region": RegionTopology, "delve": Topology}[site.kind](context, site)
