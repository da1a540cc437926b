"""Groups numbered lines into the rows of tables, as they are typed or pasted from a book."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from campaigns.engine.state import TableRow
from campaigns.importers.document import Block
from campaigns.importers.formats.rolls import (
    DIE_PATTERN,
    RANGE_SYNTAX,
    RollRange,
    compute_die_range,
    find_dice,
    get_matched_range,
    is_consecutive,
)

ITEM_PATTERN = re.compile(
    rf"(?:[-*+•] )?(?P<bold>\*\*)?(?P<range>{RANGE_SYNTAX})(?:\*\*)?"
    r"(?:(?P<mark>[.):](?!\d)| [-–—:](?= )|[–—](?=[^\d ]))(?:\*\*)? ?| |$)(?P<text>.*)"
)
SECOND_COLUMN_PATTERN = re.compile(rf" {RANGE_SYNTAX}[.):]? (?=\S)")


class Item(Struct):
    """A block that starts with a roll, and the blocks between it and the next such block."""

    roll: RollRange
    has_mark: bool  # punctuation follows the roll
    text: str
    block: Block
    following: list[Block]


def is_title(block: Block) -> bool:
    text = block.text
    if not 0 < len(text) <= 100 or "dice: " in text or text[0] in "^|" or ITEM_PATTERN.match(text):
        return False
    text = block.plain_text
    return bool(DIE_PATTERN.match(text)) or text.endswith(("...", "…")) or not text.endswith((".", ",", ";"))


def parse_items(blocks: Sequence[Block]) -> tuple[list[Block], list[Item]]:
    """Return the blocks before the first item, and the items."""
    leading_blocks: list[Block] = []
    items: list[Item] = []
    for block in blocks:
        match = ITEM_PATTERN.match(block.text)
        # Numbers that are aligned to the right are indented too, but they continue the sequence.
        is_nested = bool(match and items and block.indent >= items[-1].block.indent + 2)
        if match and not is_nested:
            text = match["text"].replace("**", "") if match["bold"] and block.text.count("**") == 2 else match["text"]
            items.append(Item(get_matched_range(match), bool(match["mark"]), text, block, []))
        else:
            (items[-1].following if items else leading_blocks).append(block)
    return leading_blocks, items


def has_leading_counts(items: Sequence[Item]) -> bool:
    """Return whether the numbers are quantities, as in "3 goblins", "2 wolves", "6 rats", instead of rolls."""
    if any(item.has_mark or not item.text or item.roll[0] != item.roll[1] for item in items):
        return False
    rolls = [item.roll for item in items]
    if len(rolls) == 1:
        return items[0].text[0].islower()
    if rolls[0][0] <= 1 and rolls == sorted(set(rolls)):
        return False
    is_sequence = min(rolls)[0] <= 1 and all(is_consecutive(*pair) for pair in pairwise(sorted(set(rolls))))
    consecutive_count = sum(is_consecutive(*pair) for pair in pairwise(rolls))
    has_counted_nouns = all(item.text[0].islower() or item.text.endswith("s") for item in items)
    return has_counted_nouns and not is_sequence and consecutive_count * 2 < len(items)


def group_items(items: Sequence[Item]) -> list[list[Item]]:
    """Group `items` by table. A wrapped line that starts with a number is returned to its row."""
    groups: list[list[Item]] = []
    highs: set[int] = set()
    for index, item in enumerate(items):
        group = groups[-1] if groups else []
        is_titled = bool(group) and follows_die_title(group[-1], item)
        if group and not is_titled and is_wrapped_line(group, item, items[index + 1 : index + 3], highs):
            group[-1].following += [item.block, *item.following]
            continue
        # Markdown numbers a list itself when every item says 1.
        is_repeated = bool(group) and item.block.text[:3] == group[-1].block.text[:3] == "1. "
        if is_repeated and not group[-1].following and not any(other.roll[0] == 2 for other in items[index:][:9]):
            item.roll = (group[-1].roll[1] + 1,) * 2
        if not group or is_titled or starts_table(group, item):
            groups.append([])
            highs = set()
        groups[-1].append(item)
        highs.add(item.roll[1])
    return groups


def follows_die_title(previous: Item, item: Item) -> bool:
    """Return whether the line above `item` is a title whose die starts at the roll of `item`."""
    if not previous.following or is_consecutive(previous.roll, item.roll) or not is_title(previous.following[-1]):
        return False
    return any(compute_die_range(die)[0] == item.roll[0] for die in find_dice(previous.following[-1].text))


def starts_table(group: list[Item], item: Item) -> bool:
    previous = group[-1]
    # A d10 shows 0 for 10.
    if is_consecutive(previous.roll, item.roll) or (previous.roll[1], item.roll) == (9, (0, 0)):
        return False
    if any(block.has_gap for block in previous.following):
        return True
    if previous.following and item.roll[0] <= previous.roll[1] and is_title(previous.following[-1]):
        return not previous.following[-1].text[0].islower() or item.roll[0] <= group[0].roll[0]
    if item.roll[0] == previous.roll[0]:
        return False
    return item.roll[0] <= (group[0].roll[0] if group[0].roll != (100, 100) or group[0].following else 0)


def is_wrapped_line(group: list[Item], item: Item, next_items: Sequence[Item], highs: set[int]) -> bool:
    previous = group[-1]
    if item.text and item.block.has_gap:
        return False
    is_expected = is_consecutive(previous.roll, item.roll) or item.roll[0] - 1 in highs
    is_in_sequence = is_expected or any(is_consecutive(item.roll, next_item.roll) for next_item in next_items)
    is_skipped = bool(next_items) and is_consecutive(previous.roll, next_items[0].roll)
    if item.has_mark and item.text:
        return is_skipped and not previous.has_mark and not is_in_sequence
    if previous.has_mark and len(group) > 1 and item.roll[0] == item.roll[1]:
        return is_skipped or not is_in_sequence
    is_mid_sentence = not item.text[:1].isupper() and previous.text[:1].isupper()
    if is_skipped:
        is_duplicate = item.roll[0] == next_items[0].roll[0]
        return (is_mid_sentence and (is_duplicate or not item.text[:1].isdigit())) or not is_in_sequence
    return (is_mid_sentence or not item.text) and not is_in_sequence and item.roll[0] == item.roll[1] != 0


def split_last_row(item: Item, has_next_table: bool) -> list[Block]:
    """Remove from `item.following` the blocks that come after its table, and return them."""
    blocks = item.following
    end = next((index for index, block in enumerate(blocks) if block.has_gap or block.text[:1] == "^"), len(blocks))
    for index, block in enumerate(blocks[:end]):
        if f"1d{end - index - 1}" in find_dice(block.text) and is_title(block) and not block.indent:
            end = index
            break
    if has_next_table and end == len(blocks):
        # The next table can have a title and a header line.
        for _ in range(2):
            text = blocks[end - 1].text if end else ""
            if text and is_title(blocks[end - 1]) and (DIE_PATTERN.match(text) or not text[0].islower()):
                end -= 1
                if not DIE_PATTERN.match(text):
                    break
    item.following = blocks[:end]
    return blocks[end:]


def split_printed_columns(rows: list[TableRow]) -> list[TableRow]:
    """Two printed columns are pasted as "1 Rats 3 Bats", "2 Cats 4 Gnats"."""
    left_rows, right_rows = list[TableRow](), list[TableRow]()
    previous_roll = rows[-1].low, rows[-1].high
    for row in rows:
        for match in SECOND_COLUMN_PATTERN.finditer(row.text):
            if is_consecutive(previous_roll, roll := get_matched_range(match)):
                previous_roll = roll
                left_rows.append(row._replace(text=row.text[: match.start()]))
                right_rows.append(TableRow(*roll, row.text[match.end() :]))
                break
        else:
            if row is not rows[-1]:
                return rows
            left_rows.append(row)
    return left_rows + right_rows if len(right_rows) > 1 else rows
