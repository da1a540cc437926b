import pytest
from django.urls import reverse

from campaigns.actions.editing import edit_campaign
from campaigns.engine.world.state import Creature
from tests.support.factories import SiteFactory
from tests.support.html import get_text, parse_html


@pytest.fixture
def get_atlas(tomb, client):
    atlas_path = reverse("player_atlas", args=[tomb.campaign.player_code])
    return lambda path="": client.get(atlas_path + path)


def test_empty_atlas_says_what_comes_next(get_atlas):
    assert "Nothing is mapped yet" in get_atlas().text
    assert get_atlas("1/").status_code == 404


def test_each_known_area_gives_what_the_players_were_told_there(tomb, game, get_atlas):
    SiteFactory(campaign=tomb.campaign, name="The Unvisited Keep")
    game.act("explore.roll", dice={"explore": "6 6"})
    game.act("question.ask", question_id="hidden")
    game.act("question.answer", question_id="hidden", text="A **key**.")
    game.act("note.write", text="The key is cursed.")
    game.act("area.make_safe", note="The door is barred.")
    game.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    game.act("site.leave", override=1)

    page = parse_html(get_atlas().text)
    assert [get_text(link) for link in page.select(".atlas-sites a")] == ["The Tomb", "Handouts"]
    references = {get_text(link): link["data-reference"] for link in page.select(".atlas-areas a")}
    assert references.keys() == {"Hall", "Crypt"}
    assert set(references.values()) == {shape["data-area"] for shape in page.select("[data-area]")}
    for path in ("1/area/", "1/"):
        html = get_atlas(f"{path}?area={references['Hall']}").text
        assert "A <strong>key</strong>." in html
        assert "The door is barred." in html
        assert "cursed" not in html
    assert "key" not in get_text(get_atlas(f"1/area/?area={references['Crypt']}").text)


@pytest.mark.parametrize("path", ["0/", "2/", "2/map/", "1/area/", "1/area/?area=0_25_75", "1/?area=nowhere"])
def test_unknown_site_or_area_is_not_found(game, get_atlas, path):
    assert get_atlas(path).status_code == 404


def test_creatures_are_listed_from_when_they_are_met_until_that_is_undone(tomb, game, get_atlas):
    with edit_campaign(game.campaign) as context:
        context.add(Creature(site_id=tomb.site.id, area_id=tomb.hall.id, name="ghoul", count=5))
    assert "ghoul" not in get_atlas().text
    game.act("creature.meet")
    assert "five ghouls" in get_text(parse_html(get_atlas().text).select_one(".atlas-notes ul"))
    game.act("history.undo")
    assert "Met here" not in get_atlas().text
