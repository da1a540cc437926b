"""Rerolls one room, creature or name. What the GM wrote and what the players have learnt are never changed."""

import re
from collections.abc import Iterable

from msgspec.structs import asdict

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.rows import PrepRow
from campaigns.engine.state import Area, RandomTable, Site, Thread
from campaigns.engine.world.descriptions import SETTLEMENT_LANDMARKS
from campaigns.engine.world.state import Creature, Feature, Hazard, Secret, SiteHistory, Trace
from campaigns.engine.world.wording import format_creature
from campaigns.generation.dungeons import BACK_ENTRANCE_NAME
from campaigns.generation.filling import RoomFiller, get_history
from campaigns.generation.library import ThemeLibrary, load_common_content, load_region_content
from campaigns.generation.origins import is_generated, mark_generated
from campaigns.generation.randomness import RandomSource
from campaigns.generation.records import RecordBuilder, format_encounter
from campaigns.generation.regions import generate_region_name
from campaigns.generation.schema import CreatureTemplate
from campaigns.generation.story import generate_person_name, generate_site_name

MAX_NAME_ATTEMPTS = 50
CREATURE_IDENTITY_FIELDS = ("id", "site_id", "area_id", "faction_id")


def is_area_known(context: GameContext, site_id: str, area_id: str | None) -> bool:
    knowledge = context.get_knowledge(site_id)
    return any(knowledge.has(attribute, area_id) for attribute in ("visited", "peeked", "description"))


def reroll_room(context: GameContext, room: Room, library: ThemeLibrary, seed: int) -> None:
    """Replace the room's generated records. Its creatures, exits, keys and prize stay, as others depend on them."""
    if is_area_known(context, room.site_id, room.id):
        raise RuleViolation("The players have seen this room, so it cannot be rerolled.")
    history = get_history(context, room.site_id)
    kept_names = (BACK_ENTRANCE_NAME, history.prize if history else "")
    features = [row for row in context.find(Feature, area_id=room.id) if row.name not in kept_names]
    main_feature = next((feature for feature in features if feature.purpose), None)
    if not main_feature or not is_generated(main_feature) or room.description:
        raise RuleViolation("This room's description was not generated, so it cannot be rerolled.")
    filler = RoomFiller(context, room.site_id, library, seed)
    secrets = [secret for secret in context.find(Secret, area_id=room.id) if not secret.exit_id]
    for row in (*features, *secrets, *context.find(Hazard, area_id=room.id), *context.find(Trace, area_id=room.id)):
        if is_generated(row):
            context.update(row, is_archived=True)
    filler.fill_room(room, excluded_name=main_feature.name, has_treasure=bool(main_feature.treasure))
    filler.store_rows()


def reroll_creature(context: GameContext, creature: Creature, library: ThemeLibrary, seed: int) -> None:
    """Replace a monster or a lone person, with its traces and its row in the encounter table.

    A faction's members and the guardian are part of the site's story, so only their number and activity change.
    """
    traces = context.find(Trace, creature_id=creature.id)
    exits = context.find(Exit, site_id=creature.site_id)
    area_ids = [creature.area_id, *(trace.area_id for trace in traces)]
    area_ids += [
        row.get_other_room_id(area_ids[0] or "") for row in exits if area_ids[0] in (row.from_room_id, row.to_room_id)
    ]
    if any(is_area_known(context, creature.site_id, area_id) for area_id in area_ids):
        raise RuleViolation("The players have been near this creature or its traces, so it cannot be rerolled.")
    if creature.status != "active" or creature.current_area_id or creature.current_count is not None:
        raise RuleViolation("This creature has moved or changed in play, so it cannot be rerolled.")
    history = get_history(context, creature.site_id)
    if not history or not is_generated(creature):
        raise RuleViolation("This creature has text that was not generated, so it cannot be rerolled.")
    builder = RecordBuilder(RandomSource(seed, "creature"), creature.site_id, 0, history.danger)
    area = context.get(Area, creature.area_id)
    if creature.kind == "person" and creature.faction_id:
        context.update(
            creature, name=builder.generate_name(), activity=builder.draw_item(builder.common.leader_activities)
        )
        return
    if creature.kind == "person":
        people = load_region_content().hosts if isinstance(area, Hex) else builder.common.people
        others = [person for person in people if person.appearance != creature.appearance]
        replacement = builder.create_person(builder.random.choose_item(others), area.id)
    else:
        template = builder.random.choose_item(_list_replacements(creature, area, history, library))
        replacement = builder.create_creature(template, area.id, creature.faction_id)
        for trace in filter(is_generated, traces if template.name != creature.name else ()):
            context.update(trace, text=builder.draw_item(template.traces).replace("{founder}", history.founder))
    values = asdict(mark_generated(replacement, history.founder))
    replacement = context.update(
        creature, **{name: values[name] for name in values if name not in CREATURE_IDENTITY_FIELDS}
    )
    _replace_text(
        context, context.find(Thread, area_id=area.id), format_creature(creature), format_creature(replacement)
    )
    for table in context.find(RandomTable, site_id=creature.site_id):
        old_text, new_text = format_encounter(creature), format_encounter(replacement)
        context.update(
            table, rows=tuple(row._replace(text=new_text) if row.text == old_text else row for row in table.rows)
        )


