"""Renders the true answer to each standard question from an area's records.

An empty answer means that the records do not say, and the console then offers Ideas.
"""

from collections.abc import Callable

from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.formatting import format_list
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site
from campaigns.engine.world.bearings import format_bearing
from campaigns.engine.world.facts import EXIT_NOUNS, AreaFacts, Path
from campaigns.engine.world.state import Creature
from campaigns.engine.world.wording import (
    capitalise_first,
    format_age,
    format_creature,
    join_sentences,
    spell_count,
    spell_number,
)

MAX_TRACE_COUNT = 2
TERRITORY_RADIUS = 1  # in exits from a faction's members
EXIT_PLURALS = {"door": "doors", "arch": "arches", "passage": "passages", "portcullis": "portcullises"}
EXIT_DEFENCES = {"door": "wedge", "locked": "wedge", "barred": "bar", "portcullis": "drop"}


def render_answer(facts: AreaFacts, question_id: str, game_time_minutes: int) -> str:
    """Return the answer that is stored on the area, or else the one that its records give at `game_time_minutes`."""
    stored_answer = facts.area.answers.get(question_id, "")
    if question_id in ("recent", "tracks"):
        return _render_traces(facts, game_time_minutes, stored_answer)
    if stored_answer:
        return stored_answer
    renderer = RENDERERS.get(question_id)
    return renderer(facts) if renderer else ""


def _get_default(facts: AreaFacts, *sentences: str) -> str:
    return join_sentences(*sentences) if facts.is_complete else ""


def _list_threats(creatures: list[Creature]) -> list[Creature]:
    return [creature for creature in creatures if creature.severity and creature.status == "active"]


def _find_nearby_threat(facts: AreaFacts) -> tuple[Creature, Path] | None:
    """Return the worst of the nearest threats in other rooms."""
    nearest: list[tuple[Creature, Path]] = []
    for creature, path in facts.iterate_nearby_creatures():
        if nearest and path.distance > nearest[0][1].distance:
            break
        if _list_threats([creature]):
            nearest.append((creature, path))
    return max(nearest, key=lambda pair: pair[0].severity, default=None)


def _format_path(facts: AreaFacts, path: Path) -> str:
    exit_phrase = facts.format_exit(path.first_exit)
    if path.distance == 1:
        return f"just beyond {exit_phrase}"
    return f"{spell_count(path.distance, 'room')} away, by {exit_phrase}"


def _render_hidden(facts: AreaFacts) -> str:
    sentences = []
    for secret in facts.secrets:
        direction = facts.get_exit_direction(facts.hidden_exits[secret.exit_id]) if secret.exit_id else ""
        sentences += [f"There is a hidden way {direction}." if direction else "", secret.clue]
    sentences += [f"{capitalise_first(lock.name)} is {lock.key_location or 'hidden here'}." for lock in facts.keys]
    if not sentences and facts.hidden_exits:
        return _get_default(facts, "There is a hidden way out of this room.")
    uses = [feature.use for feature in facts.features if feature.use]
    # A feature's use can reveal an object, which the unqualified denial would contradict.
    defaults = ["There is no cache or secret door.", uses[0]] if uses else ["Nothing has been hidden here."]
    return join_sentences(*sentences) or _get_default(facts, *defaults)


def _render_traces(facts: AreaFacts, game_time_minutes: int, stored_answer: str) -> str:
    """`stored_answer` replaces the prepared traces, and follows those that play has added."""
    sentences = []
    for trace in [trace for trace in facts.traces if trace.is_from_play or not stored_answer][:MAX_TRACE_COUNT]:
        age = format_age(game_time_minutes - trace.game_time_minutes)
        creature = facts.site.creatures.get(trace.creature_id or "")
        if creature and creature.sign and trace.is_from_play:
            sentences += [
                trace.text,
                f"That was {age}.",
                f"{'It' if creature.count == 1 else 'They'} left {creature.sign}.",
            ]
        elif creature and creature.sign:
            pronoun = "whatever" if creature.kind == "monster" else "whoever"
            sentences += [trace.text, f"That was {age}, and {pronoun} did it left {creature.sign}."]
        else:
            sentences += [trace.text, f"That was {age}."]
    if stored_answer:
        sentences.append(f"Before that: {stored_answer}" if sentences else stored_answer)
    return join_sentences(*sentences) or _get_default(facts, "Nothing has left a mark here for a long time.")


def _format_exits(facts: AreaFacts, exits: list[Exit]) -> str:
    """Return a phrase such as "the north door and the stairs down", or "all three arches"."""
    phrases = [facts.format_exit(room_exit) for room_exit in exits]
    if len(exits) < 3:
        return format_list(phrases)
    nouns = {EXIT_NOUNS.get(room_exit.kind, "door") for room_exit in exits}
    plural = EXIT_PLURALS.get(nouns.pop(), "openings") if len(nouns) == 1 else "openings"
    return f"all {spell_number(len(exits))} {plural}"


def _render_safe(facts: AreaFacts) -> str:
    if not facts.is_complete:
        return ""
    exits_by_verb: dict[str, list[Exit]] = {}
    for room_exit in facts.exits:
        if room_exit.is_usable:
            exits_by_verb.setdefault(EXIT_DEFENCES.get(room_exit.kind, "block"), []).append(room_exit)
    clauses = [f"{verb} {_format_exits(facts, exits)}" for verb, exits in exits_by_verb.items()]
    remedies = [creature.remedy for creature in _list_threats(facts.occupants)]
    remedies += [hazard.remedy for hazard in facts.hazards]
    defences = [feature.defence for feature in facts.features if feature.defence]
    return join_sentences(
        *remedies,
        f"{capitalise_first('; '.join(clauses))}." if clauses else "",
        *defences[:1],
        "Even then, there is a way in that you have not found." if facts.hidden_exits else "",
    )


