"""Renders an area's text from its records. Text that is stored on the area always takes precedence."""

from campaigns.engine.dungeon.state import Exit
from campaigns.engine.formatting import format_list
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Thread
from campaigns.engine.world.facts import AreaFacts
from campaigns.engine.world.state import Creature, Feature
from campaigns.engine.world.wording import (
    STATUS_LABELS,
    capitalise_first,
    format_activity,
    format_creature,
    format_desire,
    join_sentences,
    spell_number,
)

MAX_TRACE_NOTE_COUNT = 4
SETTLEMENT_LANDMARKS = ("village", "town", "city")


def render_description(facts: AreaFacts) -> str:
    """Return the read-aloud text. It omits lurkers, and everything that a question would reveal."""
    if facts.area.description:
        return facts.area.description
    return join_sentences(
        *(feature.description for feature in facts.features),
        *(format_activity(row) for row in facts.occupants if not row.tell and row.kind != "quoted"),
        _render_remains(facts),
    )


def _render_remains(facts: AreaFacts) -> str:
    phrases = [format_creature(row) for row in facts.site.remains[facts.area.id] if row.kind != "quoted"]
    return f"The remains of {format_list(phrases)} lie here." if phrases and facts.features else ""


def render_hazard(facts: AreaFacts) -> str:
    """Return the GM's summary of the hazards. Written text stays, with a note if it no longer applies."""
    note = "**Since disarmed.**" if facts.area.hazard and not facts.has_written_hazard else ""
    return "\n\n".join(filter(None, [facts.area.hazard, note, join_sentences(*(row.effect for row in facts.hazards))]))


def render_inhabitants(facts: AreaFacts) -> str:
    """Return the GM's summary of the occupants."""
    paragraphs = [facts.area.inhabitants]
    quoted = facts.site.quoted_inhabitants.get(facts.area.id)
    if quoted and facts.area.inhabitants and (quoted.status != "active" or not facts.has_written_inhabitants):
        paragraphs.append(f"**Since {'moved away' if quoted.status == 'active' else STATUS_LABELS[quoted.status]}.**")
    elif quoted and quoted.effective_count < quoted.count:
        paragraphs.append(f"**Since reduced to {spell_number(quoted.effective_count)}.**")
    paragraphs += [render_creature(facts, creature) for creature in facts.occupants if creature != quoted]
    return "\n\n".join(filter(None, paragraphs))


def render_creature(facts: AreaFacts, creature: Creature) -> str:
    subject = format_creature(creature)
    if creature.kind == "person" and creature.appearance:
        subject = f"{creature.name}, {subject}"
    if faction := facts.site.factions.get(creature.faction_id or ""):
        subject += f" ({faction.name}, {faction.effective_stance})"
    if creature.status == "befriended":
        subject += ", befriended"
    elif creature.tell:
        subject += ", in hiding"
    return join_sentences(
        f"{capitalise_first(subject)}.",
        format_desire(creature),
        creature.threat,
        creature.notes,
        creature.stat_line,
    )


def render_notes(facts: AreaFacts) -> str:
    """Return the GM's notes, followed by a Markdown list of what the party finds when it handles the area."""
    items = [("Treasure", feature.treasure) for feature in facts.features if not feature.is_looted]
    items += [(feature.name, feature.notes) for feature in facts.features]
    items += [("Hidden", join_sentences(secret.clue, secret.contents, secret.notes)) for secret in facts.secrets]
    items += _list_lock_notes(facts)
    changes = [trace.text for trace in facts.traces[:MAX_TRACE_NOTE_COUNT] if trace.is_from_play]
    items.append(("Since then", join_sentences(*reversed(changes))))
    items += [("Rumour", thread.text) for thread in _find_rumours(facts)]
    for creature, path in facts.iterate_nearby_creatures():
        if path.distance > 1:
            break
        if creature.sound and not creature.tell:
            items.append((f"Heard at {facts.format_exit(path.first_exit)}", f"{capitalise_first(creature.sound)}."))
    record_notes = "\n".join(f"- **{label}:** {text}" for label, text in items if text)
    return "\n\n".join(filter(None, [facts.area.notes, record_notes]))


def _list_lock_notes(facts: AreaFacts) -> list[tuple[str, str]]:
    exits = {room_exit.id: room_exit for room_exit in facts.exits}
    items = []
    for lock in facts.site.locks if exits else ():
        if lock.exit_id in exits and not lock.is_unlocked:
            key_room = facts.site.rooms.get(lock.key_area_id or "")
            text = f"{capitalise_first(facts.format_exit(exits[lock.exit_id]))} has {lock.description or 'a lock'}."
            if key_room and not lock.is_key_taken:
                text += f" Its key is in {key_room.name}."
            items.append(("Locked", text))
        if lock in facts.keys:
            lock_exit = facts.site.lookup.get(Exit, lock.exit_id)
            locked_room = facts.site.rooms.get(lock_exit.to_room_id or lock_exit.from_room_id)
            if locked_room:
                items.append(("Key", f"{capitalise_first(lock.name)} opens the way to {locked_room.name}."))
    return items


def _find_rumours(facts: AreaFacts) -> list[Thread]:
    """Return the open rumours about the hexes for which this settlement is the nearest."""
    area, lookup = facts.area, facts.site.lookup
    if not isinstance(area, Hex) or area.landmark not in SETTLEMENT_LANDMARKS:
        return []
    nearby_ids = {feature.area_id for feature in facts.site.find_area_rows(Feature, area.id, "landmark_area_id")}
    threads = lookup.find(Thread, site_id=area.site_id, kind="rumour")
    return [thread for thread in threads if thread.area_id in nearby_ids and not thread.is_resolved]
