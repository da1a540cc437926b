from collections import Counter
from itertools import product
from random import Random

import pytest

from campaigns.engine.exploration.travel import get_entrance_site
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.movement import get_waiting_lost_threads, move_party
from campaigns.engine.state import Site
from tests.support.scenarios import RegionScenario, Scenario, create_character, to_minutes

OPPOSITES = {"north": "south", "south": "north", "east": "west", "west": "east"}


def create_journey(*characters, **party_fields):
    return RegionScenario(*characters, **party_fields).roll(6, 6)


@pytest.mark.parametrize(
    ("coordinate", "is_pointy", "expected"),
    [
        ((3, 4), False, "north 0303 north-east 0403 south-east 0404 south 0305 south-west 0204 north-west 0203"),
        ((4, 4), False, "north 0403 north-east 0504 south-east 0505 south 0405 south-west 0305 north-west 0304"),
        ((4, 3), True, "north-east 0402 east 0503 south-east 0404 south-west 0304 west 0303 north-west 0302"),
        ((4, 4), True, "north-east 0503 east 0504 south-east 0505 south-west 0405 west 0304 north-west 0403"),
    ],
)
def test_neighbours_in_both_orientations(coordinate, is_pointy, expected):
    words, neighbours = expected.split(), HexCoordinate(*coordinate).get_neighbours(is_pointy)
    assert {direction: item.label for direction, item in neighbours.items()} == dict(
        zip(words[::2], words[1::2], strict=True)
    )


@pytest.mark.parametrize("is_pointy", [False, True])
def test_opposite_direction_leads_back(is_pointy):
    for coordinate in (HexCoordinate(*pair) for pair in product(range(-3, 4), repeat=2)):
        for direction, neighbour in coordinate.get_neighbours(is_pointy).items():
            assert (
                neighbour.get_neighbours(is_pointy)["-".join(OPPOSITES[word] for word in direction.split("-"))]
                == coordinate
            )


def test_label_stays_readable_beyond_two_digits():
    assert [HexCoordinate(column, 4).label for column in (3, 100, -1)] == ["0304", "100.4", "−1.4"]


def test_hex_has_its_own_questions_and_complications_and_no_thief_effect():
    game = RegionScenario(create_character("Rogue")).roll(3, 4)
    assert game.offered_questions == ["tracks", "shelter", "help", "danger", "subtle", "where"]
    assert game.offered_complications == ["food", "exhaustion", "encounter", "hostile", "lost", "hazard"]
    assert "Ada is caught" in game.act("complication.choose", "hazard").player_log[-1]


def test_alchemist_who_rolls_two_has_only_the_free_questions():
    assert set(RegionScenario(create_character("Alchemist")).roll(1, 1).offered_questions) == {"magic", "shelter"}


def test_survivalist_chooses_the_first_complication_openly():
    game = RegionScenario(create_character("Nomad")).roll(1, 1)
    assert "openly" in game.get_violation("complication.choose", "lost", held=True)
    game.act("complication.choose", "lost").act("complication.choose", "encounter")
    assert [complication.is_held for complication in game.turn.complications] == [False, True]
    assert "Ada’s choice" in game.player_log[-2]


def test_move_takes_four_hours_and_publishes_only_terrain():
    game = create_journey().update("0504", name="Gallows", description="Crows.").move("north")
    knowledge = game.get_knowledge("moor")
    assert (game.position, game.party.game_time_minutes) == (("0504", "0504"), to_minutes(1, 16))
    assert (knowledge.has("terrain", "0503"), knowledge.has("terrain", "0502")) == (True, False)
    assert (knowledge.get("name", "0504"), knowledge.get("description", "0504")) == (None, None)
    assert game.act("text.show", "area").get_knowledge("moor").get("name", "0504") == "Gallows"


@pytest.mark.parametrize(("hour", "light", "expected_count"), [(15, 0, 2), (16, 0, 1), (16, 1, 2)])
def test_hex_is_dark_only_on_arriving_at_night_without_light(hour, light, expected_count):
    game = create_journey().update("party", game_time_minutes=to_minutes(1, hour), light=light)
    assert game.move("north").turn.question_count == expected_count


def test_night_in_the_open_with_the_suggestion_costs_two_food():
    game = create_journey().update("party", game_time_minutes=to_minutes(1, 20), food=5, exhaustion=2)
    party = game.act("rest.start", night=True).act("complication.take_suggestion").party
    assert (party.food, party.exhaustion, party.game_time_minutes) == (3, 0, to_minutes(2, 6))


def count_night_complications(game):
    return game.act("rest.start", night=True, override=True).turn.complication_count


def test_shelter_protects_a_rest_but_does_not_spare_the_roll():
    game = create_journey().act("hex.toggle_shelter")
    assert count_night_complications(game) == 0
    assert game.move("north").move("south", 1, 1).turn.complication_count == 2


def test_prepared_shelter_that_is_lost_or_cleared_protects_nothing():
    game = create_journey().update("0505", has_shelter=True).answer("shelter")
    assert game.get_knowledge("moor").has("shelter", "0505")
    assert count_night_complications(game.act("hex.toggle_shelter")) == 2
    assert count_night_complications(game.act("hex.toggle_shelter")) == 0
    assert count_night_complications(game.update("0505", has_shelter=False)) == 2


def test_moving_off_the_edge_creates_a_hex_like_its_neighbours():
    game = create_journey().act("hex.place_party", "0501").move("north")
    assert (game.position[0], game.context.area.terrain) == ("0500", "plains")


