"""Parses each block that starts like a room key. `key_sequences` decides which of them are rooms."""

import re
import unicodedata
from typing import Literal, get_args

from msgspec import Struct

from campaigns.importers.document import Block
from campaigns.importers.formats.prose_exits import ROOM_WORD_SYNTAX
from campaigns.importers.text import strip_markup

type Numbering = Literal["digits", "letters", "roman", "words"]

NUMBER_WORDS = [
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
]
ROMAN_NUMERALS = [
    "X" * tens + units for tens in range(4) for units in ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
]
SINGLE_KEY_SYNTAX = r"(?:[A-Z]{1,2}-?|[a-ce-z])?[0-9]{1,4}(?:\.[0-9]{1,2}(?![0-9]))?(?:[A-Za-z](?![A-Za-z0-9]))?"
KEY_PATTERN = re.compile(
    r"(?:[-+•▪●■] ?)?(?:(?P<word>[^\W\d_]{3,12}\.?) (?:no\. ?)?)??(?P<opener>[#(\[])?"
    rf"(?:(?P<digits>{SINGLE_KEY_SYNTAX}(?:(?:[-–]| ?[,&/+] ?| and | [-–] (?=\d+[.):]))"
    rf"(?:{SINGLE_KEY_SYNTAX}|[a-z](?=[.):]))){{0,9}})"
    rf"|(?P<letters>[A-Za-z](?:(?:[-–]| ?[,&] ?)[A-Z]){{0,5}})|(?P<roman>[IVX]{{2,7}})"
    rf"|(?P<words>(?i:{'|'.join(NUMBER_WORDS)})))"
    r"(?:(?P<mark> ?(?:\.\)|\.-|\):|[.):\]](?!\d)|[-–—](?= )|[–—]|(?<=\d)-(?=[A-Z][a-z ])|[|•·]))|(?= )|$) ?"
)
# As in "**Gatehouse (3)**".
TRAILING_KEY_PATTERN = re.compile(
    r"\*\*([^*(\[\d]{3,60})(?:\*\* )?[(\[](?:(?i:room|area) |#)?([A-Z]?\d{1,3}[a-z]?)[)\]][.:]?(?:\*\*)?[.:]?(?= |$)"
)
DIGIT_KEY_PATTERN = re.compile(r"([A-Za-z]{0,2}-?|\d+\.)(\d+)([A-Za-z]?)")
ROOM_WORD_PATTERN = re.compile(rf"{ROOM_WORD_SYNTAX}|rm\.?|raum|salle|sala|stanza", re.I)
NON_ROOM_WORD_PATTERN = re.compile(
    r"level|floor|table|page|chapter|day|week|step|part|appendix|round|turn|phase|act|figure|fig\.|map|option|rule|roll"
    r"|tier|version|session|hex|and|the|for|with|are|has|see|about|from|takes?|deals?|contains?|handout|question|note",
    re.I,
)
CIRCLED_NUMBER_PATTERN = re.compile(r"[①-⒛❶-➓⓫-⓾]")
NAME_END_PATTERN = re.compile(r": |[:.]$|(?<!\bSt)(?<!\bMt)(?<!\bDr)[.!?] | [-–—] |[–—]")
MAX_NAME_WORD_COUNT = 6


class KeyCandidate(Struct, kw_only=True):
    block: Block
    key: str = ""
    name: str = ""
    text: str = ""  # Markdown: the rest of the block
    word: str = ""  # such as "Room"
    mark: str = ""  # the punctuation around the key
    numbering: Numbering = "digits"
    prefix: str = ""  # "B" of "B12a"
    first_number: int = 0
    last_number: int = 0
    suffix: str = ""  # "a" of "B12a"
    word_count: int = 0  # of its text up to the next candidate
    score: float = 0

    @property
    def has_room_word(self) -> bool:
        return bool(ROOM_WORD_PATTERN.fullmatch(self.word))

    @property
    def is_count(self) -> bool:
        """Whether it reads like "3 orcs"."""
        return not self.mark and not self.word and (self.name or self.text.lstrip("*"))[:1].islower()

    @property
    def is_emphasized(self) -> bool:
        return bool(self.block.heading_level) or self.block.text.lstrip("-+• ").startswith("**")


