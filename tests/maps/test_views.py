import pytest
from django.urls import reverse

from tests.support.factories import UserFactory


@pytest.fixture
def gm_client(client, tomb):
    client.force_login(tomb.campaign.owner)
    return client


def get_urls(tomb):
    site_urls = (reverse(name, args=[tomb.campaign.pk, tomb.site.id]) for name in ("map_print", "map_download"))
    return [reverse("map_window", args=[tomb.campaign.pk]), *site_urls]


def test_window_holds_only_the_rooms_in_its_box(gm_client, game, tomb):
    content = gm_client.get(get_urls(tomb)[0], {"box": "90,0,50,20"}).text
    assert tomb.crypt.id in content
    assert tomb.hall.id not in content
    assert 'data-window="90 0 50 20"' in content


@pytest.mark.parametrize("query", [{"box": "1,2,3"}, {"box": "0,0,-5,nan"}, {"level": "x"}, {"level": "9" * 30}])
def test_malformed_query_is_rejected(gm_client, game, tomb, query):
    assert [gm_client.get(url, query).status_code for url in get_urls(tomb)] == [400] * 3


def test_each_audience_gets_its_own_version(gm_client, game, tomb):
    for url in get_urls(tomb)[1:]:
        assert ">Crypt<" in gm_client.get(url, {"audience": "gm"}).text
        response = gm_client.get(url, {"audience": "players"})
        assert ">Hall<" in response.text
        assert "Crypt" not in response.text
        assert gm_client.get(url, {"audience": "cats"}).status_code == 400
    assert response["Content-Disposition"] == 'attachment; filename="the-tomb-players.svg"'


def test_unexplored_site_has_no_players_version(gm_client, tomb):
    _, print_url, download_url = get_urls(tomb)
    assert "The players know no part" in gm_client.get(print_url, {"audience": "players"}).text
    assert gm_client.get(download_url, {"audience": "players"}).status_code == 404


def test_another_gm_gets_nothing(client, game, tomb):
    client.force_login(UserFactory())
    assert [client.get(url).status_code for url in get_urls(tomb)] == [404] * 3
