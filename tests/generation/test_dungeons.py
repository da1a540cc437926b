from itertools import combinations

import networkx as nx
import pytest
from shapely import LineString, Point, Polygon

from campaigns.engine.dungeon.geometry import get_floor_polygons
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.world.state import Creature, Faction, Hazard, Lock, Secret, Trace
from tests.generation.support import (
    LIBRARY,
    assert_area_is_complete,
    assert_well_formed,
    generate,
    parametrize_seeds,
    render_areas,
    select_rows,
)

QUESTION_IDS = ["hidden", "recent", "safe", "danger", "subtle", "where", "magic"]
parametrize_themes = pytest.mark.parametrize("theme_id", LIBRARY.themes)


def assert_traversable(dungeon):
    """Walk from the start, using no secret exit, and opening a lock only after its key's room was reached."""
    locks = {lock.exit_id: lock for lock in select_rows(dungeon, Lock)}
    exits = [row for row in select_rows(dungeon, Exit) if row.to_room_id and not row.is_secret]
    assert set(locks) == {row.id for row in exits if row.kind == "locked"}
    reached_ids, reached_count = {dungeon.site.start_area_id}, 0
    while len(reached_ids) > reached_count:
        reached_count = len(reached_ids)
        for row in exits:
            is_open = row.id not in locks or locks[row.id].key_area_id in reached_ids
            if is_open and reached_ids & {row.from_room_id, row.to_room_id}:
                reached_ids |= {row.from_room_id, row.to_room_id}
    assert reached_ids == {room.id for room in select_rows(dungeon, Room)}


def assert_answers_agree_with_records(dungeon):
    rooms = {room.id: room for room in render_areas(dungeon)}
    for room in rooms.values():
        assert_area_is_complete(room, QUESTION_IDS)
    assert len({room.name for room in rooms.values()}) == len(rooms)
    assert len({room.description for room in rooms.values()}) == len(rooms)
    secrets, locks = select_rows(dungeon, Secret), select_rows(dungeon, Lock)
    for secret in secrets:
        assert secret.clue
        assert secret.clue in rooms[secret.area_id].answers["hidden"]
        assert secret.clue not in rooms[secret.area_id].description
    for row in select_rows(dungeon, Exit):
        clue_room_ids = {secret.area_id for secret in secrets if secret.exit_id == row.id}
        assert clue_room_ids == ({row.from_room_id, row.to_room_id} if row.is_secret else set())
    denials = ("Nothing has been hidden", "There is no cache")
    assert {room.id for room in rooms.values() if not room.answers["hidden"].startswith(denials)} == {
        *(secret.area_id for secret in secrets),
        *(lock.key_area_id for lock in locks),
    }
    lurkers = {row.area_id: row for row in select_rows(dungeon, Creature) if row.tell}
    for hazard in select_rows(dungeon, Hazard):
        answers = rooms[hazard.area_id].answers
        assert answers["subtle"] == lurkers.get(hazard.area_id, hazard).tell
        assert hazard.remedy in answers["safe"]
    for creature in select_rows(dungeon, Creature):
        assert creature.tell or creature.activity in rooms[creature.area_id].description
        assert not creature.severity or not rooms[creature.area_id].answers["danger"].startswith("Nothing")
    for trace in select_rows(dungeon, Trace):
        assert trace.text in rooms[trace.area_id].answers["recent"]
    assert_well_formed(dungeon.site.name, dungeon.site.notes)


def assert_floor_plan_is_sound(dungeon):
    rooms = {room.id: room for room in select_rows(dungeon, Room)}
    floors = {room.id: Polygon(get_floor_polygons(room.outline, room.shape)[0]) for room in rooms.values()}
    for room in rooms.values():
        assert floors[room.id].is_valid
        assert all(floors[room.id].contains(Point(item.x, item.y)) for item in room.decorations)
    for first, second in combinations(rooms.values(), 2):
        assert first.level_id != second.level_id or floors[first.id].disjoint(floors[second.id])
    for row in select_rows(dungeon, Exit):
        for room_id, point in ((row.from_room_id, row.route[0]), (row.to_room_id, row.route[-1])):
            assert room_id is None or floors[room_id].distance(Point(point)) < 0.05
        for room in rooms.values() if row.kind != "stairs" else ():
            is_same_level = room.level_id == rooms[row.from_room_id].level_id
            assert not is_same_level or LineString(row.route).intersection(floors[room.id]).length < 0.05


@parametrize_themes
@parametrize_seeds(2, 200)
def test_twenty_rooms_hold_together(theme_id, seeds):
    for seed in seeds:
        dungeon = generate("dungeon", seed, 20, theme_id, danger=seed % 3 + 1)
        exits = select_rows(dungeon, Exit)
        graph = nx.Graph((row.from_room_id, row.to_room_id) for row in exits if row.to_room_id)
        assert len(graph) == 20
        assert len(nx.cycle_basis(graph)) >= 2
        assert sum(room.is_entrance for room in select_rows(dungeon, Room)) >= 2
        assert any(row.is_secret for row in exits)
        assert len({faction.lair_area_id for faction in select_rows(dungeon, Faction)}) == 2
        assert_traversable(dungeon)
        assert_answers_agree_with_records(dungeon)
        assert_floor_plan_is_sound(dungeon)


@pytest.mark.parametrize("size", [5, 6, 7, 8, 9, 10, 13, 25, 49, 200])
@parametrize_seeds(1, 40)
def test_every_size_holds_together(size, seeds):
    for seed in seeds:
        dungeon = generate("dungeon", seed + size, size, danger=seed % 3 + 1)
        assert sorted(int(room.key) for room in select_rows(dungeon, Room)) == list(range(1, size + 1))
        assert size <= 30 or len(select_rows(dungeon, Level)) > 1
        assert_traversable(dungeon)
        assert_answers_agree_with_records(dungeon)
        assert_floor_plan_is_sound(dungeon)


@pytest.mark.parametrize("theme_id", ["hive", *(pytest.param(key, marks=pytest.mark.full) for key in ("", "temple"))])
def test_nine_descriptions_in_ten_are_distinct_across_fifty_dungeons(theme_id):
    descriptions = [
        room.description for seed in range(50) for room in render_areas(generate("dungeon", seed, 20, theme_id))
    ]
    assert len(set(descriptions)) >= 900
