import json
from io import StringIO

import pytest
from django.contrib.messages import get_messages
from django.core.management import CommandError, call_command
from django.urls import reverse

from campaigns import models
from campaigns.actions.editing import replay_prep_step
from campaigns.archive.transfer import duplicate_campaign
from campaigns.engine.dungeon.state import Room
from campaigns.engine.exploration.prepared_text import get_area_description, get_prepared_answer
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Area, RandomTable, Site, Thread
from campaigns.engine.world.facts import SiteFacts
from campaigns.engine.world.state import Creature, Feature, Lock, Trace
from campaigns.generation.export import render_area
from campaigns.generation.story import SiteOptions
from campaigns.services import generation
from campaigns.services.prep.edits import edit_prep, update_prep_fields
from tests.support.factories import CampaignFactory, RoomFactory, UserFactory
from tests.support.game import Game


@pytest.fixture(autouse=True)
def use_sequential_seeds(monkeypatch):
    seeds = iter(range(1000))
    monkeypatch.setattr(generation.secrets, "randbelow", lambda _: next(seeds))


@pytest.fixture
def game(tomb, client):
    client.force_login(tomb.campaign.owner)
    return Game(tomb.campaign)


@pytest.fixture
def post(client, game):
    def send_post(url_name, *arguments, **values):
        return client.post(reverse(url_name, args=[game.campaign.pk, *arguments]), values)

    return send_post


@pytest.fixture
def dungeon(game):
    return generation.store_generated_site(game.campaign, SiteOptions("dungeon", 4, 14, "mine", 1))


def describe_rooms(game, site):
    context = game.context
    return {row.id: (row.name, get_area_description(context, row)) for row in context.find(Room, site_id=site.id)}


def get_message(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


def run_command(*arguments):
    output = StringIO()
    call_command("generate", *arguments, stdout=output)
    return output.getvalue()


@pytest.mark.parametrize("kind", ["dungeon", "region", "delve"])
def test_preview_stores_nothing_and_keep_stores_the_same_site(client, game, post, kind):
    page = client.get(reverse("generate", args=[game.campaign.pk]), {"kind": kind, "seed": 7, "theme": "hive"})
    assert 'class="map map-static' in page.text
    assert models.Site.objects.count() == 1
    for _ in range(2):
        post("store_generated_site", kind=kind, seed=7, theme="hive", enter=1, request_id="same")
    site = game.context.site
    assert site.kind == kind
    assert site.name.replace("'", "&#39;") in page.text
    assert models.Site.objects.filter(name=site.name).count() == 1
    assert not game.context.get_knowledge(site.id).get("name", site.id)


def test_large_region_is_stored_by_a_job(post, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr("campaigns.views.generation.sites.MAX_INLINE_REGION_SIZE", 5)
    with django_capture_on_commit_callbacks(execute=True):
        assert "/jobs/" in post("store_generated_site", kind="region", size=6).url
    assert models.Hex.objects.count() == 36


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"size": 4}, "from 5 to 200, got 4."),
        ({"kind": "delve", "size": 7}, "from 1 to 6, got 7."),
        ({"seed": -1}, "Seed must be a whole number"),
        ({"danger": 9}, "from 1 to 3, got 9."),
        ({"theme": "moon"}, "Theme must be one of"),
        ({"size": "ten"}, "whole number"),
        ({"kind": "ocean"}, "ocean"),
    ],
)
def test_invalid_options_are_explained_and_store_nothing(post, values, message):
    response = post("store_generated_site", **values)
    assert response.status_code == 422
    assert message in response.text
    assert models.Site.objects.count() == 1


def test_quick_start_gives_a_region_a_party_and_sites_on_first_need(client, db):
    client.force_login(UserFactory())
    response = client.post(reverse("quick_start"))
    game = Game(models.Campaign.objects.get())
    assert response.url == reverse("console", args=[game.campaign.pk])
    assert game.context.area.landmark == "town"
    assert len(game.context.characters) == 4
    assert not models.Room.objects.exists()
    site_id = next(row.id for row in game.context.find(Site) if row.kind == "dungeon")
    values = {
        "site_id": site_id,
        "override": "1",
        "request_id": "a",
        "client_id": "b",
        "base_revision": game.campaign.revision,
    }
    assert client.post(reverse("action", args=[game.campaign.pk, "site.enter"]), values).status_code == 200
    context, room_count = game.context, models.Room.objects.count()
    assert room_count >= 9
    assert "The way out is by" in get_prepared_answer(context, context.area, "where")
    generation.ensure_site_generated(game.campaign, site_id)
    assert models.Room.objects.count() == room_count


def test_reroll_changes_one_room_and_can_be_undone(game, post, dungeon):
    before, locks = describe_rooms(game, dungeon), game.context.find(Lock)
    for room_id in before:
        post("reroll_room", room_id)
        after = describe_rooms(game, dungeon)
        assert [key for key in before if before[key] != after[key]] == [room_id]
        assert len({name for name, _ in after.values()}) == len(after)
        assert sum("The prize" in row.treasure for row in game.context.find(Feature)) == 1
        assert game.context.find(Lock) == locks
        replay_prep_step(game.campaign, is_undo=True)
        assert describe_rooms(game, dungeon) == before


