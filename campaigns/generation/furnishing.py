"""Gives one room its name, features, hazard and cache."""

from collections import Counter

from msgspec.structs import replace

from campaigns.engine.world.state import Feature, Secret
from campaigns.generation.records import RecordBuilder
from campaigns.generation.schema import FeatureTemplate, PrizeTemplate, RoomTemplate, Setting

CACHE_PROBABILITY = 0.6  # of a room's own cache being there
COMMON_CACHE_PROBABILITY = 0.3


class RoomFurnisher:
    def __init__(self, builder: RecordBuilder) -> None:
        self.builder = builder
        self.used_names: set[str] = set()
        self.use_counts: Counter[str] = Counter()  # by the name of a room template or a detail

    def furnish_room(
        self, room_id: str, template: RoomTemplate, setting: Setting, has_hazard: bool, has_treasure: bool = False
    ) -> str:
        """Add the records of room `room_id`, and return a name that no other room has."""
        builder, random = self.builder, self.builder.random
        is_repeat = self.use_counts[template.name] > 0
        name, detail = self._choose_detail(template)
        treasure = builder.draw_item(builder.common.treasures) if has_treasure else ""
        builder.add_row(
            Feature(
                site_id=builder.site_id,
                area_id=room_id,
                name=template.name,
                description=template.look,
                purpose=template.purpose,
                defence=template.defence or "",
                magic=template.magic or "",
                treasure=treasure,
            )
        )
        builder.add_row(builder.create_feature(detail, room_id))
        if has_hazard and template.hazard and not (is_repeat and template.plain_floor):
            builder.add_hazard(template.hazard, room_id)
        elif has_hazard and template.plain_floor:
            builder.add_hazard(builder.draw_item(setting.hazards), room_id)
        if template.cache and not is_repeat and random.draw_boolean(CACHE_PROBABILITY):
            self._add_cache(room_id, template.cache.clue, template.cache.contents)
        elif template.plain_floor and random.draw_boolean(COMMON_CACHE_PROBABILITY):
            self._add_cache(room_id, builder.draw_item(setting.caches), builder.draw_item(builder.common.treasures))
        return name

    def add_prize(self, room_id: str, prize: PrizeTemplate) -> None:
        feature = self.builder.create_feature(
            FeatureTemplate(name=prize.name, look=prize.look, magic=prize.magic), room_id
        )
        self.builder.add_row(replace(feature, treasure=f"The prize: {prize.name}. {prize.magic}"))

    def _choose_detail(self, template: RoomTemplate) -> tuple[str, FeatureTemplate]:
        """Pair `template` with the least used detail that it has not had, so that name and description are unique."""
        details = [detail for detail in self.builder.common.details if template.plain_floor or not detail.needs_floor]

        def rank_detail(detail: FeatureTemplate) -> tuple[bool, int]:
            return f"The {detail.name} {template.name}" in self.used_names, self.use_counts[detail.name]

        detail = min(self.builder.random.shuffle_items(details), key=rank_detail)
        plain_name, full_name = f"The {template.name}", f"The {detail.name} {template.name}"
        name = full_name if plain_name in self.used_names else plain_name
        self.used_names |= {name, full_name}
        self.use_counts.update((template.name, detail.name))
        return name, detail

    def _add_cache(self, room_id: str, clue: str, contents: str) -> None:
        self.builder.add_row(
            Secret(site_id=self.builder.site_id, area_id=room_id, name="Cache", clue=clue, contents=contents)
        )
