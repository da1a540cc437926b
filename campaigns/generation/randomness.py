"""Random choices that are the same on every platform and Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any


class RandomSource:
    """Derives every choice from `Random.random`, the only method whose sequence Python guarantees."""

    def __init__(self, seed: int, stream: str) -> None:
        self.draw_fraction = Random(f"{seed}:{stream}").random

    def draw_integer(self, low: int, high: int) -> int:
        return low + int(self.draw_fraction() * (high - low + 1))

    def draw_boolean(self, probability: float) -> bool:
        return self.draw_fraction() < probability

    def choose_item[T](self, items: Sequence[T]) -> T:
        return items[int(self.draw_fraction() * len(items))]

    def shuffle_items[T](self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.draw_fraction())


class Deck[T]:
    """Draws every item once before it repeats any."""

    def __init__(self, random: RandomSource, items: Sequence[T]) -> None:
        self.random = random
        self.items = items
        self.remaining_items: list[T] = []

    def draw_item(self) -> T:
        if not self.remaining_items:
            self.remaining_items = self.random.shuffle_items(self.items)
        return self.remaining_items.pop()


class DeckSet:
    """One deck for each tuple of content, created on first use."""

    def __init__(self, random: RandomSource) -> None:
        self.random = random
        self.decks: dict[int, Deck[Any]] = {}

    def draw_item[T](self, items: tuple[T, ...]) -> T:
        # The deck keeps `items` alive, so its identity is not reused. Hashing it would take linear time.
        if id(items) not in self.decks:
            self.decks[id(items)] = Deck(self.random, items)
        item: T = self.decks[id(items)].draw_item()
        return item