def test_reroll_spares_what_the_gm_wrote(game, post, dungeon):
    room = game.context.find(Room, site_id=dungeon.id)[3]
    with edit_prep(game.campaign) as context:
        update_prep_fields(context, room, {"name": "My Room", "notes": "Mine.", "answers.hidden": "A cat."})
    assert "is not a generated name" in get_message(post("reroll_name", room.id))
    post("reroll_room", room.id)
    room = game.context.get(Room, room.id)
    assert (room.name, room.notes, room.answers) == ("My Room", "Mine.", {"hidden": "A cat."})


def test_reroll_refuses_a_room_that_the_players_have_seen(game, post, dungeon):
    game.act("site.enter", site_id=dungeon.id)
    before = describe_rooms(game, dungeon)
    assert "The players have seen this room" in get_message(post("reroll_room", dungeon.start_area_id))
    assert describe_rooms(game, dungeon) == before


def test_rerolled_monster_replaces_its_traces_and_encounter(game, post, dungeon):
    monster = next(row for row in game.context.find(Creature) if row.name == "blind pit pony")
    old_traces = {trace.text for trace in game.context.find(Trace, creature_id=monster.id)}
    post("reroll_creature", monster.id)
    context = game.context
    replacement = context.get(Creature, monster.id)
    assert replacement.area_id == monster.area_id
    assert old_traces
    assert old_traces.isdisjoint(trace.text for trace in context.find(Trace, creature_id=monster.id))
    entries = " ".join(row.text for row in context.find(RandomTable)[0].rows)
    assert replacement.threat in entries
    assert monster.threat not in entries


def test_every_creature_can_be_rerolled_and_keeps_its_faction(game, post, dungeon):
    for creature in game.context.find(Creature):
        assert "cannot be rerolled" not in get_message(post("reroll_creature", creature.id))
        replacement = game.context.get(Creature, creature.id)
        assert (replacement.faction_id, replacement.kind) == (creature.faction_id, creature.kind)


def test_rerolled_name_is_replaced_in_rumours(game, post):
    region = generation.store_generated_site(game.campaign, SiteOptions("region", 1, 8, "", 1))
    for row in (game.context.find(Site)[-1], game.context.get(Hex, region.start_area_id)):
        assert any(row.name in thread.text for thread in game.context.find(Thread))
        post("reroll_name", row.id)
        texts = " ".join(thread.text for thread in game.context.find(Thread))
        assert game.context.get(type(row), row.id).name in texts
        assert row.name not in texts


def test_generated_sites_survive_the_campaign_file(game, dungeon):
    generation.store_generated_site(game.campaign, SiteOptions("region", 1, 5, "", 1))
    copy = duplicate_campaign(game.campaign, lambda *_: None, "copycode")

    def render_text(context):
        areas = [render_area(SiteFacts(context, area.site_id), area, context.ruleset) for area in context.find(Area)]
        return [(area.name, area.description, area.notes, area.inhabitants, area.answers) for area in areas]

    assert render_text(Game(copy).context) == render_text(game.context)


def test_fill_in_furnishes_only_empty_rooms(client, game, post, tomb):
    kitchen = RoomFactory(site=tomb.site, name="Old kitchen")
    unnamed = RoomFactory(site=tomb.site, name="")
    records_url = reverse("room_records", args=[game.campaign.pk, kitchen.id])
    assert "Fill in" in client.get(records_url).text
    assert "Filled in 4 rooms." in get_message(post("fill_site", tomb.site.id))
    rooms = describe_rooms(game, tomb.site)
    assert rooms[tomb.hall.id] == ("Hall", "")
    assert rooms[kitchen.id][0] == "Old kitchen"
    assert "hearth" in client.get(records_url).text
    assert rooms[unnamed.id][0].startswith("The ")
    context = game.context
    crypt = context.get(Room, tomb.crypt.id)
    assert crypt.is_private
    assert (
        get_prepared_answer(context, crypt, "where")
        == "This is Crypt. The nearest way out is just beyond the west arch."
    )
    assert "there is none here" in get_message(post("fill_room", tomb.crypt.id))


@pytest.mark.parametrize("url_name", ["fill_room", "reroll_room", "reroll_name"])
def test_room_of_another_campaign_is_not_found(client, tomb, url_name):
    campaign = CampaignFactory()
    client.force_login(campaign.owner)
    assert client.post(reverse(url_name, args=[campaign.pk, tomb.crypt.id])).status_code == 404


@pytest.mark.parametrize(("kind", "size", "area_count"), [("dungeon", 9, 9), ("region", 6, 36), ("delve", 1, 4)])
def test_dump_is_repeatable_and_needs_no_database(kind, size, area_count):
    first, second, other = (run_command(kind, f"--seed={seed}", f"--size={size}", "--dump") for seed in (5, 5, 6))
    assert first == second != other
    dump = json.loads(first)
    assert (dump["kind"], len(dump["areas"])) == (kind, area_count)
    assert all(area["description"] for area in dump["areas"])


def test_command_rejects_a_size_out_of_range():
    with pytest.raises(CommandError, match="from 5 to 100, got 101"):
        run_command("region", "--size=101", "--dump")
