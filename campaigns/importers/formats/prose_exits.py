"""Infers exits from the prose of a room key."""

import re
from collections.abc import Iterator

from campaigns.engine.dungeon.state import ExitKind
from campaigns.importers import limits
from campaigns.importers.result import ImportedExit, ImportedRoom
from campaigns.importers.text import split_sentences, strip_markup

KEY_SYNTAX = r"[A-Za-z]{0,2}[0-9]{1,4}(?:\.[0-9]{1,2}(?![0-9]))?(?:[A-Za-z](?![A-Za-z0-9]))?"
KEY_LIST_SYNTAX = rf"{KEY_SYNTAX}(?:(?:, |,? and |,? or | & ){KEY_SYNTAX}){{0,8}}"
ROOM_WORD_SYNTAX = r"(?:rooms?|areas?|chambers?|caves?|caverns?|locations?|cells?|halls?|zones?)"
# A bare number is a room only if no noun follows it: "to 3." is one, and "to 3 goblins" is not.
NO_NOUN_SYNTAX = r"(?=$|[,;:)]|\.(?!\d)| [(–—-]| (?:and|or|via|through|by|in|at|on|to|is|which|where|below|above)\b)"
PREPOSITION_SYNTAX = r"\b(?:to|into|onto|on|from|towards?|connects(?: with)?|joins|reaches|enters)"
REFERENCE_PATTERN = re.compile(
    rf"{PREPOSITION_SYNTAX} (?:the )?(?:{ROOM_WORD_SYNTAX} #?|#)({KEY_LIST_SYNTAX}|(?-i:[A-Z]))(?!\w)"
    rf"|(?:{PREPOSITION_SYNTAX} |[→>] ?)\(?({KEY_LIST_SYNTAX}){NO_NOUN_SYNTAX}"
    rf"|(?:door|stairs|passage|north|south|east|west|\b(?:to|into)(?: [\w'’-]{{1,20}}){{1,4}}):? "
    rf"\((?:see )?(?:{ROOM_WORD_SYNTAX} )?#?({KEY_SYNTAX})\)",
    re.I,
)
LISTED_KEY_PATTERN = re.compile(rf"(?<![\w.])({KEY_SYNTAX}){NO_NOUN_SYNTAX}")
NAME_REFERENCE_PATTERN = re.compile(r"\b(?:to|into|onto|from) (?=((?:[\w'’-]{1,30} ?){1,6}))", re.I)
EXIT_LIST_PATTERN = re.compile(r"(?:[-*+•] )?(?:exits?|connections?|connects to|leads to|doors?) ?:", re.I)
EXIT_KINDS: dict[str, ExitKind] = {
    **dict.fromkeys(["trapdoor", "door", "gate", "hatch"], "door"),
    **dict.fromkeys(["archway", "arch"], "arch"),
    **dict.fromkeys(["stair", "steps", "ladder", "shaft", "chute"], "stairs"),
    **dict.fromkeys(["tunnel", "passage", "corridor", "hallway", "bridge", "opening", "crawlway"], "open"),
    "portcullis": "portcullis",
}
EXIT_NOUN_PATTERN = re.compile(rf"\b({'|'.join(EXIT_KINDS)})(?:s|way|case)?\b", re.I)
MOVEMENT_PATTERN = re.compile(
    r"\b(?:exits?|leads?|leading|opens|connect(?:s|ed|ing)?|reached|descends?|north|south|east|west)\b", re.I
)
MENTION_PATTERN = re.compile(
    r"\bkeys? (?:\w+ ){0,3}(?:to|for|opens|that|unlocks)\b|\b(?:unlocks|hear[ds]?|alerts?|noise|sounds?|reinforcements"
    r"|identical|similar|same as|lever|password|clue|taken|stolen|belongs?|flees?|retreats?|runs? (?:off|away))\b",
    re.I,
)
SECRET_PATTERN = re.compile(
    r"\b(?:secret|hidden|hides?|conceal\w*|disguised?|illusory|illusion\w*|camouflaged|invisible|unseen"
    r"|false (?:wall|floor|panel|back)|search\w*)\b",
    re.I,
)
DOUBT_PATTERN = re.compile(
    r"\b(?:behind|beneath|under(?:neath)?|cover(?:ed|s|ing)|obscure[ds]|buried|masked|reveal\w*|uncover\w*|discover\w*"
    r"|notic\w+|spot\w*|found|finds?|(?:bricked|walled|plastered|painted) (?:up|over)|swings? (?:aside|out)|slides?"
    r"|pivots?|rotates?|DC ?\d+|perception|investigation)\b",
    re.I,
)
CLAUSE_END_PATTERN = re.compile(r"(?:[;,]| and)(?= (?![A-Za-z]{0,2}\d))")
ANAPHORA_PATTERN = re.compile(r"(?:It|This|They|These|Beyond|Behind it)\b")
KEY_RANGE_PATTERN = re.compile(r"([a-z]*)(\d+)(?:-[a-z]*(\d+))?")


