"""Collects the records that bear on one area. The number of lookups does not depend on the size of the site."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.rows import FrozenRow
from campaigns.engine.state import Area
from campaigns.engine.world.state import Creature, Faction, Feature, Hazard, Lock, Secret, Trace

EXIT_NOUNS = {"open": "passage", "arch": "arch", "portcullis": "portcullis", "stairs": "stairs"}


class RowLookup(Protocol):
    """The part of `GameContext` that rendering reads."""

    def find[R: FrozenRow](self, row_type: type[R], /, **filters: Any) -> Sequence[R]: ...

    def get[R: FrozenRow](self, row_type: type[R], row_id: str, /) -> R: ...


class Path(NamedTuple):
    room_id: str
    distance: int  # in exits
    first_exit: Exit


class SiteFacts:
    """The site-wide records, indexed on first use. Share one instance to render many areas in linear time."""

    def __init__(self, lookup: RowLookup, site_id: str, *, is_bulk: bool = False) -> None:
        """With `is_bulk`, each type of record is loaded once for the whole site instead of for each area."""
        self.lookup = lookup
        self.site_id = site_id
        self.is_bulk = is_bulk
        self._indexes: dict[tuple[type, str], defaultdict[str, list[Any]]] = {}

    def find_area_rows[R: FrozenRow](self, row_type: type[R], area_id: str, field_name: str = "area_id") -> Sequence[R]:
        if not self.is_bulk:
            return self.lookup.find(row_type, **{field_name: area_id})
        if (row_type, field_name) not in self._indexes:
            index = self._indexes[row_type, field_name] = defaultdict(list)
            for row in self.lookup.find(row_type, site_id=self.site_id):
                index[getattr(row, field_name)].append(row)
        return self._indexes[row_type, field_name][area_id]

    @cached_property
    def creatures(self) -> dict[str, Creature]:
        return {creature.id: creature for creature in self.lookup.find(Creature, site_id=self.site_id)}

    @cached_property
    def factions(self) -> dict[str, Faction]:
        return {faction.id: faction for faction in self.lookup.find(Faction, site_id=self.site_id)}

    @cached_property
    def locks(self) -> Sequence[Lock]:
        return self.lookup.find(Lock, site_id=self.site_id)

    @cached_property
    def rooms(self) -> dict[str, Room]:
        return {room.id: room for room in self.lookup.find(Room, site_id=self.site_id)}

    @cached_property
    def occupants(self) -> defaultdict[str | None, list[Creature]]:
        occupants = defaultdict(list)
        for creature in self.creatures.values():
            if creature.is_present:
                occupants[creature.effective_area_id].append(creature)
        return occupants

    @cached_property
    def remains(self) -> defaultdict[str | None, list[Creature]]:
        remains = defaultdict(list)
        for creature in self.creatures.values():
            if creature.has_remains:
                remains[creature.effective_area_id].append(creature)
        return remains

    @cached_property
    def quoted_inhabitants(self) -> dict[str, Creature]:
        """The creatures that stand for an area's `inhabitants` text, by the id of that area."""
        return {row.area_id: row for row in self.creatures.values() if row.kind == "quoted" and row.area_id}

    @cached_property
    def exits(self) -> defaultdict[str | None, list[Exit]]:
        exits: defaultdict[str | None, list[Exit]] = defaultdict(list)
        for room_exit in self.lookup.find(Exit, site_id=self.site_id):
            exits[room_exit.from_room_id].append(room_exit)
            exits[room_exit.to_room_id].append(room_exit)
        return exits

    def iterate_paths(self, room_id: str) -> Iterator[Path]:
        """Yield the rooms that can be reached from `room_id` without an undiscovered exit, nearest first."""
        visited_ids = {room_id}
        queue: deque[tuple[str, int, Exit | None]] = deque([(room_id, 0, None)])
        while queue:
            current_id, distance, first_exit = queue.popleft()
            for room_exit in self.exits[current_id]:
                other_id = room_exit.get_other_room_id(current_id)
                if room_exit.is_usable and other_id in self.rooms and other_id not in visited_ids:
                    visited_ids.add(other_id)
                    path = Path(other_id, distance + 1, first_exit or room_exit)
                    queue.append(path)
                    yield path


