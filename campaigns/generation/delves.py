"""Generates a delve. Its deepest layer has its theme and its prize; each layer above has another theme."""

from msgspec.structs import replace

from campaigns.engine.delve.layers import create_layer
from campaigns.engine.delve.state import DelveLocation, LocationRole
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site
from campaigns.engine.world.state import SiteHistory
from campaigns.engine.world.wording import add_article, capitalise_first, join_sentences
from campaigns.generation.library import FOUNDER_PLACEHOLDER, load_setting
from campaigns.generation.randomness import RandomSource
from campaigns.generation.records import RecordBuilder, format_encounter
from campaigns.generation.schema import CreatureTemplate, Theme
from campaigns.generation.story import GeneratedSite, Story

MAX_LAYER_DANGER = 3
ENTRY_COUNT = 3  # of each kind of location


def generate_delve(
    story: Story, site: Site, history: SiteHistory, other_themes: list[Theme], ruleset: Ruleset
) -> GeneratedSite:
    options = story.options
    builder = RecordBuilder(RandomSource(options.seed, "delve"), site.id, 0, options.danger, story.founder)
    themes = [*builder.random.shuffle_items(other_themes)[: options.size - 1], story.theme]
    for depth, theme in enumerate(themes):
        _add_layer(builder, story, theme, depth, ruleset)
    quest = builder.draw_item(builder.common.quests).format(patron=builder.generate_name(), prize=story.prize.name)
    if not site.quest:
        quest = quest.replace(FOUNDER_PLACEHOLDER, story.founder)
        site = replace(site, quest=quest, origins=site.origins | {"quest": "generator"})
    return GeneratedSite(site, replace(history, is_pending=False), builder.rows)


def _add_layer(builder: RecordBuilder, story: Story, theme: Theme, depth: int, ruleset: Ruleset) -> None:
    common, guardian = builder.common, theme.guardian
    is_last = theme is story.theme
    prize = story.prize if is_last else builder.random.choose_item(theme.prizes)
    builder.danger = min(MAX_LAYER_DANGER, story.options.danger + depth * 2 // max(2, story.options.size - 1))
    faction = story.factions[0] if is_last else builder.random.choose_item(theme.factions)
    layer = builder.add_row(
        replace(
            create_layer(ruleset, builder.site_id, depth + 1),
            name=theme.layer_name,
            description=theme.layer_look,
            notes=f"{faction.arrival} They want {faction.members.desire}, and fear {faction.fear}.",
            danger=builder.danger,
            guardian=join_sentences(
                f"{capitalise_first(add_article(guardian.name))}.", guardian.threat, guardian.remedy or ""
            ),
            reward=f"{capitalise_first(prize.name)}. {prize.magic}",
            prepared_entries={
                outcome_id: tuple(entry.replace(FOUNDER_PLACEHOLDER, story.founder) for entry in entries)
                for outcome_id, entries in _create_entries(builder, theme, faction.members).items()
                if outcome_id in ruleset.outcomes
            },
        )
    )
    locations: list[tuple[LocationRole, str]] = [
        ("way_in", f"The {theme.entrance.name}: {theme.entrance.look}"),
        ("exit", builder.draw_item(common.ways_out)),
        ("respite", builder.draw_item(common.respites)),
        ("respite", builder.draw_item(common.respites)),
    ]
    if not is_last:
        locations.append(("way_down", builder.draw_item(common.ways_down)))
    for role, entry in locations:
        name, _, description = entry.partition(": ")
        builder.add_row(
            DelveLocation(
                site_id=builder.site_id,
                layer_id=layer.id,
                role=role,
                name=name,
                description=description,
                is_private=True,
            )
        )


def _create_entries(builder: RecordBuilder, theme: Theme, members: CreatureTemplate) -> dict[str, list[str]]:
    """Return the "Name: text" entries of one layer by outcome id."""
    common = builder.common
    monsters = [*theme.monsters, *(builder.draw_item(common.monsters) for _ in range(3))]
    monsters.sort(key=lambda monster: monster.severity)
    lurkers = [monster for monster in monsters if monster.tell] or monsters[-1:]
    roamers = [monster for monster in monsters if not monster.tell] or monsters[:1]
    person = builder.create_person(builder.draw_item(common.people), None)
    rooms = builder.random.shuffle_items(theme.rooms)
    caches = [(room, room.cache) for room in rooms[2 * ENTRY_COUNT :] + rooms[: 2 * ENTRY_COUNT] if room.cache]

    def format_entry(template: CreatureTemplate) -> str:
        return f"{capitalise_first(template.name)}: {format_encounter(builder.create_creature(template, None))}"

    return {
        "easy": [f"{person.name}: {format_encounter(person)} {person.notes}", format_entry(roamers[0])],
        "medium": [format_entry(template) for template in (members, *roamers[1:-1], members)],
        "hard": [
            format_entry(roamers[-1]),
            format_entry(replace(members, count=(members.count[1] + 1, 2 * members.count[1]))),
        ],
        "ambush": [format_entry(template) for template in lurkers],
        "neutral": [f"The {room.name}: {room.look}" for room in rooms[: 2 * ENTRY_COUNT]],
        "beneficial": [builder.draw_item(common.benefits) for _ in range(ENTRY_COUNT)],
        "weak_horror": [theme.horrors[0], builder.draw_item(common.weak_horrors)],
        "strong_horror": [*theme.horrors[1:], builder.draw_item(common.strong_horrors)],
        "treasure": [
            *(f"The {room.name}: {room.look} {cache.clue} {cache.contents}" for room, cache in caches[:2]),
            f"A cache: {builder.draw_item(load_setting(theme.setting).caches)} {builder.draw_item(common.treasures)}",
        ],
    }
