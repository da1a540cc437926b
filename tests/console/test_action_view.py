import gzip
from random import Random

import pytest

from campaigns.models import repository
from tests.support.console import Console
from tests.support.factories import CampaignFactory, CharacterFactory
from tests.support.html import parse_html

MAX_RESPONSE_BYTES = 10_000


def build_digest_header(html):
    return {"Crawl-Panel-Digests": html.find(id="console-state")["data-digests"]}


def list_targets(response):
    return {partial["hx-target"] for partial in parse_html(response.text).select("hx-partial")}


def test_response_holds_only_the_changed_panels(console):
    response = console.post_action("party.adjust", build_digest_header(console.get_page()), field="food", delta=1)
    assert list_targets(response) == {"#console-state", "#status", "#history", "#numbers", "#turn"}


def test_htmx_get_of_a_current_console_holds_no_panel(console, django_assert_max_num_queries):
    headers = {"HX-Request": "true", **build_digest_header(console.get_page())}
    # The session, the user and the campaign: the panels read only the cached context.
    with django_assert_max_num_queries(3):
        response = console.client.get(console.url, headers=headers)
    assert list_targets(response) == {"#console-state"}


def test_responses_stay_small_with_forty_characters(sample_campaign):
    for number in range(36):
        CharacterFactory(campaign=sample_campaign, name=f"Hireling number {number}")
    console = Console(sample_campaign)
    page = console.get_page()
    exit_button = page.select_one("#exits [data-shortcut=q]")
    room_id = exit_button["hx-vals"].split('"')[3]
    for action_name, parameters in [
        ("explore.roll", {"dice.explore": "4 3"}),
        ("question.ask", {"question_id": "danger"}),
        ("question.answer", {"question_id": "danger", "text": "The grate."}),
        ("complication.choose", {"complication_id": "light"}),
        ("room.go", {"room_id": room_id}),
    ]:
        response = console.post_action(
            action_name, {"Accept-Encoding": "gzip", **build_digest_header(page)}, **parameters
        )
        assert response.status_code == 200
        assert len(response.content) < MAX_RESPONSE_BYTES, action_name
        page = parse_html(gzip.decompress(response.content))


def test_violation_offers_its_override(console, game, tomb):
    response = console.post_action("room.go", room_id=tomb.crypt.id, **{"dice.explore": "6 6"})
    assert response.status_code == 422
    assert console.get_notice() == "The Explore roll has not been made here. Go on without it"
    console.click_button(parse_html(response.text).select_one("[hx-target='#notice'] button"))
    assert (game.party.area_id, game.turn.roll.faces) == (tomb.crypt.id, (6, 6))


def test_retry_with_the_same_request_id_runs_once(console, game):
    for _ in range(2):
        assert console.post_action("party.adjust", request_id="retried", field="food", delta=1).status_code == 200
    assert game.party.food == 7


def test_stale_request_gets_the_current_console(console, game):
    old_revision = game.campaign.revision
    game.act("party.adjust", field="light", delta=-1)
    response = console.post_action("explore.waive", base_revision=old_revision)
    assert response.status_code == 409
    assert "Another console acted first" in console.get_notice()
    assert "#status" in list_targets(response)
    assert game.turn.is_awaiting_roll


@pytest.mark.parametrize(
    "values", [{"request_id": ""}, {"client_id": "x" * 41}, {"base_revision": "ten"}, {"base_revision": "9" * 30}]
)
def test_malformed_ids_are_rejected(console, game, values):
    assert console.post_action("explore.waive", **values).status_code == 400
    assert game.turn.is_awaiting_roll


def test_another_gm_cannot_act(console, game):
    stranger = Console(game.campaign, Console(CampaignFactory()).client)
    assert stranger.post_action("explore.waive").status_code == 404


@pytest.mark.parametrize("site_name", ["The Tide Office", "The Merrin Bed", "The Long Ebb"])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 8))])
def test_random_clicks_never_fail(sample_campaign, monkeypatch, site_name, seed):
    random, console = Random(seed), Console(sample_campaign)
    monkeypatch.setattr(repository, "RANDOM", random)
    console.act("site.leave", override=1)
    if site_name != "The Merrin Bed":
        console.act("site.enter", site_id=sample_campaign.site_set.get(name=site_name).id, override=1)
    page = console.get_page()
    for _ in range(30):
        panel_id = random.choice(
            ["turn", "turn", "turn", "exits", "actions", "area-actions", "options", "threads", "party", "notice"]
        )
        buttons = page.select(f":is(#{panel_id}, [hx-target='#{panel_id}']) button:is([hx-post], [hx-get^=dialogs])")
        button = random.choice(buttons or page.select("button[hx-post]"))
        if button.has_attr("hx-get"):
            button = random.choice(console.get_page(button["hx-get"]).select("button[hx-post]") or [None])
        if button:
            assert console.click_button(button).status_code in (200, 422)
            page = parse_html(console.response.text)
