"""No page or action needs more queries as the campaign grows."""

from random import Random

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.actions.editing import edit_campaign
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.party.state import Character
from campaigns.engine.state import RandomTable, TableRow
from campaigns.models import repository
from tests.support.console import Console
from tests.support.game import Game
from tests.support.url_crawler import find_paths

ADDED_ROW_COUNT = 20
# A cache or a page boundary may shift a count a little, but one query per row would add ADDED_ROW_COUNT.
TOLERATED_INCREASE = ADDED_ROW_COUNT // 3
MAX_PAGE_QUERY_COUNT = 60
MAX_ACTION_QUERY_COUNT = 25


def add_and_explore_rooms(game, room_count):
    with edit_campaign(game.campaign) as context:
        rooms = [context.area]
        for index in range(room_count):
            origin, x = rooms[-1], 100 + 6 * len(context.find(Room))
            location = {"site_id": origin.site_id, "level_id": origin.level_id, "outline": create_rectangle(x, 0, 4, 4)}
            rooms.append(context.add(Room(name=f"Cell {x}", **location)))
            route = ((x - 2, 2), (x, 2))
            context.add(Exit(site_id=origin.site_id, from_room_id=origin.id, to_room_id=rooms[-1].id, route=route))
            context.add(Character(party_id=context.party.id, name=f"Porter {x}"))
            context.add(RandomTable(name=f"Table {x}", rows=(TableRow(1, 6, str(index)),)))
    for room in rooms[1:]:
        game.act("room.go", room_id=room.id, dice={"explore": "4 3"}, override=1)
        game.act("question.ask", question_id="danger")
        game.act("question.answer", question_id="danger", text="Rats.")
        game.act("complication.choose", complication_id="encounter")


def count_page_queries(client, path):
    repository._snapshots.clear()
    with CaptureQueriesContext(connection) as queries:
        client.get(path).getvalue()
    return len(queries)


def count_action_queries(console):
    """Count the queries of each action of a usual turn, with a warm cache as in play."""
    counts = {}
    console.act("explore.call")
    for action_name, parameters in (
        ("explore.roll", {"dice.explore": "4 3"}),
        ("question.ask", {"question_id": "hidden"}),
        ("question.answer", {"question_id": "hidden", "text": "A coin."}),
        ("complication.choose", {"complication_id": "hazard"}),
        ("history.undo", {}),
        ("history.redo", {}),
    ):
        with CaptureQueriesContext(connection) as queries:
            assert console.post_action(action_name, **parameters).status_code == 200, console.get_notice()
        counts[action_name] = len(queries)
    return counts


def test_query_counts_are_bounded_and_do_not_grow_with_rows_or_entries(sample_campaign, monkeypatch):
    monkeypatch.setattr(repository, "RANDOM", Random(0))
    game, console = Game(sample_campaign), Console(sample_campaign)
    add_and_explore_rooms(game, 2)
    paths = [path for _, path in find_paths(console.client, sample_campaign)]
    small_counts = count_action_queries(console) | {path: count_page_queries(console.client, path) for path in paths}
    add_and_explore_rooms(game, ADDED_ROW_COUNT)
    large_counts = count_action_queries(console) | {path: count_page_queries(console.client, path) for path in paths}
    excessive_counts = {
        key: (small_counts[key], count)
        for key, count in large_counts.items()
        if count
        > min(small_counts[key] + TOLERATED_INCREASE, MAX_PAGE_QUERY_COUNT if key in paths else MAX_ACTION_QUERY_COUNT)
    }
    assert excessive_counts == {}
