"""Dice formulas for random tables: `1d20`, `1d8+1d12-1`, and `d66`, whose dice are read as digits."""

import re
from collections.abc import Callable

from campaigns.engine.errors import RuleViolation

TERM_PATTERN = r"(?:\d{0,2}d[1-9]\d{0,5}|\d{1,6})"
FORMULA_PATTERN = re.compile(rf"{TERM_PATTERN}(?:[+-]{TERM_PATTERN}){{0,9}}", re.ASCII)
INLINE_DICE_PATTERN = re.compile(r"(?<![\w/])\d{0,2}d[1-9]\d{0,2}(?: ?[+-] ?\d{1,3}(?![\d.,]*[d%]))?(?!\w)", re.ASCII)
DIGIT_DICE = ("d66", "d666")

# Takes a side count and returns a face.
type DieRoller = Callable[[int], int]


def normalize_formula(text: str) -> str:
    formula = text.lower().replace(" ", "").replace("%", "100")
    if not FORMULA_PATTERN.fullmatch(formula):
        raise RuleViolation(f"“{text[:30]}” is not a die. Write it like 1d20, 2d6, 1d8+1d12 or d66.")
    return formula


def roll_formula(formula: str, roll_die: DieRoller) -> int:
    if formula in DIGIT_DICE:
        return int("".join(str(roll_die(6)) for _ in formula[1:]))
    total = 0
    for sign, count, side_count in re.findall(r"([+-]?)(?=[\dd])(\d*)(?:d(\d+))?", formula):
        value = sum(roll_die(int(side_count)) for _ in range(int(count or 1))) if side_count else int(count)
        total += -value if sign == "-" else value
    return total


def roll_inline_dice(text: str, roll_die: DieRoller) -> str:
    """Replace each formula in `text` by its result, as in "3 (1d6) rats"."""
    return INLINE_DICE_PATTERN.sub(
        lambda match: f"{roll_formula(match[0].replace(' ', ''), roll_die)} ({match[0]})", text
    )
