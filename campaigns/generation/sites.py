"""The entry points: validate the options, and generate a site of any kind."""

from typing import NamedTuple

from campaigns.engine.clock import START_TIME_MINUTES
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site, SiteKind
from campaigns.engine.world.state import SiteHistory
from campaigns.generation.delves import generate_delve
from campaigns.generation.dungeons import generate_dungeon
from campaigns.generation.library import GenerationError, ThemeLibrary
from campaigns.generation.randomness import RandomSource
from campaigns.generation.regions import RegionGenerator
from campaigns.generation.story import GeneratedSite, SiteOptions, Story, create_site_rows, generate_story


class SizeLimits(NamedTuple):
    minimum: int
    maximum: int
    default: int
    unit: str


SIZE_LIMITS: dict[SiteKind, SizeLimits] = {
    "dungeon": SizeLimits(5, 200, 14, "rooms"),
    "region": SizeLimits(5, 100, 14, "hexes a side"),
    "delve": SizeLimits(1, 6, 3, "layers"),
}
MAX_SEED = 2**31 - 1
MAX_DANGER = 3


def validate_options(options: SiteOptions, library: ThemeLibrary) -> None:
    limits = SIZE_LIMITS[options.kind]
    for label, value, minimum, maximum in (
        (f"The size of a {options.kind} ({limits.unit})", options.size, limits.minimum, limits.maximum),
        ("Seed", options.seed, 0, MAX_SEED),
        ("Danger", options.danger, 1, MAX_DANGER),
    ):
        if not minimum <= value <= maximum:
            raise GenerationError(f"{label} must be a whole number from {minimum} to {maximum}, got {value}.")
    if options.theme_id:
        library.get_theme(options.theme_id)


def generate_site(
    options: SiteOptions, library: ThemeLibrary, ruleset: Ruleset, game_time_minutes: int = START_TIME_MINUTES
) -> GeneratedSite:
    """Generate a new site. With an empty `options.theme_id`, the seed chooses the theme."""
    validate_options(options, library)
    if options.kind == "region":
        return RegionGenerator(options, library.themes, game_time_minutes).generate_rows()
    theme_id = options.theme_id or RandomSource(options.seed, "theme").choose_item(list(library.themes))
    story = generate_story(options._replace(theme_id=theme_id), library.themes[theme_id])
    return complete_site(*create_site_rows(story), library, ruleset, game_time_minutes)


def load_story(site: Site, history: SiteHistory, library: ThemeLibrary) -> Story:
    options = SiteOptions(site.kind, history.seed, history.size, history.theme, history.danger)
    validate_options(options, library)
    return generate_story(options, library.get_theme(history.theme))


def complete_site(
    site: Site, history: SiteHistory, library: ThemeLibrary, ruleset: Ruleset, game_time_minutes: int
) -> GeneratedSite:
    """Generate the areas of a pending dungeon or delve."""
    story = load_story(site, history, library)
    if site.kind == "dungeon":
        return generate_dungeon(story, site, history, game_time_minutes)
    other_themes = [theme for theme in library.themes.values() if theme is not story.theme]
    return generate_delve(story, site, history, other_themes, ruleset)
