"""Generates a region: its land, then settlements, sites and lairs, then the records of each hex."""

from typing import NamedTuple

from msgspec.structs import replace

from campaigns.engine.hexcrawl.state import Hex, Landmark
from campaigns.engine.rows import create_id
from campaigns.engine.state import Site, SiteKind, Thread
from campaigns.engine.world.bearings import format_bearing
from campaigns.engine.world.state import Creature, Feature, SiteHistory
from campaigns.engine.world.wording import format_creature, join_sentences, spell_count
from campaigns.generation.graphs import find_nearest_sources
from campaigns.generation.library import load_region_content
from campaigns.generation.origins import mark_generated
from campaigns.generation.randomness import RandomSource
from campaigns.generation.records import RecordBuilder, format_encounter
from campaigns.generation.schema import CreatureTemplate, Theme
from campaigns.generation.story import GeneratedSite, SiteOptions, Story, create_site_rows, generate_story
from campaigns.generation.terrain import Landscape

HEXES_PER_SETTLEMENT = 60
HEXES_PER_SITE = 60
HEXES_PER_LAIR = 14
HEXES_PER_LANDMARK = 30
LANDMARK_TERRAINS = ("plains", "farmland", "forest", "hills")
SETTLEMENT_SPACING = 3
TOWN_INTERVAL = 5
DELVE_INTERVAL = 5
CREATURE_RANGE = 2  # in hexes from its lair
SHELTER_PROBABILITY = 0.45
WAYSIDE_PROBABILITY = 0.6
ENCHANTMENT_PROBABILITY = 0.35
MAX_NAME_ATTEMPTS = 20


class Entrance(NamedTuple):
    site: Site
    story: Story


class Lair(NamedTuple):
    creature: Creature
    template: CreatureTemplate


