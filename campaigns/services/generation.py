"""Stores generated sites, and rerolls or fills in parts of stored ones."""

import secrets
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from msgspec.structs import asdict

from campaigns.actions.execution import ActionRequest, execute_action
from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.formatting import format_count
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.engine.state import Area, Site
from campaigns.engine.world.facts import AreaFacts
from campaigns.engine.world.state import Creature
from campaigns.generation import rerolling
from campaigns.generation.filling import RoomFiller, get_history, is_room_empty
from campaigns.generation.library import ThemeLibrary, load_themes
from campaigns.generation.parties import generate_characters
from campaigns.generation.sites import SIZE_LIMITS, complete_site, generate_site
from campaigns.generation.story import SiteOptions
from campaigns.models import Campaign, User
from campaigns.models.repository import insert_rows, load_context
from campaigns.services.campaigns import create_campaign
from campaigns.services.jobs import JobContext
from campaigns.services.prep.edits import edit_prep

RANDOM_SEED_COUNT = 1_000_000  # short enough to read out


def create_seed() -> int:
    return secrets.randbelow(RANDOM_SEED_COUNT)


def load_theme_library() -> ThemeLibrary:
    return load_themes(settings.DATA_DIRECTORY / "themes")


def store_generated_site(campaign: Campaign, options: SiteOptions) -> Site:
    generated = generate_site(
        options, load_theme_library(), campaign.ruleset, load_context(campaign).party.game_time_minutes
    )
    with edit_prep(campaign):
        insert_rows(campaign, generated.rows)
    return generated.site


def run_generation_job(job: JobContext, campaign_id: int, options: SiteOptions) -> None:
    job.report_progress("Generating", 0, 1)
    store_generated_site(Campaign.objects.get(pk=campaign_id), options)


def enter_site(campaign: Campaign, site: Site) -> None:
    request = ActionRequest("site.enter", {"site_id": site.id}, uuid4().hex, "generator", campaign.revision)
    execute_action(campaign.owner_id, campaign.pk, request)


@transaction.atomic
def create_generated_campaign(owner: User, seed: int) -> Campaign:
    """Create a campaign whose party stands in a new region."""
    options = SiteOptions("region", seed, SIZE_LIMITS["region"].default, "", 1)
    generated = generate_site(options, load_theme_library(), load_default_ruleset())
    campaign = create_campaign(owner, generated.site.name)
    with edit_prep(campaign) as context:
        insert_rows(campaign, [*generated.rows, *generate_characters(context.ruleset, context.party.id, seed)])
    enter_site(campaign, generated.site)
    return campaign


def ensure_site_generated(campaign: Campaign, site_id: str) -> None:
    """Generate the areas of site `site_id` if it is pending. Call it before the site is entered or opened."""
    history = get_history(load_context(campaign), site_id)
    if not history or not history.is_pending:
        return
    with edit_prep(campaign) as context:
        history = get_history(context, site_id)
        if history and history.is_pending:  # another request may have held the lock first
            site = context.get(Site, site_id)
            generated = complete_site(
                site, history, load_theme_library(), context.ruleset, context.party.game_time_minutes
            )
            insert_rows(campaign, generated.other_rows)
            context.update(site, **asdict(generated.site))
            context.update(history, **asdict(generated.history))


def fill_rooms(campaign: Campaign, site_id: str, room_id: str | None = None) -> str:
    """Fill in the empty rooms of a dungeon, or only room `room_id`. Return the number of rooms as a phrase."""
    with edit_prep(campaign, "filling in") as context:
        filler = RoomFiller(context, site_id, load_theme_library(), create_seed())
        rooms = [room for room in filler.site.rooms.values() if room_id in (None, room.id)]
        rooms = [room for room in rooms if is_room_empty(AreaFacts(filler.site, room))]
        if not rooms:
            raise RuleViolation("Only a room with no text at all can be filled in, and there is none here.")
        for room in rooms:
            filler.fill_room(room)
        filler.store_rows()
    return format_count(len(rooms), "room")


def reroll_room(campaign: Campaign, room_id: str) -> None:
    with edit_prep(campaign, "rerolling a room") as context:
        rerolling.reroll_room(context, context.get(Room, room_id), load_theme_library(), create_seed())


def reroll_creature(campaign: Campaign, creature_id: str) -> None:
    with edit_prep(campaign, "rerolling a creature") as context:
        rerolling.reroll_creature(context, context.get(Creature, creature_id), load_theme_library(), create_seed())


def reroll_name(campaign: Campaign, row_id: str) -> None:
    """Rename a site, an area or a person."""
    with edit_prep(campaign, "rerolling a name") as context:
        row = context.get_or_none(Site, row_id) or context.get_or_none(Creature, row_id) or context.get(Area, row_id)
        rerolling.reroll_name(context, row, load_theme_library(), create_seed())
