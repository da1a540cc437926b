from random import Random

import pytest

from campaigns.engine.exploration.complications import choose_random_complication
from campaigns.engine.exploration.threads import get_open_threads
from tests.support.scenarios import create_character, enter_tomb, to_minutes


def get_supplies(game):
    return game.party.light, game.party.food, game.party.exhaustion


def test_dungeon_offers_its_six_complications_in_order():
    game = enter_tomb().roll(1, 1)
    assert game.offered_complications == ["light", "food", "exhaustion", "encounter", "hostile", "hazard"]
    assert "not on offer" in game.get_violation("complication.choose", "lost")


@pytest.mark.parametrize(
    ("complication_id", "expected"), [("light", (4, 6, 0)), ("food", (6, 4, 0)), ("exhaustion", (6, 6, 2))]
)
def test_supply_can_be_chosen_twice_but_never_held_back(complication_id, expected):
    game = enter_tomb().roll(1, 1)
    assert "cannot be held back" in game.get_violation("complication.choose", complication_id, held=True)
    game.act("complication.choose", complication_id).act("complication.choose", complication_id)
    assert get_supplies(game) == expected
    assert "no complication" in game.get_violation("complication.choose", complication_id)


@pytest.mark.parametrize("complication_id", ["encounter", "hostile", "hazard"])
def test_other_complications_come_once_per_roll_and_change_no_number(complication_id):
    game = enter_tomb().roll(1, 1).act("complication.choose", complication_id)
    assert "Already chosen" in game.get_violation("complication.choose", complication_id)
    assert get_supplies(game) == (6, 6, 0)


@pytest.mark.parametrize("supply", ["light", "food"])
def test_empty_supply_is_not_offered_even_with_an_override(supply):
    game = enter_tomb(**{supply: 1}).roll(2, 3).act("complication.choose", supply)
    assert (getattr(game.party, supply), game.remaining_counts) == (0, (1, 1))
    assert "at 0" in game.get_violation("complication.choose", supply, override=True)


def test_rogue_alerts_no_encounter_and_notices_a_hazard_which_still_counts():
    game = enter_tomb(create_character("Rogue")).roll(1, 1)
    assert "Thief" in game.get_violation("complication.choose", "encounter")
    assert "Ada notices" in game.act("complication.choose", "hazard").player_log[-1]
    assert game.remaining_counts == (0, 1)


def test_survivalist_chooses_nothing_in_a_dungeon():
    assert (
        enter_tomb(create_character("Nomad"))
        .roll(1, 1)
        .act("complication.choose", "encounter")
        .turn.complications[0]
        .is_held
    )


def test_random_choice_reaches_exactly_the_offered_complications():
    game, chosen_ids = enter_tomb(create_character("Rogue"), light=0).roll(1, 1), set()
    for seed in range(40):
        context = game.create_context(Random(seed))
        choose_random_complication(context)
        chosen_ids.add(context.party.turn.complications[0].complication_id)
    assert chosen_ids == {"food", "exhaustion", "hostile", "hazard"}


def test_held_complications_read_the_same_to_the_players():
    games = [
        enter_tomb().roll(1, 1).act("complication.choose", name, held=True)
        for name in ("encounter", "hostile", "hazard")
    ]
    assert len({game.player_log[-1] for game in games}) == 1
    assert len({game.gm_log[-1] for game in games}) == 3


@pytest.mark.parametrize(
    ("complication_id", "held", "expected_is_held", "expected_thread_count"),
    [
        ("encounter", None, True, 1),
        ("encounter", False, False, 1),
        ("hostile", None, False, 1),
        ("hazard", None, False, 0),
        ("hazard", True, True, 1),
        ("food", None, False, 0),
    ],
)
def test_defaults_for_holding_back_and_opening_threads(complication_id, held, expected_is_held, expected_thread_count):
    game = enter_tomb().roll(1, 1).act("complication.choose", complication_id, held=held)
    assert game.turn.complications[0].is_held == expected_is_held
    assert len(get_open_threads(game.context)) == expected_thread_count


