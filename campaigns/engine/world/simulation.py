"""Works out what may have happened in a site during an interval. Nothing changes until the GM accepts it.

Each area's changes are a Poisson process, of which only the last two events are drawn, so a long interval costs the
same as a short one. An area gains occupants at most once and a creature moves at most once.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import log
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.dungeon.state import Room
from campaigns.engine.party.state import Party
from campaigns.engine.state import Area
from campaigns.engine.world.newcomers import create_newcomer, list_newcomers
from campaigns.engine.world.proposal_text import ERRAND_KINDS, Cause, build_proposal
from campaigns.engine.world.quoting import list_inhabitants, store_creature
from campaigns.engine.world.state import Creature, FactionRelation, Hazard, Proposal, ProposalKind, SiteHistory
from campaigns.engine.world.topology import Route, Topology, is_roaming

# The mean time until a vacant area that a party has visited is due to change.
MEAN_DAYS_BY_PACE = {"slow": 40, "normal": 14, "fast": 5}
# How many times longer other areas take.
OCCUPIED_FACTOR = 2
UNVISITED_FACTORS = {"dungeon": 10, "region": 20, "delve": 1}
VISITED_FACTORS = {"dungeon": 1, "region": 4, "delve": 2}
BREACH_FACTOR = 4
BREACH_DELAY_MINUTES = 7 * MINUTES_PER_DAY
VISIT_MINUTES = 30  # after a party's arrival, in which its area cannot have changed
MAX_PROPOSAL_COUNT = 10
MAX_ROUTE_DISTANCE = 6
MAX_SOURCE_COUNT = 3  # the nearest creatures that are considered
MIN_SPLIT_COUNT = 4
AREAS_PER_EXTRA_GROUP = 10
MOVEMENT_KINDS: tuple[ProposalKind, ...] = ("move", "spread", "conquer", "arrive", "return", "recover")
COMPATIBLE_KINDS = ({"scavenge"}, {"scavenge", "reset"}, {"scavenge", "spread"}, {"reset", "spread"})


class WeightedCause(NamedTuple):
    weight: float
    cause: Cause


class Simulation:
    def __init__(
        self, topology: Topology, visit_times: Mapping[str, int], start_minutes: int, pending: Sequence[Proposal]
    ) -> None:
        """`visit_times` holds the latest arrival of any party, by area id."""
        self.topology, self.context, self.facts = topology, topology.context, topology.facts
        self.visit_times = visit_times
        self.start_minutes, self.end_minutes = start_minutes, self.context.party.game_time_minutes
        population = sum(creature.count for creature in self.facts.creatures.values())
        self.random = Random(f"{len(topology.areas)}:{population}:{self.start_minutes}:{self.end_minutes}")
        self.proposals = list(pending)
        self.party_area_ids = {party.area_id for party in self.context.find(Party)}
        self.inhabitants = {area_id: list_inhabitants(topology.get_area_facts(area_id)) for area_id in topology.areas}
        self.lair_ids = {faction.id: faction.lair_area_id for faction in self.facts.factions.values()}

    def propose_changes(self) -> tuple[Proposal, ...]:
        """Return the pending proposals and the new ones, in the order in which they happened."""
        due_times = {area.id: self._draw_due_times(area) for area in self.topology.areas.values()}
        due_ids = [area_id for area_id, times in due_times.items() if times and area_id not in self.party_area_ids]
        # The list is capped, so the areas that the party knows go first.
        for area_id in sorted(due_ids, key=lambda area_id: (area_id not in self.visit_times, due_times[area_id])):
            if all(proposal.area_id != area_id for proposal in self.proposals):
                *errand_times, last_minutes = due_times[area_id]
                for minutes in errand_times:
                    self._propose_change(area_id, minutes, ERRAND_KINDS)
                self._propose_change(area_id, last_minutes, MOVEMENT_KINDS + (() if errand_times else ERRAND_KINDS))
        return tuple(sorted(self.proposals, key=lambda proposal: proposal.game_time_minutes))

    def _get_earliest_time(self, area_id: str) -> int:
        return max(self.start_minutes, self.visit_times.get(area_id, -VISIT_MINUTES) + VISIT_MINUTES)

    def _draw_due_times(self, area: Area) -> list[int]:
        """Return the times of the area's last two events in the interval, if it had so many."""
        earliest_minutes, site_kind = self._get_earliest_time(area.id), self.topology.site.kind
        is_visited = area.id in self.visit_times or isinstance(area, DelveLocation)
        factor = (VISITED_FACTORS if is_visited else UNVISITED_FACTORS)[site_kind]
        if isinstance(area, Room) and area.is_safe and is_visited:
            earliest_minutes = max(earliest_minutes, self.visit_times[area.id] + BREACH_DELAY_MINUTES)
            factor = BREACH_FACTOR
        elif self.topology.is_protected(area.id) or (isinstance(area, Room) and area.is_passage):
            return []
        elif self.inhabitants[area.id]:
            factor = OCCUPIED_FACTOR
        mean_minutes = MEAN_DAYS_BY_PACE[self.context.ruleset.world_pace] * MINUTES_PER_DAY * factor
        # `random` is the only method whose sequence Python guarantees for a seed.
        gaps = [-log(1 - self.random.random()) * mean_minutes for _ in range(2)]
        times = (self.end_minutes - sum(gaps), self.end_minutes - gaps[0])
        return [int(minutes) for minutes in times if minutes >= earliest_minutes]

    def _propose_change(self, area_id: str, minutes: int, kinds: tuple[ProposalKind, ...]) -> None:
        if len(self.proposals) >= MAX_PROPOSAL_COUNT:
            return
        find_causes = self._find_occupied_causes if self.inhabitants[area_id] else self._find_vacant_causes
        options = [
            option
            for option in find_causes(area_id)
            if option.cause.kind in kinds
            and self._is_independent(option.cause)
            and max(map(self._get_earliest_time, option.cause.route)) <= minutes
        ]
        if self.topology.areas[area_id].is_safe:
            options = [option for option in options if option.cause.kind in ("move", "spread")]
        if not options:
            return
        # The largest of these keys belongs to each option with a probability proportional to its weight.
        cause = max(options, key=lambda option: self.random.random() ** (1 / option.weight)).cause
        for creature in self.inhabitants[cause.route[0]]:
            # Not `cause.creature` itself, which may have a detachment's count.
            if creature.id == cause.creature.id:
                store_creature(self.context, self.topology.get_area_facts(cause.route[0]), creature)
        self.proposals.append(build_proposal(self.topology, cause, minutes))

    def _is_independent(self, cause: Cause) -> bool:
        """Return whether no other proposal depends on the cause's creatures. One that stays can also run an errand."""
        row_ids = {cause.creature.id, cause.target.id if cause.target else ""}
        kinds = [row.kind for row in self.proposals if row_ids & {row.creature_id, row.target_id}]
        return not kinds or (len(kinds) == 1 and {*kinds, cause.kind} in COMPATIBLE_KINDS)

    def _find_routes(self, area_id: str) -> list[Route]:
        """Return the routes to `area_id` that cross only vacant areas."""
        routes = self.topology.iterate_routes(area_id, MAX_ROUTE_DISTANCE, self._is_vacant)
        return [route for route in routes if route[0] not in self.party_area_ids]

    def _is_vacant(self, area_id: str) -> bool:
        return not self.inhabitants[area_id] and area_id not in self.party_area_ids

    def _find_sources(self, routes: list[Route]) -> list[tuple[Creature, Route]]:
        return [
            (creature, route)
            for route in routes
            for creature in self.inhabitants[route[0]]
            if is_roaming(creature) and route[0] not in self._prize_area_ids
        ][:MAX_SOURCE_COUNT]

    @cached_property
    def _prize_area_ids(self) -> set[str | None]:
        return {history.prize_area_id for history in self.context.find(SiteHistory, site_id=self.facts.site_id)}

    @cached_property
    def _disarmed_hazards(self) -> dict[str, Hazard]:
        return {row.area_id: row for row in self.context.find(Hazard, site_id=self.facts.site_id, is_disarmed=True)}

    @cached_property
    def _hostile_pairs(self) -> list[set[str | None]]:
        relations = self.context.find(FactionRelation, site_id=self.facts.site_id)
        return [
            {row.faction_id, row.other_faction_id}
            for row in relations
            if (row.current_stance or row.stance) == "hostile"
        ]

    @cached_property
    def _free_group_count(self) -> int:
        """How many more groups the site can hold: its limit is a few more than were prepared."""
        areas = self.topology.areas
        prepared_count = sum(row.area_id in areas and row.kind != "quoted" for row in self.facts.creatures.values())
        prepared_count += sum(bool(area.inhabitants) for area in areas.values())
        return prepared_count + 1 + len(areas) // AREAS_PER_EXTRA_GROUP - sum(map(len, self.inhabitants.values()))

    def _has_capacity(self) -> bool:
        return sum(row.kind in ("spread", "arrive", "return") for row in self.proposals) < self._free_group_count

    def _is_in_lair(self, creature: Creature) -> bool:
        """A large group that the GM wrote into an area treats it as its lair."""
        is_settled = creature.kind == "quoted" and creature.count >= MIN_SPLIT_COUNT
        lair_id = creature.area_id if is_settled else self.lair_ids.get(creature.faction_id or "")
        return lair_id == creature.effective_area_id

    def _find_vacant_causes(self, area_id: str) -> Iterator[WeightedCause]:
        routes = self._find_routes(area_id)
        for creature, route in self._find_sources(routes):
            nearness = 1 / (len(route) - 1)
            if creature.effective_count >= MIN_SPLIT_COUNT and self._has_capacity():
                detachment = replace(creature, current_count=creature.effective_count // 2)
                yield WeightedCause(4 * nearness, Cause("spread", detachment, route))
            elif not self._is_in_lair(creature):
                yield WeightedCause(2 * nearness, Cause("move", creature, route))
            if self.facts.remains[area_id]:
                yield WeightedCause(4 * nearness, Cause("scavenge", creature, route))
            if creature.kind != "monster" and (hazard := self._disarmed_hazards.get(area_id)):
                yield WeightedCause(4 * nearness, Cause("reset", creature, route, hazard))
        ways_in = [route for route in [(area_id,), *routes] if self.topology.is_way_in(route[0])]
        way_in = next((route for route in ways_in if self._is_vacant(route[0])), None)
        if way_in and self._has_capacity():
            yield from self._find_outside_causes(way_in)

    def _find_outside_causes(self, route: Route) -> Iterator[WeightedCause]:
        area = self.topology.areas[route[-1]]
        for creature in self.facts.creatures.values():
            if creature.status == "driven_off" and creature.effective_area_id == area.id:
                yield WeightedCause(5, Cause("return", creature, route))
        newcomers, pending_names = list_newcomers(self.topology, area), [row.newcomer_name for row in self.proposals]
        if names := [name for name in newcomers if name not in pending_names]:
            name = names[int(self.random.random() * len(names))]
            yield WeightedCause(1, Cause("arrive", create_newcomer(area.site_id, name, newcomers[name]), route))

    def _find_occupied_causes(self, area_id: str) -> Iterator[WeightedCause]:
        defender, *others = self.inhabitants[area_id]
        for creature in (defender, *others):
            is_depleted = creature.effective_count < creature.count and creature.status == "active"
            if is_depleted and self._is_in_lair(creature):
                yield WeightedCause(1, Cause("recover", creature, (area_id,)))
        if others or not is_roaming(defender) or self._is_in_lair(defender):
            return
        for creature, route in self._find_sources(self._find_routes(area_id)) if defender.faction_id else ():
            is_enemy = {creature.faction_id, defender.faction_id} in self._hostile_pairs
            if is_enemy and creature.effective_count > defender.effective_count:
                # A lair is never left empty.
                count = creature.effective_count - self._is_in_lair(creature) * (creature.effective_count // 2)
                yield WeightedCause(1, Cause("conquer", replace(creature, current_count=count), route, defender))
