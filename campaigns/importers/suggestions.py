"""Finds the sentences of a room's key that bear on each question."""

import re

from msgspec import Struct

from campaigns.importers.text import split_sentences, strip_markup

TRAP_SYNTAX = (
    r"(?:booby-?)?traps?(?! ?door)|trapped(?! (?:in|inside|here|within|under|between|by))|trip ?wires?"
    r"|pressure[- ](?:plates?|sensitive)|deadfall|(?:spiked|covered|hidden|concealed) pit|pit ?falls?"
    r"|poison(?:ed|ous)? (?:needles?|darts?|gas|spikes?)"
)
HIDDEN_SYNTAX = (
    r"secret(?:ed)?|hidden|conceal(?:ed|s|ing)?|hides|hid|stashed|tucked|disguised|illusory|cache"
    r"|buried (?:in|under|beneath)"
    r"|false (?:bottom|wall|floor|panel|back|door)|loose (?:stone|flagstone|brick|floorboard|board|tile)"
    r"|search(?:ed|ing|es)?\b.{0,60}\b(?:reveals?|finds?|found|uncovers?|yields?|turns? up)|if searched"
)
MAGIC_SYNTAX = (
    r"magic(?:al|ally)?|enchant\w+|cursed?|potions?|scrolls? of|spell ?(?:scroll|book)s?|wands?|arcane|teleport\w*"
    r"|(?:ring|staff|rod|amulet|cloak|boots) of [a-z]+(?:ion|ity|ing|ance)|runes?|glyphs?|illusion|animated|portal"
)
CREATURE_SYNTAX = (
    r"goblins?|orcs?|kobolds?|ogres?|trolls?|ghouls?|skeletons|zombies?|wights?|wraiths?|ghosts?|spect(?:re|er)s?"
    r"|vampires?|mumm(?:y|ies)|lich|demons?|devils?|dragons?|spiders?|rats|wolves|bandits?|cultists?|gnolls?|bugbears?"
    r"|hobgoblins?|golems?|oozes?|slimes?|mimics?|elementals?|gargoyles?|harp(?:y|ies)|minotaurs?|lizard ?(?:men|folk)"
    r"|guards|undead|monsters?|swarms?|stirges?|giant [a-z]+s"
)
ATTACK_SYNTAX = r"attack(?:s|ing)?|ambush\w*|lurk\w*|hostile|will (?:fight|kill|defend)|pounces?|devours?"
STATISTICS_SYNTAX = r"(?:HD|AC|CR|hp):? ?\d+|\d+ ?(?:HD|hp)"
HARM_SYNTAX = r"\d+(?:d\d+)?(?:\+\d+)?(?: [a-z]+){0,3} (?:damage|dmg)|save (?:vs?|versus|or|against)|saving throw"
REMAINS_SYNTAX = (
    r"remains of|corpses?|carcass(?:es)?|dead (?:bod(?:y|ies)|[a-z]+ lies?)|bod(?:y|ies) of|dying"
    r"|blood ?(?:stains?|stained)"
    r"|(?:fresh|dried|pool of|trail of) blood|recent(?:ly)?|fresh(?:ly)?|still (?:warm|wet|smoking|smould?ering)"
    r"|signs of|ransacked|looted|slain|(?:hours?|days?|weeks?) ago"
)
TRACKS_SYNTAX = r"tracks|(?:foot|paw|hoof|boot) ?prints?|droppings|spoor|(?:drag|claw|scorch|scratch) marks"
QUESTION_SYNTAX = {
    "hidden": HIDDEN_SYNTAX,
    "recent": f"{REMAINS_SYNTAX}|{TRACKS_SYNTAX}",
    "tracks": f"{TRACKS_SYNTAX}|recent(?:ly)?|patrol\\w*|pass(?:es|ed)? through",
    "safe": r"disarm\w*|disabl\w+|deactivat\w+|bypass\w*|barricad\w+|safe(?:ly)? (?:to|place|spot)"
    r"|can be (?:barred|avoided|bribed|appeased)",
    "shelter": r"shelter\w*|camp ?site|inn|huts?|cabins?|overhang|lodging|dry cave",
    "help": r"springs?|fresh water|edible|herbs?|berries|supplies|provisions|rations|heal\w+|guide|ferry"
    r"|sells?|will (?:help|trade)",
    "danger": f"{ATTACK_SYNTAX}|{STATISTICS_SYNTAX}|{CREATURE_SYNTAX}|{TRAP_SYNTAX}|{HARM_SYNTAX}",
    "subtle": f"{TRAP_SYNTAX}|ambush\\w*|lurk\\w*|lies? in wait|camouflaged|invisible|mimics?"
    r"|poisoned|unstable|by surprise",
    "magic": MAGIC_SYNTAX,
}
QUESTION_PATTERNS = {question: re.compile(rf"\b(?:{syntax})\b", re.I) for question, syntax in QUESTION_SYNTAX.items()}
TRAP_PATTERN = re.compile(rf"\b(?:{TRAP_SYNTAX})\b", re.I)
STATISTICS_PATTERN = re.compile(rf"\b(?:{STATISTICS_SYNTAX})\b", re.I)
NEGATION_PATTERN = re.compile(r"\b(?:no|not|nothing|non|never|isn.t|aren.t|without)(?: \w{1,12})?[ -]$", re.I)
DC_SYNTAX = r"DC:? ?\d{1,2}"
KEY_REFERENCE_SYNTAX = (
    r"(?:(?:rooms?|areas?|hex(?:es)?|locations?) #?|#)[A-Z]?\d{1,4}[a-z]?(?:(?:, | and |[-–])[A-Z]?\d{1,4}[a-z]?\b)*"
)
REDACTIONS = [
    (rf" ?[(\[](?:[^()\[\]]{{0,120}}\b(?:{DC_SYNTAX}|{STATISTICS_SYNTAX}|see )[^()\[\]]{{0,120}})[)\]]", ""),
    (rf" ?[(\[](?:[a-z]+ )?(?:{KEY_REFERENCE_SYNTAX}|[A-Z]?\d{{1,4}}[a-z]?)[)\]]", ""),
    (rf"\b{DC_SYNTAX} to \w+(?: (?:and|or) \w+)?[,;]?(?=$|[ .])(?! (?:the|a|an|it)\b)", ""),
    (rf"\b{DC_SYNTAX}\b ?", ""),
    (rf"(?<!\w){KEY_REFERENCE_SYNTAX}(?!\w)", "another area"),
    (r"\b(to|into|onto|in|from|on) [A-Z]?\d{1,4}[a-z]?(?=$|[,;)]|\.(?!\d))", r"\1 another area"),
    (r" +(?=[ ,;.])|[:;, ]+$", ""),
]
REDACTION_PATTERNS = [(re.compile(syntax, re.I), replacement) for syntax, replacement in REDACTIONS]


