"""Records, threads and stored campaigns, through requests."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.actions.editing import edit_campaign
from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.exploration.prepared_text import get_prepared_answer
from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import Area, Thread
from campaigns.engine.world.changes import get_proposals
from campaigns.engine.world.listing import RECORD_KINDS, format_site_records
from campaigns.engine.world.state import Creature, Faction, FactionRelation, Hazard
from campaigns.models.repository import insert_rows
from campaigns.models.snapshot import get_row_models
from campaigns.projections.player.rendering import render_screen_parts
from tests.support.console import Console
from tests.support.factories import CampaignFactory, CharacterFactory, HexFactory, SiteFactory
from tests.support.game import Game
from tests.support.html import get_text as get_element_text
from tests.support.prep import PrepClient, get_text
from tests.support.world import WorldScenario


@pytest.fixture
def prep(tomb, game):
    return PrepClient(tomb.campaign)


def add_record(prep, site, kind, **values):
    response = prep.post("add_record", site.id, kind=kind, **values)
    return prep.context.get(RECORD_KINDS.get(kind, RECORD_KINDS["thread"]).row_type, response.url.split("/")[-2])


def read_player_pages(campaign):
    names = ("player_screen", "player_atlas", "player_log", "player_sessions")
    pages = [Client().get(reverse(name, args=[campaign.player_code])).text for name in names]
    return [render_screen_parts(campaign), *pages]


def read_rows(prep_only=False):
    return {
        name: [
            {key: value for key, value in row.items() if not prep_only or key not in model.PLAY_FIELDS}
            for row in model.objects.filter(is_archived=False).values()
        ]
        for name, model in get_row_models().items()
    }


@pytest.mark.parametrize("kind", RECORD_KINDS)
def test_each_kind_is_made_edited_listed_found_exported_and_archived(prep, tomb, kind):
    record, field_name = add_record(prep, tomb.site, kind), next(iter(RECORD_KINDS[kind].text_labels))
    area_field_name = "lair_area_id" if kind == "faction" else "area_id"
    assert (
        prep.save(kind, record, name="Old <Quince>", **{field_name: "marmalade", area_field_name: tomb.crypt.id}) == {}
    )

    assert "Old <Quince> Archive Crypt" in get_text(prep.get("record", kind, record.id))
    assert "Old <Quince> Crypt" in get_text(prep.get("records", tomb.site.id, kind))
    assert "Old <Quince>" in get_text(prep.get("room_records", tomb.crypt.id))
    for query in ("quince", "MARMALADE"):
        assert prep.get_url("record", kind, record.id) in prep.get("search", query=query).text
    assert "marmalade" in format_site_records(prep.context, tomb.site.id)
    assert prep.get("find_record", name="old <quince>").url == prep.get_url("record", kind, record.id)

    prep.post("archive_row", kind, record.id)
    assert prep.get_url("record", kind, record.id) not in prep.get("search", query="quince").text
    assert PrepClient(CampaignFactory()).get("record", kind, record.id).status_code == 404


def test_editing_a_record_changes_the_answer_and_its_page_quotes_the_log(prep, tomb):
    hazard, creature = (add_record(prep, tomb.site, kind, area_id=tomb.hall.id) for kind in ("hazard", "creature"))
    prep.save("hazard", hazard, tell="The dust stops short.", severity="3")
    assert get_prepared_answer(prep.context, prep.context.get(Area, tomb.hall.id), "subtle") == "The dust stops short."
    assert prep.context.get(Hazard, hazard.id).severity == 3

    assert prep.save("creature", creature, name="ghoul", count="0") == {
        "count": "Number must be a whole number from 1 to 999, got “0”."
    }
    prep.act("creature.mark", outcome="killed")
    assert "Killed The party killed a ghoul here." in get_text(prep.get("record", "creature", creature.id))


def test_stance_between_two_factions_is_mutual(prep, tomb):
    first, second = (add_record(prep, tomb.site, "faction") for _ in range(2))
    assert prep.save("faction", first, **{f"relations.{second.id}": "hostile"}) == {}
    assert prep.save("faction", second, **{f"relations.{first.id}": "friendly"}) == {}
    assert [relation.stance for relation in prep.context.find(FactionRelation)] == ["friendly"]


def test_record_in_a_region_is_located_by_hex_number(prep, tomb):
    region = SiteFactory(campaign=tomb.campaign, kind="region", name="The Moor")
    assert "needs a room, hex or location" in get_text(
        prep.client.get(prep.post("add_record", region.id, kind="trace").url)
    )
    region_hex, faction = HexFactory(site=region, column=2, row=3), add_record(prep, region, "faction")
    assert prep.save("faction", faction, lair_area_id="0909") == {
        "lair_area_id": "Lair must be the number of a hex of The Moor, got “0909”."
    }
    assert prep.save("faction", faction, lair_area_id="0203") == {}
    assert prep.context.get(Faction, faction.id).lair_area_id == region_hex.id


def test_link_leads_the_gm_to_the_record_and_gives_the_players_the_name(prep, tomb):
    creature, console = add_record(prep, tomb.site, "creature"), Console(tomb.campaign)
    prep.save("creature", creature, name="Mother Vane", kind="person")
    prep.save("room", tomb.hall, description="A bust of [[Mother Vane]].")
    prep.act("text.show", subject="description")

    link = console.get_page().select_one("#key .description a")
    assert console.client.get(console.url + link["href"]).url == prep.get_url("record", "creature", creature.id)
    player_text = str(read_player_pages(tomb.campaign))
    assert "A bust of Mother Vane." in player_text
    assert not any(secret in player_text for secret in ("[[Mother", "records/", creature.id))
    assert "No record, area or place is called “Nobody”." in get_text(
        prep.client.get(prep.get("find_record", name="Nobody").url)
    )


def test_meeting_is_public_until_it_is_undone(prep, tomb):
    prep.save("creature", add_record(prep, tomb.site, "creature", area_id=tomb.hall.id), name="ghoul", count="5")
    prep.act("creature.meet")
    assert list(prep.context.get_knowledge(tomb.site.id).get_all("met").values()) == ["five ghouls"]
    prep.act("history.undo")
    assert "ghouls" not in str(read_player_pages(tomb.campaign))


def test_thread_surfaces_when_due_and_is_in_the_briefing(prep, tomb):
    console = Console(tomb.campaign)
    console.act("thread.open", name="The ritual ends", text="In the [[Crypt]].", due_day=9)
    assert "The ritual ends" not in console.get_panel_text("key")
    console.act("party.downtime", days=8, light=6, food=6, override=1)
    assert "Due: The ritual ends In the Crypt." in console.get_panel_text("key")

    briefing = get_text(prep.get("briefing"))
    assert "Hall · Day 9" in briefing
    assert "No answers yet, within two moves: Crypt ." in briefing
    assert "The ritual ends Hall Due Day 9, 00:00" in briefing
    console.act("thread.resolve", thread_id=prep.context.find(Thread)[0].id)
    assert "The ritual ends" not in get_element_text(console.get_page().find(id="world"))
    assert console.post_action("thread.open", name="Soon", due_day="ten").status_code != 200
    assert console.get_notice() == "The due day must be a whole number from 1 to 365000, got “ten”."


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 12))])
def test_changes_spare_prep_are_secret_and_are_undone_and_redone_exactly(db, seed):
    scenario, campaign = WorldScenario(seed, 14), CharacterFactory(campaign=CampaignFactory()).campaign
    scenario.clear_nearest_half()
    with edit_campaign(campaign) as context:
        context.party.game_time_minutes = 90 * MINUTES_PER_DAY
        insert_rows(campaign, scenario.export_rows(context.party.id, excluded_types=(Party, Character)))
    game = Game(campaign)
    game.act("site.enter", site_id=scenario.site.id)
    assert get_proposals(game.context, scenario.site)
    rows, prep_rows, pages = read_rows(), read_rows(prep_only=True), read_player_pages(campaign)

    game.act("proposal.accept")
    changed_rows, changed_prep_rows = read_rows(), read_rows(prep_only=True)
    assert changed_rows != rows
    assert all(row in changed_prep_rows[name] for name, model_rows in prep_rows.items() for row in model_rows)
    assert read_player_pages(campaign) == pages
    game.act("history.undo")
    assert read_rows() == rows
    game.act("history.redo")
    assert read_rows() == changed_rows


def test_ordinary_action_reads_no_table_of_the_world(prep, tomb):
    console = Console(tomb.campaign)
    with edit_campaign(tomb.campaign) as context:
        context.add(Creature(site_id=tomb.site.id, area_id=tomb.hall.id, name="ghoul"))
    console.act("explore.roll", dice={"explore": "3 4"})
    with CaptureQueriesContext(connection) as queries:
        console.act("question.ask", question_id="hidden")
    table_names = ("siteclock", "creature", "thread", "hazard", "lock", "trace")
    assert not [query["sql"] for query in queries if any(f'"campaigns_{name}"' in query["sql"] for name in table_names)]
