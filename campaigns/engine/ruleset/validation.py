"""Check that a ruleset is playable: no gap or overlap in the bands, no unknown id, and no number out of range."""

from collections.abc import Iterator
from itertools import pairwise

from campaigns.engine.formatting import format_count, format_integer, format_list
from campaigns.engine.ruleset.schema import Band, Procedure, Ruleset, Tag
from campaigns.engine.ruleset.validators import (
    MAX_ROW_COUNT,
    MAX_SENTENCE_LENGTH,
    shorten_name,
    validate_count,
    validate_ids,
    validate_number,
    validate_number_fields,
    validate_references,
    validate_text,
    validate_unique,
    validate_visible_ids,
)

PROCEDURE_LABELS = {"dungeon": "in a dungeon", "hex": "on a hex map"}
CHECK_PURPOSE_LABELS = {
    "stage": "Exploring a delve",
    "hide": "Hiding before a rest",
    "alert": "Avoiding an ambush",
    "steady": "Steadying the party",
}
TERRAIN_ICONS = (
    "terrain", "plains", "farmland", "forest", "hills", "mountains", "marsh", "desert", "water", "snow", "wastes",
)  # fmt: skip
MAX_OFFER_COUNT = 12  # the options of one turn must fit on the players' screen
MAX_SUGGESTION_COUNT = 3
HEXADECIMAL_DIGITS = frozenset("0123456789abcdefABCDEF")


def validate_ruleset(ruleset: Ruleset) -> list[str]:
    """Return one error message for each fault in `ruleset`. An empty list means that it is playable."""
    validators = (
        _validate_bands,
        _validate_settings,
        _validate_questions,
        _validate_complications,
        _validate_procedures,
        _validate_tags,
        _validate_checks,
        _validate_delves,
        _validate_terrains,
    )
    errors = (error for validate in validators for error in validate(ruleset))
    return list(dict.fromkeys(error[0].upper() + error[1:] for error in errors))


def format_band_range(band: Band) -> str:
    if band.low == band.high:
        return format_integer(band.low)
    return f"{format_integer(band.low)}{' to ' if band.low < 0 else '–'}{format_integer(band.high)}"


def _format_totals(low: int, high: int) -> str:
    if low == high:
        return f"a total of {format_integer(low)}"
    return f"totals of {format_integer(low)} to {format_integer(high)}"


