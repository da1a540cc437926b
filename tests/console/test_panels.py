import re
from pathlib import Path

import pytest
from django.conf import settings

from campaigns.actions.registry import ACTIONS, CONTROLS, HISTORY_ACTIONS
from campaigns.engine.ruleset.schema import load_default_ruleset
from tests.support.console import Console
from tests.support.factories import (
    CharacterFactory,
    HexFactory,
    PartyFactory,
    RandomTableFactory,
    RoomFactory,
    SiteFactory,
)
from tests.support.game import Game
from tests.support.html import get_text

DANGER_KEY = str(load_default_ruleset().procedures["dungeon"].questions.index("danger") + 1)


def edit_row(row, **values):
    for name, value in values.items():
        setattr(row, name, value)
    row.save()


def test_every_action_has_a_control():
    assets = Path(settings.STATICFILES_DIRS[0]).parent
    paths = [*assets.glob("templates/gm/**/*.html"), *assets.glob("static/js/console/*.js")]
    names = set(re.findall(r"""["'/]([a-z_]+\.[a-z_]+)["'/]""", "".join(path.read_text("utf-8") for path in paths)))
    assert {*ACTIONS, *CONTROLS, *HISTORY_ACTIONS} - names == set()


def test_sample_opens_ready_to_explore(sample_campaign):
    console = Console(sample_campaign)
    assert "The Boot Hall" in console.get_panel_text("key")
    assert "Maud Ketter is about to explore" in console.get_panel_text("turn")


def test_odds_follow_exhaustion(console):
    def get_chances():
        return [cell.text for cell in console.get_page().select("#turn .odds-chance td")]

    assert get_chances() == ["8%", "19%", "44%", "19%", "8%"]
    console.press_key("x +")
    console.press_key("x +")
    assert "2d6 − 2 Exhaustion" in console.get_panel_text("turn")
    assert get_chances() == ["28%", "31%", "33%", "8%", "0%"]


def test_usual_room_takes_four_inputs(console, game, dice, tomb):
    console.act("explore.waive")
    dice.queue_faces(4, 3)
    console.press_key("q")
    console.press_key("1")
    console.press_key("enter", text="A loose flagstone.")
    console.press_key("shift+1")
    assert (game.party.area_id, game.party.light) == (tomb.crypt.id, 5)
    assert (game.turn.remaining_question_count, game.turn.remaining_complication_count) == (0, 0)
    assert "A loose flagstone." in console.get_panel_text("turn")


def test_prepared_answer_is_in_the_key_and_the_box(console):
    console.act("explore.roll", dice={"explore": "4 3"})
    console.press_key(DANGER_KEY)
    assert "The roof sags." in console.get_panel_text("key")
    assert console.get_page().select_one("#turn textarea").text == "The roof sags."


def test_key_renders_markdown_and_escapes_html(console, tomb):
    edit_row(tomb.hall, name="<b>Hall</b>", notes="A **loose** stone. <script>alert(1)</script>")
    key = console.get_page().find(id="key")
    assert key.strong.text == "loose"
    assert key.h2.text == "<b>Hall</b>"
    assert not key.select("script, h2 b")


def test_sentences_of_the_key_replace_ideas(console, tomb):
    edit_row(tomb.hall, notes="The floor is wet. A silver key is hidden under the altar.")
    console.act("explore.roll", dice={"explore": "4 3"})
    console.press_key("1")
    turn = console.get_page().find(id="turn")
    assert [button["value"] for button in turn.select("[data-sentence]")] == ["A silver key is hidden under the altar."]
    assert not turn.select("[data-suggest]")


def test_private_room_is_shown_with_one_button(console, game, tomb, dice):
    edit_row(tomb.crypt, is_private=True, description="Cold.")
    console.act("explore.waive")
    console.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    assert "The players have not seen this name and description" in console.get_panel_text("key")
    console.press_key("shift+o o")
    knowledge = game.context.get_knowledge(tomb.site.id)
    assert (knowledge.get("name", tomb.crypt.id), knowledge.get("description", tomb.crypt.id)) == ("Crypt", "Cold.")
    assert "have not seen" not in console.get_panel_text("key")


def test_no_food_shows_the_healing_warning(console):
    assert "No healing" not in console.get_panel_text("tools")
    console.act("party.adjust", field="food", delta=-6)
    assert "No healing without magic" in console.get_panel_text("tools")


def test_camp_is_suggested_from_eight_in_the_evening(console):
    console.act("party.adjust_clock", delta=12 * 60 - 1)
    assert "Make camp" not in console.get_panel_text("tools")
    console.act("party.adjust_clock", delta=1)
    assert "Make camp" in console.get_panel_text("tools")


