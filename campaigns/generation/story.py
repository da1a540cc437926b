"""Chooses a site's history and factions. They depend only on the seed and theme, so a rumour can precede the site."""

from typing import NamedTuple

from campaigns.engine.rows import PrepRow
from campaigns.engine.state import Site, SiteKind
from campaigns.engine.world.state import SiteHistory
from campaigns.engine.world.wording import add_article, capitalise_first, join_sentences
from campaigns.generation.library import FOUNDER_PLACEHOLDER, load_common_content
from campaigns.generation.origins import mark_generated
from campaigns.generation.randomness import RandomSource
from campaigns.generation.schema import ConflictTemplate, FactionTemplate, PrizeTemplate, Theme

MIN_RIVAL_ROOM_COUNT = 8
ROOMS_PER_EXTRA_FACTION = 35


class SiteOptions(NamedTuple):
    kind: SiteKind
    seed: int
    size: int
    theme_id: str
    danger: int


class GeneratedSite(NamedTuple):
    site: Site
    history: SiteHistory
    other_rows: list[PrepRow]

    @property
    def rows(self) -> list[PrepRow]:
        return [self.site, self.history, *self.other_rows]


class Story(NamedTuple):
    options: SiteOptions
    theme: Theme
    name: str
    founder: str
    origin: str
    downfall: str
    prize: PrizeTemplate
    factions: list[FactionTemplate]
    conflict: ConflictTemplate  # between the first two factions


def generate_person_name(random: RandomSource) -> str:
    common = load_common_content()
    return f"{random.choose_item(common.given_names)} {random.choose_item(common.family_names)}"


def generate_site_name(random: RandomSource, theme: Theme, founder: str) -> str:
    return random.choose_item(theme.site_names).replace(FOUNDER_PLACEHOLDER, founder.rpartition(" ")[2])


def generate_story(options: SiteOptions, theme: Theme) -> Story:
    random = RandomSource(options.seed, "story")
    common = load_common_content()
    founder = generate_person_name(random)
    native_faction, *other_factions = random.shuffle_items(theme.factions)
    rivals = random.shuffle_items(common.factions)
    rivals = [*other_factions, *rivals] if random.draw_boolean(0.5) else [*rivals, *other_factions]
    has_rivals = options.kind == "dungeon" and options.size >= MIN_RIVAL_ROOM_COUNT
    return Story(
        options,
        theme,
        name=generate_site_name(random, theme, founder),
        founder=founder,
        origin=random.choose_item(theme.origins),
        downfall=random.choose_item(theme.downfalls),
        prize=random.choose_item(theme.prizes),
        factions=[native_faction, *rivals[: has_rivals + options.size // ROOMS_PER_EXTRA_FACTION]],
        conflict=random.choose_item(common.conflicts),
    )


def format_conflict(conflict: ConflictTemplate, first_name: str, second_name: str) -> str:
    return capitalise_first(conflict.cause.format(first=first_name, second=second_name))


def format_pitch(story: Story) -> str:
    names = [faction.name for faction in story.factions]
    return join_sentences(
        story.origin,
        story.downfall,
        *(faction.arrival for faction in story.factions[:2]),
        format_conflict(story.conflict, *names[:2]) if len(names) > 1 else "",
        f"At the far end, {add_article(story.theme.guardian.name)} guards {story.prize.name}.",
        story.prize.magic,
    )


def create_site_rows(story: Story) -> tuple[Site, SiteHistory]:
    """Return the rows of a site whose areas are still to be generated."""
    options = story.options
    site = Site(kind=options.kind, name=story.name, notes=format_pitch(story), is_private=True)
    history = SiteHistory(
        site_id=site.id,
        founder=story.founder,
        origin=story.origin,
        downfall=story.downfall,
        prize=story.prize.name,
        theme=options.theme_id,
        seed=options.seed,
        size=options.size,
        danger=options.danger,
        is_pending=True,
    )
    return mark_generated(site, story.founder), mark_generated(history, story.founder)
