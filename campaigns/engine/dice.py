"""One interface for rolled, typed and scripted dice."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from msgspec import Struct

from campaigns.engine.errors import RuleViolation
from campaigns.engine.formatting import format_count


class Roll(Struct, frozen=True, omit_defaults=True):
    # Faces are stored instead of a seed, so typed dice replay like rolled ones. A typed total has no faces.
    faces: tuple[int, ...]
    total: int
    is_typed: bool = False

    def format_sum(self) -> str:
        kept_faces = list(self.faces)
        while sum(kept_faces) > self.total:
            kept_faces.remove(min(kept_faces))
        return " + ".join(map(str, kept_faces)) or str(self.total)


class Dice:
    """Every roll has a name. `typed_rolls` holds what the GM typed by name; any other roll uses `random`.

    Several rolls of one name in one action are separated by semicolons.
    """

    def __init__(self, random: Random, typed_rolls: Mapping[str, str] | None = None) -> None:
        self.random = random
        self.typed_rolls = {name: text.split(";") for name, text in (typed_rolls or {}).items() if text.strip()}

    def roll(self, name: str, dice_count: int, keep_count: int | None = None) -> Roll:
        keep_count = dice_count if keep_count is None else keep_count
        text = self.typed_rolls[name].pop(0) if self.typed_rolls.get(name) else ""
        if text.strip():
            return parse_roll(text, dice_count, keep_count)
        faces = tuple(self.roll_die(6) for _ in range(dice_count))
        return Roll(faces, sum_highest(faces, keep_count))

    def roll_die(self, side_count: int) -> int:
        return self.random.randint(1, side_count)

    def pop_typed_number(self, name: str) -> int | None:
        text = self.typed_rolls.pop(name, [""])[0].strip().replace("−", "-")
        if not text:
            return None
        if not re.fullmatch(r"-?\d{1,7}", text):
            raise RuleViolation(f"The roll must be a whole number of at most 7 digits, got “{text[:30]}”.")
        return 100 if text == "00" else int(text)

    def choose[Option](self, options: Sequence[Option]) -> Option:
        return self.random.choice(options)


def sum_highest(faces: Sequence[int], keep_count: int) -> int:
    return sum(sorted(faces, reverse=True)[:keep_count])


def parse_roll(text: str, dice_count: int, keep_count: int) -> Roll:
    """Parse typed dice: the faces with separators between them, or one number, which is the total."""
    tokens = re.split(r"[\s,.+/]+", text.strip(" \t\r\n,.+/"))
    if not all(token.isdecimal() and len(token) < 5 for token in tokens):
        raise RuleViolation(f"“{text.strip()[:30]}” is not dice. Type the faces, such as 4 3, or their total.")
    numbers = tuple(map(int, tokens))
    if len(numbers) == 1 and dice_count > 1:
        if not keep_count <= numbers[0] <= 6 * keep_count:
            raise RuleViolation(
                f"{keep_count} dice add up to between {keep_count} and {6 * keep_count}, not {numbers[0]}. "
                "To type the faces, put a space or a dot between them."
            )
        return Roll((), numbers[0], is_typed=True)
    for face in numbers:
        if not 1 <= face <= 6:
            raise RuleViolation(f"A die shows 1 to 6, not {face}.")
    if len(numbers) != dice_count:
        raise RuleViolation(f"This roll is {format_count(dice_count, 'die', 'dice')}, and you typed {len(numbers)}.")
    return Roll(numbers, sum_highest(numbers, keep_count), is_typed=True)
