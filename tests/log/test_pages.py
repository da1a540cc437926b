import re

from django.db import connection
from django.test.utils import CaptureQueriesContext


def test_pages_hold_every_entry_once_in_whole_turns(tomb, game, log):
    game.act("area.make_safe")
    for index in range(40):
        game.act("room.go", room_id=tomb.hall.id if index % 2 else tomb.crypt.id, dice={"explore": "6 6"})
        game.act("note.write", text=f"Note {index}", public=True)
    numbers, query, page_count = [], {}, 0
    while query is not None:
        html = log.get_player_page("log/", **query).text
        numbers += map(int, re.findall(r'id="entry-(\d+)"', html))
        assert re.findall(r"<ol>\s*<li[^>]*category-(\w+)", html) == ["arrival"] * html.count("log-turn")
        match = re.search(r'href="\?before=(\d+)"', html)
        query, page_count = match and {"before": match[1]}, page_count + 1
    assert page_count == 2
    assert sorted(numbers) == list(range(1, game.campaign.public_entry_count + 1))


def test_players_numbers_have_no_gap_for_a_secret(game, log):
    game.act("note.write", text="Secret")
    game.act("note.write", text="Public", public=True)
    assert "Public" in log.read_player("log/2/")
    assert log.get_player_page("log/3/").status_code == 404
    assert "Secret" in log.read_gm("log/2/")


def test_subject_pages_list_answers_and_children(tomb, rolled_game, log):
    rolled_game.act("question.follow_up", text="The floor is hollow.")
    assert "What was learnt" in log.read_player("about/area/1/")
    assert "Hall" in log.read_player("about/place/1/").partition("What was learnt")[0]
    assert "Ada explores" in log.read_player("about/character/2/")
    assert "Ada" in log.read_player("about/party/1/").partition("What was learnt")[0]
    assert "Bo" not in log.read_player("about/")
    assert "Nothing yet" in log.read_gm(f"about/area/{tomb.well.id}/")
    assert log.get_player_page(f"about/area/{tomb.hall.id}/").status_code == 404


def test_query_count_does_not_grow_with_the_log(tomb, game, log):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            for path in ("log/", "sessions/", "sessions/1/", "about/", "about/area/1/"):
                log.read_player(path)
        return len(queries)

    game.act("area.make_safe")
    counts = []
    for _ in range(2):
        for index in range(10):
            game.act("room.go", room_id=tomb.hall.id if index % 2 else tomb.crypt.id, dice={"explore": "6 6"})
        counts.append(count_queries())
    assert counts[0] == counts[1]