def _render_danger(facts: AreaFacts) -> str:
    candidates = [
        (creature.severity, join_sentences(f"{capitalise_first(format_creature(creature))}.", creature.threat))
        for creature in _list_threats(facts.occupants)
    ]
    candidates += [(hazard.severity, hazard.effect) for hazard in facts.hazards]
    # The area's own `hazard` and `inhabitants` cannot be ranked against the records.
    if facts.has_written_hazard or facts.has_written_inhabitants or not (candidates or facts.is_complete):
        return ""
    if isinstance(facts.area, Hex):
        visitors = [facts.site.creatures.get(trace.creature_id or "") for trace in facts.traces]
        for creature in _list_threats([visitor for visitor in visitors if visitor and visitor.is_present]):
            subject = capitalise_first(format_creature(creature))
            candidates.append((creature.severity, join_sentences(f"{subject}, whose range this is.", creature.threat)))
    elif nearby_threat := _find_nearby_threat(facts):
        creature, path = nearby_threat
        location = f"{format_creature(creature)}, {_format_path(facts, path)}."
        if path.distance == 1:
            detail = "You would not see the attack coming." if creature.tell else creature.threat
            detail = f"You can hear {creature.sound}." if creature.sound else detail
            candidates.append((creature.severity, join_sentences(capitalise_first(location), detail)))
        elif not candidates:
            return f"Nothing serious in this room. Further off: {location}"
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else _render_no_danger(facts)


def _render_no_danger(facts: AreaFacts) -> str:
    """Mention a neighbour whose inhabitants the GM wrote as text, since no record stands for them."""
    for room_exit in facts.exits:
        neighbour = facts.site.rooms.get(room_exit.get_other_room_id(facts.area.id) or "")
        if room_exit.is_usable and neighbour and AreaFacts(facts.site, neighbour).has_written_inhabitants:
            return f"Nothing in this room, but something lives just beyond {facts.format_exit(room_exit)}."
    has_risk = any(feature.risk for feature in facts.features)
    return "Nothing here can do you serious harm." if has_risk else "Nothing here can harm you."


def _render_subtle(facts: AreaFacts) -> str:
    tells = [creature.tell for creature in _list_threats(facts.occupants)] + [hazard.tell for hazard in facts.hazards]
    if not facts.has_written_hazard:
        tells += [feature.risk for feature in facts.features]
        tells.append(_get_default(facts, "There is no trap here, and nothing lies in wait."))
    return next(filter(None, tells), "")


def _render_where(facts: AreaFacts) -> str:
    purposes = [feature.purpose for feature in facts.features]
    if isinstance(facts.area, Room):
        return _get_default(facts, *purposes, render_territory(facts), _render_way_out(facts))
    landmark_ids = [feature.landmark_area_id for feature in facts.features if feature.landmark_area_id]
    if not isinstance(facts.area, Hex) or not landmark_ids:
        return join_sentences(*purposes)
    landmark = facts.site.lookup.get(Hex, landmark_ids[0])
    is_pointy = facts.site.lookup.get(Site, facts.area.site_id).is_pointy
    bearing = format_bearing(facts.area.coordinate, landmark.coordinate, is_pointy)
    return join_sentences(*purposes, f"{landmark.name or 'The nearest settlement'} lies {bearing}.")


def render_territory(facts: AreaFacts) -> str:
    creatures = list(facts.occupants)
    for creature, path in facts.iterate_nearby_creatures():
        if path.distance > TERRITORY_RADIUS:
            break
        creatures.append(creature)
    factions = [facts.site.factions.get(creature.faction_id or "") for creature in creatures]
    names = list(dict.fromkeys(faction.name for faction in factions if faction))
    if len(names) > 1:
        return f"This ground lies between {format_list(names)}."
    threats = _list_threats(facts.occupants)
    if names and threats and not any(creature.faction_id for creature in facts.occupants):
        return f"The ground held by {names[0]} stops short of this room."
    return f"This ground is held by {names[0]}." if names else ""


def _render_way_out(facts: AreaFacts) -> str:
    for room_exit in facts.exits:
        if room_exit.to_room_id is None and room_exit.is_usable:
            return f"The way out is by {facts.format_exit(room_exit)}."
    if facts.site.rooms[facts.area.id].is_entrance:
        return "There is a way out here."
    for path in facts.site.iterate_paths(facts.area.id):
        if facts.site.rooms[path.room_id].is_entrance:
            return f"The nearest way out is {_format_path(facts, path)}."
    return ""


def _render_magic(facts: AreaFacts) -> str:
    magic = join_sentences(*(feature.magic for feature in facts.features if not feature.is_looted))
    return magic or _get_default(facts, "Nothing here holds magic that you could use.")


def _render_shelter(facts: AreaFacts) -> str:
    shelter = join_sentences(*(feature.shelter for feature in facts.features))
    return shelter or _get_default(facts, "There is no shelter here, and nothing to make one from.")


def _render_help(facts: AreaFacts) -> str:
    uses = join_sentences(*(feature.use for feature in facts.features))
    return uses or _get_default(facts, "There is nothing of use here.")


RENDERERS: dict[str, Callable[[AreaFacts], str]] = {
    "hidden": _render_hidden,
    "safe": _render_safe,
    "danger": _render_danger,
    "subtle": _render_subtle,
    "where": _render_where,
    "magic": _render_magic,
    "shelter": _render_shelter,
    "help": _render_help,
}
