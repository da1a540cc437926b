"""Plans a dungeon: which rooms it has, where they are, and what joins them."""

import math
from dataclasses import dataclass, field

from campaigns.engine.dungeon.state import ExitKind, Point
from campaigns.engine.rows import create_id
from campaigns.generation.floor_plan import RoomRequest, generate_floor_plan
from campaigns.generation.library import load_setting
from campaigns.generation.randomness import Deck, RandomSource
from campaigns.generation.schema import RoomTemplate, Theme
from campaigns.generation.shapes import Footprint, create_footprint

MIN_BACK_ENTRANCE_ROOM_COUNT = 10
SECRET_LOOP_INTERVAL = 3
BUILT_EXIT_KINDS: tuple[ExitKind, ...] = ("door", "door", "door", "door", "arch", "arch", "open")
CAVE_EXIT_KINDS: tuple[ExitKind, ...] = ("open", "open", "open", "open", "open", "door")


@dataclass
class PlannedRoom:
    template: RoomTemplate
    level_index: int
    footprint: Footprint
    is_entrance: bool = False
    id: str = field(default_factory=create_id)


@dataclass
class PlannedExit:
    from_index: int
    to_index: int | None
    route: tuple[Point, ...]
    kind: ExitKind
    is_secret: bool = False


class DungeonPlan:
    """Room 0 is the main entrance and the last room is the sanctum.

    Each room can be reached from room 0 through rooms of lower index, without a secret exit.
    """

    def __init__(self, random: RandomSource, theme: Theme, room_count: int) -> None:
        self.random = random
        self.theme = theme
        self.rooms: list[PlannedRoom] = []
        self.exits: list[PlannedExit] = []
        self.loop_count = 0
        self.level_count = math.ceil(room_count / theme.rooms_per_level)
        templates = self._choose_templates(room_count)
        for level_index in range(self.level_count):
            start, end = (room_count * index // self.level_count for index in (level_index, level_index + 1))
            entrance_count = 0 if level_index else 1 + (room_count >= MIN_BACK_ENTRANCE_ROOM_COUNT)
            self._add_level(level_index, templates[start:end], entrance_count)
        self.neighbours: list[list[int]] = [[] for _ in self.rooms]  # through exits that are not secret
        for planned_exit in self.exits:
            if planned_exit.to_index is not None and not planned_exit.is_secret:
                self.neighbours[planned_exit.from_index].append(planned_exit.to_index)
                self.neighbours[planned_exit.to_index].append(planned_exit.from_index)

    def _choose_templates(self, room_count: int) -> list[RoomTemplate]:
        """Prefer the theme's own rooms, and keep a room next in order to the one that it should be near."""
        theme, random = self.theme, self.random
        common_rooms = load_setting(theme.setting).rooms
        inner_count = room_count - 2
        templates = random.shuffle_items(theme.rooms)[: math.ceil(inner_count * 0.8)]
        templates += random.shuffle_items(common_rooms)[: inner_count - len(templates)]
        deck = Deck(random, theme.rooms + common_rooms)
        repeats = [deck.draw_item() for _ in range(inner_count - len(templates))]
        ranks = {theme.entrance.name: 0.0}
        for template in (*theme.rooms, *common_rooms):
            near_rank = ranks.get(template.near or "")
            ranks[template.name] = random.draw_fraction() if near_rank is None else near_rank + 1e-6
        ranked = [(ranks[template.name], template) for template in templates]
        ranked += [(random.draw_fraction(), template) for template in repeats]
        return [theme.entrance, *(template for _, template in sorted(ranked, key=lambda pair: pair[0])), theme.sanctum]

    def _add_level(self, level_index: int, templates: list[RoomTemplate], entrance_count: int) -> None:
        random, theme = self.random, self.theme
        requests = []
        for index, template in enumerate(templates):
            earlier_names = [earlier.name for earlier in templates[:index]]
            footprint = create_footprint(random, template.shape or random.choose_item(theme.shapes), template.size)
            near_index = earlier_names.index(template.near) if template.near in earlier_names else None
            requests.append(RoomRequest(footprint, near_index, is_dead_end=template is theme.sanctum))
        plan = generate_floor_plan(random, requests, entrance_count)
        offset = len(self.rooms)
        self.rooms += [
            PlannedRoom(template, level_index, footprint)
            for template, footprint in zip(templates, plan.footprints, strict=True)
        ]
        if level_index:
            self._add_stairs(offset)
        for corridor in plan.corridors:
            to_index = None if corridor.to_index is None else offset + corridor.to_index
            kind = random.choose_item(BUILT_EXIT_KINDS if theme.setting == "built" else CAVE_EXIT_KINDS)
            is_secret = corridor.is_loop and self.loop_count % SECRET_LOOP_INTERVAL == 0
            self.loop_count += corridor.is_loop
            if not theme.doors or to_index is None:
                kind = "open" if theme.setting == "cave" else "arch"
            elif is_secret:
                kind = "door"
            self.exits.append(PlannedExit(offset + corridor.from_index, to_index, corridor.route, kind, is_secret))
            self.rooms[offset + corridor.from_index].is_entrance |= to_index is None

    def _add_stairs(self, first_index: int) -> None:
        """Join the level that starts at room `first_index` to the one above, by two flights."""
        upper_indexes = (first_index - 1, first_index - self.random.draw_integer(2, 3))
        lower_indexes = (first_index, first_index + self.random.draw_integer(1, 2))
        used_indexes = {
            index for item in self.exits if item.kind == "stairs" for index in (item.from_index, item.to_index)
        }
        for upper_index, lower_index in zip(upper_indexes, lower_indexes, strict=True):
            if lower_index != first_index and upper_index in used_indexes:
                continue
            route = (_locate_stairs(self.rooms[upper_index], 1), _locate_stairs(self.rooms[lower_index], -1))
            self.exits.append(PlannedExit(upper_index, lower_index, route, "stairs"))


def _locate_stairs(room: PlannedRoom, side: int) -> Point:
    """Return a point below the room's label, to the east (`side` 1) or west (-1) so that two flights fit."""
    x, y = room.footprint.centre
    return x + 0.6 * side, y + round(0.28 * room.footprint.height, 1)