def _validate_bands(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_count("bands", ruleset.bands, 1, MAX_OFFER_COUNT)
    for band in ruleset.bands:
        yield from validate_number_fields(band, f"band {format_band_range(band)}")
        if band.low > band.high:
            yield f"the band {format_band_range(band)} ends before it begins."
    if any(previous.low > band.low for previous, band in pairwise(ruleset.bands)):
        yield "the bands must be listed from the lowest total to the highest."
    bands = sorted((band for band in ruleset.bands if band.low <= band.high), key=lambda band: band.low)
    if not bands:
        return
    if bands[0].low > 2:
        yield f"there is a gap: no band holds {_format_totals(2, bands[0].low - 1)}."
    highest_band = bands[0]
    for band in bands[1:]:
        if band.low > highest_band.high + 1:
            yield f"there is a gap: no band holds {_format_totals(highest_band.high + 1, band.low - 1)}."
        elif band.low <= highest_band.high:
            overlap = _format_totals(band.low, min(band.high, highest_band.high))
            ranges = f"{format_band_range(highest_band)} and {format_band_range(band)}"
            yield f"the bands {ranges} overlap: both hold {overlap}."
        if band.high > highest_band.high:
            highest_band = band
    if highest_band.high < 12:
        yield f"there is a gap: no band holds {_format_totals(highest_band.high + 1, 12)}."


def _validate_settings(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_number_fields(ruleset)
    yield from validate_number_fields(ruleset.time)
    if ruleset.time.night_begins == ruleset.time.night_ends:
        yield "night cannot begin and end at the same hour."


def _validate_questions(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_ids("questions", ruleset.questions)
    yield from validate_unique("questions", (question.text for question in ruleset.questions.values()))
    for number, question in enumerate(ruleset.questions.values(), start=1):
        yield from validate_text(f"question {number}", question.text, MAX_SENTENCE_LENGTH)


def _validate_complications(ruleset: Ruleset) -> Iterator[str]:
    complications = ruleset.complications.values()
    yield from validate_ids("complications", ruleset.complications)
    yield from validate_unique("complications", (complication.name for complication in complications))
    for number, complication in enumerate(complications, start=1):
        name = shorten_name(complication.name)
        yield from validate_text(f"the name of complication {number}", complication.name)
        yield from validate_text(f"the text of complication {name or number}", complication.text, MAX_SENTENCE_LENGTH)
        if complication.is_held and complication.effect in ("light", "food", "exhaustion"):
            yield f"{name} changes a number that the players see, so it cannot start held back."


def _validate_procedures(ruleset: Ruleset) -> Iterator[str]:
    if set(ruleset.procedures) != set(PROCEDURE_LABELS):
        yield f"the procedures must be {format_list(list(PROCEDURE_LABELS))}, and no others."
        return
    for procedure_id, label in PROCEDURE_LABELS.items():
        yield from _validate_procedure(ruleset, ruleset.procedures[procedure_id], label)
        yield from _validate_night_suggestion(ruleset, ruleset.procedures[procedure_id], label)
    for complication_id in ruleset.procedures["dungeon"].complications:
        complication = ruleset.complications.get(complication_id)
        if complication and complication.effect == "lost":
            yield f"{shorten_name(complication.name)} makes the party Lost, which needs a hex map."


def _validate_procedure(ruleset: Ruleset, procedure: Procedure, label: str) -> Iterator[str]:
    yield from validate_text(f"the name of the procedure {label}", procedure.name)
    yield from validate_text(f"the word for an area {label}", procedure.area_noun)
    yield from validate_number_fields(procedure, label)
    for noun, offered_ids, known_ids in [
        ("question", procedure.questions, set(ruleset.questions)),
        ("complication", procedure.complications, set(ruleset.complications)),
    ]:
        yield from validate_count(f"{noun}s {label}", offered_ids, 1, MAX_OFFER_COUNT)
        yield from validate_unique(f"{noun}s {label}", offered_ids)
        yield from validate_references(f"the list of {noun}s {label}", offered_ids, known_ids, noun)


def _validate_night_suggestion(ruleset: Ruleset, procedure: Procedure, label: str) -> Iterator[str]:
    suggested_ids, subject = procedure.night_suggestion, f"the night’s suggestion {label}"
    yield from validate_count(f"complications in {subject}", suggested_ids, 0, MAX_SUGGESTION_COUNT)
    yield from validate_references(subject, suggested_ids, ruleset.complications, "complication")
    if suggested_ids and len(suggested_ids) != procedure.night_complications:
        expected = format_count(procedure.night_complications, "complication")
        yield f"{subject} holds {len(suggested_ids)}, but a night there brings {expected}. Match them, or suggest none."
    for complication_id in dict.fromkeys(suggested_ids):
        if not (complication := ruleset.complications.get(complication_id)):
            continue
        if complication_id not in procedure.complications:
            yield f"{subject} holds {shorten_name(complication.name)}, which is not on offer there."
        elif suggested_ids.count(complication_id) > 1 and not complication.is_repeatable:
            yield f"{subject} repeats {shorten_name(complication.name)}, which cannot come twice."


def _validate_tags(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_ids("class tags", ruleset.tags, max_count=20)
    yield from validate_unique("class tags", (tag.name for tag in ruleset.tags.values()))
    for number, tag in enumerate(ruleset.tags.values(), start=1):
        yield from validate_text(f"the name of class tag {number}", tag.name)
        yield from _validate_tag(ruleset, tag, f"the tag {shorten_name(tag.name) or number}")


def _validate_tag(ruleset: Ruleset, tag: Tag, subject: str) -> Iterator[str]:
    yield from validate_count(f"classes of {subject}", tag.classes, 0, MAX_ROW_COUNT)
    for class_name in tag.classes:
        yield from validate_text(f"a class of {subject}", class_name)
        if "," in class_name:
            yield f"a class of {subject} holds a comma: list each class by itself."
    yield from validate_references(subject, tag.effects, PROCEDURE_LABELS, "procedure")
    for procedure_id, effect in tag.effects.items():
        label = PROCEDURE_LABELS.get(procedure_id, "there")
        complication_ids = filter(None, [effect.barred_complication, effect.noticed_complication])
        yield from validate_text(f"what {subject} does {label}", effect.text, MAX_SENTENCE_LENGTH)
        yield from validate_references(subject, filter(None, [effect.free_question]), ruleset.questions, "question")
        yield from validate_references(subject, complication_ids, ruleset.complications, "complication")


def _validate_checks(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_count("skills", ruleset.skills, 1, 24)
    for number, skill in enumerate(ruleset.skills, start=1):
        yield from validate_text(f"the name of skill {number}", skill)
    yield from validate_references("the list of opposed skills", ruleset.opposed, ruleset.skills, "skill")
    yield from validate_unique("opposed skills", ruleset.opposed)
    yield from validate_references("the list of skills for checks", ruleset.check_skills, CHECK_PURPOSE_LABELS, "check")
    for purpose, label in CHECK_PURPOSE_LABELS.items():
        if check_skill := ruleset.check_skills.get(purpose):
            yield from validate_references(label, [check_skill], ruleset.skills, "skill")
        else:
            yield f"{label} needs a skill."
    yield from validate_visible_ids("difficulties", ruleset.difficulties, 1, 8)
    for difficulty, dc in ruleset.difficulties.items():
        yield from validate_number("difficulty", dc, shorten_name(difficulty))
    if "medium" not in ruleset.difficulties:
        yield "the difficulty “medium” must stay: new checks and layers start there."
    if "foes" in ruleset.difficulties:
        yield "a difficulty cannot be called “foes”, which stands for an opposed check."


def _validate_delves(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_visible_ids("horrors", ruleset.sanity, 0, 9)
    for horror_id, horror in ruleset.sanity.items():
        yield from validate_number_fields(horror, f"{shorten_name(horror_id)} horror")
    yield from validate_ids("delve outcomes", ruleset.outcomes)
    for number, (outcome_id, outcome) in enumerate(ruleset.outcomes.items(), start=1):
        subject = f"the outcome “{shorten_name(outcome_id)}”"
        yield from validate_text(f"the name of outcome {number}", outcome.name)
        yield from validate_references(subject, filter(None, [outcome.horror]), ruleset.sanity, "horror")
        if outcome_id in ("guardian", "reward"):
            yield f"an outcome cannot have the key “{outcome_id}”, which stands for a layer’s own."
    for outcome_id, name in [("medium", "Medium encounter"), ("ambush", "Hard encounter, from ambush")]:
        if outcome_id not in ruleset.outcomes or ruleset.outcomes[outcome_id].kind != "encounter":
            yield f"the outcome “{outcome_id}” ({name}) must stay, as an encounter: a broken rest leads to it."
    for name, table in [("success", ruleset.success_table), ("failure", ruleset.failure_table)]:
        yield from validate_references(f"the {name} table", table, ruleset.outcomes, "outcome")
        if len(table) != 6:
            yield f"the {name} table needs a row for each face of a d6, and has {len(table)}."


def _validate_terrains(ruleset: Ruleset) -> Iterator[str]:
    yield from validate_ids("terrains", ruleset.terrains, 1, 100)
    for number, (terrain_id, terrain) in enumerate(ruleset.terrains.items(), start=1):
        subject, colour = f"the terrain “{shorten_name(terrain_id)}”", terrain.colour
        yield from validate_text(f"the name of terrain {number}", terrain.name)
        if len(colour) != 7 or colour[0] != "#" or not HEXADECIMAL_DIGITS.issuperset(colour[1:]):
            yield f"the colour of {subject} must be written like #6c9f62, got “{colour[:20]}”."
        if terrain.icon not in TERRAIN_ICONS:
            yield f"the icon of {subject} must be one of {', '.join(TERRAIN_ICONS)}, got “{terrain.icon[:20]}”."