def test_return_shows_earlier_answers_and_a_hint(console, tomb):
    console.act("explore.roll", dice={"explore": "6 6"})
    console.act("question.ask", question_id="danger")
    console.act("question.answer", question_id="danger", text="Falling slates.")
    console.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    assert "Learnt here before" not in console.get_panel_text("key")
    console.act("room.go", room_id=tomb.hall.id, dice={"explore": "4 3"})
    assert re.search("Learnt here before Day 1, 08:10 .* Falling slates.", console.get_panel_text("key"))
    assert "what has happened since, or trade the question" in console.get_panel_text("turn")


def test_character_keeps_their_key_after_moving_to_the_front(console, game, tomb):
    console.press_key("p 2")
    console.act("explore.roll", dice={"explore": "6 6"})
    assert [character.name for character in game.context.characters] == ["Bo", "Ada"]
    console.press_key("p 1")
    assert game.party.explorer_id == tomb.ada.id


def test_similar_long_names_are_not_shortened(console, tomb):
    names = [f"Ser Bartholomew the Unready of Westmarch {number}" for number in range(8)]
    for name in names:
        CharacterFactory(campaign=tomb.campaign, name=name)
    console.act("check.call")
    for panel_id in ("party", "turn"):
        assert all(name in console.get_panel_text(panel_id) for name in names)


def test_large_party_is_listed_on_demand(console, tomb):
    for number in range(11):
        CharacterFactory(campaign=tomb.campaign, name=f"Hireling {number}")
    panel = console.get_page().find(id="party")
    assert len(panel.select(".character")) == 12
    assert len(console.get_page(panel.select_one("[hx-get='dialogs/party/']")["hx-get"]).select(".character")) == 13


def test_encounter_table_waits_for_real_dice(console, tomb):
    RandomTableFactory(campaign=tomb.campaign, purpose="encounter")
    console.press_key("shift+i")
    console.act("explore.roll", dice={"explore": "4 3"})
    console.act("complication.choose", complication_id="encounter")
    turn = console.get_page().find(id="turn")
    assert turn.textarea.text == ""
    button = turn.select_one("[name='dice.table']").find_parent("form").button
    assert console.click_button(button, **{"dice.table": "3"}).status_code == 200
    turn = console.get_page().find(id="turn")
    assert turn.textarea.text == "Bats"
    assert not turn.select("[name='dice.table']")


def test_dungeon_with_two_entrances_offers_the_choice(tomb):
    side_door = RoomFactory(site=tomb.site, name="Side door", is_entrance=True)
    console = Console(tomb.campaign)
    dialog = console.get_page(console.get_page().select_one("#exits [data-shortcut=q]")["hx-get"])
    assert [get_text(button) for button in dialog.select("button")] == ["Hall", "Side door"]
    console.click_button(dialog.select("button")[1])
    assert Game(tomb.campaign).party.area_id == side_door.id


def test_other_party_is_put_in_play_by_key(console, game, tomb):
    rivals = PartyFactory(campaign=tomb.campaign)
    console.press_key("shift+g 1")
    assert game.party.id == rivals.id
    assert "First, the party" in console.get_panel_text("turn")


def test_leave_dialog_lists_the_rolls(console, tomb):
    console.act("explore.waive")
    console.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    assert "1 roll: Hall." in get_text(console.get_page("dialogs/leave/"))


def test_astray_party_shows_how_the_true_hex_differs(tomb, dice):
    region = SiteFactory(campaign=tomb.campaign, kind="region")
    HexFactory(site=region, column=5, row=5, terrain="forest")
    HexFactory(site=region, column=5, row=4, terrain="hills")
    console = Console(tomb.campaign)
    console.act("site.enter", site_id=region.id)
    console.act("explore.roll", dice={"explore": "4 3"})
    console.act("complication.choose", complication_id="lost")
    console.press_key("w", **{"dice.lost": "1", "dice.explore": "6 6"})
    assert re.search(r"Truly in \d{4}; they believe 0504\.", console.get_panel_text("key"))
    console.press_key("shift+w")
    assert "Astray" not in console.get_panel_text("key")


@pytest.mark.parametrize("path", ["dialogs/nothing/", "dialogs/area/?id=x", "dialogs/locations/", "dialogs/hex/?row=x"])
def test_dialog_that_does_not_apply_is_not_found(console, path):
    assert console.client.get(console.url + path).status_code == 404
