import pytest
from django.urls import reverse

from campaigns.models import Character, Thread
from tests.support.console import Console
from tests.support.html import get_text, parse_html


@pytest.fixture
def get_screen(game, client):
    return lambda: parse_html(client.get(reverse("player_screen", args=[game.campaign.player_code])).text).main


@pytest.fixture
def get_screen_text(get_screen):
    return lambda: get_text(get_screen())


def answer_question(game, question_id, text, **parameters):
    game.act("question.ask", question_id=question_id)
    game.act("question.answer", question_id=question_id, text=text, **parameters)


def test_screen_shows_the_odds_then_the_roll_and_its_choices(game, get_screen_text):
    assert "Ada is about to explore" in get_screen_text()
    assert "44%" in get_screen_text()
    game.act("explore.roll", dice={"explore": "4 3"})
    for expected in ["Hall", "4 + 3 = 7", "What's the greatest danger here?", "Or trade", "1 complication to", "08:10"]:
        assert expected in get_screen_text()
    game.act("explore.trade")
    assert "0 questions, 0 complications" in get_screen_text()
    assert "greatest danger" not in get_screen_text()


def test_prepared_answer_shows_only_while_it_is_sent(game, get_screen_text):
    game.act("explore.roll", dice={"explore": "4 3"})
    game.act("question.ask", question_id="danger")
    assert "The GM considers" in get_screen_text()
    assert "The roof sags." not in get_screen_text()
    game.act("question.answer", question_id="danger", text="The roof sags.")
    assert "The roof sags." in get_screen_text()
    game.act("history.undo")
    assert "The roof sags." not in get_screen_text()


def test_secret_exit_shows_once_revealed_and_never_names_an_unvisited_room(tomb, game, get_screen):
    assert "A chute" not in str(get_screen())
    game.act("exit.reveal", exit_id=tomb.chute.id)
    assert "A chute" in str(get_screen())
    assert "Well" not in str(get_screen())


@pytest.mark.parametrize("is_revealed_later", [False, True])
def test_held_complication_is_named_once_revealed(tomb, game, get_screen_text, is_revealed_later):
    game.act("explore.roll", dice={"explore": "4 3"})
    game.act("complication.choose", complication_id="encounter")
    assert "holds a complication back" in get_screen_text()
    if is_revealed_later:
        game.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    assert "Encounter" not in get_screen_text()
    game.act("complication.reveal", applied_id=Thread.objects.get().pk)
    assert "Revealed: Encounter Something learns of Ada." in get_screen_text()
    assert "holds a complication back" not in get_screen_text()


def test_screen_says_that_nobody_heals_without_food(game, get_screen_text):
    assert "without magic" not in get_screen_text()
    game.act("party.adjust", field="food", delta=-6)
    assert "without magic" in get_screen_text()


def test_torchlight_follows_light(game, get_screen):
    def get_lighting():
        element = get_screen().select_one("[data-lighting]")
        return element["data-lighting"], element["data-light-level"]

    assert get_lighting() == ("torch", "6")
    game.act("party.adjust", field="light", delta=-5)
    assert get_lighting() == ("torch", "1")
    game.act("party.adjust", field="light", delta=-1)
    assert get_lighting() == ("dark", "0")


def test_return_shows_what_the_players_were_told_and_not_what_was_said_aloud(tomb, game, get_screen_text):
    game.act("explore.roll", dice={"explore": "6 6"})
    answer_question(game, "hidden", "A key.")
    answer_question(game, "danger", "The roof sags.", aloud=True)
    game.act("room.go", room_id=tomb.crypt.id, dice={"explore": "6 6"})
    assert "A key." not in get_screen_text()
    game.act("room.go", room_id=tomb.hall.id, dice={"explore": "6 6"})
    assert "A key." in get_screen_text()
    assert "The roof sags." not in get_screen_text()


def test_group_check_shows_the_pool_and_chance_then_the_result(tomb, game, get_screen_text):
    game.act("check.call")
    game.act("check.adjust_contribution", character_id=tomb.ada.id, delta=3)
    for expected in ["3 dice against DC 10", "62%", "3 of 4", "Who gives FORT?"]:
        assert expected in get_screen_text()
    game.act("check.roll", dice={"pool": "6 4 2"})
    for expected in ["Success: 12 against DC 10", "Ada ×3", "FORT 1 of 4"]:
        assert expected in get_screen_text()
    game.act("check.close")
    assert "Ada is about to explore" in get_screen_text()


def test_pointer_and_peeked_room_appear_on_the_map(tomb, game, get_screen):
    assert len(get_screen().select("[data-area]")) == 1
    game.act("room.peek", room_id=tomb.crypt.id)
    assert len(get_screen().select("[data-area]")) == 2
    assert "Crypt" not in str(get_screen())
    game.act("map.point", x=12, y=20)
    assert get_screen().select_one(".map-pointer")["cx"] == "12"


def test_blanked_screen_holds_nothing_of_the_game(game, get_screen, client):
    game.act("screen.toggle_blanking")
    assert "Hall" not in str(get_screen())
    assert client.get(reverse("player_map_window", args=[game.campaign.player_code])).status_code == 404
    game.act("screen.toggle_blanking")
    assert "Hall" in str(get_screen())


def test_link_works_as_typed_on_a_remote_control(game, client):
    assert "Hall" in client.get(f"/p/{game.campaign.player_code.upper()}", follow=True).text


def test_replacing_the_link_closes_the_old_one_and_a_repeated_request_changes_nothing(game, client):
    campaign, old_code = game.campaign, game.campaign.player_code
    gm_client, codes = Console(campaign).client, set()
    for _ in range(2):
        response = gm_client.post(reverse("player_link", args=[campaign.pk]), {"current_code": old_code})
        campaign.refresh_from_db()
        assert f"/p/{campaign.player_code}" in response.text
        codes.add(campaign.player_code)
    assert len(codes) == 1
    assert client.get(reverse("player_screen", args=[old_code])).status_code == 404
    assert client.get(reverse("player_screen", args=[campaign.player_code])).status_code == 200


def test_sentence_that_opens_with_a_right_to_left_name_keeps_its_order(tomb, game, get_screen):
    character = Character.objects.get(pk=tomb.ada.pk)
    character.name = "אדה"
    character.save()
    game.act("explore.roll", dice={"explore": "4 4"})
    game.act("complication.choose", complication_id="hazard")
    game.act("note.write", text="שלום!", public=True)
    directions = {get_text(element): element["dir"] for element in get_screen().select("#story .markdown")}
    assert directions == {"אדה is caught by a hazard.": "ltr", "שלום!": "auto"}


def test_rules_page_is_the_same_for_both_audiences_and_marks_rulings(game, client):
    player_page = client.get(reverse("player_rules", args=[game.campaign.player_code]))
    gm_page = Console(game.campaign).client.get(reverse("rules", args=[game.campaign.pk]))
    assert parse_html(player_page.text).article == parse_html(gm_page.text).article
    for expected in ["◆ The players’ map is their belief", "crateredland.blogspot.com", "Easy 5"]:
        assert expected.lower() in get_text(player_page.text).lower()


def test_recap_replaces_the_turn_until_play_resumes(game, get_screen_text):
    game.act("explore.roll", dice={"explore": "6 6"})
    answer_question(game, "hidden", "A key.")
    Console(game.campaign).client.post(reverse("set_screen_recap", args=[game.campaign.pk, 1]))
    assert "Previously…" in get_screen_text()
    assert "A key." in get_screen_text()
    answer_question(game, "danger", "Rats.")
    assert "Previously…" not in get_screen_text()