def test_region_ends_at_the_coordinate_limit():
    game = Scenario(create_character()).act("site.create", "region").roll(6, 6)
    game.update(game.party.area_id, row=-99)
    assert "and no further" in game.get_violation("hex.move", "north", override=True)


def test_impassable_hex_costs_the_time_and_can_then_be_crossed_by_override():
    game = create_journey().update("0504", terrain="water").act("hex.move", "north")
    assert (game.position[0], game.party.game_time_minutes) == ("0505", to_minutes(1, 16))
    assert "impassable" in game.gm_log[-1]
    assert "impassable" not in game.player_log[-1]
    assert game.move("north").position[0] == "0504"


def test_gm_reveals_and_hides_any_hex_but_the_partys_own():
    game = create_journey().update("0101", name="Far Tower").act("hex.reveal", "0101")
    assert (game.get_knowledge("moor").get("terrain", "0101"), game.get_knowledge("moor").get("name", "0101")) == (
        "plains",
        None,
    )
    assert "already know" in game.get_violation("hex.reveal", "0101")
    assert game.act("hex.reveal", "0101", with_name=True).get_knowledge("moor").get("name", "0101") == "Far Tower"
    assert not game.act("hex.hide", "0101").get_knowledge("moor").has("name", "0101")
    assert "stand in" in game.get_violation("hex.hide", "0505")


def test_cleared_entrance_is_no_longer_offered():
    game = (
        create_journey()
        .update("0505", entrance_site_id="tomb")
        .act("site.enter", "tomb")
        .act("site.leave", override=True)
    )
    assert get_entrance_site(game.context).id == "tomb"
    assert get_entrance_site(game.update("0505", entrance_site_id=None).context) is None


def test_each_region_keeps_its_own_position_and_waiting_lost():
    game = create_journey().move("north").get_lost().act("site.leave")
    game.add_rows(Site(id="waste", name="The Waste", kind="region"))
    game.act("site.enter", "waste").roll(6, 6).move("north").act("site.leave").act("site.enter", "moor")
    assert game.position == ("0504", "0504")
    assert len(get_waiting_lost_threads(game.context)) == 1


def sample_destinations(game, sample_count):
    destinations = Counter()
    for seed in range(sample_count):
        context = game.create_context(Random(seed))
        move_party(context, "north")
        destinations[context.party.area_id] += 1
    return destinations


def test_half_of_lost_moves_drift_evenly_to_the_five_other_neighbours():
    destinations = sample_destinations(create_journey().get_lost(), 600)
    assert 260 < destinations.pop("0504") < 340
    assert len(destinations) == 5
    assert all(40 < count < 80 for count in destinations.values())


def test_drift_avoids_impassable_hexes():
    game = create_journey().get_lost()
    for hex_id in ("0404", "0405", "0506", "0605"):
        game.update(hex_id, terrain="water")
    assert set(sample_destinations(game, 20)) == {"0504", "0604"}
    assert set(sample_destinations(game.update("0604", terrain="water"), 20)) == {"0504"}


@pytest.mark.parametrize("face", [3, 4])
def test_secret_die_uses_up_every_waiting_lost(face):
    game = (
        create_journey()
        .get_lost()
        .act("turn.adjust", "complications", 1)
        .act("complication.choose", "lost", override=True)
    )
    game.act("complication.reveal", game.turn.complications[0].id).move("north", face, 6, 6)
    assert (game.position[0] != "0504", get_waiting_lost_threads(game.context)) == (face == 3, [])


def test_later_moves_shift_both_hexes_and_a_second_lost_drifts_from_the_true_one():
    game = create_journey().drift("north", "north-east")
    assert game.position == ("0604", "0504")
    assert game.move("north").position == ("0603", "0503")
    assert game.drift("north", "south").position == ("0604", "0502")


def test_truly_impassable_hex_moves_nothing_but_the_clock():
    game = create_journey().drift("north", "north-east").update("0603", terrain="water").act("hex.move", "north")
    assert (game.position, game.party.game_time_minutes) == (("0604", "0504"), to_minutes(1, 20))


def test_safety_and_shelter_come_from_the_true_hex():
    game = create_journey().update("0503", is_safe=True).update("0602", is_safe=True).update("0604", has_shelter=True)
    assert count_night_complications(game.drift("north", "north-east")) == 0
    assert game.move("north").turn.roll
    assert not game.act("hex.move", "north").turn.roll


def test_drift_changes_no_public_event():
    drifted, clean = create_journey(), create_journey()
    for game in (drifted, clean):
        game.update("0604", terrain="forest", name="Office Rock")
    drifted.drift("north", "north-east")
    clean.get_lost().move("north", 6, 6, 6)
    events = [
        [
            (entry.believed_area_id, entry.event.to_player_event())
            for entry in game.move("south-east").entries[-5:]
            if not entry.is_hidden
        ]
        for game in (drifted, clean)
    ]
    assert drifted.position != clean.position
    assert events[0] == events[1]


def test_dungeon_entered_while_astray_lets_the_party_out_still_astray():
    game = create_journey().drift("north", "north-east").act("site.enter", "tomb").roll(6, 6).answer("where")
    assert game.act("site.leave").position == ("0604", "0504")


def test_only_an_answer_to_where_or_the_gm_ends_a_drift():
    game = create_journey().drift("north", "north-east").answer("danger").act("question.ask", "where")
    assert game.position == ("0604", "0504")
    assert game.get_lost().act("question.answer", "where", aloud=True).position == ("0604", "0604")
    assert game.player_log[-1] == "The party finds its bearings | They are in 0604, not 0504."
    assert len(get_waiting_lost_threads(game.context)) == 1
    assert create_journey().drift("north", "north-east").act("hex.reveal_position").position == ("0604", "0604")