class Suggestion(Struct, frozen=True):
    sentence: str  # as it reads in the rendered key
    answer: str  # without key numbers, DCs and statistics


def redact_sentence(sentence: str) -> str:
    """Remove from plain text what only the GM should see: key numbers, DCs and statistics."""
    for pattern, replacement in REDACTION_PATTERNS:
        sentence = pattern.sub(replacement, sentence)
    return sentence.strip()


def split_plain_sentences(markdown: str) -> list[str]:
    """Return the sentences of `markdown` as plain text, without its headings and tables."""
    lines = (line.strip() for line in markdown.split("\n"))
    prose = [
        re.sub(r"^(?:> ?)*(?:[-*+] |\d{1,3}[.)] )?", "", line) for line in lines if not line.startswith(("#", "|"))
    ]
    return split_sentences("\n".join(map(strip_markup, prose)))


def filter_sentences(pattern: re.Pattern[str], sentences: list[str]) -> list[str]:
    """Return the sentences in which `pattern` occurs without a negation before it."""
    return [
        sentence
        for sentence in sentences
        if any(not NEGATION_PATTERN.search(sentence[: match.start()][-30:]) for match in pattern.finditer(sentence))
    ]


def find_suggestions(key_markdown: str) -> dict[str, list[Suggestion]]:
    """Return suggestions by question id, in the key's order. A question on which the key is silent is absent."""
    sentences = split_plain_sentences(key_markdown)
    return {
        question_id: [Suggestion(sentence, redact_sentence(sentence)) for sentence in matches]
        for question_id, pattern in QUESTION_PATTERNS.items()
        if (matches := filter_sentences(pattern, sentences))
    }
