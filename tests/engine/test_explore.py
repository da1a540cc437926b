from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from campaigns.engine.exploration.explore import compute_next_odds, get_explorer_tag_effects
from tests.support.scenarios import create_character, create_trio, enter_tomb, to_minutes

DUNGEON_QUESTIONS = ["hidden", "recent", "safe", "danger", "subtle", "where"]
COUNTS_BY_TOTAL = {2: (0, 2), 3: (0, 2), 4: (1, 2), 5: (1, 2), 6: (1, 1), 7: (1, 1), 8: (1, 1)}
COUNTS_BY_TOTAL |= {9: (2, 1), 10: (2, 1), 11: (2, 0), 12: (2, 0)}


@pytest.mark.parametrize(("total", "expected_counts"), COUNTS_BY_TOTAL.items())
def test_each_total_gives_its_band(total, expected_counts):
    assert enter_tomb().roll(total // 2, total - total // 2).remaining_counts == expected_counts


def test_exhaustion_is_subtracted_and_a_question_can_be_traded():
    game = enter_tomb(exhaustion=2).roll(4, 3)
    assert game.remaining_counts == (1, 2)
    assert "4 + 3 − 2 Exhaustion = 5" in game.player_log[-1]
    assert game.act("explore.trade").remaining_counts == (0, 1)


def test_total_below_the_table_counts_as_the_first_band():
    game = enter_tomb(exhaustion=3).roll(1, 1)
    assert game.remaining_counts == (0, 2)
    assert "= −1" in game.player_log[-1]
    assert "no question" in game.get_violation("explore.trade", override=True)


def test_total_above_the_table_counts_as_the_last_band():
    game = enter_tomb(create_character(bonus=5)).set_house_rules(explorer_bonus=True).roll(6, 6)
    assert game.remaining_counts == (2, 0)
    assert "no complication" in game.get_violation("explore.trade")


def test_wizard_in_the_dark_keeps_only_the_free_question():
    game = enter_tomb(create_character("Wizard"), light=0).roll(3, 4)
    assert (game.remaining_counts, game.offered_questions) == ((0, 1), ["magic"])
    assert "no question" in game.get_violation("explore.trade")


def test_darkness_never_makes_the_question_count_negative():
    assert enter_tomb(light=0).roll(1, 1).turn.question_count == 0


@pytest.mark.parametrize(
    ("light", "is_lit", "sees_in_dark", "expected_count"),
    [(0, False, False, 1), (1, False, False, 2), (0, True, False, 2), (0, False, True, 2)],
)
def test_darkness_needs_no_light_an_unlit_room_and_an_explorer_who_cannot_see(
    light, is_lit, sees_in_dark, expected_count
):
    characters = create_character(sees_in_dark=sees_in_dark), create_character(name="Bo", sees_in_dark=True)
    assert enter_tomb(*characters, light=light).update("hall", is_lit=is_lit).roll(5, 4).remaining_counts == (
        expected_count,
        1,
    )


@pytest.mark.parametrize(
    "action", [("question.ask", "hidden"), ("question.ask", "magic"), ("complication.choose", "food")]
)
def test_trade_closes_with_the_first_question_or_complication(action):
    assert "closed" in enter_tomb(create_character("Wizard")).roll(2, 3).act(*action).get_violation("explore.trade")


def test_gm_can_override_a_closed_trade():
    game = enter_tomb().roll(5, 4).act("question.ask", "danger").act("explore.trade", override=True)
    assert (game.remaining_counts, game.last_categories) == ((0, 0), ["override", "trade"])


def test_each_question_is_asked_once_per_roll():
    game = enter_tomb().roll(6, 6)
    assert game.offered_questions == DUNGEON_QUESTIONS
    assert game.act("question.ask", "where").offered_questions == DUNGEON_QUESTIONS[:-1]
    assert "Already asked" in game.get_violation("question.ask", "where", override=True)
    assert game.go_to("crypt", 6, 6).offered_questions == DUNGEON_QUESTIONS


def test_question_count_limits_the_questions():
    game = enter_tomb().roll(3, 4).act("question.ask", "where")
    assert game.offered_questions == []
    assert "no questions left" in game.get_violation("question.ask", "danger")


@pytest.mark.parametrize("question_id", ["magic", "shelter", "tracks", "nonsense"])
def test_question_of_another_procedure_or_tag_is_rejected(question_id):
    assert "not on offer" in enter_tomb(create_character("Engineer")).roll(6, 6).get_violation(
        "question.ask", question_id
    )


def test_free_question_costs_nothing():
    game = enter_tomb(create_character("Warlock")).roll(3, 4).act("question.ask", "magic")
    assert (game.remaining_counts, game.offered_questions) == ((1, 1), DUNGEON_QUESTIONS)


def test_questions_and_complications_interleave():
    game = enter_tomb().roll(2, 3).act("complication.choose", "food").act("question.ask", "danger")
    game.act("complication.choose", "light").act("question.answer", "danger", "The roof.")
    assert game.remaining_counts == (0, 0)
    assert game.player_log[-1] == "What's the greatest danger here? | The roof."
    assert "not waiting" in game.get_violation("question.answer", "danger", "Again.")


def test_text_of_a_spoken_answer_stays_in_the_gm_log():
    game = (
        enter_tomb().roll(6, 6).act("question.ask", "danger").act("question.answer", "danger", "The roof.", aloud=True)
    )
    assert "The roof." in game.gm_log[-1]
    assert "roof" not in repr(game.entries[-1].event.to_player_event())


def test_follow_up_costs_no_question_at_any_time():
    game = (
        enter_tomb()
        .act("question.follow_up", "It is warm.")
        .roll(3, 4)
        .act("question.follow_up", "It is loose.", "The lid")
    )
    assert game.remaining_counts == (1, 1)
    assert {"On a closer look | It is warm.", "The lid | It is loose."} <= set(game.player_log)


def test_moving_on_drops_questions_but_needs_an_override_for_complications():
    game = enter_tomb().roll(6, 6).act("question.ask", "danger").act("room.go", "crypt", faces=(3, 4))
    assert "What's the greatest danger here? | Asked; no answer was recorded." in game.player_log
    assert "1 complication" in game.get_violation("room.go", "well")
    assert game.go_to("well", 6, 6).last_categories[0] == "override"


def test_explorer_moves_to_the_front_and_stays_chosen():
    game = enter_tomb(*create_trio()).act("party.choose_explorer", "cy").roll(6, 6)
    assert game.get_character_values("name") == ["Cy", "Ada", "Bo"]
    assert game.go_to("crypt", 6, 6).turn.explorer_id == "cy"


def test_tag_counts_only_for_the_explorer():
    others = [create_character(name, name) for name in ("Wizard", "Rogue", "Cleric")]
    game = enter_tomb(create_character(), *others)
    assert "no class tag" in game.get_violation("explore.pray", "food")
    assert "magic" not in game.roll(3, 4).offered_questions
    assert "encounter" in game.offered_complications


def test_all_tags_of_the_explorer_apply():
    game = enter_tomb(create_character("Cleric, Rogue, Fighter and Wizard")).act("explore.pray", "food").roll(3, 4)
    assert "magic" in game.offered_questions
    assert game.offered_complications == ["light", "exhaustion", "hostile", "hazard"]
    assert "first" in get_explorer_tag_effects(game.context)["Warrior"].text


def test_prayer_lasts_one_roll_and_must_precede_it():
    game = enter_tomb(create_character("Cleric")).act("explore.pray", "food").roll(1, 2)
    assert game.remaining_counts == (0, 2)
    assert "Prayed" in game.get_violation("complication.choose", "food")
    assert "already fallen" in game.get_violation("explore.pray", "light", override=True)
    assert "food" in game.go_to("crypt").roll(1, 2).offered_complications


def test_prayer_does_not_pass_to_another_explorer():
    game = enter_tomb(create_character("Cleric"), create_character(name="Bo")).act("explore.pray", "food")
    assert "food" in game.act("party.choose_explorer", "bo").roll(1, 2).offered_complications


def test_with_real_dice_a_move_waits_for_the_roll():
    game = enter_tomb().roll(6, 6).act("room.go", "crypt", real_dice=True)
    assert game.act("explore.roll", typed={"explore": "2 3"}).remaining_counts == (1, 2)


def test_bonus_and_boon_are_a_house_rule():
    game = enter_tomb(create_character(bonus=3))
    assert "variant" in game.get_violation("explore.boon")
    assert game.roll(3, 4).entries[-1].event.total == 7
    game = enter_tomb(create_character(bonus=2), exhaustion=1).set_house_rules(explorer_bonus=True)
    assert game.act("explore.boon").roll(5, 1, 4).entries[-1].event.total == 10


def test_room_takes_ten_minutes_on_every_visit():
    game = enter_tomb().roll(6, 6).go_to("crypt", 6, 6).go_to("hall", 3, 4)
    assert (game.party.game_time_minutes, game.turn.is_return, game.remaining_counts) == (
        to_minutes(1, 8, 30),
        True,
        (1, 1),
    )


def test_passage_takes_no_roll_and_no_time_unless_the_gm_calls_for_one():
    game = enter_tomb().roll(6, 6).update("crypt", is_passage=True).go_to("crypt")
    assert (game.remaining_counts, game.party.game_time_minutes) == ((0, 0), to_minutes(1, 8, 10))
    game.act("explore.call").roll(3, 4)
    assert (game.remaining_counts, game.party.game_time_minutes) == ((1, 1), to_minutes(1, 8, 20))


def test_safe_room_takes_time_but_no_roll_until_it_is_unsafe_again():
    game = enter_tomb().act("area.make_safe", "Barricaded.")
    assert (game.player_log[-1], game.party.game_time_minutes) == (
        "Hall is made safe | Barricaded.",
        to_minutes(1, 8, 10),
    )
    assert game.go_to("crypt", 6, 6).go_to("hall").turn.roll is None
    assert game.party.game_time_minutes == to_minutes(1, 8, 30)
    assert game.act("area.make_unsafe").go_to("crypt", 6, 6).go_to("hall", 1, 1).remaining_counts == (0, 2)


def test_waived_roll_is_logged_and_its_time_passes():
    game = enter_tomb().act("explore.waive")
    assert "waived" in game.player_log[-1]
    assert (game.remaining_counts, game.party.game_time_minutes) == ((0, 0), to_minutes(1, 8, 10))


def prepare_roll(exhaustion, bonus=0, has_boon=False):
    game = enter_tomb(create_character(bonus=bonus), exhaustion=exhaustion).set_house_rules(explorer_bonus=True)
    return game.act("explore.boon") if has_boon else game


@pytest.mark.parametrize(
    ("exhaustion", "has_boon", "counts"),
    [
        (0, False, [3, 7, 16, 7, 3]),
        (2, False, [10, 11, 12, 3, 0]),
        (5, False, [26, 7, 3, 0, 0]),
        (0, True, [4, 19, 80, 70, 43]),
    ],
)
def test_odds_are_the_published_ones(exhaustion, has_boon, counts):
    odds = compute_next_odds(prepare_roll(exhaustion, has_boon=has_boon).context)
    assert list(odds.values()) == [Fraction(count, sum(counts)) for count in counts]


@pytest.mark.parametrize(
    ("exhaustion", "bonus", "has_boon"), [(0, 0, False), (12, 0, False), (1, 4, False), (2, -1, True)]
)
def test_odds_match_enumeration_of_the_rule(exhaustion, bonus, has_boon):
    outcomes = list(product(range(1, 7), repeat=2 + has_boon))
    counts = Counter(prepare_roll(exhaustion, bonus, has_boon).roll(*faces).remaining_counts for faces in outcomes)
    odds = compute_next_odds(prepare_roll(exhaustion, bonus, has_boon).context)
    expected = {
        (band.question_count, band.complication_count): chance * len(outcomes)
        for band, chance in odds.items()
        if chance
    }
    assert counts == expected
