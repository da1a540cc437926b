"""English phrases for counts, ages and creatures."""

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.world.state import Creature

NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
STATUS_LABELS = {"active": "active", "killed": "killed", "driven_off": "driven off", "befriended": "befriended"}
AGE_UNITS = (
    (365 * MINUTES_PER_DAY, "a year", "years"),
    (30 * MINUTES_PER_DAY, "a month", "months"),
    (7 * MINUTES_PER_DAY, "a week", "weeks"),
    (MINUTES_PER_DAY, "a day", "days"),
    (60, "an hour", "hours"),
)


def capitalise_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def spell_number(number: int) -> str:
    return NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else str(number)


def spell_count(count: int, singular: str, plural: str = "") -> str:
    return f"{spell_number(count)} {singular if count == 1 else plural or singular + 's'}"


def add_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def format_age(minutes: int) -> str:
    for unit_minutes, singular, plural in AGE_UNITS:
        if count := max(minutes, 0) // unit_minutes:
            return f"about {singular if count == 1 else f'{spell_number(count)} {plural}'} ago"
    return "within the hour"


def format_creature(creature: Creature) -> str:
    """Return the phrase by which the players perceive `creature`, such as "five ghouls"."""
    if creature.kind == "quoted" and not creature.plural_name:
        return f"“{creature.name}”"
    if creature.kind == "person":
        return creature.appearance or creature.name
    if creature.effective_count == 1:
        return add_article(creature.name)
    return spell_count(creature.effective_count, creature.name, creature.plural_name)


def format_activity(creature: Creature) -> str:
    verb = "is" if creature.effective_count == 1 else "are"
    return f"{capitalise_first(format_creature(creature))} {verb} {creature.activity or 'here'}."


def format_desire(creature: Creature) -> str:
    if not creature.desire:
        return ""
    return f"{'Wants' if creature.effective_count == 1 else 'They want'} {creature.desire}."
