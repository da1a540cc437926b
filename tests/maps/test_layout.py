import math
from itertools import combinations, pairwise
from random import Random

import pytest
from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import (
    compute_bounds,
    contains_point,
    create_rectangle,
    find_wall_point,
    get_floor_polygons,
    rooms_overlap,
)
from campaigns.engine.dungeon.layout import lay_out_dungeon, place_room, route_exit
from campaigns.engine.dungeon.state import Exit, Room


def create_room(level_id="upper", **fields):
    return Room(site_id="site", level_id=level_id, **fields)


def create_exit(from_room, to_room, **fields):
    return Exit(site_id="site", from_room_id=from_room.id, to_room_id=to_room and to_room.id, **fields)


def create_dungeon(seed, room_count=25):
    """Return a random tree of rooms with some loops and a way out, all without geometry."""
    random = Random(seed)
    rooms = [create_room(name=random.choice(["Cave", "Great Hall", "Well", "Cell", ""])) for _ in range(room_count)]
    exits = [create_exit(random.choice(rooms[:index][-4:]), rooms[index]) for index in range(1, room_count)]
    exits += [create_exit(rooms[index - 4], rooms[index]) for index in range(5, room_count, 6)]
    return rooms, [*exits, create_exit(rooms[0], None)]


def get_geometry(rooms, exits):
    return [(room.outline, room.shape) for room in rooms], [exit_.route for exit_ in exits]


def is_crossed(room, route):
    floor = get_floor_polygons(room.outline, room.shape)
    return any(
        contains_point(floor, (x1 + (x2 - x1) * step / 40, y1 + (y2 - y1) * step / 40))
        for (x1, y1), (x2, y2) in pairwise(route)
        for step in range(1, 40)
    )


@pytest.mark.parametrize("seed", range(6))
def test_rooms_are_disjoint_and_corridors_run_from_wall_to_wall(seed):
    rooms, exits = lay_out_dungeon(*create_dungeon(seed))
    rooms_by_id = {room.id: room for room in rooms}
    assert not any(rooms_overlap(first, second) for first, second in combinations(rooms, 2))
    assert len({compute_bounds(room.outline).width for room in rooms}) > 2
    for exit_ in exits:
        for room_id, point in ((exit_.from_room_id, exit_.route[0]), (exit_.to_room_id, exit_.route[-1])):
            if room := rooms_by_id.get(room_id):
                assert math.dist(point, find_wall_point(get_floor_polygons(room.outline, room.shape), point)) < 0.02
        assert all(start[0] == end[0] or start[1] == end[1] for start, end in pairwise(exit_.route))
        other_rooms = [room for room in rooms if room.id not in (exit_.from_room_id, exit_.to_room_id)]
        assert not any(is_crossed(room, exit_.route) for room in other_rooms)


def test_layout_does_not_depend_on_ids():
    rooms, exits = create_dungeon(1)
    new_ids = {room.id: f"{Random(room.id).random()}" for room in rooms}
    renamed_rooms = [replace(room, id=new_ids[room.id]) for room in rooms]
    renamed_exits = [
        replace(
            exit_, id=exit_.id[::-1], from_room_id=new_ids[exit_.from_room_id], to_room_id=new_ids.get(exit_.to_room_id)
        )
        for exit_ in exits
    ]
    assert get_geometry(*lay_out_dungeon(renamed_rooms, renamed_exits)) == get_geometry(*lay_out_dungeon(rooms, exits))


def test_stored_geometry_is_kept():
    rooms, exits = lay_out_dungeon(*create_dungeon(2))
    new_room = create_room()
    new_rooms, new_exits = lay_out_dungeon([*rooms, new_room], [*exits, create_exit(rooms[3], new_room)])
    assert (new_rooms[:-1], new_exits[:-1]) == (rooms, exits)
    assert new_rooms[-1].outline
    assert new_exits[-1].route


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_secret_listed_first", [False, True])
def test_secret_rooms_and_exits_move_nothing_else(seed, is_secret_listed_first):
    rooms, exits = create_dungeon(seed, 12)
    rooms[0] = replace(rooms[0], is_entrance=True)
    vault, treasury = create_room(), create_room()
    secret_exits = [
        create_exit(rooms[1], vault, is_secret=True),
        create_exit(vault, treasury),
        create_exit(rooms[2], rooms[9], is_secret=True),
    ]
    all_rooms = [treasury, vault, *rooms] if is_secret_listed_first else [*rooms, vault, treasury]
    laid_out_rooms, laid_out_exits = lay_out_dungeon(all_rooms, [*secret_exits, *exits])
    known_rooms = [room for room in laid_out_rooms if room.id not in (vault.id, treasury.id)]
    assert get_geometry(known_rooms, laid_out_exits[3:]) == get_geometry(*lay_out_dungeon(rooms, exits))
    assert all(exit_.route for exit_ in laid_out_exits)


def test_new_rooms_cover_no_room_or_corridor():
    rooms, exits = lay_out_dungeon(*create_dungeon(3, 10))
    for _ in range(12):
        room = place_room(create_room(), rooms[1], rooms, exits)
        assert not any(rooms_overlap(room, other) for other in rooms)
        assert not any(is_crossed(room, exit_.route) for exit_ in exits)
        rooms.append(room)
        exits.append(route_exit(create_exit(rooms[1], room), rooms[1], room, rooms, exits))


def test_stairs_have_separate_points_inside_their_rooms():
    upper, lower = create_room(), create_room("lower")
    (upper, lower), exits = lay_out_dungeon([upper, lower], [create_exit(upper, lower), create_exit(upper, lower)])
    assert exits[0].route[0] != exits[1].route[0]
    for exit_ in exits:
        assert contains_point(upper.outline, exit_.route[0])
        assert contains_point(lower.outline, exit_.route[1])


def test_huge_and_distant_rooms_are_routed_without_visiting_every_cell():
    huge = create_room(outline=create_rectangle(-90_000, -90_000, 90_000, 90_000))
    distant = create_room(outline=create_rectangle(90_000, 90_000, 3, 3))
    new_room = create_room()
    exits = [create_exit(huge, distant), create_exit(huge, new_room), create_exit(huge, None)]
    rooms, exits = lay_out_dungeon([huge, distant, new_room], exits)
    assert all(len(exit_.route) >= 2 for exit_ in exits)
    assert not rooms_overlap(rooms[0], rooms[2])


@pytest.mark.parametrize(
    ("left", "top", "shape", "level_id", "expected"),
    [
        (9, 0, "polygon", "upper", True),
        (10, 0, "polygon", "upper", False),
        (9, 0, "polygon", "lower", False),
        (9, 9, "polygon", "upper", True),
        (9, 9, "ellipse", "upper", False),
    ],
)
def test_rooms_overlap(left, top, shape, level_id, expected):
    first = create_room(outline=create_rectangle(0, 0, 10, 10), shape=shape)
    assert rooms_overlap(first, create_room(level_id, outline=create_rectangle(left, top, 4, 4))) is expected
