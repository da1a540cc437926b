"""Every URL in the URLconf is closed to those who do not own it."""

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.actions.registry import ACTIONS, CONTROLS, HISTORY_ACTIONS
from tests.support.console import Console
from tests.support.factories import CampaignFactory
from tests.support.game import dump_database
from tests.support.url_crawler import build_paths, get_argument_values, get_routes

PUBLIC_ROUTE_NAMES = {"health", "sign_in", "sign_out", "join", "reset_password"}
ACTION_FORM = {"request_id": "a" * 32, "client_id": "b" * 32, "base_revision": 0}


@pytest.fixture
def rival(db):
    """The console of another GM."""
    return Console(CampaignFactory(name="The rival's own"))


def get_statuses(client, path):
    return {client.get(path).status_code, client.post(path, ACTION_FORM).status_code} - {405}


def test_every_gm_url_is_closed_to_a_stranger_and_every_campaign_url_to_another_gm(game, rival):
    database_before, values = dump_database(), get_argument_values(game.campaign)
    for route in get_routes():
        if route.name in PUBLIC_ROUTE_NAMES or route.is_for_players:
            continue
        path = next(build_paths(route, values))
        for response in (Client().get(path), Client().post(path)):
            assert response.status_code == 405 or response.get("Location") == reverse("sign_in"), path
        if "campaign_id" in route.parameter_names:
            assert get_statuses(rival.client, path) == {404}, path
        elif route.pattern.startswith("gms/"):
            assert get_statuses(rival.client, path) <= {403, 404}, path
    for action_name in (*ACTIONS, *CONTROLS, *HISTORY_ACTIONS):
        assert get_statuses(rival.client, reverse("action", args=[game.campaign.pk, action_name])) == {404}
    assert dump_database() == database_before


def test_own_campaign_does_not_lead_to_the_rows_of_another(sample_campaign, rival):
    values = get_argument_values(sample_campaign) | {"campaign_id": [rival.campaign.pk], "operation_name": ["room.add"]}
    database_before = dump_database()
    for route in get_routes():
        row_parameter_names = {name for name in route.parameter_names if name.endswith("_id") or name == "reference"}
        if "campaign_id" in row_parameter_names and len(row_parameter_names) > 1:
            for path in build_paths(route, values):
                assert get_statuses(rival.client, path) == {404}, path
    for site_id in values["site_id"]:
        assert rival.post_action("site.enter", site_id=site_id).status_code == 422
    assert dump_database() == database_before


def test_home_page_lists_only_the_campaigns_of_its_gm(sample_campaign, rival):
    html = rival.client.get(reverse("home")).text
    assert f"/c/{rival.campaign.pk}/" in html
    assert f"/c/{sample_campaign.pk}/" not in html


def test_every_player_url_needs_the_code_and_takes_no_post(game, client):
    values = get_argument_values(game.campaign)
    for route in get_routes():
        if route.is_for_players:
            assert client.get(next(build_paths(route, values | {"code": ["wrongcode2"]}))).status_code == 404
            assert client.post(next(build_paths(route, values))).status_code == 405


def test_post_without_a_csrf_token_or_from_another_origin_is_refused(game):
    client, values = Client(enforce_csrf_checks=True), get_argument_values(game.campaign)
    client.force_login(game.campaign.owner)
    for route in get_routes():
        assert client.post(next(build_paths(route, values))).status_code == 403, route.name
    console = Console(game.campaign, client)
    token = console.get_page("link/").select_one("[name=csrfmiddlewaretoken]")["value"]
    for origin, expected_status in (("http://other.example", 403), ("http://testserver", 200)):
        response = console.post_action("screen.toggle_blanking", {"X-CSRFToken": token, "Origin": origin})
        assert response.status_code == expected_status


def test_unknown_host_is_refused(db, client):
    assert client.get(reverse("sign_in"), headers={"Host": "other.example"}).status_code == 400
