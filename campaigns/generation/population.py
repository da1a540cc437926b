"""Puts factions and creatures into a planned dungeon, and gives each room the trace of one of them."""

from itertools import combinations

from campaigns.engine.world.state import Creature, Faction, FactionRelation
from campaigns.generation.dungeon_plan import DungeonPlan
from campaigns.generation.graphs import find_nearest_sources
from campaigns.generation.records import RecordBuilder, format_encounter
from campaigns.generation.schema import CreatureTemplate, FactionTemplate
from campaigns.generation.story import Story, format_conflict

ROOMS_PER_OUTPOST = 9
ROOMS_PER_MONSTER = 8
ROOMS_PER_PERSON = 18
MAX_ENCOUNTER_COUNT = 12
OWN_TRACE_PROBABILITY = 0.5
HUMAN_TRACE_RANGE = 2  # in exits
EARLIER_VISITOR_DISTANCE = 4  # makes the trace days old


class Population:
    """Every collection is keyed by room index."""

    def __init__(self, builder: RecordBuilder, story: Story, plan: DungeonPlan) -> None:
        self.builder = builder
        self.story = story
        self.plan = plan
        self.occupants: dict[int, Creature] = {}
        self.lairs: dict[int, Faction] = {}
        self.unused_traces: dict[str, list[str]] = {}  # by creature name
        room_count = len(plan.rooms)
        self.vacant_indexes = builder.random.shuffle_items(
            index for index in range(1, room_count - 1) if not plan.rooms[index].is_entrance
        )
        self._add_creature(story.theme.guardian, room_count - 1)
        templates = {self._add_faction(template): template for template in story.factions}
        self.territories = find_nearest_sources(plan.neighbours, self.lairs)
        self._add_relations()
        lair_indexes = list(self.lairs)
        for number in range(room_count // ROOMS_PER_OUTPOST):
            lair_index = lair_indexes[number % len(lair_indexes)]
            indexes = [index for index in self.vacant_indexes if self.territories[index].source == lair_index]
            if indexes:
                self._add_creature(templates[lair_index].members, indexes[0], self.lairs[lair_index])
        monsters = [
            *builder.random.shuffle_items(story.theme.monsters),
            *builder.random.shuffle_items(builder.common.monsters),
        ]
        for number in range(max(1, round(room_count * (builder.danger + 3) / 4 / ROOMS_PER_MONSTER + 0.1))):
            self._add_creature(monsters[number % len(monsters)], self.vacant_indexes[0])
        for _ in range(round(room_count / ROOMS_PER_PERSON)):
            index = self.vacant_indexes.pop()
            person = builder.create_person(builder.draw_item(builder.common.people), plan.rooms[index].id)
            self.occupants[index] = builder.add_row(person)

    def add_traces(self) -> None:
        """A monster marks the rooms beside it. Elsewhere, people nearby or earlier visitors have handled the room."""
        builder, plan = self.builder, self.plan
        nearest_creatures = find_nearest_sources(plan.neighbours, self.occupants)
        human_names = {faction.members.name for faction in self.story.factions if faction.members.human_habits}
        people_indexes = [
            index for index, row in self.occupants.items() if row.kind == "person" or row.name in human_names
        ]
        nearest_people = find_nearest_sources(plan.neighbours, people_indexes)
        border_index = self._find_border()
        attributed_indexes: set[int] = set()  # each group's sign is added to at most one room template's trace
        for index, room in enumerate(plan.rooms):
            source, distance = nearest_creatures[index]
            creature = self.occupants[source]
            traces = self.unused_traces.get(creature.name)
            is_monster_room = index not in people_indexes and distance == 0
            if index == border_index:
                builder.add_trace(self.story.conflict.trace, room.id, self.occupants[self.territories[index].source], 2)
            elif traces and (is_monster_room or builder.random.draw_boolean(OWN_TRACE_PROBABILITY)):
                builder.add_trace(traces.pop(), room.id, creature, distance)
            elif (nearest := nearest_people.get(index)) and nearest.distance <= HUMAN_TRACE_RANGE:
                visitor = None if nearest.source in attributed_indexes else self.occupants[nearest.source]
                attributed_indexes.add(nearest.source)
                builder.add_trace(room.template.trace, room.id, visitor, nearest.distance)
            else:
                builder.add_trace(room.template.trace, room.id, None, EARLIER_VISITOR_DISTANCE)

    def add_encounter_table(self) -> None:
        roamers = [creature for index, creature in self.occupants.items() if index != len(self.plan.rooms) - 1]
        entries = list({creature.name: format_encounter(creature) for creature in roamers}.values())
        self.builder.add_encounter_table(f"Encounters: {self.story.name}", entries[:MAX_ENCOUNTER_COUNT])

    def _find_border(self) -> int | None:
        """Return a vacant room where the territories of the first two factions meet."""
        rival_lairs = set(list(self.lairs)[:2])
        for index in self.vacant_indexes if len(rival_lairs) == 2 else ():
            if {self.territories[other].source for other in (index, *self.plan.neighbours[index])} == rival_lairs:
                return index
        return None

    def _add_creature(self, template: CreatureTemplate, index: int, faction: Faction | None = None) -> None:
        creature = self.builder.create_creature(template, self.plan.rooms[index].id, faction.id if faction else None)
        self.occupants[index] = self.builder.add_row(creature)
        self.unused_traces.setdefault(creature.name, self.builder.random.shuffle_items(template.traces))
        if index in self.vacant_indexes:
            self.vacant_indexes.remove(index)

    def _add_faction(self, template: FactionTemplate) -> int:
        """Add a faction whose lair is as far as possible from the main entrance and the other lairs."""
        builder = self.builder
        distances = find_nearest_sources(self.plan.neighbours, [0, *self.lairs])
        rooms = self.plan.rooms
        index = max(
            self.vacant_indexes, key=lambda item: (rooms[item].template.size != "small", distances[item].distance)
        )
        faction = builder.add_row(
            Faction(
                site_id=builder.site_id,
                name=template.name,
                notes=template.arrival,
                desire=template.members.desire,
                fear=template.fear,
                stance=template.stance,
                lair_area_id=rooms[index].id,
            )
        )
        self.lairs[index] = faction
        self._add_creature(template.members, index, faction)
        builder.add_row(
            Creature(
                site_id=builder.site_id,
                area_id=rooms[index].id,
                faction_id=faction.id,
                kind="person",
                name=builder.generate_name(),
                appearance=template.leader,
                activity=builder.draw_item(builder.common.leader_activities),
                sign=template.members.sign,
                notes=f"Their leader, who fears {template.fear}. {builder.draw_item(builder.common.leader_notes)}",
                severity=0,
            )
        )
        return index

    def _add_relations(self) -> None:
        builder = self.builder
        for number, (first, second) in enumerate(combinations(self.lairs.values(), 2)):
            conflict = builder.draw_item(builder.common.conflicts) if number else self.story.conflict
            builder.add_row(
                FactionRelation(
                    site_id=builder.site_id,
                    faction_id=first.id,
                    other_faction_id=second.id,
                    stance=conflict.stance,
                    notes=format_conflict(conflict, first.name, second.name),
                )
            )
