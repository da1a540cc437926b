"""Exact odds, as fractions. Round only for display."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate, product

from campaigns.engine.dice import sum_highest
from campaigns.engine.ruleset.schema import Band, Ruleset

# The weight of each face. A skilled die rerolls a 1 once, which gives 36 outcomes.
SKILLED_DIE_WEIGHTS = (1, 7, 7, 7, 7, 7)
PLAIN_DIE_WEIGHTS = (1, 1, 1, 1, 1, 1)


@cache
def _count_highest_two_sums(dice_count: int) -> Counter[int]:
    return Counter(sum_highest(faces, 2) for faces in product(range(1, 7), repeat=dice_count))


def compute_explore_odds(ruleset: Ruleset, modifier: int, has_boon: bool = False) -> dict[Band, Fraction]:
    counts = dict.fromkeys(ruleset.bands, 0)
    for total, count in _count_highest_two_sums(3 if has_boon else 2).items():
        counts[ruleset.get_band(total + modifier)] += count
    return {band: Fraction(count, sum(counts.values())) for band, count in counts.items()}


@cache
def _count_sums(dice_count: int, is_skilled: bool) -> tuple[int, ...]:
    """Return the number of outcomes for each sum, indexed by the sum."""
    if not dice_count:
        return (1,)
    counts = [0] * (6 * dice_count + 1)
    for total, count in enumerate(_count_sums(dice_count - 1, is_skilled)):
        for face, weight in enumerate(SKILLED_DIE_WEIGHTS if is_skilled else PLAIN_DIE_WEIGHTS, start=1):
            counts[total + face] += count * weight
    return tuple(counts)


def compute_chance_against_dc(dice_count: int, is_skilled: bool, dc: int) -> Fraction:
    counts = _count_sums(dice_count, is_skilled)
    return Fraction(sum(counts[max(0, dc) :]) if dice_count else 0, sum(counts))


def compute_chance_against_foes(dice_count: int, is_skilled: bool, modifier: int, foe_count: int) -> Fraction:
    """The party wins a tie."""
    party_counts = _count_sums(dice_count, is_skilled)
    cumulative_foe_counts = list(accumulate(_count_sums(foe_count, False)))
    win_count = sum(
        count * cumulative_foe_counts[min(total + modifier, 6 * foe_count)]
        for total, count in enumerate(party_counts)
        if total + modifier >= 0
    )
    return Fraction(win_count if dice_count else 0, sum(party_counts) * cumulative_foe_counts[-1])
