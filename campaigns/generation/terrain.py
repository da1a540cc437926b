"""Generates a region's land: heights, terrain, rivers and roads. Hexes are indexed row by row."""

import heapq

from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.generation.graphs import find_nearest_sources
from campaigns.generation.randomness import RandomSource

NOISE_OCTAVES = ((9.0, 1.0), (4.0, 0.55), (1.8, 0.22))  # wavelength in hexes, amplitude
# Heights and moisture are ranks from 0 to 1, so each threshold is a share of the map.
WATER_LEVEL = 0.09
HILL_LEVEL = 0.68
MOUNTAIN_LEVEL = 0.87
SNOW_LEVEL = 0.975
HEXES_PER_RIVER = 70
MIN_SLOPE = 1e-6
ROAD_COSTS = {"forest": 2, "hills": 3, "marsh": 4, "desert": 2, "wastes": 2, "mountains": 7, "snow": 12}


class Landscape:
    def __init__(self, random: RandomSource, side: int) -> None:
        self.random = random
        self.side = side
        self.coordinates = [HexCoordinate(column, row) for row in range(1, side + 1) for column in range(1, side + 1)]
        indexes = {coordinate: index for index, coordinate in enumerate(self.coordinates)}
        self.directions = [
            {indexes[other]: name for name, other in coordinate.get_neighbours(False).items() if other in indexes}
            for coordinate in self.coordinates
        ]
        self.neighbours = [list(directions) for directions in self.directions]
        self.heights = self._generate_ranks()
        self.terrains = [_choose_terrain(*pair) for pair in zip(self.heights, self._generate_ranks(), strict=True)]
        self.land_neighbours = [
            [other for other in others if "water" not in (self.terrains[index], self.terrains[other])]
            for index, others in enumerate(self.neighbours)
        ]
        self.rivers: list[list[str]] = [[] for _ in self.coordinates]
        self.roads: list[list[str]] = [[] for _ in self.coordinates]
        self.outflows: dict[int, int] = {}  # the next hex downstream of each river hex
        self._add_rivers()

    def find_mainland(self) -> list[int]:
        """Return the hexes of the largest connected area of land."""
        visited_indexes: set[int] = set()
        components = []
        for index in range(len(self.coordinates)):
            if index not in visited_indexes:
                components.append(list(find_nearest_sources(self.land_neighbours, [index])))
                visited_indexes.update(components[-1])
        return max(components, key=len)

    def add_roads(self, settlement_indexes: list[int]) -> None:
        """Join the settlements by a minimum spanning tree of the cheapest routes."""
        routes: dict[int, tuple[int, int, int]] = {}  # cost, nearest settlement, previous hex
        queue = [(0, index, index, index) for index in sorted(settlement_indexes)]
        while queue:
            cost, index, settlement, previous = heapq.heappop(queue)
            if index not in routes:
                routes[index] = (cost, settlement, previous)
                for other in self.land_neighbours[index]:
                    heapq.heappush(queue, (cost + ROAD_COSTS.get(self.terrains[other], 1), other, settlement, index))
        borders = sorted(
            (routes[index][0] + routes[other][0], index, other)
            for index in routes
            for other in self.land_neighbours[index]
            if routes[index][1] < routes[other][1]
        )
        networks = {index: [index] for index in settlement_indexes}
        for _, first, second in borders:
            smaller, larger = sorted((networks[routes[first][1]], networks[routes[second][1]]), key=len)
            if smaller is larger:
                continue
            larger += smaller
            networks |= dict.fromkeys(smaller, larger)
            self._link_hexes(self.roads, first, second)
            for index in (first, second):
                while (previous := routes[index][2]) != index:
                    self._link_hexes(self.roads, index, previous)
                    index = previous

    def _generate_ranks(self) -> list[float]:
        """Return smooth value noise, with each value replaced by its rank from 0 to 1."""
        values = [0.0] * len(self.coordinates)
        for wavelength, amplitude in NOISE_OCTAVES:
            lattice_size = int((self.side + 1) / wavelength) + 2
            lattice = [[self.random.draw_fraction() for _ in range(lattice_size)] for _ in range(lattice_size)]
            for index, (column, row) in enumerate(self.coordinates):
                x, weight_x = divmod(column / wavelength, 1)
                y, weight_y = divmod((row + (column % 2 == 0) / 2) / wavelength, 1)
                upper, lower = (
                    line[int(x)] * (1 - weight_x) + line[int(x) + 1] * weight_x for line in lattice[int(y) : int(y) + 2]
                )
                values[index] += amplitude * (upper * (1 - weight_y) + lower * weight_y)
        for rank, index in enumerate(sorted(range(len(values)), key=values.__getitem__)):
            values[index] = rank / len(values)
        return values

    def _add_rivers(self) -> None:
        """Fill each hollow until all land drains into water (priority flood), then follow the drainage from springs."""
        queue = [(self.heights[index], index) for index, terrain in enumerate(self.terrains) if terrain == "water"]
        heapq.heapify(queue)
        drainage = {index: index for _, index in queue}
        while queue:
            height, index = heapq.heappop(queue)
            for other in self.neighbours[index]:
                if other not in drainage:
                    drainage[other] = index
                    self.heights[other] = max(self.heights[other], height + MIN_SLOPE)
                    heapq.heappush(queue, (self.heights[other], other))
        springs = [index for index, terrain in enumerate(self.terrains) if terrain in ("mountains", "hills")]
        for index in self.random.shuffle_items(springs)[: 1 + len(self.coordinates) // HEXES_PER_RIVER]:
            while drainage[index] != index and index not in self.outflows:
                self.outflows[index] = drainage[index]
                self._link_hexes(self.rivers, index, drainage[index])
                if self.terrains[index] in ("desert", "wastes"):
                    self.terrains[index] = "plains"
                index = drainage[index]

    def _link_hexes(self, links: list[list[str]], first: int, second: int) -> None:
        for index, other in ((first, second), (second, first)):
            if self.directions[index][other] not in links[index]:
                links[index].append(self.directions[index][other])


def _choose_terrain(height: float, moisture: float) -> str:
    for level, terrain in ((SNOW_LEVEL, "snow"), (MOUNTAIN_LEVEL, "mountains"), (HILL_LEVEL, "hills")):
        if height >= level:
            return terrain
    if height < WATER_LEVEL:
        return "water"
    if height < 0.22 and moisture > 0.4:
        return "marsh"
    if moisture < 0.13 and height > 0.2:
        return "wastes" if moisture < 0.05 else "desert"
    return "forest" if moisture > 0.52 else "plains"