def parse_candidate(block: Block) -> KeyCandidate | None:
    markdown = block.text.removeprefix("* ")
    if circled := CIRCLED_NUMBER_PATTERN.match(markdown.lstrip("*")):
        markdown = markdown.replace(circled[0], f"{unicodedata.numeric(circled[0]):.0f}. ", 1)
    trailing = TRAILING_KEY_PATTERN.match(f"**{markdown}**" if block.heading_level else markdown)
    if trailing and not markdown.lstrip("*")[0].isdigit():
        title = f"{trailing[2]}. {trailing[1].strip()}"
        markdown = title if block.heading_level else f"**{title}** {markdown[trailing.end() :]}"
    match = KEY_PATTERN.match(re.sub(r"[*_]", "", markdown[:120]))
    if not match or NON_ROOM_WORD_PATTERN.fullmatch(match["word"] or ""):
        return None
    numbering: Numbering = next(name for name in get_args(Numbering.__value__) if match[name])
    candidate = KeyCandidate(block=block, key=match[numbering], word=match["word"] or "", numbering=numbering)
    candidate.mark = (match["opener"] or "") + (match["mark"] or "").strip()
    needs_mark = numbering != "digits" or bool(candidate.word)
    if needs_mark and not (candidate.mark or candidate.has_room_word or candidate.is_emphasized):
        return None
    is_sentence_end = candidate.word.endswith(".") and not candidate.has_room_word and numbering != "digits"
    if is_sentence_end or (candidate.word and not candidate.word[0].isupper()):
        return None
    set_numbers(candidate)
    candidate.name, candidate.text = split_name(skip_plain_characters(markdown, match.end()), bool(block.heading_level))
    return candidate


def set_numbers(candidate: KeyCandidate) -> None:
    key = candidate.key
    if candidate.numbering == "digits":
        parts = DIGIT_KEY_PATTERN.findall(key) if "." not in key else re.findall(r"(\w+\.)(\d+)([A-Za-z]?)", key)
        parts = parts or DIGIT_KEY_PATTERN.findall(key)
        candidate.prefix, candidate.suffix = parts[0][0].upper(), parts[0][2].lower()
        numbers = [int(parts[0][1]), int(parts[-1][1])]
    elif candidate.numbering == "letters":
        numbers = [ord(letter) - ord("A") + 1 for letter in (key[0].upper(), key[-1].upper())]
    elif candidate.numbering == "roman":
        numbers = [ROMAN_NUMERALS.index(key) if key in ROMAN_NUMERALS else 0] * 2
    else:
        numbers = [NUMBER_WORDS.index(key.lower()) + 1] * 2
    candidate.first_number, candidate.last_number = numbers[0], max(numbers)


def skip_plain_characters(markdown: str, count: int) -> str:
    """Remove `count` characters other than emphasis marks from the start of `markdown`, and keep it balanced."""
    end = 0
    while count and end < len(markdown):
        count -= markdown[end] not in "*_"
        end += 1
    open_marks = ""
    for marks in re.findall(r"\*+|_+", markdown[:end]):
        open_marks = open_marks.removesuffix(marks) if open_marks.endswith(marks) else open_marks + marks
    rest = markdown[end:].lstrip()
    return rest.removeprefix(open_marks).lstrip(" .:") if rest.startswith(open_marks) else open_marks + rest


def split_name(markdown: str, is_heading: bool) -> tuple[str, str]:
    """Split the text after a key into the room's name, which may be empty, and the start of its body."""
    markdown = markdown.lstrip("-–—: ")
    if is_heading:
        return strip_markup(markdown).rstrip(":"), ""
    emphasis = re.match(r"(\*{1,3})([^*]{1,80})\1(?!\*)([.:]?)", markdown)
    if emphasis and (emphasis[3] or not markdown[emphasis.end() :].lstrip()[:1].islower()):
        return strip_markup(emphasis[2]).rstrip(" .:-–—"), markdown[emphasis.end() :].lstrip("-–—: ")
    name, rest = [*NAME_END_PATTERN.split(markdown, maxsplit=1), ""][:2]
    is_sentence = not rest and markdown.endswith(".") and len(name.split()) > 3
    if len(name.split()) > MAX_NAME_WORD_COUNT or is_sentence or name.count("*") % 2 or name.count("**") % 2:
        return "", markdown
    return strip_markup(name), rest
