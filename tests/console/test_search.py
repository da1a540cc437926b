from urllib.parse import urlencode

import pytest

from tests.support.factories import CampaignFactory, HexFactory, RandomTableFactory, RoomFactory, SiteFactory
from tests.support.html import get_text


def search(console, query, /, **parameters):
    return console.get_page(f"search/?{urlencode({'query': query, **parameters})}").select(".search-result")


def list_titles(console, query, /, **parameters):
    return [result.bdi.text for result in search(console, query, **parameters)]


@pytest.mark.parametrize(
    ("name", "query"), [("Éel Cistern", "EEL cis"), ("Склеп", "скл"), ("Straße", "STRASSE"), ("地下室", "下")]
)
def test_room_is_found_in_any_script_case_and_accent(console, tomb, name, query):
    RoomFactory(site=tomb.site, name=name)
    assert list_titles(console, query) == [name]


def test_each_kind_of_row_is_found_and_opens(console, tomb):
    region = SiteFactory(campaign=tomb.campaign, kind="region", name="The Moor", notes="Beware the **kelpie**.")
    HexFactory(site=region, column=2, row=3)
    RandomTableFactory(campaign=tomb.campaign)
    expected_titles = {
        "crypt": "Crypt",
        "0203": "Plains 0203",
        "moor": "The Moor",
        "kelpie": "The Moor",
        "ada": "Ada",
        "wander": "Wanderers",
        "roof sags": "Hall",
    }
    for query, title in expected_titles.items():
        button, link = search(console, query, console=1)[0], search(console, query)[0]
        assert button.bdi.text == link.bdi.text == title
        assert title.split()[0] in get_text(console.get_page(button["hx-get"]).h2)
        assert console.client.get(link["href"]).status_code == 200


def test_log_entry_is_found_and_opens(console):
    console.post_action("note.write", text="The ferryman owes them a favour.")
    (link,) = search(console, "FERRYMAN")
    assert "owes them a favour" in get_text(link)
    assert "owes them a favour" in console.client.get(link["href"]).text


def test_printed_key_ranks_first(console, tomb):
    RoomFactory(site=tomb.site, name="Vault", key="12")
    RoomFactory(site=tomb.site, name="Attic", key="2")
    assert list_titles(console, "2")[:2] == ["2. Attic", "12. Vault"]


def test_archived_rows_and_other_campaigns_are_not_found(console, tomb):
    RoomFactory(site=tomb.site, name="Oubliette", is_archived=True)
    RoomFactory(site=SiteFactory(campaign=tomb.campaign, is_archived=True), name="Oubliette")
    RoomFactory(site=SiteFactory(campaign=CampaignFactory()), name="Oubliette")
    assert search(console, "oubliette") == []


def test_room_scope_goes_to_any_room(console, game, tomb):
    assert list_titles(console, "", scope="rooms", console=1) == ["Crypt", "Well"]
    console.act("explore.waive")
    console.click_button(search(console, "we", scope="rooms", console=1)[0], **{"dice.explore": "6 6"})
    assert game.party.area_id == tomb.well.id


@pytest.mark.parametrize("query", ["", "\x00", "%", "x" * 5000, "<script>"])
def test_unusual_query_finds_nothing(console, query):
    assert search(console, query) == []