class RegionGenerator:
    """Every collection is keyed by hex index."""

    def __init__(self, options: SiteOptions, themes: dict[str, Theme], game_time_minutes: int) -> None:
        self.options = options
        self.themes = themes
        self.content = load_region_content()
        self.land = Landscape(RandomSource(options.seed, "terrain"), options.size)
        self.random = RandomSource(options.seed, "region")
        self.builder = RecordBuilder(self.random, create_id(), game_time_minutes, options.danger)
        self.hex_ids = [create_id() for _ in self.land.coordinates]
        self.settlements: dict[int, str] = {}  # names
        self.entrances: dict[int, Entrance] = {}
        self.lairs: dict[int, Lair] = {}
        self.used_names: set[str] = set()

        mainland = self.random.shuffle_items(self.land.find_mainland())
        self._add_settlements(mainland)
        self.start_index = next(iter(self.settlements))
        self.nearest_settlements = find_nearest_sources(self.land.neighbours, self.settlements)
        vacant_indexes = [index for index in mainland if index not in self.settlements]
        self._add_sites(vacant_indexes)
        landmark_indexes = [
            index
            for index in vacant_indexes
            if index not in self.entrances and self.land.terrains[index] in LANDMARK_TERRAINS
        ]
        self.landmark_indexes = set(landmark_indexes[: len(self.hex_ids) // HEXES_PER_LANDMARK])
        self._add_lairs()
        # A creature's range does not leave its terrain.
        terrains = self.land.terrains
        ranges = [
            [other for other in others if terrains[other] == terrains[index]]
            for index, others in enumerate(self.land.neighbours)
        ]
        self.nearest_lairs = find_nearest_sources(ranges, self.lairs)

    def generate_rows(self) -> GeneratedSite:
        """Return the region. Its other rows include the pending sites behind its entrances."""
        builder, options = self.builder, self.options
        for index in range(len(self.hex_ids)):
            self._add_hex(index)
        self._add_encounter_tables()
        origin = self.random.choose_item(self.content.histories)
        site = Site(
            id=builder.site_id,
            kind="region",
            name=generate_region_name(self.random),
            notes=self._format_pitch(origin),
            is_private=True,
            start_area_id=self.hex_ids[self.start_index],
        )
        history = SiteHistory(
            site_id=site.id,
            origin=origin,
            theme=options.theme_id,
            seed=options.seed,
            size=options.size,
            danger=options.danger,
        )
        return GeneratedSite(mark_generated(site), mark_generated(history), builder.rows)

    def _add_settlements(self, mainland: list[int]) -> None:
        """Settle low ground, by rivers where possible. The first settlement is the one nearest to the centre."""
        land = self.land
        indexes: list[int] = []
        excluded_indexes: set[int] = set()

        def rank_hex(index: int) -> tuple[bool, bool]:
            return land.terrains[index] not in ("plains", "forest"), not land.rivers[
                index
            ] and self.random.draw_boolean(0.8)

        for index in sorted(mainland, key=rank_hex):
            if index not in excluded_indexes and len(indexes) < max(2, len(self.hex_ids) // HEXES_PER_SETTLEMENT):
                indexes.append(index)
                nearby_indexes = {index}
                for _ in range(SETTLEMENT_SPACING):
                    nearby_indexes |= {other for nearby in nearby_indexes for other in land.neighbours[nearby]}
                excluded_indexes |= nearby_indexes
        indexes.sort(key=lambda index: sum(abs(2 * value - land.side - 1) for value in land.coordinates[index]))
        for index in indexes:
            self.settlements[index] = self._generate_name(self.content.settlement_suffixes, "{}{}")
            land.terrains[index] = "farmland"
            for other in land.neighbours[index]:
                if land.terrains[other] == "plains":
                    land.terrains[other] = "farmland"
        land.add_roads(indexes)

    def _generate_name(self, nouns: tuple[str, ...], pattern: str) -> str:
        for _ in range(MAX_NAME_ATTEMPTS):
            name = pattern.format(self.builder.draw_item(self.content.name_prefixes), self.builder.draw_item(nouns))
            if name not in self.used_names:
                break
        self.used_names.add(name)
        return name

    def _add_sites(self, vacant_indexes: list[int]) -> None:
        """Add the pending sites. The first is a dungeon within a day of the start, so that an evening can reach it."""
        distances = find_nearest_sources(self.land.land_neighbours, [self.start_index])
        first_index = min(vacant_indexes, key=lambda index: abs(distances[index].distance - 2))
        other_indexes = [index for index in vacant_indexes if index != first_index]
        other_indexes.sort(key=lambda index: self.land.terrains[index] == "farmland")
        theme_counts = dict.fromkeys(self.themes, 0)
        for number, index in enumerate([first_index, *other_indexes[: max(2, len(self.hex_ids) // HEXES_PER_SITE)]]):
            terrain = self.land.terrains[index]
            theme_id = min(
                self.random.shuffle_items(self.themes),
                key=lambda item: theme_counts[item] + (terrain not in (self.themes[item].terrains or [terrain])) * 1.5,
            )
            if self.options.theme_id and number % 3 == 0:
                theme_id = self.options.theme_id
            theme_counts[theme_id] += 1
            kind: SiteKind = "delve" if number % DELVE_INTERVAL == 2 else "dungeon"
            size = self.random.draw_integer(2, 4) if kind == "delve" else self.random.draw_integer(9, 20)
            for _ in range(MAX_NAME_ATTEMPTS):
                options = SiteOptions(kind, self.random.draw_integer(0, 999_999), size, theme_id, self.options.danger)
                story = generate_story(options, self.themes[theme_id])
                if story.name not in self.used_names:
                    break
            self.used_names.add(story.name)
            site, history = create_site_rows(story)
            self.builder.rows += [site, history]
            self.entrances[index] = Entrance(site, story)
            faction_name = story.factions[0].name
            self._add_rumour(index, f"{history.prize} is still in {site.name}, {{bearing}}, and so are {faction_name}")

    def _add_lairs(self) -> None:
        builder = self.builder
        indexes = [index for index in range(len(self.hex_ids)) if self.nearest_settlements[index].distance > 0]
        for number, index in enumerate(self.random.shuffle_items(indexes)[: len(self.hex_ids) // HEXES_PER_LAIR + 1]):
            template = builder.draw_item(self.content.terrains[self.land.terrains[index]].creatures)
            creature = builder.add_row(builder.create_creature(template, self.hex_ids[index]))
            self.lairs[index] = Lair(creature, template)
            if number % 3 == 0 and index not in self.entrances:
                self._add_rumour(index, f"anyone who goes {{bearing}} should look out for {format_creature(creature)}")

    def _add_rumour(self, index: int, claim: str) -> None:
        """Add a rumour about hex `index`, as it is told in the nearest settlement."""
        source = self.nearest_settlements[index].source
        bearing = format_bearing(self.land.coordinates[source], self.land.coordinates[index])
        teller = self.builder.draw_item(self.content.tellers)
        text = f"{teller} in {self.settlements[source]} says that {claim.replace('{bearing}', bearing)}."
        self.builder.add_row(
            Thread(kind="rumour", site_id=self.builder.site_id, area_id=self.hex_ids[index], text=text)
        )

    def _add_hex(self, index: int) -> None:
        builder, land = self.builder, self.land
        hex_id, terrain = self.hex_ids[index], land.terrains[index]
        entrance = self.entrances.get(index)
        name, landmark, has_shelter = (
            self._furnish_settlement if index in self.settlements else self._furnish_wilderness
        )(index)
        if terrain != "water" and (land.rivers[index] or land.roads[index]) and index not in self.settlements:
            looks = (
                self.content.roads
                if not land.rivers[index]
                else self.content.crossings
                if land.roads[index]
                else self.content.rivers
            )
            use = ""
            if index in land.outflows:
                use = f"The river is good to drink, and flows {land.directions[index][land.outflows[index]]}."
            look = builder.draw_item(looks)
            builder.add_row(
                Feature(
                    site_id=builder.site_id, area_id=hex_id, name="River" if use else "Road", description=look, use=use
                )
            )
        builder.add_row(
            Hex(
                id=hex_id,
                site_id=builder.site_id,
                name=name if landmark else "",  # a name on every hex would hide the map
                column=land.coordinates[index].column,
                row=land.coordinates[index].row,
                terrain=terrain,
                landmark=landmark,
                has_shelter=has_shelter,
                rivers=tuple(land.rivers[index]),
                roads=tuple(land.roads[index]),
                entrance_site_id=entrance.site.id if entrance else None,
                is_private=True,
            )
        )

    def _furnish_settlement(self, index: int) -> tuple[str, Landmark, bool]:
        builder, content, hex_id = self.builder, self.content, self.hex_ids[index]
        name = self.settlements[index]
        landmark: Landmark = "village" if list(self.settlements).index(index) % TOWN_INTERVAL else "town"
        feature = builder.create_feature(builder.draw_item(content.settlements), hex_id)
        builder.add_row(replace(feature, purpose=f"This is the {landmark} of {name}."))
        trouble = builder.draw_item(content.troubles)
        builder.add_row(
            Feature(
                site_id=builder.site_id,
                area_id=hex_id,
                name="Trouble",
                description=trouble.look,
                notes=f"{trouble.trace} {trouble.notes}",
            )
        )
        builder.add_trace(trouble.trace, hex_id, None, 2)
        builder.add_hazard(builder.draw_item(content.settlement_hazards), hex_id)
        builder.add_row(builder.create_person(builder.draw_item(content.hosts), hex_id))
        return name, landmark, True

    def _furnish_wilderness(self, index: int) -> tuple[str, Landmark, bool]:
        builder, hex_id = self.builder, self.hex_ids[index]
        terrain = self.land.terrains[index]
        content = self.content.terrains[terrain]
        name = self._generate_name(content.nouns, "{} {}")
        landmark: Landmark = ""
        extra_feature = None
        if entrance := self.entrances.get(index):
            theme = entrance.story.theme
            landmark = "cave" if theme.setting == "cave" else "ruin"
            look = theme.approach.replace("{founder}", entrance.story.founder)
            extra_feature = Feature(site_id=builder.site_id, area_id=hex_id, name="Entrance", description=look)
        elif index in self.landmark_indexes:
            template = builder.draw_item(self.content.landmarks)
            landmark, extra_feature = template.landmark, builder.create_feature(template, hex_id)
        elif terrain != "water" and self.random.draw_boolean(WAYSIDE_PROBABILITY):
            extra_feature = builder.create_feature(builder.draw_item(self.content.waysides), hex_id)
        has_shelter = self.random.draw_boolean(SHELTER_PROBABILITY)
        shelter = builder.draw_item(content.shelters if has_shelter else content.exposures)
        if extra_feature and extra_feature.shelter:
            has_shelter, shelter = True, ""
        scene = builder.create_feature(builder.draw_item(content.scenes), hex_id)
        has_magic = scene.magic or (extra_feature and extra_feature.magic)
        if not has_magic and self.random.draw_boolean(ENCHANTMENT_PROBABILITY):
            scene = replace(scene, magic=builder.draw_item(self.content.enchantments))
        builder.add_row(
            replace(
                scene,
                purpose=f"Local people call this {name}.",
                shelter=shelter,
                landmark_area_id=self.hex_ids[self.nearest_settlements[index].source],
            )
        )
        if extra_feature:
            builder.add_row(extra_feature)
        builder.add_hazard(builder.draw_item(content.hazards), hex_id)
        nearest = self.nearest_lairs.get(index)
        if nearest and nearest.distance <= CREATURE_RANGE and self.random.draw_boolean(1 - nearest.distance / 4):
            creature, creature_template = self.lairs[nearest.source]
            builder.add_trace(builder.draw_item(creature_template.traces), hex_id, creature, nearest.distance + 1)
        else:
            builder.add_trace(builder.draw_item(content.passers), hex_id, None, 2)
        return name, landmark, has_shelter

    def _add_encounter_tables(self) -> None:
        builder = self.builder
        for terrain in dict.fromkeys(self.land.terrains):
            creatures = [
                builder.create_creature(template, None) for template in self.content.terrains[terrain].creatures
            ]
            if terrain != "water":
                creatures += [builder.create_person(builder.draw_item(self.content.travellers), None) for _ in range(2)]
            entries = [join_sentences(format_encounter(creature), creature.notes) for creature in creatures]
            builder.add_encounter_table(f"Encounters: {terrain}", entries, terrain)

    def _format_pitch(self, origin: str) -> str:
        index, (site, story) = next(iter(self.entrances.items()))
        bearing = format_bearing(self.land.coordinates[self.start_index], self.land.coordinates[index])
        return join_sentences(
            origin,
            f"The party starts in {self.settlements[self.start_index]}.",
            f"{site.name} lies {bearing}.",
            f"{story.origin} {story.downfall}".replace("{founder}", story.founder),
            story.factions[0].arrival,
            f"Rumours lead to {spell_count(len(self.entrances) - 1, 'other site')}.",
        )


def generate_region_name(random: RandomSource) -> str:
    content = load_region_content()
    return random.choose_item(content.names).format(random.choose_item(content.name_prefixes))
