"""Finds a document's room keys: the numbered sequence, in one repeated style, that reads most like rooms."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import fmean

from msgspec import Struct

from campaigns.importers.document import Block, Document
from campaigns.importers.formats.area_text import TABLE_TITLE_PATTERN, find_run_in_table_title
from campaigns.importers.formats.key_candidates import KeyCandidate, parse_candidate, split_name
from campaigns.importers.formats.prose_exits import RoomIndex, find_exit_phrases, has_exit_reference
from campaigns.importers.formats.rolls import compute_die_range, find_dice
from campaigns.importers.formats.table_lists import is_title
from campaigns.importers.result import ImportedRoom
from campaigns.importers.text import split_sentences

PLACE_PATTERN = re.compile(
    r"\b(?:\w{0,10}(?:room|hall|chamber|house|yard)|entrance|entry\w*|cave|cavern|crypt|corridor|cell|cellar|vault|tomb"
    r"|shrine|chapel|kitchen|library|barracks|stair\w*|gate|lair|armou?ry|treasury|office|tunnel|temple|passage\w*"
    r"|tower|bridge|pit|pool|garden|quarters|study|lab\w*tory|gallery|stor(?:e|age)|door|pantry|prison|sanctum|foyer"
    r"|landing|grotto|well|shaft|workshop|forge|stable|den|nest|alcove|balcony|attic|lodge|porch)s?\b",
    re.I,
)
LOCATIONS_TITLE_PATTERN = re.compile(r"(?:[\w']{1,20} ){0,2}(?:locations|rooms|areas|key):?", re.I)
LICENCE_PATTERN = re.compile(r"\bOpen Game|\bLicen[sc]e\b|\bcopyright\b", re.I)
ONE_PAGE_NOTE_PATTERN = re.compile(r"\bwith (?:a|two|three|four) keyholes?\b|\b(?:rear|back) entrance\b")
RUN_IN_NAME_PATTERN = re.compile(r"\*\*|[A-Z][A-Z'’ -]{3,40}[:.–—]")
MAX_SKIPPED_KEY_COUNT = 3
MAX_OPEN_SEQUENCE_COUNT = 12
MAX_SCORED_BLOCK_COUNT = 12


class KeySequence(Struct, eq=False):
    """Candidates in one style whose numbers ascend."""

    candidates: list[KeyCandidate]
    signature: tuple[object, ...]
    is_table: bool = False  # its caption names a die or a kind of table
    die_maximum: int = 0

    @property
    def score(self) -> float:
        total = sum(candidate.score for candidate in self.candidates)
        return total * (0.1 if self.is_table else 1) * (1 if self.candidates[0].first_number <= 1 else 0.7)

    @property
    def mean_score(self) -> float:
        return fmean(candidate.score for candidate in self.candidates)


def find_candidates(document: Document) -> list[KeyCandidate]:
    blocks = document.blocks
    candidates = [candidate for block in blocks if (candidate := parse_candidate(block))]
    resolve_roman_numerals(candidates)
    ends = [candidate.block.index for candidate in candidates[1:]] + [len(blocks)]
    for candidate, end in zip(candidates, ends, strict=False):
        start = candidate.block.index + 1
        following = blocks[start : min(end, start + MAX_SCORED_BLOCK_COUNT)]
        stop = next((index for index, block in enumerate(following) if block.heading_level), len(following))
        body = " ".join([candidate.text, *(block.text for block in following[:stop])])
        candidate.word_count = len(body.split())
        candidate.score = compute_score(candidate, body)
    return candidates


def resolve_roman_numerals(candidates: list[KeyCandidate]) -> None:
    """I, V and X are letters unless the document has longer Roman numerals and lacks the preceding letter."""
    keys = {candidate.key for candidate in candidates}
    for candidate in candidates if "II" in keys else ():
        if candidate.key in ("I", "V", "X") and chr(ord(candidate.key) - 1) not in keys:
            candidate.numbering = "roman"
            candidate.first_number = candidate.last_number = {"I": 1, "V": 5, "X": 10}[candidate.key]


def compute_score(candidate: KeyCandidate, body: str) -> float:
    """Return the weight of evidence that `candidate` is a room."""
    if LICENCE_PATTERN.search(body[:400]) and not PLACE_PATTERN.search(candidate.name):
        return 0.05
    score = 0.3 + min(1.2, candidate.word_count / 25)
    score += 1 if PLACE_PATTERN.search(candidate.name) else 0.4 * bool(PLACE_PATTERN.search(body[:200]))
    score += 0.7 * candidate.is_emphasized + candidate.has_room_word + 0.5 * bool(candidate.prefix)
    score += any(map(has_exit_reference, split_sentences(body[:2000])))
    return score * (0.2 if candidate.is_count else 1)


def get_signature(candidate: KeyCandidate) -> tuple[object, ...]:
    is_marked = bool(candidate.mark or candidate.word or candidate.prefix)
    block = candidate.block
    word = "" if candidate.has_room_word and block.heading_level else candidate.word.lower()
    return (
        block.style or (bool(block.heading_level), candidate.is_emphasized),
        word,
        candidate.numbering,
        is_marked,
        candidate.is_count,
    )


def compute_distance(sequence: KeySequence, candidate: KeyCandidate) -> float | None:
    """Return how badly `candidate` continues `sequence`, or None if it cannot."""
    previous = sequence.candidates[-1]
    step = candidate.first_number - previous.last_number
    is_subroom = step == 0 and candidate.suffix > previous.suffix
    if not (is_subroom or 0 < step <= MAX_SKIPPED_KEY_COUNT + 1) or 0 < sequence.die_maximum <= previous.last_number:
        return None
    word_counts = sorted((previous.word_count + 5, candidate.word_count + 5))
    return (
        3 * max(0, step - 1)
        + 2 * (previous.mark != candidate.mark)
        + 2 * (previous.block.indent != candidate.block.indent)
        + (previous.block.heading_level != candidate.block.heading_level)
        + (len(sequence.candidates) > 1 and previous.block.has_gap != candidate.block.has_gap)
        + (word_counts[1] > 3 * word_counts[0]) / 2
        + (previous.block.index + 1 != candidate.block.index) / 4
    )


def build_sequences(candidates: list[KeyCandidate], blocks: list[Block]) -> list[KeySequence]:
    sequences_by_style: dict[object, list[KeySequence]] = defaultdict(list)
    for candidate in candidates:
        signature = get_signature(candidate)
        sequences = sequences_by_style[signature, candidate.prefix]
        options = [
            (distance, -sequence.candidates[-1].block.index, sequence)
            for sequence in sequences[-MAX_OPEN_SEQUENCE_COUNT:]
            if (distance := compute_distance(sequence, candidate)) is not None
        ]
        if options:
            sequence = min(options, key=lambda option: option[:2])[2]
            sequence.candidates.append(candidate)
            sequences.remove(sequence)
        else:
            sequence = start_sequence(candidate, signature, blocks)
        sequences.append(sequence)
    return [sequence for sequences in sequences_by_style.values() for sequence in sequences]


def start_sequence(candidate: KeyCandidate, signature: tuple[object, ...], blocks: list[Block]) -> KeySequence:
    sequence = KeySequence([candidate], signature)
    if candidate.block.heading_level or candidate.has_room_word:
        return sequence
    for block in reversed(blocks[max(0, candidate.block.index - 2) : candidate.block.index]):
        if parse_candidate(block):
            break
        text = block.plain_text
        is_caption = (is_title(block) and len(text) <= 80) or len(text.split()) <= 3
        last_sentence = " ".join(split_sentences(text)[-2 if text.endswith(":") else -1 :])
        dice = find_dice(text) if is_caption else find_dice(last_sentence) * ("roll" in last_sentence.lower())
        if dice or (is_caption and TABLE_TITLE_PATTERN.search(text)) or find_run_in_table_title(block):
            sequence.is_table = True
            sequence.die_maximum = max((compute_die_range(die)[1] for die in dice), default=0)
        if block.heading_level or sequence.is_table:
            break
    return sequence


def get_slots(candidate: KeyCandidate) -> set[tuple[str, int, str]]:
    numbers = range(candidate.first_number, candidate.last_number + 1)[:50]
    if re.search(r"[,&/+]|and", candidate.key):
        numbers = range(candidate.first_number, candidate.last_number + 1, max(1, len(numbers) - 1))
    return {(candidate.numbering + candidate.prefix, number, candidate.suffix) for number in numbers}


def find_key_groups(document: Document, is_required: bool) -> list[list[KeyCandidate]]:
    """Return the keys of each independently numbered level. With `is_required`, weak evidence is enough."""
    sequences = build_sequences(find_candidates(document), document.blocks)
    sequences.sort(key=lambda sequence: -sequence.score)
    primary = next((sequence for sequence in sequences if is_room_sequence(sequence, document)), None)
    if primary is None:
        if named := find_named_rooms(document.blocks, is_required and not (sequences and sequences[0].candidates[1:])):
            return [named]
        if not (is_required and sequences):
            return []
        primary = sequences[0]
    groups = [list(primary.candidates)]
    slots = [set().union(*map(get_slots, primary.candidates))]
    others = [sequence for sequence in sequences if sequence is not primary and not sequence.is_table]
    # A key in another style is accepted only next to an accepted key, so later passes can accept more.
    for sequence in sorted(others, key=lambda sequence: sequence.signature != primary.signature) * 2:
        if not sequence.candidates or is_nested_list(sequence, primary, groups):
            continue
        own_slots = set().union(*map(get_slots, sequence.candidates))
        index = next((index for index, used in enumerate(slots) if not used & own_slots), None)
        if index is not None and extends_group(sequence, primary, slots[index], groups[index]):
            groups[index] += sequence.candidates
            slots[index] |= own_slots
        elif index is None and is_another_level(sequence, primary):
            groups.append(list(sequence.candidates))
            slots.append(own_slots)
        elif index is None and sequence.signature == primary.signature and is_repeated_key(sequence):
            groups[0] += sequence.candidates
        else:
            continue
        sequence.candidates = []
    groups[0] += find_unordered_keys(others, groups, document.blocks)
    return sorted(groups, key=lambda group: min(candidate.block.index for candidate in group))


def find_unordered_keys(
    sequences: list[KeySequence], groups: list[list[KeyCandidate]], blocks: list[Block]
) -> list[KeyCandidate]:
    """Find keys that follow no numbering, such as "T:" for traps, and lists under a title such as "Other areas"."""
    first = groups[0][0]
    accepted = {key.block.index: key for group in groups for key in group}
    used_keys = {key.key for key in accepted.values()}
    sequences = [sequence for sequence in sequences if sequence.candidates]
    additions = [
        key
        for sequence in sequences
        if LOCATIONS_TITLE_PATTERN.fullmatch(blocks[sequence.candidates[0].block.index - 1].plain_text)
        and len(sequence.candidates) > 1
        and used_keys.isdisjoint(key.key for key in sequence.candidates)
        for key in sequence.candidates
    ]
    accepted |= {key.block.index: key for key in additions}
    candidates = sorted((key for sequence in sequences for key in sequence.candidates), key=lambda key: key.block.index)
    key_counts = Counter(key.key for key in candidates)
    for key in [*candidates, *reversed(candidates)]:
        has_same_style = key.block.style and (key.block.style, key.mark) == (first.block.style, first.mark)
        is_unique = key.key.isupper() and key.key not in used_keys and key_counts[key.key] == 1
        is_adjacent = key.block.index not in accepted and {key.block.index - 1, key.block.index + 1} & accepted.keys()
        # A plain letter between two keys is more often an item of a list in the first.
        if has_same_style and is_unique and is_adjacent and (key.is_emphasized or key.block.index < first.block.index):
            additions.append(key)
            accepted[key.block.index] = key
    return additions


def is_room_sequence(sequence: KeySequence, document: Document) -> bool:
    candidates, first = sequence.candidates, sequence.candidates[0]
    if sequence.is_table or sequence.mean_score < 0.2:
        return False
    if first.block.heading_level and (first.mark or first.word):
        return len(candidates) > 1 or first.numbering == "digits"
    if len(candidates) < 2:
        return False
    if first.has_room_word or (first.block.heading_level and first.first_number == 1):
        return True
    if not (first.mark or first.is_emphasized or first.prefix or document.page_count):
        return False
    is_wordy = fmean(candidate.word_count for candidate in candidates) >= 15 and len(candidates) > 2
    if is_wordy and (document.page_count or first.is_emphasized or first.prefix):
        return True
    texts = [block.text for block in document.blocks[first.block.index : candidates[-1].block.index + 3]]
    place_count = sum(bool(candidate.word_count and PLACE_PATTERN.search(candidate.name)) for candidate in candidates)
    exit_count = sum(any(map(has_exit_reference, split_sentences(text))) for text in texts)
    is_one_page_export = first.block.index > 1 and any(map(ONE_PAGE_NOTE_PATTERN.search, texts))
    return place_count * 2 >= len(candidates) or exit_count * 3 >= len(candidates) or is_one_page_export


def is_nested_list(sequence: KeySequence, primary: KeySequence, groups: list[list[KeyCandidate]]) -> bool:
    """Return whether `sequence` restarts at 1 between two keys of one sequence."""
    first, last = sequence.candidates[0], sequence.candidates[-1]
    return (
        first.first_number == 1
        and not first.suffix
        and first.prefix == primary.candidates[0].prefix
        and any(
            previous.block.index < first.block.index <= last.block.index < candidate.block.index
            and candidate.first_number == previous.last_number + 1
            and first.numbering == previous.numbering
            for previous, candidate in pairwise(groups[0])
        )
    )


def extends_group(
    sequence: KeySequence, primary: KeySequence, slots: set[tuple[str, int, str]], group: list[KeyCandidate]
) -> bool:
    first, last = sequence.candidates[0], sequence.candidates[-1]
    numbers = {number for series, number, _ in slots if series == first.numbering + first.prefix}
    gap = min((abs(number - end) for number in numbers for end in (first.first_number, last.last_number)), default=None)
    is_comparable = sequence.mean_score >= primary.mean_score / 2
    if sequence.signature == primary.signature:
        is_peer = gap is not None or first.block.heading_level == primary.candidates[0].block.heading_level
        if first.block.heading_level and first.mark and is_peer:
            return True
        if gap is None:
            return is_comparable and first.first_number <= 1
        return gap <= 1 or (is_comparable and (gap <= MAX_SKIPPED_KEY_COUNT or len(sequence.candidates) > 1))
    if gap is None:
        # Lettered and numbered keys can share a map.
        has_same_style = sequence.signature[:2] == primary.signature[:2] and first.key[0].isalnum()
        is_strong = sequence.mean_score >= 0.75 * primary.mean_score and len(sequence.candidates) > 1
        return has_same_style and is_strong and first.first_number == 1 and not first.key.islower()
    is_inside = bool(numbers) and min(numbers) <= first.first_number and last.last_number <= max(numbers)
    is_marked = bool(first.mark or first.word or first.is_emphasized or not group[0].mark)
    return gap <= 1 and is_marked and (is_comparable or (is_inside and sequence.mean_score >= 0.3))


def is_another_level(sequence: KeySequence, primary: KeySequence) -> bool:
    first = sequence.candidates[0]
    is_comparable = sequence.mean_score >= primary.mean_score * (0.45 if first.is_emphasized else 0.7)
    return (
        sequence.signature == primary.signature and first.first_number <= 1 < len(sequence.candidates) and is_comparable
    )


def is_repeated_key(sequence: KeySequence) -> bool:
    first = sequence.candidates[0]
    return bool(first.block.heading_level and first.mark) and (first.first_number > 1 or len(sequence.candidates) == 1)


def find_named_rooms(blocks: list[Block], is_required: bool) -> list[KeyCandidate]:
    """Find rooms that have no keys: the headings under "Locations", or titles in one style that read like rooms."""
    located: list[Block] = []
    section_level = room_level = 0
    groups: dict[object, list[KeyCandidate]] = defaultdict(list)
    for block in blocks:
        if block.heading_level and (not section_level or block.heading_level <= section_level):
            section_level, room_level = (
                block.heading_level * bool(LOCATIONS_TITLE_PATTERN.fullmatch(block.plain_text)),
                0,
            )
        elif block.heading_level and (not room_level or block.heading_level <= room_level):
            room_level = block.heading_level
            located.append(block)
        if (block.heading_level or RUN_IN_NAME_PATTERN.match(block.text)) and (
            candidate := build_named_candidate(block)
        ).name:
            groups[block.heading_level, block.style].append(candidate)
    if located:
        return list(map(build_named_candidate, located))
    for group in sorted(groups.values(), key=len, reverse=True):
        is_title_only = len(group) == 1 and group[0].block.heading_level == 1
        if (is_required and not is_title_only) or (len(group) > 1 and is_named_room_group(group, blocks)):
            return [candidate for candidate in group if not TABLE_TITLE_PATTERN.search(candidate.name)]
    return []


def build_named_candidate(block: Block) -> KeyCandidate:
    name, text = split_name(block.text, bool(block.heading_level))
    return KeyCandidate(block=block, name=name, text=text)


def is_named_room_group(group: list[KeyCandidate], blocks: list[Block]) -> bool:
    room_index = RoomIndex([ImportedRoom(name=candidate.name) for candidate in group], "")
    starts = [candidate.block.index for candidate in group]
    bodies = [
        blocks[start : min(end, start + MAX_SCORED_BLOCK_COUNT)] for start, end in pairwise([*starts, len(blocks)])
    ]
    exit_count = sum(any(find_exit_phrases("\n".join(block.text for block in body), room_index)) for body in bodies)
    has_tables = sum(any(block.cells or parse_candidate(block) for block in body) for body in bodies) * 2 > len(group)
    place_count = sum(bool(PLACE_PATTERN.search(candidate.name)) for candidate in group)
    return not has_tables and (exit_count * 3 >= len(group) or (len(group) > 2 and place_count * 2 >= len(group)))
