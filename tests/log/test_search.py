import re

import pytest

from campaigns.actions.editing import edit_campaign
from campaigns.engine.events.exploration import RollWaived
from campaigns.log import search
from campaigns.log.search_index import INDEX_BATCH_SIZE


@pytest.fixture(params=["recent entries", "trigram index"])
def notes(request, monkeypatch, game):
    for text in ["The **Férryman** wants 100% silver", "Паромщик спит", "Łódź is far", "silver wants the ferryman"]:
        game.act("note.write", text=text, public=True)
    game.act("note.write", text="The ferryman is a ghoul")
    if request.param == "trigram index":
        monkeypatch.setattr(search, "RECENT_ENTRY_COUNT", 1)
        with edit_campaign(game.campaign) as context:
            for _ in range(2 * INDEX_BATCH_SIZE):
                context.log_gm_event(RollWaived())


@pytest.mark.parametrize(
    ("query", "expected_count"),
    [
        ("FERRYMAN", 2),
        ("rym", 2),
        ("паромщик", 1),
        ("lodz", 1),
        ('"ferryman wants"', 1),
        ("silver hall", 2),
        ("%", 1),
        ("is", 1),
    ],
)
def test_search_ignores_case_accents_and_markup(notes, log, query, expected_count):
    assert re.search(r"(\d+) entr(?:y|ies) found", log.read_player(q=query))[1] == str(expected_count)


@pytest.mark.parametrize("query", ["ghoul", "_", 'a" OR "b', "search_text:ghoul", "\x00 zzz", "ferry*"])
def test_players_find_no_secret_and_no_syntax(notes, log, query):
    assert "No entry matches" in log.read_player(q=query)


def test_index_follows_hiding_and_corrections(notes, game, log):
    assert "3 entries found" in log.read_gm(q="ferryman")
    log.correct(game.entries.filter(category="note").last(), detail="The boatman is a ghoul", player_choice="same")
    assert "2 entries found" in log.read_gm(q="ferryman")
    assert "1 entry found" in log.read_player(q="boatman")


def test_matches_are_marked_inside_formatted_text(game, log):
    game.act("note.write", text="The **Férryman** & strong men", public=True)
    html = log.get_player_page("log/", q="ferry strong amp").text + log.get_player_page("log/", q="ferry strong").text
    assert "<strong><mark>Férry</mark>man</strong> &amp; <mark>strong</mark> men" in html


def test_gm_finds_an_unvisited_room_by_name(game, log):
    assert "Crypt" in log.read_gm(q="cry")
    assert "Crypt" not in log.read_player(q="cry")


def test_filters_narrow_the_log(tomb, rolled_game, log):
    rolled_game.act("note.write", text="A public note", public=True)
    assert "Ada explores" not in log.read_player(kind="note")
    assert "A public note" not in log.read_gm(character=tomb.ada.id)
    assert "Ada explores" in log.read_player(character="2")
    for query in ({"kind": "nonsense"}, {"place": "999"}, {"session": "x"}, {"area": tomb.hall.id}, {"starred": "1"}):
        assert "No entry matches" in log.read_player(**query)
