import re

import pytest
from django.urls import reverse

from campaigns.models import Campaign, Character, Party, RandomTable, Room, Site
from tests.support.factories import PartyFactory, RandomTableFactory, SiteFactory
from tests.support.game import dump_database
from tests.support.prep import PrepClient, get_text

FORMSET_VALUES = {"characters-TOTAL_FORMS": 6, "characters-INITIAL_FORMS": 0}


def test_a_campaign_needs_only_a_name_and_a_party_is_typed_on_one_form(prep):
    party_url = prep.client.post(reverse("new_campaign"), {"name": "Salt"})["Location"]
    rows = {"0-name": "Ada", "0-character_class": "ranger", "1-name": "Bo", "1-sees_in_dark": "on", "3-name": "Cy"}
    response = prep.client.post(party_url, FORMSET_VALUES | {f"characters-{name}": rows[name] for name in rows})
    campaign = Campaign.objects.get(name="Salt")
    assert response["Location"] == reverse("console", args=[campaign.pk])
    assert list(campaign.character_set.values_list("name", "tags", "sees_in_dark", "level", "fort", "rations")) == [
        ("Ada", ["warrior", "survivalist"], False, 1, 4, 6),
        ("Bo", [], True, 1, 4, 6),
        ("Cy", [], False, 1, 4, 6),
    ]


def test_a_character_without_a_name_is_refused_and_the_other_rows_are_kept(prep):
    before = dump_database()
    values = FORMSET_VALUES | {"characters-0-name": "Cy", "characters-1-character_class": "Rogue"}
    response = prep.post("party", prep.party.id, request_id="first", **values)
    assert "Name is required." in response.text and 'value="Cy"' in response.text
    assert dump_database() == before


def test_adding_characters_from_the_console_closes_its_dialog(prep):
    values = FORMSET_VALUES | {"characters-0-name": "Cy"}
    response = prep.client.post(prep.get_url("party", prep.party.id), values, headers={"HX-Request": "true"})
    assert (response.status_code, Character.objects.count()) == (204, 3)
    assert "close-dialog" in response["HX-Trigger"]


def test_a_double_click_on_any_create_form_creates_one_row(prep):
    cases = [
        (reverse("new_campaign"), Campaign, {}),
        (prep.get_url("new_dungeon"), Site, {}),
        (prep.get_url("new_delve"), Site, {}),
        (prep.get_url("new_region"), Site, {"columns": 1, "rows": 1, "terrain": "hills"}),
        (prep.get_url("new_party"), Party, FORMSET_VALUES),
        (prep.get_url("party", prep.party.id), Character, FORMSET_VALUES | {"characters-0-name": "Cy"}),
        (prep.get_url("new_table"), RandomTable, {"rows": "Rats\nBats", "scope": "//"}),
    ]
    for url, model, values in cases:
        [request_id] = re.findall(r'name="request_id" value="(\w+)"', prep.client.get(url).text)
        row_count = model.objects.count()
        responses = [prep.client.post(url, {"name": "New", "request_id": request_id, **values}) for _ in range(2)]
        assert model.objects.count() == row_count + 1
        assert responses[0]["Location"] == responses[1]["Location"]


def test_a_double_click_creates_one_sample_and_one_room(prep, tomb):
    for _ in range(2):
        prep.client.post(reverse("sample"), {"request_id": "sample"})
        prep.run_operation(tomb.site, "room.add", request_id="room")
    assert (Campaign.objects.count(), Room.objects.filter(site=tomb.site).count()) == (2, 4)


def test_a_form_that_is_edited_after_going_back_is_a_new_submission(prep):
    for name in ("Barrow", "Cairn"):
        prep.post("new_dungeon", name=name, request_id="same")
    assert Site.objects.count() == 3


def test_archiving_can_be_reversed_by_restore_and_by_undo(prep, tomb):
    rows = {
        "character": tomb.bo,
        "party": PartyFactory(campaign=tomb.campaign),
        "site": SiteFactory(campaign=tomb.campaign),
        "table": RandomTableFactory(campaign=tomb.campaign),
    }
    for kind, row in rows.items():
        archived_rows = type(row).objects.filter(is_archived=True)
        list_url = prep.post("archive_row", kind, row.id)["Location"]
        assert f"Restore {row.name}" in prep.client.get(list_url).text
        prep.post("archive_row", kind, row.id, restore=1)
        assert not archived_rows.exists()
        prep.undo()
        assert archived_rows.get() == row


def test_a_row_in_use_cannot_be_archived(prep, tomb):
    prep.act("site.enter", site_id=tomb.site.id)
    before = dump_database()
    cases = [("party", prep.party, "is in play"), ("room", tomb.hall, "Move them"), ("site", tomb.site, "Move them")]
    for kind, row, expected in cases:
        assert expected in get_text(prep.client.post(prep.get_url("archive_row", kind, row.id), follow=True))
    assert dump_database() == before


def test_an_archived_campaign_is_closed_to_players_until_it_is_restored(prep, client):
    screen_url = reverse("player_screen", args=[prep.campaign.player_code])
    prep.post("archive_campaign")
    assert client.get(screen_url).status_code == 404
    assert "Restore Under the Hill" in prep.client.get(reverse("home")).text
    prep.post("archive_campaign", restore=1)
    assert client.get(screen_url).status_code == 200


def test_typing_a_class_suggests_its_tags(prep):
    assert get_text(prep.get("suggested_tags", **{"characters-0-character_class": "ALCHEMIST"})) == "Magical Crafts"


@pytest.mark.parametrize("kind", ["dungeon", "region", "delve"])
def test_a_site_page_opens_on_the_site_and_on_a_selected_area(sample_campaign, kind):
    prep, site = PrepClient(sample_campaign), Site.objects.get(kind=kind)
    assert "map-frame" in prep.get("site", site.id).text
    area = site.area_set.exclude(name="").last()
    assert f'{area.id}-description"' in prep.get("site", site.id, area=area.id).text
