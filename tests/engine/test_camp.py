import pytest

from campaigns.engine.party.camp import compute_ambush_difficulty
from campaigns.engine.turns import CampTurn, RestTurn
from tests.support.scenarios import create_trio, enter_pit, enter_tomb, to_minutes


def make_camp(**party_fields):
    return enter_pit(*create_trio(fort_spent=3), **party_fields).act("rest.start")


@pytest.mark.parametrize(
    ("is_hidden", "is_respite", "expected_dc"), [(False, False, 5), (True, False, 4), (False, True, 2), (True, True, 2)]
)
def test_reaching_the_ambush_dc_means_peace(is_hidden, is_respite, expected_dc):
    for face, expected_phase in ((expected_dc, "over"), (expected_dc - 1, "found")):
        game = enter_pit(danger=3)
        if is_respite:
            game.act("location.reveal", "respite", reached=True)
        game.act("rest.start").act("camp.hide").force_check(is_hidden, *[1] * 5)
        assert compute_ambush_difficulty(game.ruleset, game.turn).dc == expected_dc
        assert game.act("camp.roll_ambush", faces=[face]).turn.phase == expected_phase


def test_peaceful_rest_takes_half_an_hour_and_a_ration_each():
    game = make_camp(exhaustion=2).act("camp.roll_ambush", faces=[6])
    assert (game.get_points("fort"), game.get_character_values("rations")) == ([4, 4, 4], [5, 5, 5])
    assert (game.party.exhaustion, game.party.game_time_minutes, game.party.area_id) == (
        0,
        to_minutes(1, 8, 30),
        "way_in",
    )


@pytest.mark.parametrize(("is_alert", "expected_outcome"), [(True, "medium"), (False, "ambush")])
def test_being_found_breaks_the_rest(is_alert, expected_outcome):
    game = make_camp().act("camp.roll_ambush", faces=[1])
    assert "decides the ambush" in game.get_violation("check.close")
    assert game.force_check(is_alert, 1, 1, 1).turn.finding.outcome_id == expected_outcome
    assert (game.get_points("fort"), game.get_character_values("rations")) == ([1, 1, 1], [6, 6, 6])
    assert game.party.game_time_minutes == to_minutes(1, 8, 30)


def test_retreat_before_the_ambush_roll_logs_no_rest():
    game = make_camp().act("site.leave")
    assert "rest" not in [entry.event.get_category() for entry in game.entries]


def test_character_without_a_ration_gains_nothing():
    game = make_camp(exhaustion=1).update("cy", rations=0).act("camp.roll_ambush", faces=[6]).act("camp.eat")
    assert (game.get_points("fort"), game.party.exhaustion) == ([4, 4, 1], 1)
    assert "did not eat" in game.get_violation("camp.choose_activity", "cy", "item")
    assert "already done" in game.act("camp.choose_activity", "bo", "item").get_violation(
        "camp.choose_activity", "bo", "trait"
    )


@pytest.mark.parametrize(
    ("action", "expected_rations", "expected_food"),
    [(("camp.pass_ration", "ada", "cy"), [4, 5, 0], 6), (("camp.share_food",), [6, 6, 0], 5)],
)
def test_passed_ration_or_shared_food_feeds_a_character(action, expected_rations, expected_food):
    game = make_camp().update("cy", rations=0).act("camp.roll_ambush", faces=[6]).act(*action).act("camp.eat")
    assert (game.get_points("fort"), game.get_character_values("rations"), game.party.food) == (
        [4, 4, 4],
        expected_rations,
        expected_food,
    )


def test_nothing_can_be_shared_that_is_not_there():
    game = make_camp(food=0).update("bo", rations=0).update("cy", rations=0)
    assert "no Food" in game.get_violation("camp.share_food")
    assert "no ration to pass" in game.get_violation("camp.pass_ration", "bo", "cy")
    assert "already has" in game.get_violation("camp.pass_ration", "bo", "ada")


def test_checks_in_a_rest_share_the_points_from_before_the_meal():
    game = make_camp().act("camp.roll_ambush", faces=[6]).act("camp.choose_activity", "ada", "check")
    assert game.get_points("fort") == [1, 1, 1]
    assert game.set_pool(ada=1).act("check.roll", faces=[3]).get_points("fort") == [4, 4, 4]
    assert game.act("check.close").act("camp.choose_activity", "bo", "check").get_points("fort") == [0, 1, 1]
    assert game.act("check.close").get_points("fort") == [4, 4, 4]


def test_late_activity_does_not_restore_points_spent_since_the_meal():
    game = make_camp().act("camp.roll_ambush", faces=[6]).act("character.adjust", "cy", "will", -2)
    assert game.act("camp.choose_activity", "ada", "check").act("check.close").get_points("will") == [4, 4, 2]


def test_check_in_a_rest_draws_first_on_those_who_will_recover():
    game = make_camp().update("cy", rations=0, fort_spent=0).act("camp.roll_ambush", faces=[6]).act("camp.eat")
    assert game.act("camp.choose_activity", "ada", "check").act("check.fill_pool", 50).check.pool == {
        "ada": 1,
        "bo": 1,
        "cy": 1,
    }


@pytest.mark.parametrize(("rests", "expected_type"), [("delves", RestTurn), ("everywhere", CampTurn)])
def test_camp_outside_a_delve_is_a_house_rule(rests, expected_type):
    assert isinstance(enter_tomb().roll(6, 6).set_house_rules(rests=rests).act("rest.start").turn, expected_type)