def normalize_key(key: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", key.replace("–", "-").replace(" ", "").lower())


def expand_key(key: str) -> Iterator[str]:
    """Yield `key`, and each key in it if it is a range or a list."""
    yield normalize_key(key)
    for part in re.split(r"[,&/+]|and", normalize_key(key)):
        if match := KEY_RANGE_PATTERN.fullmatch(part):
            numbers = range(int(match[2]), int(match[3] or match[2]) + 1)[:50]
            yield from (f"{match[1]}{number}" for number in numbers)


def describes_exit(sentence: str) -> bool:
    has_exit_word = EXIT_NOUN_PATTERN.search(sentence) or MOVEMENT_PATTERN.search(sentence)
    return bool(has_exit_word) and not MENTION_PATTERN.search(sentence)


def has_exit_reference(sentence: str) -> bool:
    return bool(EXIT_LIST_PATTERN.match(sentence) or (REFERENCE_PATTERN.search(sentence) and describes_exit(sentence)))


class RoomIndex:
    """Resolves keys and names to room indexes. Rooms on `level_name` take precedence."""

    def __init__(self, rooms: list[ImportedRoom], level_name: str) -> None:
        self.by_key: dict[str, int] = {}
        self.by_name: dict[str, int] = {}
        for index, room in sorted(enumerate(rooms), key=lambda pair: pair[1].level_name != level_name):
            for key in expand_key(room.key):
                self.by_key.setdefault(key, index)
            self.by_name.setdefault(room.name.lower().removeprefix("the "), index)

    def find_targets(self, clause: str, is_in_list: bool) -> list[int]:
        keys = [
            key
            for groups in REFERENCE_PATTERN.findall(clause)
            for key in re.findall(rf"{KEY_SYNTAX}|^[A-Z]$", "".join(groups))
        ]
        keys += LISTED_KEY_PATTERN.findall(clause) if is_in_list else []
        indexes = [self.by_key[key] for key in map(normalize_key, keys) if key in self.by_key]
        for phrase in NAME_REFERENCE_PATTERN.findall(clause) if not indexes else []:
            words = phrase.lower().removeprefix("the ").split()
            prefixes = (" ".join(words[:length]) for length in range(len(words), 0, -1))
            indexes += [self.by_name[prefix] for prefix in prefixes if prefix in self.by_name][:1]
        return list(dict.fromkeys(indexes))


def find_exits(rooms: list[ImportedRoom]) -> list[ImportedExit]:
    room_indexes = {level_name: RoomIndex(rooms, level_name) for level_name in {room.level_name for room in rooms}}
    exits: dict[frozenset[int], ImportedExit] = {}
    for index, room in enumerate(rooms):
        text = f"{room.name.partition('(')[2].rstrip(')')}\n{room.description}\n{room.notes}"
        for target, phrase in find_exit_phrases(text, room_indexes[room.level_name]):
            if target == index:
                continue
            exit_ = exits.setdefault(frozenset((index, target)), ImportedExit(index, target, source_text=phrase))
            is_certain = bool(SECRET_PATTERN.search(phrase))
            if (is_certain or DOUBT_PATTERN.search(phrase)) and (exit_.is_doubtful or not exit_.is_secret):
                exit_.from_index, exit_.to_index, exit_.source_text = index, target, phrase
                exit_.is_secret, exit_.is_doubtful = True, not is_certain
            if not exit_.name and (noun := EXIT_NOUN_PATTERN.search(phrase)):
                exit_.name = "Stairs" if noun[1].lower() == "stair" else noun[1].capitalize()
                exit_.kind = EXIT_KINDS[noun[1].lower()]
        limits.check_limit(len(exits), limits.MAX_EXIT_COUNT, "exits")
    return list(exits.values())


def find_exit_phrases(markdown: str, room_index: RoomIndex) -> Iterator[tuple[int, str]]:
    """Yield each room that `markdown` has an exit to, with the words that describe that exit."""
    is_in_list = False
    previous_sentence = ""
    for line in filter(None, map(strip_markup, markdown.split("\n"))):
        is_list_title = EXIT_LIST_PATTERN.match(line) or line.lstrip("# ").lower() == "exits"
        is_in_list = bool(is_list_title) or (is_in_list and line[0] in "-*+•")
        sentences = split_sentences(line)
        for sentence, next_sentence in zip(sentences, [*sentences[1:], ""], strict=True):
            if is_in_list or describes_exit(sentence):
                before = previous_sentence if refers_back(sentence, previous_sentence) else ""
                after = next_sentence if refers_back(next_sentence, sentence) else ""
                for target, phrase in split_exit_clauses(sentence, is_in_list, room_index):
                    yield target, f"{before[-300:]} {phrase[-500:]} {after[:300]}".strip()
            previous_sentence = sentence


def refers_back(sentence: str, previous_sentence: str) -> bool:
    """Detect one exit in two sentences: "A secret door is behind the altar. It leads to 4."."""
    noun = EXIT_NOUN_PATTERN.search(sentence)
    is_same_noun = noun and re.match(r"The\b", sentence) and noun[1].lower() in previous_sentence.lower()
    return bool(ANAPHORA_PATTERN.match(sentence) or is_same_noun)


def split_exit_clauses(sentence: str, is_in_list: bool, room_index: RoomIndex) -> Iterator[tuple[int, str]]:
    clauses = CLAUSE_END_PATTERN.split(sentence)
    targets = [room_index.find_targets(clause, is_in_list) for clause in clauses]
    start = 0
    for index, clause_targets in enumerate(targets):
        if clause_targets:
            is_last = not any(targets[index + 1 :])
            tail = [clause for clause in clauses[index + 1 :] if is_last and not EXIT_NOUN_PATTERN.search(clause)]
            yield from ((target, ",".join([*clauses[start : index + 1], *tail]).strip()) for target in clause_targets)
            start = index + 1
