"""The sample adventure."""

from django.db import transaction

from campaigns.actions.editing import edit_campaign
from campaigns.engine.events.base import EventScope, KnowledgeChanged
from campaigns.engine.exploration.travel import enter_site
from campaigns.engine.hexcrawl.mapping import arrive_in_hex
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character
from campaigns.models import Campaign, User
from campaigns.models.repository import insert_rows
from campaigns.sample.rows import build_delve, build_dungeon, build_region, load_data
from campaigns.services.campaigns import create_campaign


@transaction.atomic
def create_sample_campaign(owner: User) -> Campaign:
    """Create the sample adventure, with its party at the door of the dungeon."""
    party_data = load_data("party")
    campaign = create_campaign(owner, "The Merrin Bed", party_data["name"])
    party_id = campaign.party_set.get().pk
    characters = [Character(party_id=party_id, **fields) for fields in party_data["characters"]]
    dungeon, dungeon_rows = build_dungeon()
    delve, delve_rows = build_delve(campaign.ruleset)
    region, hexes = build_region({"dungeon": dungeon.id, "delve": delve.id})
    insert_rows(campaign, [*characters, dungeon, *dungeon_rows, delve, *delve_rows, region, *hexes])
    with edit_campaign(campaign) as context:
        # The hex outside goes on the players' map without a line in the log, which begins at the door.
        start_hex = context.get(Hex, region.start_area_id)
        scope = EventScope(site_id=region.id, area_id=start_hex.id, layer_id="", is_relocated=False)
        facts = tuple(arrive_in_hex(context, start_hex, "placed").get_facts(scope))
        context.log_public_event(KnowledgeChanged(facts=facts))
        enter_site(context, dungeon.id)
    return campaign
