"""Builds a dungeon from a `Document` and its room keys."""

import re
from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from campaigns.engine.formatting import format_list
from campaigns.importers import limits
from campaigns.importers.document import Block, Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.formats import area_text
from campaigns.importers.formats.dungeons import set_entrance
from campaigns.importers.formats.key_candidates import KeyCandidate, parse_candidate
from campaigns.importers.formats.key_sequences import build_named_candidate
from campaigns.importers.formats.prose_exits import find_exits
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import ImportedRoom, ImportedTable, ImportResult
from campaigns.importers.text import join_unique

SECTION_PATTERN = re.compile(
    r"\b(?:wandering|random encounters?|encounter table|encounters|rumou?rs)\b"
    r"|^(?:level|floor|appendix|conclu|aftermath|epilogue|credits|licen[sc]e|background|introduction)",
    re.I,
)
LEVEL_PATTERN = re.compile(r"\b(?:(?:sub-?)?level|floor|storey|deck|basement)\b", re.I)
ENTRANCE_PATTERN = re.compile(r"(?:the |main )?(?:entrance|entry)\b", re.I)
BODY_LEVEL = 7  # the heading level of a key that is not a heading


def parse_room_key(document: Document, groups: list[list[KeyCandidate]], options: ImportOptions) -> ImportResult:
    blocks = document.blocks
    group_indexes = {key.block.index: index for index, group in enumerate(groups) for key in group}
    keys = apply_room_corrections(blocks, groups, options)
    limits.check_limit(len(keys), limits.MAX_ROOM_COUNT, "rooms and passages")
    if not keys:
        raise ImportFormatError("A dungeon needs at least one room.")
    result = ImportResult("dungeon", "room key")
    room_level = Counter(key.block.heading_level or BODY_LEVEL for key in keys).most_common(1)[0][0]
    site_blocks = blocks[: keys[0].block.index]
    level_names: dict[int, str] = {}
    sort_keys = {}
    level_name, group_index, order = "", -1, ("", 0, "")
    section_start = 0
    for key, next_key in pairwise([*keys, KeyCandidate(block=Block(index=len(blocks)))]):
        headings = [block.plain_text for block in site_blocks[section_start:] if block.heading_level]
        section_start = len(site_blocks)
        is_restart = group_indexes.get(key.block.index, group_index) != group_index
        group_index = group_indexes.get(key.block.index, group_index)
        if level_heading := next(filter(LEVEL_PATTERN.search, reversed(headings)), ""):
            level_name = level_heading
        elif is_restart and len(groups) > 1:
            level_name = level_names.get(group_index) or "".join(headings[-1:])
        if is_restart and group_index not in level_names and len(groups) > 1:
            is_usable = level_name and level_name not in level_names.values()
            level_name = level_names[group_index] = level_name if is_usable else f"Level {len(level_names) + 1}"

        body = blocks[key.block.index + 1 : next_key.block.index]
        is_last = next_key.block.index == len(blocks)
        stop = next(
            (index for index, block in enumerate(body) if ends_room(block, room_level, is_last, options)), len(body)
        )
        site_blocks += body[stop:]
        room = build_room(key, body[:stop], options)
        room.level_name = level_name
        result.rooms.append(room)
        result.tables += find_room_tables(room, body[:stop], options, result.warnings)
        order = (key.numbering + key.prefix, key.first_number, key.suffix) if key.key else order
        sort_keys[key.block.index] = group_index, order
    if document.page_count:
        # On a page, keys are placed around the map instead of in order.
        result.rooms.sort(key=lambda room: sort_keys[room.block_indexes[0]])

    room_tables, result.tables = result.tables, []
    area_text.build_site_text(result, site_blocks, options)
    result.tables += room_tables
    for (_, key_text), count in Counter((room.level_name, room.key) for room in result.rooms).items():
        if count > 1 and key_text:
            result.warnings.append(f"More than one room has the key {key_text}. Exits to it go to the first.")
    if document.page_count:
        result.warnings += find_missing_keys(keys)
    add_exits(result)
    entrances = (index for index, room in enumerate(result.rooms) if ENTRANCE_PATTERN.match(room.name))
    set_entrance(result, next(entrances, 0))
    return result


def find_missing_keys(keys: list[KeyCandidate]) -> list[str]:
    numbers = {
        number
        for key in keys
        if key.numbering == "digits" and not key.prefix
        for number in range(key.first_number, key.last_number + 1)
    }
    missing = [
        str(number) for number in range(min(numbers, default=0), max(numbers, default=0)) if number not in numbers
    ]
    return [f"The keys skip {format_list(missing)}. Look for that text in the room before."] * (0 < len(missing) <= 10)


def apply_room_corrections(
    blocks: list[Block], groups: list[list[KeyCandidate]], options: ImportOptions
) -> list[KeyCandidate]:
    """Return the keys in document order, with those that the GM added and without those that the GM removed."""
    keys = {key.block.index: key for group in groups for key in group}
    for index, is_start in options.room_starts.items():
        if not is_start:
            keys.pop(index, None)
        elif index in range(len(blocks)) and index not in keys and not blocks[index].cells:
            keys[index] = parse_candidate(blocks[index]) or build_named_candidate(blocks[index])
    return [keys[index] for index in sorted(keys)]


def ends_room(block: Block, room_level: int, is_last_room: bool, options: ImportOptions) -> bool:
    """A heading at the rooms' level is often a monster's, and then belongs to the room above it."""
    if options.room_starts.get(block.index) is False or block.is_quoted:
        return False
    text = block.plain_text
    if not block.heading_level:
        return block.is_detached or (room_level == BODY_LEVEL and area_text.is_table_title(block))
    if block.heading_level == room_level and not text[:1].isdigit():
        return is_last_room or block.is_detached or bool(SECTION_PATTERN.search(text))
    return block.heading_level < room_level or block.is_detached


def build_room(key: KeyCandidate, body: list[Block], options: ImportOptions) -> ImportedRoom:
    room = ImportedRoom(key=key.key, name=key.name or f"Room {key.key}".strip())
    room.block_indexes = [block.index for block in (key.block, *body)]
    area_text.fill_area_text(
        room, [replace(key.block, text=key.text, heading_level=0, is_quoted=False), *body], options
    )
    return room


def find_room_tables(
    room: ImportedRoom, body: list[Block], options: ImportOptions, warnings: list[str]
) -> list[ImportedTable]:
    """Return the rollable tables in a room's text. They also stay in its notes."""
    body = [block for block in body if not options.dropped.get(block.index)]
    tables = area_text.find_site_tables(body, options, warnings)
    for table in tables:
        table.name = table.name or room.name
    return tables


def add_exits(result: ImportResult) -> None:
    result.exits = find_exits(result.rooms)
    if result.exits:
        result.warnings.append("The exits were worked out from the text. Check them against your map.")
    # A secret door is described on one side, but can be found from both.
    for exit_ in result.exits:
        if exit_.is_secret and not exit_.is_doubtful and exit_.to_index is not None:
            answers = result.rooms[exit_.to_index].answers
            answers["hidden"] = join_unique([*answers.get("hidden", "").split("\n"), "There is a secret way out."])