def test_thread_outlasts_moving_and_revealing_until_it_is_resolved():
    game = enter_tomb().roll(3, 4).act("complication.choose", "encounter").go_to("crypt", 6, 6)
    [thread] = get_open_threads(game.context)
    assert "Encounter" not in " ".join(game.player_log)
    assert "Revealed: Encounter" in game.act("complication.reveal", thread.id).player_log[-1]
    assert "already know" in game.get_violation("complication.reveal", thread.id)
    assert len(get_open_threads(game.context)) == 1
    assert get_open_threads(game.act("thread.resolve", thread.id).context) == []


def test_describing_a_held_complication_reveals_it():
    game = enter_tomb().roll(3, 4).act("complication.choose", "encounter")
    game.act("complication.describe", game.turn.complications[0].id, "Rats.")
    assert (game.player_log[-1], get_open_threads(game.context)[0].is_held) == ("Encounter | Rats.", False)


def test_gm_can_add_or_remove_a_complication():
    game = enter_tomb().roll(6, 6).act("turn.adjust", "complications", 1).act("complication.choose", "food")
    assert game.party.food == 5
    assert "below 0" in game.get_violation("turn.adjust", "complications", -1)


def stand_in_hall(*characters, **party_fields):
    return enter_tomb(*characters).roll(6, 6).update("party", **party_fields)


def test_rest_clears_exhaustion_before_its_complication():
    game = stand_in_hall(exhaustion=3).act("rest.start")
    assert (game.party.exhaustion, game.turn.remaining_complication_count) == (0, 1)
    assert game.act("complication.choose", "exhaustion").party.exhaustion == 1


@pytest.mark.parametrize("night", [False, True])
def test_rest_in_a_dungeon_brings_one_complication_unless_the_room_is_safe(night):
    games = stand_in_hall(), stand_in_hall().act("area.make_safe")
    assert [game.act("rest.start", night).turn.complication_count for game in games] == [1, 0]


def test_short_rest_takes_half_an_hour_and_no_food():
    game = stand_in_hall(game_time_minutes=to_minutes(1, 9)).act("rest.start")
    assert (game.party.game_time_minutes, game.party.food, game["ada"].rations) == (to_minutes(1, 9, 30), 6, 6)


@pytest.mark.parametrize(
    ("start", "expected_end"), [((1, 20), (2, 6)), ((1, 22), (2, 6)), ((1, 23), (2, 7)), ((2, 2), (2, 10))]
)
def test_night_rest_lasts_eight_hours_or_until_dawn(start, expected_end):
    game = stand_in_hall(game_time_minutes=to_minutes(*start)).act("rest.start", night=True)
    assert game.party.game_time_minutes == to_minutes(*expected_end)


def test_healing_depends_on_the_food_when_the_rest_begins():
    assert "without magic" in stand_in_hall(food=0).act("rest.start").player_log[-1]
    assert "Restore health" in stand_in_hall(food=1).act("rest.start").act("complication.choose", "food").player_log[-2]


def test_rest_refills_only_active_characters_who_spent_points_and_eat():
    game = stand_in_hall(
        create_character(fort_spent=2, ref_spent=1, will_spent=4),
        create_character(name="Bo"),
        create_character(name="Cy", fort_spent=2, rations=0),
        create_character(name="Di", fort_spent=2, status="away"),
    ).act("rest.start")
    assert (game.get_points("fort"), game.get_points("will")) == ([4, 4, 2, 2], [4, 4, 4, 4])
    assert game.get_character_values("rations") == [5, 6, 0, 6]


@pytest.mark.parametrize(("character_id", "expected_name"), [("", "Bo"), ("ada", "Ada")])
def test_no_tag_applies_in_a_rest_and_a_hazard_befalls_the_named_or_front_character(character_id, expected_name):
    game = (
        stand_in_hall(create_character("Rogue"), create_character("Rogue", "Bo"))
        .act("party.reorder", "bo", -1)
        .act("rest.start")
    )
    assert "encounter" in game.offered_complications
    assert (
        f"{expected_name} is caught"
        in game.act("complication.choose", "hazard", character_id=character_id).player_log[-1]
    )