class AreaFacts:
    def __init__(self, site: SiteFacts, area: Area) -> None:
        self.site = site
        self.area = area

    @cached_property
    def features(self) -> Sequence[Feature]:
        return self.site.find_area_rows(Feature, self.area.id)

    @cached_property
    def hazards(self) -> list[Hazard]:
        """The armed hazards, without the area's own `hazard` text."""
        return [hazard for hazard in self.all_hazards if not hazard.is_disarmed and not hazard.is_quoted]

    @cached_property
    def all_hazards(self) -> Sequence[Hazard]:
        return self.site.find_area_rows(Hazard, self.area.id)

    @property
    def has_written_hazard(self) -> bool:
        """Whether the area has `hazard` text that the party has not disarmed."""
        return bool(self.area.hazard) and not any(row.is_quoted and row.is_disarmed for row in self.all_hazards)

    @property
    def has_written_inhabitants(self) -> bool:
        """Whether the area has `inhabitants` text, and they are still here."""
        creature = self.site.quoted_inhabitants.get(self.area.id)
        return bool(self.area.inhabitants) and (creature is None or creature in self.occupants)

    @cached_property
    def secrets(self) -> list[Secret]:
        """The secrets that remain to be found."""
        secrets = [secret for secret in self.site.find_area_rows(Secret, self.area.id) if not secret.is_looted]
        return [secret for secret in secrets if secret.exit_id is None or secret.exit_id in self.hidden_exits]

    @cached_property
    def traces(self) -> list[Trace]:
        """The traces, latest first."""
        return sorted(
            self.site.find_area_rows(Trace, self.area.id),
            key=lambda trace: (trace.game_time_minutes, trace.id),
            reverse=True,
        )

    @property
    def occupants(self) -> list[Creature]:
        return self.site.occupants[self.area.id]

    @property
    def exits(self) -> list[Exit]:
        return self.site.exits[self.area.id] if isinstance(self.area, Room) else []

    @property
    def hidden_exits(self) -> dict[str, Exit]:
        return {room_exit.id: room_exit for room_exit in self.exits if not room_exit.is_usable}

    @property
    def keys(self) -> list[Lock]:
        return [lock for lock in self.site.locks if lock.key_area_id == self.area.id and not lock.is_key_taken]

    @property
    def is_complete(self) -> bool:
        """Whether the records are all that there is to know, so that a negative answer is true."""
        return any(feature.purpose for feature in self.features)

    def iterate_nearby_creatures(self) -> Iterator[tuple[Creature, Path]]:
        if isinstance(self.area, Room):
            for path in self.site.iterate_paths(self.area.id):
                for creature in self.site.occupants[path.room_id]:
                    yield creature, path

    def format_exit(self, room_exit: Exit) -> str:
        """Return a phrase such as "the north door"."""
        noun = EXIT_NOUNS.get(room_exit.kind, "door")
        direction = self.get_exit_direction(room_exit)
        if direction in ("up", "down"):
            return f"the {noun} {direction}"
        return f"the {direction} {noun}" if direction else f"the {noun}"

    def get_exit_direction(self, room_exit: Exit) -> str:
        """Return a compass point, "up" or "down", or an empty string for an exit that is not on the map."""
        room = self.site.rooms[self.area.id]
        other_room = self.site.rooms.get(room_exit.get_other_room_id(room.id) or "")
        if other_room and other_room.level_id != room.level_id:
            index, other_index = (self.site.lookup.get(Level, row.level_id).index for row in (room, other_room))
            return "down" if other_index > index else "up"
        if len(room_exit.route) < 2:
            return ""
        route = room_exit.route if room_exit.from_room_id == room.id else room_exit.route[::-1]
        delta_x, delta_y = route[1][0] - route[0][0], route[1][1] - route[0][1]
        if abs(delta_x) > abs(delta_y):
            return "east" if delta_x > 0 else "west"
        return "south" if delta_y > 0 else "north"


def load_area_facts(lookup: RowLookup, area: Area) -> AreaFacts:
    return AreaFacts(SiteFacts(lookup, area.site_id), area)
