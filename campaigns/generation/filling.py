"""Furnishes rooms of a stored dungeon: the empty ones, or one that is rerolled."""

import re
from itertools import chain, pairwise
from typing import Any

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Room
from campaigns.engine.world.facts import AreaFacts, SiteFacts
from campaigns.engine.world.state import Feature, SiteHistory
from campaigns.generation.furnishing import RoomFurnisher
from campaigns.generation.library import ThemeLibrary, load_setting
from campaigns.generation.randomness import RandomSource
from campaigns.generation.records import RecordBuilder
from campaigns.generation.schema import RoomTemplate
from campaigns.generation.story import generate_person_name

HAZARD_PROBABILITY = 0.4
PLACEHOLDER_NAME = re.compile(r"((new )?(room|area|chamber|cave))?\s*\d*", re.IGNORECASE)


def get_history(context: GameContext, site_id: str) -> SiteHistory | None:
    return next(iter(context.find(SiteHistory, site_id=site_id)), None)


def is_room_empty(facts: AreaFacts) -> bool:
    room = facts.area
    has_text = room.description or room.notes or room.answers or room.hazard or room.inhabitants
    return not (has_text or facts.features)


class RoomFiller:
    """Uses the site's theme if it has one, and otherwise only the rooms that suit any dungeon."""

    def __init__(self, context: GameContext, site_id: str, library: ThemeLibrary, seed: int) -> None:
        self.context = context
        self.site = SiteFacts(context, site_id)
        self.history = get_history(context, site_id)
        self.theme = library.themes.get(self.history.theme) if self.history else None
        self.random = RandomSource(seed, "fill")
        founder = self.history.founder if self.history else generate_person_name(self.random)
        self.builder = RecordBuilder(self.random, site_id, context.party.game_time_minutes, founder=founder)
        self.furnisher = RoomFurnisher(self.builder)
        self.furnisher.used_names.update(room.name for room in self.site.rooms.values())
        self.feature_names: dict[str, list[str]] = {room_id: [] for room_id in self.site.rooms}
        for feature in context.find(Feature, site_id=site_id):
            self.feature_names.setdefault(feature.area_id, []).append(feature.name)
        for names in self.feature_names.values():
            self.furnisher.use_counts.update(names)
            self.furnisher.used_names.update(f"The {second} {first}" for first, second in pairwise(names))

    def fill_room(self, room: Room, excluded_name: str = "", has_treasure: bool = False) -> None:
        """Add the records of `room`. A name that the GM or an import gave it stays, and guides the choice."""
        builder = self.builder
        setting = load_setting("cave" if room.shape == "cave" else self.theme.setting if self.theme else "built")
        template = self._choose_template(room, (self.theme.rooms if self.theme else ()) + setting.rooms, excluded_name)
        self.feature_names[room.id] = [template.name]
        name = self.furnisher.furnish_room(
            room.id, template, setting, self.random.draw_boolean(HAZARD_PROBABILITY), has_treasure
        )
        facts = AreaFacts(self.site, room)
        creatures = chain(facts.occupants, (creature for creature, _ in facts.iterate_nearby_creatures()))
        builder.add_trace(template.trace, room.id, next((row for row in creatures if row.kind != "monster"), None), 1)
        values: dict[str, Any] = {"is_private": True}
        if self._can_rename(room) and not room.is_passage:
            values |= {
                "name": name.replace("{founder}", builder.founder),
                "origins": room.origins | {"name": "generator"},
            }
        self.context.update(room, **values)

    def store_rows(self) -> None:
        for row in self.builder.rows:
            self.context.add(row)

    def _can_rename(self, room: Room) -> bool:
        is_known = self.context.get_knowledge(room.site_id).get("name", room.id)
        return not is_known and (not room.name or room.origins.get("name") == "generator")

    def _choose_template(self, room: Room, templates: tuple[RoomTemplate, ...], excluded_name: str) -> RoomTemplate:
        if self.history and self.theme and room.id == self.history.prize_area_id:
            return self.theme.sanctum
        if self.theme and excluded_name == self.theme.entrance.name:
            return self.theme.entrance
        if room.is_passage:
            return self.builder.draw_item(self.builder.common.passages)
        if not self._can_rename(room) and not PLACEHOLDER_NAME.fullmatch(room.name):
            matches = (template for template in templates if template.name.casefold() in room.name.casefold())
            return next(matches, None) or replace(
                self.builder.draw_item(self.builder.common.plain_rooms), purpose=f"This is {room.name}."
            )
        neighbour_ids = [room_exit.get_other_room_id(room.id) for room_exit in self.site.exits[room.id]]
        neighbours = [self.site.rooms[room_id] for room_id in neighbour_ids if room_id in self.site.rooms]
        neighbour_names = " ".join(name for row in neighbours for name in (row.name, *self.feature_names[row.id]))

        def rank_template(template: RoomTemplate) -> tuple[bool, int, bool]:
            is_used = any(template.name in name for name in self.furnisher.used_names)
            is_near = bool(template.near and template.near in neighbour_names)
            return template.name == excluded_name, self.furnisher.use_counts[template.name] or is_used, not is_near

        return min(self.random.shuffle_items(templates), key=rank_template)
