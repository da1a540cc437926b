from itertools import combinations

from campaigns.engine.dungeon.geometry import rooms_overlap
from campaigns.engine.dungeon.routes import get_connections
from campaigns.engine.dungeon.state import Room
from campaigns.engine.exploration.prepared_text import get_prepared_complication_text
from campaigns.engine.party.state import Character, Party
from tests.support.scenarios import RegionScenario, Scenario, create_character, create_tomb_rows, enter_tomb, to_minutes


def reach_well():
    return enter_tomb().roll(6, 6).go_to("crypt", 6, 6).go_to("well", 6, 6)


def get_roll_locations(game):
    return [entry.location_name for entry in game.last_entries if entry.event.get_category() == "roll"]


def test_dungeon_and_rooms_can_be_created_in_play():
    game = Scenario(create_character()).act("site.create", "dungeon").roll(6, 6)
    first_room = game.context.area
    game.act("room.create", faces=(3, 4))
    assert [connection.room.id for connection in get_connections(game.context, game.context.area)] == [first_room.id]
    assert (first_room.name, game.context.area.name, game.remaining_counts) == ("Room 1", "Room 2", (1, 1))


def test_rooms_created_in_play_cover_no_other_room():
    game = enter_tomb().roll(6, 6)
    for _ in range(6):
        game.act("room.create", faces=(6, 6))
    assert not any(rooms_overlap(*pair) for pair in combinations(game.context.find(Room), 2))


def test_secret_exit_is_known_once_revealed_or_taken():
    for game in (enter_tomb().act("exit.reveal", "chute"), enter_tomb().roll(6, 6).go_to("well", 6, 6)):
        assert game["chute"].is_usable
        assert game.get_knowledge("tomb").has("found", "chute")
    assert "no such secret exit" in enter_tomb().get_violation("exit.reveal", "arch")


def test_peek_needs_a_known_exit_and_takes_no_time():
    game = enter_tomb().roll(6, 6)
    assert "only through an exit" in game.get_violation("room.peek", "well")
    game.act("room.peek", "crypt")
    assert (game.get_knowledge("tomb").has("peeked", "crypt"), game.party.game_time_minutes) == (
        True,
        to_minutes(1, 8, 10),
    )
    assert not game.get_knowledge("tomb").has("name", "crypt")


def test_walk_crosses_passages_and_safe_rooms():
    passage_game = enter_tomb().roll(6, 6).update("crypt", is_passage=True).act("room.walk", "well", faces=(6, 6))
    safe_game = enter_tomb().roll(6, 6).update("crypt", is_safe=True).act("room.walk", "well", faces=(6, 6))
    assert [game.party.game_time_minutes for game in (passage_game, safe_game)] == [
        to_minutes(1, 8, 20),
        to_minutes(1, 8, 30),
    ]
    assert "Through Crypt | " in safe_game.player_log
    assert passage_game.get_knowledge("tomb").get_all("visited") == {"hall": "1", "crypt": "", "well": "2"}


def test_walk_stops_at_the_first_room_that_needs_a_roll():
    assert enter_tomb().roll(6, 6).act("room.walk", "well", faces=(6, 6)).party.area_id == "crypt"


def test_walk_takes_no_secret_exit_without_an_override():
    game = enter_tomb().roll(6, 6).update("stair", is_archived=True)
    assert "No way that the party knows" in game.get_violation("room.walk", "well")
    assert game.act("room.walk", "well", faces=(6, 6), override=True).party.area_id == "well"


def test_private_text_is_published_only_when_it_is_shown():
    game = Scenario(create_character(), *create_tomb_rows()).update("tomb", is_private=True)
    game.update("hall", is_private=True, description="Banners.").act("site.enter", "tomb")
    assert (game.get_knowledge("tomb").get_all("name"), game.get_knowledge("tomb").get_all("description")) == ({}, {})
    game.act("text.show", "area")
    assert game.get_knowledge("tomb").get_all("name") == {"hall": "Hall"}
    assert game.get_knowledge("tomb").get("description", "hall") == "Banners."
    assert "already see" in game.get_violation("text.show", "name")
    assert game.act("text.show", "site").get_knowledge("tomb").get("name", "tomb") == "The Tomb"


def test_leaving_with_waived_rolls_takes_the_time():
    game = reach_well().act("site.leave")
    assert (game.party.site_id, game.party.game_time_minutes, game.turn.complication_count) == (
        None,
        to_minutes(1, 8, 50),
        0,
    )
    assert "2 rolls on the way, waived" in game.player_log[-1]


def test_leaving_rolls_for_each_unsafe_room_on_the_best_known_route():
    game = reach_well().act("site.leave", roll=True, typed={"explore": "1 1; 3"})
    assert (get_roll_locations(game), game.turn.complication_count) == (["Crypt", "Hall"], 4)
    assert get_roll_locations(reach_well().update("hall", is_safe=True).act("site.leave", roll=True, faces=(1, 1))) == [
        "Crypt"
    ]
    assert get_roll_locations(reach_well().act("exit.reveal", "chute").act("site.leave", roll=True, faces=(6, 6))) == [
        "Hall"
    ]


def test_complications_on_the_way_out_draw_on_their_rooms():
    game = (
        RegionScenario()
        .roll(6, 6)
        .update("0505", hazard="A bog")
        .update("hall", hazard="A pit")
        .act("site.enter", "tomb")
    )
    game.roll(6, 6).go_to("crypt", 6, 6).act("site.leave", roll=True, faces=(1, 1)).act("complication.choose", "hazard")
    assert game.party.area_id == "0505"
    assert get_prepared_complication_text(game.context, game.turn.complications[0]) == "A pit"


def test_leaving_logs_an_open_check_and_counts_the_rooms_time():
    game = enter_tomb().act("check.call").act("site.leave", override=True)
    assert "The Athletics check is dropped, unrolled | " in game.gm_log
    assert game.party.game_time_minutes == to_minutes(1, 8, 10)


def test_second_party_has_its_own_visits_and_leaves_to_the_entrance_hex():
    game = RegionScenario().roll(6, 6).update("0303", entrance_site_id="tomb").act("site.enter", "tomb").roll(6, 6)
    game.add_rows(Party(id="rivals", name="The rivals"), Character(id="zed", name="Zed", party_id="rivals"))
    game.act("party.switch", "rivals").act("site.enter", "tomb")
    assert not game.turn.is_return
    assert game.roll(6, 6).act("site.leave").position == ("0303", "0303")
    assert game["party"].area_id == "hall"


def test_each_entrance_hex_leads_to_its_own_room():
    game = RegionScenario().roll(6, 6).update("well", is_entrance=True)
    game.update("0505", entrance_site_id="tomb", entrance_room_id="well").update(
        "0101", entrance_site_id="tomb", entrance_room_id="hall"
    )
    assert game.act("site.enter", "tomb").party.area_id == "well"
    assert game.go_to("crypt", 6, 6).go_to("hall", 6, 6).act("site.leave").party.area_id == "0101"
    assert game.act("site.enter", "tomb", "well").party.area_id == "well"
