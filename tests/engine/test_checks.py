from fractions import Fraction
from itertools import product

import icepool
import pytest

from campaigns.engine.odds import compute_chance_against_dc, compute_chance_against_foes
from campaigns.engine.party.checks import compute_check_chance, compute_check_terms
from campaigns.engine.turns import ExploreTurn
from tests.support.scenarios import create_character, create_trio, enter_pit, enter_tomb


def call_check(skill, *characters):
    return enter_tomb(*(characters or create_trio())).roll(3, 4).act("check.call").act("check.set_skill", skill)


def get_terms(game):
    return compute_check_terms(game.context, game.check)


def test_skilled_stealth_with_seven_dice_beats_four_foes():
    game = (
        call_check("Stealth", *create_trio(skills=["Stealth"]))
        .set_pool(ada=3, bo=2, cy=2)
        .act("check.adjust", "foe_count", 1)
    )
    game.act("check.roll", faces=(1, 1, 3, 4, 5, 6, 2, 1, 6, 3, 3, 3, 4))
    assert "success | 7 dice, the 1s rerolled as 1 + 6: 27 against the foes’ 13." in game.player_log[-1]
    assert (game.get_points("ref"), game.get_points("fort")) == ([1, 2, 2], [4, 4, 4])


def create_mad_party():
    game = call_check("Lore", *create_trio(will=9)).update("ada", madness=1).update("bo", madness=2)
    return game.act("check.set_difficulty", "hard").act("check.adjust", "danger", 1)


def test_madness_turns_32_into_a_failure_against_hard_at_danger_two():
    game = create_mad_party().set_pool(ada=6).act("check.roll", typed={"pool": "32"})
    assert "failure | 6 dice: 32 − 3 Madness = 29 against DC 30." in game.player_log[-1]


def test_steadying_lifts_madness_from_the_next_check_only():
    game = create_mad_party().act("check.steady")
    assert (get_terms(game).dc, get_terms(game).madness) == (8, 0)
    game.set_pool(ada=2).act("check.roll", faces=(4, 4)).act("check.call")
    assert get_terms(game).madness == 0
    assert get_terms(game.force_check(True).act("check.call")).madness == 3
    assert "no steadying" in call_check("Lore").get_violation("check.steady")


def test_danger_scales_the_dc_unless_switched_off():
    game = create_mad_party()
    assert get_terms(game).dc == 30
    assert get_terms(game.set_house_rules(danger_scaling="gentle")).dc == 20
    assert get_terms(game.act("check.toggle_scaling")).dc == 15


def test_open_stage_check_follows_an_edit_of_the_layers_dc():
    game = enter_pit().act("stage.explore")
    assert (get_terms(game).dc, get_terms(game.update("layer1", dc=17)).dc) == (10, 17)


def test_only_the_leaders_skill_rerolls():
    game = call_check("Lore", create_character(), create_character(name="Bo", skills=["Lore"]))
    assert game.check.leader_id == "bo"
    assert (
        game.act("check.set_leader", "ada").set_pool(bo=2).act("check.roll", faces=(1, 1)).entries[-1].event.total == 2
    )


def test_party_wins_a_tie_against_two_foes_plus_the_danger():
    game = call_check("Awareness").set_pool(ada=1).act("check.roll", faces=(6, 2, 2, 2))
    assert game.check.result.is_success


def test_check_without_dice_fails_whatever_the_bonus():
    game = call_check("Lore").act("check.adjust", "bonus", 99)
    assert compute_check_chance(game.context, game.check) == 0
    assert not game.act("check.roll").check.result.is_success


def test_extra_dice_and_bonus_count_and_their_reason_is_logged():
    game = call_check("Lore").act("check.adjust", "extra_dice", 2).act("check.adjust", "bonus", 3)
    game.act("check.roll", "an old map", faces=(3, 4))
    assert game.player_log[-1].endswith(
        "success | 2 dice: 7 + 3 bonus = 10 against DC 10. 2 extra dice. For an old map."
    )