def _list_replacements(
    creature: Creature, area: Area, history: SiteHistory, library: ThemeLibrary
) -> list[CreatureTemplate]:
    common = load_common_content()
    if isinstance(area, Hex):
        terrain = load_region_content().terrains.get(area.terrain)
        templates = [template for template in (terrain.creatures if terrain else ()) if template.name != creature.name]
    else:
        theme = library.get_theme(history.theme)
        story_templates = [theme.guardian, *(faction.members for faction in (*theme.factions, *common.factions))]
        templates = [template for template in story_templates if template.name == creature.name]
        if not templates and not creature.faction_id:
            templates = [template for template in (*theme.monsters, *common.monsters) if template.name != creature.name]
    if not templates:
        raise RuleViolation(f'No other creature suits this area, so "{creature.name}" cannot be rerolled.')
    return templates


def reroll_name(context: GameContext, row: Site | Area | Creature, library: ThemeLibrary, seed: int) -> None:
    """Rename `row`, also in the generated text that mentions it."""
    site_id = row.id if isinstance(row, Site) else row.site_id
    if row.origins.get("name") != "generator" or (isinstance(row, Creature) and row.kind != "person"):
        raise RuleViolation(f'"{row.name}" is not a generated name, so it cannot be rerolled.')
    is_met = isinstance(row, Creature) and is_area_known(context, site_id, row.effective_area_id)
    if is_met or context.get_knowledge(site_id).get("name", row.id):
        raise RuleViolation(f'The players may know the name "{row.name}", so it cannot be rerolled.')
    siblings = context.find(Site) if isinstance(row, Site) else context.find(type(row), site_id=site_id)
    used_names = {sibling.name for sibling in siblings}
    random = RandomSource(seed, "name")
    names = (_generate_name(context, row, library, random) for _ in range(MAX_NAME_ATTEMPTS))
    name = next((name for name in names if name not in used_names), None)
    if name is None:
        raise RuleViolation(f'Every other name that suits "{row.name}" is in use.')
    context.update(row, name=name)
    if isinstance(row, Site | Hex):
        rows = (
            *context.find(Site),
            *context.find(Thread),
            *context.find(RandomTable),
            *context.find(Feature, area_id=row.id),
        )
        _replace_text(context, (other for other in rows if other.id != row.id), row.name, name)


def _generate_name(
    context: GameContext, row: Site | Area | Creature, library: ThemeLibrary, random: RandomSource
) -> str:
    content = load_region_content()
    prefix = random.choose_item(content.name_prefixes)
    if isinstance(row, Site):
        history = get_history(context, row.id)
        if row.kind == "region" or not history:
            return generate_region_name(random)
        return generate_site_name(random, library.get_theme(history.theme), history.founder)
    if isinstance(row, Hex):
        terrain = content.terrains.get(row.terrain)
        if row.landmark in SETTLEMENT_LANDMARKS or not terrain:
            return prefix + random.choose_item(content.settlement_suffixes)
        return f"{prefix} {random.choose_item(terrain.nouns)}"
    if isinstance(row, Creature):
        return generate_person_name(random)
    features = context.find(Feature, area_id=row.id)
    noun = next((feature.name for feature in features if feature.purpose), row.name.removeprefix("The "))
    epithets = [
        detail.name for detail in load_common_content().details if detail.name in [item.name for item in features]
    ]
    owner = random.choose_item(load_common_content().family_names)
    return random.choose_item(
        [f"The {noun}", f"The {owner} {noun}", *(f"The {epithet} {noun}" for epithet in epithets)]
    )


def _replace_text(context: GameContext, rows: Iterable[PrepRow], old_text: str, new_text: str) -> None:
    pattern = re.compile(rf"(?<!\w){re.escape(old_text)}(?!\w)")
    for row in rows:
        texts = {name: getattr(row, name) for name, origin in row.origins.items() if origin == "generator"}
        if changes := {
            name: pattern.sub(lambda _: new_text, text) for name, text in texts.items() if pattern.search(text)
        }:
            context.update(row, **changes)
