"""Creatures that stand for free text, so that hand-made and imported sites have play state without records."""

import re
from textwrap import shorten

from campaigns.engine.context import GameContext
from campaigns.engine.world.facts import AreaFacts
from campaigns.engine.world.state import Creature
from campaigns.engine.world.wording import NUMBER_WORDS

MAX_EXCERPT_LENGTH = 60
MARKUP_PATTERN = re.compile(r"[*_`#>\[\]\\]|^\s*[-+] ")
CLAUSE_END_PATTERN = re.compile(r"[.,:;!?](?:\s|$)|[(\n—–|]| (?:is|are|who|that|which) ")
COUNT_PATTERN = re.compile(r"(?P<number>[0-9]{1,3})|(?P<dice>[0-9])?d(?P<sides>[0-9]{1,2})")
COUNTS_BY_WORD = {word: number for number, word in enumerate(NUMBER_WORDS)} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
ABSENCE_PATTERN = re.compile(r"(?:none|nobody|no|nothing|empty|n/a)\b|\W*$", re.IGNORECASE)


def extract_excerpt(text: str) -> str:
    """Return the first clause of the Markdown `text`, or "" if it says that nobody is there."""
    clause = CLAUSE_END_PATTERN.split(MARKUP_PATTERN.sub("", text.strip()[:500]).strip(), maxsplit=1)[0]
    excerpt = shorten(clause, MAX_EXCERPT_LENGTH, placeholder="…")
    return "" if ABSENCE_PATTERN.match(excerpt) else excerpt


def quote_creature(site_id: str, text: str, area_id: str | None = None) -> Creature | None:
    """Return the creature that `text` begins with. A counted group, such as "six goblins", gets its count."""
    excerpt = extract_excerpt(text)
    if not excerpt:
        return None
    number, _, noun = excerpt.partition(" ")
    count = _parse_count(number.lower()) if noun else 1
    if count < 2:
        return Creature(site_id=site_id, area_id=area_id, kind="quoted", name=excerpt)
    return Creature(site_id=site_id, area_id=area_id, kind="quoted", name=noun, plural_name=noun, count=count)


def _parse_count(word: str) -> int:
    """Return the number that `word` stands for, with the mean for dice, or else 1."""
    if match := COUNT_PATTERN.fullmatch(word):
        return int(match["number"] or int(match["dice"] or 1) * (int(match["sides"]) + 1) // 2)
    return COUNTS_BY_WORD.get(word, 1)


def list_inhabitants(facts: AreaFacts) -> list[Creature]:
    """Return the occupants. One for the area's `inhabitants` text may not be stored yet: see `store_creature`."""
    area = facts.area
    is_unrecorded = area.inhabitants and area.id not in facts.site.quoted_inhabitants
    if is_unrecorded and (creature := quote_creature(area.site_id, area.inhabitants, area.id)):
        return [creature, *facts.occupants]
    return facts.occupants


def store_creature(context: GameContext, facts: AreaFacts, creature: Creature) -> Creature:
    """Add a result of `list_inhabitants` to the campaign, unless it is already a row."""
    return creature if creature.id in facts.site.creatures else context.add(creature)
