from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.engine.dice import Dice
from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula, roll_formula, roll_inline_dice


def type_roll(text, dice_count=2):
    return Dice(Random(0), {"explore": text}).roll("explore", dice_count, keep_count=2)


@given(st.integers(1, 6), st.integers(1, 6), st.sampled_from([" ", ",", ", ", "+", " + ", "."]))
def test_typed_faces_are_read_with_any_separator(first, second, separator):
    roll = type_roll(f"{first}{separator}{second}")
    assert (roll.faces, roll.total) == ((first, second), first + second)


def test_one_number_is_the_total_and_three_faces_keep_the_best_two():
    assert (type_roll("12").total, type_roll("12").faces, type_roll("2 6 5", 3).total) == (12, (), 11)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("7 3", "1 to 6, not 7"),
        ("0 3", "1 to 6, not 0"),
        ("1", "between 2 and 12"),
        ("13", "between 2 and 12"),
        ("1 2 3", "2 dice"),
        ("-1 3", "not dice"),
        ("²", "not dice"),
        pytest.param("9" * 10_000, "not dice", id="ten thousand digits"),
    ],
)
def test_impossible_dice_are_rejected_with_the_cause(text, message):
    with pytest.raises(RuleViolation, match=message):
        type_roll(text)


@given(st.text(max_size=8) | st.text("0123456789 ,;+-.", max_size=6))
def test_any_text_is_a_possible_roll_or_a_violation(text):
    with suppress(RuleViolation):
        assert 2 <= type_roll(text).total <= 12


def test_rolled_dice_show_exactly_the_six_faces():
    assert set(Dice(Random(1)).roll("many", 200).faces) == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("text", "maximum"), [("d20", 20), ("2D6", 12), ("1d8 + 1d12 - 1", 19), ("d%", 100), ("d66", 66), ("d20000", 20000)]
)
def test_formula_adds_its_dice(text, maximum):
    assert roll_formula(normalize_formula(text), lambda side_count: side_count) == maximum


@pytest.mark.parametrize("text", ["", "d", "d0", "100d6", "1d6*2", "six"])
def test_invalid_formula_is_rejected(text):
    with pytest.raises(RuleViolation, match="is not a die"):
        normalize_formula(text)


def test_dice_inside_a_text_are_rolled():
    assert roll_inline_dice("2d4+1 rats and a sword6", lambda side_count: 2) == "5 (2d4+1) rats and a sword6"
