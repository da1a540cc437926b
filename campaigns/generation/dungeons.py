"""Generates a dungeon from its story: layout, then inhabitants, then rooms, exits and locks."""

from msgspec.structs import replace

from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.state import Site
from campaigns.engine.world.state import Feature, Lock, Secret, SiteHistory
from campaigns.generation.dungeon_plan import DungeonPlan, PlannedExit
from campaigns.generation.furnishing import RoomFurnisher
from campaigns.generation.graphs import find_nearest_sources
from campaigns.generation.library import load_setting
from campaigns.generation.population import Population
from campaigns.generation.randomness import RandomSource
from campaigns.generation.records import RecordBuilder
from campaigns.generation.shapes import create_decorations, create_outline
from campaigns.generation.story import GeneratedSite, Story

BACK_ENTRANCE_NAME = "Back entrance"
QUIET_ROOM_SHARE = 1 / 3
ATMOSPHERE_PROBABILITY = 0.7  # in a room without occupants
ROOMS_PER_LOCK = 12
KEY_SEARCH_RANGE = 20  # how many rooms before its lock a key may lie


def generate_dungeon(story: Story, site: Site, history: SiteHistory, game_time_minutes: int) -> GeneratedSite:
    options = story.options
    plan = DungeonPlan(RandomSource(options.seed, "layout"), story.theme, options.size)
    builder = RecordBuilder(
        RandomSource(options.seed, "rooms"), site.id, game_time_minutes, options.danger, story.founder
    )
    population = Population(builder, story, plan)
    locked_indexes = _choose_locked_rooms(builder, population)
    _add_rooms(builder, story, population, locked_indexes)
    for planned_exit in plan.exits:
        _add_exit(builder, population, planned_exit, locked_indexes)
    population.add_traces()
    population.add_encounter_table()
    return GeneratedSite(
        replace(site, start_area_id=plan.rooms[0].id),
        replace(history, is_pending=False, prize_area_id=plan.rooms[-1].id),
        builder.rows,
    )


def _choose_locked_rooms(builder: RecordBuilder, population: Population) -> list[int]:
    """Return the sanctum and some vacant dead ends, so that no lock can be walked round by an obvious route."""
    plan = population.plan
    if not plan.theme.doors:
        return []
    dead_end_indexes = [
        planned_exit.to_index
        for planned_exit in plan.exits
        if planned_exit.to_index is not None
        and 2 < planned_exit.to_index < len(plan.rooms) - 1
        and planned_exit.kind != "stairs"
        and not planned_exit.is_secret
        and planned_exit.to_index not in population.occupants
        and len(plan.neighbours[planned_exit.to_index]) == 1
        and not plan.rooms[planned_exit.to_index].is_entrance
    ]
    return [len(plan.rooms) - 1, *builder.random.shuffle_items(dead_end_indexes)[: len(plan.rooms) // ROOMS_PER_LOCK]]


def _add_rooms(builder: RecordBuilder, story: Story, population: Population, locked_indexes: list[int]) -> None:
    plan, random = population.plan, builder.random
    setting = load_setting(story.theme.setting)
    furnisher = RoomFurnisher(builder)
    levels = [
        builder.add_row(
            Level(site_id=builder.site_id, index=index, name=f"Level {index + 1}" if plan.level_count > 1 else "")
        )
        for index in range(plan.level_count)
    ]
    # A room that has no hazard of its own is the first choice for a quiet one.
    unoccupied_indexes = random.shuffle_items(
        index for index in range(len(plan.rooms)) if index not in population.occupants
    )
    unoccupied_indexes.sort(key=lambda index: plan.rooms[index].template.hazard is not None)
    quiet_indexes = set(unoccupied_indexes[: round(len(plan.rooms) * QUIET_ROOM_SHARE)])
    # Keys follow the distance from the main entrance, level by level.
    indexes = sorted(find_nearest_sources(plan.neighbours, [0]), key=lambda index: plan.rooms[index].level_index)
    for number, index in enumerate(indexes, 1):
        room = plan.rooms[index]
        template = room.template
        has_hazard = index not in quiet_indexes
        if index in population.occupants:
            has_hazard = bool(template.hazard) and random.draw_boolean(0.25 + 0.25 * builder.danger)
        name = furnisher.furnish_room(
            room.id, template, setting, has_hazard, index in population.lairs or index in locked_indexes[1:]
        )
        if story.theme.atmosphere and index not in population.occupants and random.draw_boolean(ATMOSPHERE_PROBABILITY):
            description = builder.draw_item(story.theme.atmosphere)
            builder.add_row(
                Feature(site_id=builder.site_id, area_id=room.id, name="Atmosphere", description=description)
            )
        if index == len(plan.rooms) - 1:
            furnisher.add_prize(room.id, story.prize)
        if index and room.is_entrance:
            back_entrance = builder.draw_item(setting.back_entrances)
            builder.add_row(
                Feature(site_id=builder.site_id, area_id=room.id, name=BACK_ENTRANCE_NAME, description=back_entrance)
            )
        outline = create_outline(random, room.footprint)
        builder.add_row(
            Room(
                id=room.id,
                site_id=builder.site_id,
                level_id=levels[room.level_index].id,
                key=str(number),
                name=name,
                is_private=True,
                is_lit=template.lit,
                is_entrance=room.is_entrance,
                shape=room.footprint.room_shape,
                outline=(outline,),
                decorations=create_decorations(outline, template.decoration),
            )
        )


def _add_exit(
    builder: RecordBuilder, population: Population, planned_exit: PlannedExit, locked_indexes: list[int]
) -> None:
    plan = population.plan
    from_index, to_index, kind = planned_exit.from_index, planned_exit.to_index, planned_exit.kind
    if to_index in locked_indexes and not planned_exit.is_secret:
        kind = "locked"
    elif to_index is not None and kind in ("arch", "open") and plan.theme.setting == "built":
        is_border = population.territories[from_index].source != population.territories[to_index].source
        kind = "portcullis" if is_border else kind
    has_door = kind in ("door", "locked") and not planned_exit.is_secret
    room_exit = builder.add_row(
        Exit(
            site_id=builder.site_id,
            name=builder.draw_item(plan.theme.doors) if has_door else "",
            from_room_id=plan.rooms[from_index].id,
            to_room_id=None if to_index is None else plan.rooms[to_index].id,
            kind=kind,
            is_secret=planned_exit.is_secret,
            route=planned_exit.route,
        )
    )
    if to_index is None:
        return
    if planned_exit.is_secret:
        secret_exit = builder.draw_item(load_setting(plan.theme.setting).secret_exits)
        for index in (from_index, to_index):
            builder.add_row(
                Secret(
                    site_id=builder.site_id,
                    area_id=plan.rooms[index].id,
                    exit_id=room_exit.id,
                    name="Secret exit",
                    clue=secret_exit.clue,
                    contents=secret_exit.contents,
                )
            )
    if kind == "locked":
        # A room of lower index is reachable without this lock; see `DungeonPlan`.
        indexes = [index for index in range(max(1, to_index - KEY_SEARCH_RANGE), to_index) if index != from_index]
        lock = builder.draw_item(builder.common.locks)
        builder.add_row(
            Lock(
                site_id=builder.site_id,
                exit_id=room_exit.id,
                name=lock.key,
                description=lock.lock,
                key_area_id=plan.rooms[builder.random.choose_item(indexes)].id,
                key_location=builder.draw_item(builder.common.key_locations),
            )
        )