def test_filling_takes_the_fewest_dice_and_spreads_them():
    game = call_check("Lore")
    assert game.act("check.fill_pool", 50).check.pool == {"ada": 1, "bo": 1, "cy": 1}
    assert sum(game.act("check.set_difficulty", "hard").act("check.fill_pool", 100).check.pool.values()) == 12


def test_check_interrupts_a_turn_and_takes_no_time():
    game = call_check("Lore")
    minutes = game.party.game_time_minutes
    game.force_check(True).act("check.close")
    assert isinstance(game.turn, ExploreTurn)
    assert (game.remaining_counts, game.party.game_time_minutes) == ((1, 1), minutes)


def test_pool_is_limited_by_points_and_by_the_dice_limit():
    game = call_check("Lore")
    assert "has 4 WILL" in game.get_violation("check.adjust_contribution", "ada", 5)
    assert "no dice in the pool" in game.get_violation("check.adjust_contribution", "ada", -1)
    assert "at most 100" in game.act("check.adjust", "extra_dice", 100).get_violation(
        "check.adjust_contribution", "ada", 1
    )


def test_last_pool_of_another_skill_cannot_exceed_the_dice_limit():
    game = (
        call_check("Lore")
        .set_pool(ada=2)
        .act("check.roll", faces=(2, 2))
        .act("check.call")
        .act("check.adjust", "extra_dice", 100)
    )
    assert get_terms(game.act("check.set_skill", "Lore")).dice_count == 100


@pytest.mark.parametrize(("character_id", "message"), [("ada", "cannot lead"), ("bo", "is away")])
def test_leader_or_contributor_who_dropped_out_stops_the_roll(character_id, message):
    game = call_check("Lore").set_pool(bo=1).act("character.set_status", character_id, "away")
    assert message in game.get_violation("check.roll")


def test_odds_are_the_published_ones():
    assert (compute_chance_against_dc(3, False, 10), compute_chance_against_dc(3, True, 10)) == (
        Fraction(5, 8),
        Fraction(4165, 5184),
    )
    cases = [(7, 25), (9, 30), (9, 34), (12, 45)]
    assert [round(float(compute_chance_against_dc(count, True, dc)) * 100, 2) for count, dc in cases] == [
        76.91,
        90.09,
        65.24,
        68.63,
    ]
    assert [compute_chance_against_foes(3, False, modifier, 3) for modifier in (0, -2)] == [
        Fraction(4249, 7776),
        Fraction(5647, 15552),
    ]


def test_chance_matches_enumeration_of_the_rule():
    def open_check():
        return (
            call_check("Lore", create_character(skills=["Lore"], madness=1))
            .act("check.set_difficulty", "easy")
            .set_pool(ada=2)
        )

    game, chance = open_check(), Fraction(0)
    for faces in product(range(1, 7), repeat=2):
        for rerolls in product(range(1, 7), repeat=faces.count(1)):
            is_success = open_check().act("check.roll", faces=faces + rerolls).check.result.is_success
            chance += Fraction(is_success, 6 ** (2 + len(rerolls)))
    assert compute_check_chance(game.context, game.check) == chance


@pytest.mark.parametrize(
    ("dice_count", "is_skilled", "modifier", "foe_count"), [(1, False, 0, 1), (5, True, -3, 4), (12, True, 6, 15)]
)
def test_odds_match_icepool(dice_count, is_skilled, modifier, foe_count):
    pool = dice_count @ (icepool.d6.reroll([1], depth=1) if is_skilled else icepool.d6)
    assert compute_chance_against_dc(dice_count, is_skilled, 4 * dice_count) == pool.probability(">=", 4 * dice_count)
    expected = (pool + modifier >= foe_count @ icepool.d6).probability(True)
    assert compute_chance_against_foes(dice_count, is_skilled, modifier, foe_count) == expected
