"""What the party did to the contents of its area. Each mark is play state on a record, and leaves a trace."""

from typing import Literal, get_args

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Exit
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.world import AreaMarked, CreatureMet
from campaigns.engine.formatting import format_list
from campaigns.engine.registry import action
from campaigns.engine.state import Area
from campaigns.engine.world.facts import AreaFacts, load_area_facts
from campaigns.engine.world.quoting import list_inhabitants, store_creature
from campaigns.engine.world.state import Creature, Faction, Feature, Hazard, Lock, Secret, Stance, Trace
from campaigns.engine.world.wording import STATUS_LABELS, format_creature, join_sentences

Outcome = Literal["killed", "driven_off", "befriended"]
STANCES: tuple[Stance, ...] = get_args(Stance)  # worst first
STANCE_STEPS: dict[Outcome, int] = {"killed": -len(STANCES), "driven_off": -1, "befriended": +1}
OUTCOME_VERBS: dict[Outcome, str] = {"killed": "killed", "driven_off": "drove off", "befriended": "befriended"}
CLOSED_EXIT_KINDS = ("locked", "barred", "portcullis")


def add_trace(
    context: GameContext, area: Area, text: str, game_time_minutes: int, creature_id: str | None = None
) -> None:
    context.add(
        Trace(
            site_id=area.site_id,
            area_id=area.id,
            creature_id=creature_id,
            text=text,
            game_time_minutes=game_time_minutes,
            is_from_play=True,
        )
    )


def _load_current_facts(context: GameContext) -> AreaFacts:
    return load_area_facts(context, context.require_position()[1])


def _record_mark(context: GameContext, facts: AreaFacts, label: str, trace_text: str, *consequences: str) -> str:
    add_trace(context, facts.area, trace_text, context.party.game_time_minutes)
    context.log_gm_event(AreaMarked(label=label.capitalize(), text=join_sentences(trace_text, *consequences)))
    return f"marking “{label}”"


def _shift_stance(context: GameContext, faction: Faction, step: int) -> str:
    """Return a sentence about the change, or "" if the stance is at its limit."""
    stance = STANCES[max(0, min(len(STANCES) - 1, STANCES.index(faction.effective_stance) + step))]
    if stance == faction.effective_stance:
        return ""
    context.update(faction, current_stance=stance)
    return f"The stance of {faction.name} is now {stance}."


def _select_creatures(context: GameContext, facts: AreaFacts, creature_number: int) -> list[Creature]:
    """`creature_number` counts from 1 in `list_inhabitants`, whose first item may have no stable id; 0 selects all."""
    creatures = list_inhabitants(facts)
    selection = [creature for number, creature in enumerate(creatures, 1) if creature_number in (0, number)]
    if not selection:
        raise RuleViolation(f"There is no such creature in {context.location_name}.")
    return [store_creature(context, facts, creature) for creature in selection]


@action("creature.mark")
def mark_creatures(context: GameContext, outcome: Outcome, creature_number: int = 0) -> str:
    facts = _load_current_facts(context)
    creatures = _select_creatures(context, facts, creature_number)
    # A mark for everyone spares friends, unless only friends are here.
    creatures = [creature for creature in creatures if creature.status == "active"] or creatures
    if creatures[0].status == outcome:
        raise RuleViolation("They are already befriended.")
    for creature in creatures:
        context.update(creature, status=outcome, has_remains=outcome == "killed")
    faction_ids = {creature.faction_id for creature in creatures}
    factions = [faction for faction in facts.site.factions.values() if faction.id in faction_ids]
    text = f"The party {OUTCOME_VERBS[outcome]} {format_list([format_creature(row) for row in creatures])} here."
    consequences = [_shift_stance(context, faction, STANCE_STEPS[outcome]) for faction in factions]
    return _record_mark(context, facts, STATUS_LABELS[outcome], text, *consequences)


def format_public_name(creature: Creature) -> str:
    """Return the plain text that `creature.meet` publishes. A person's name is secret until they are befriended."""
    if creature.kind == "person" and creature.status == "befriended":
        return creature.name
    return format_creature(creature).strip("“”")


@action("creature.meet")
def meet_creatures(context: GameContext, creature_number: int = 0) -> str:
    for creature in _select_creatures(context, _load_current_facts(context), creature_number):
        context.log_public_event(CreatureMet(creature_id=creature.id, name=format_public_name(creature)))
    return "the meeting"


def list_loot(facts: AreaFacts) -> list[Feature | Secret]:
    """Return what is still to take: the treasure in sight or, once that is gone, the caches."""
    features: list[Feature | Secret] = [row for row in facts.features if row.treasure and not row.is_looted]
    return features or [secret for secret in facts.secrets if secret.exit_id is None]


@action("area.loot")
def loot_area(context: GameContext) -> str:
    """An area with no such records can be looted too, since its treasure may be in the GM's text."""
    facts = _load_current_facts(context)
    loot = list_loot(facts)
    for row in loot:
        context.update(row, is_looted=True)
    is_hidden_loot = not any(isinstance(row, Feature) for row in loot)
    keys = facts.keys if is_hidden_loot else []
    for lock in keys:
        context.update(lock, is_key_taken=True)
    has_found_cache = is_hidden_loot and bool(loot or keys)
    text = f"The party took {'what was hidden' if has_found_cache else 'what was worth taking'} here."
    owners = [faction for faction in facts.site.factions.values() if faction.lair_area_id == facts.area.id]
    return _record_mark(context, facts, "looted", text, *(_shift_stance(context, faction, -1) for faction in owners))


@action("hazard.disarm")
def disarm_hazards(context: GameContext) -> str:
    facts = _load_current_facts(context)
    area, hazards = facts.area, list(facts.hazards)
    if facts.has_written_hazard:
        quoted_hazard = next((hazard for hazard in facts.all_hazards if hazard.is_quoted), None)
        hazards.append(quoted_hazard or context.add(Hazard(site_id=area.site_id, area_id=area.id, is_quoted=True)))
    if not hazards:
        raise RuleViolation(f"There is no hazard to disarm in {context.location_name}.")
    for hazard in hazards:
        context.update(hazard, is_disarmed=True)
    return _record_mark(context, facts, "disarmed", "The party disarmed the hazard here.")


def list_closed_exits(facts: AreaFacts) -> list[Exit]:
    """Return the known exits that are locked, barred or shut by a portcullis."""
    exits = [room_exit for room_exit in facts.exits if room_exit.is_usable and room_exit.kind in CLOSED_EXIT_KINDS]
    return [row for row in exits if not any(lock.exit_id == row.id and lock.is_unlocked for lock in facts.site.locks)]


@action("exit.unlock")
def unlock_exit(context: GameContext, exit_id: str) -> str:
    facts = _load_current_facts(context)
    room_exit = next((row for row in list_closed_exits(facts) if row.id == exit_id), None)
    if not room_exit:
        raise RuleViolation(f"There is no such locked exit in {context.location_name}.")
    lock = next((lock for lock in facts.site.locks if lock.exit_id == exit_id), None)
    context.update(lock or context.add(Lock(site_id=room_exit.site_id, exit_id=exit_id)), is_unlocked=True)
    return _record_mark(context, facts, "unlocked", f"The party opened {facts.format_exit(room_exit)}.")
