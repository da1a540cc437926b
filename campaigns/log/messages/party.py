from campaigns.engine.clock import format_game_time
from campaigns.engine.events import party as events
from campaigns.engine.formatting import escape_markdown, format_count, format_integer, format_modifier
from campaigns.log.messages.base import (
    LocationNames,
    LogMessage,
    build_message,
    format_changes,
    format_names,
    join_sentences,
)
from campaigns.log.messages.exploration import format_rest_title

ACTIVITY_TEXTS = {"item": "uses an item", "trait": "uses a rest trait", "check": "makes a skill check"}


def format_check_arithmetic(event: events.CheckRolled) -> str:
    modifiers = format_modifier(event.bonus, "bonus") + format_modifier(-event.madness, "Madness")
    dice_total = event.total - event.bonus + event.madness
    total = f"{dice_total}{modifiers} = {format_integer(event.total)}" if modifiers else str(event.total)
    return f"{total} against {f'the foes’ {event.foe_roll.total}' if event.foe_roll else f'DC {event.dc}'}"


def format_ambush_difficulty(difficulty: events.AmbushDifficulty) -> str:
    if difficulty.is_respite:
        return f"DC {difficulty.dc} in a Place of Respite"
    hiding_term = difficulty.hiding_skill and f" − 1 for {difficulty.hiding_skill}"
    return f"DC {difficulty.dc} = {difficulty.base_dc} + Danger {difficulty.danger}{hiding_term}"


def _format_named_numbers(pairs: tuple[tuple[str, int], ...]) -> str:
    return ", ".join(f"{escape_markdown(name)} {number}" for name, number in pairs)


@build_message.register
def _(event: events.NumberChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"{event.change.label} {event.change.before} → {event.change.after}")


@build_message.register
def _(event: events.ClockChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"Clock: {format_game_time(event.before)} → {format_game_time(event.after)}")


@build_message.register
def _(event: events.MarchingOrderChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"Marching order: {', '.join(event.names)}")


@build_message.register
def _(event: events.StatusChanged, names: LocationNames) -> LogMessage:
    return LogMessage(f"{event.character_name}: {event.before} → {event.after}")


@build_message.register
def _(event: events.CheckRolled, names: LocationNames) -> LogMessage:
    pool = format_count(event.dice_count, "die", "dice") if event.dice_count else "No dice"
    if event.reroll:
        pool += f", {'a 1' if event.roll.faces.count(1) == 1 else 'the 1s'} rerolled as {event.reroll.format_sum()}"
    detail = join_sentences(
        f"{pool}: {format_check_arithmetic(event)}.",
        event.spent_points and f"{event.stat.upper()} spent: {_format_named_numbers(event.spent_points)}.",
        event.extra_dice and f"{format_count(event.extra_dice, 'extra die', 'extra dice')}.",
        event.reason and f"For {escape_markdown(event.reason)}.",
        event.is_steadied and "Steadied: Madness is ignored.",
        event.foe_roll and event.foe_roll.faces and f"The foes rolled {event.foe_roll.format_sum()}.",
    )
    title = f"{event.leader_name} leads {event.skill}: {'success' if event.is_success else 'failure'}"
    return LogMessage(title, detail, event.roll.faces, event.total)


@build_message.register
def _(event: events.CheckAbandoned, names: LocationNames) -> LogMessage:
    return LogMessage(f"The {event.skill} check is dropped, unrolled")


@build_message.register
def _(event: events.CampMade, names: LocationNames) -> LogMessage:
    return LogMessage(format_rest_title(event.is_night))


@build_message.register
def _(event: events.AmbushRolled, names: LocationNames) -> LogMessage:
    title = f"Ambush roll: {'peace' if event.face >= event.difficulty.dc else 'the party is found'}"
    return LogMessage(
        title, f"{escape_markdown(format_ambush_difficulty(event.difficulty))}.", (event.face,), event.face
    )


@build_message.register
def _(event: events.RestBroken, names: LocationNames) -> LogMessage:
    return LogMessage(event.title, "The rest is broken: nothing is eaten, and nothing recovered.")


@build_message.register
def _(event: events.RationPassed, names: LocationNames) -> LogMessage:
    detail = f"{event.remaining_rations + 1} → {event.remaining_rations}, and 0 → 1."
    return LogMessage(f"{event.giver_name} passes {event.recipient_name} a ration", detail)


@build_message.register
def _(event: events.FoodShared, names: LocationNames) -> LogMessage:
    return LogMessage(f"Food {event.remaining_food + 1} → {event.remaining_food}", "Shared out as a ration each.")


@build_message.register
def _(event: events.MealEaten, names: LocationNames) -> LogMessage:
    detail = join_sentences(
        event.fed_names and f"A ration each, and full points again: {format_names(event.fed_names)}.",
        event.unfed_names and f"No ration, and nothing gained: {format_names(event.unfed_names)}.",
        event.cleared_exhaustion and f"Exhaustion {event.cleared_exhaustion} → 0.",
    )
    return LogMessage("The party rests", detail)


@build_message.register
def _(event: events.RestActivityChosen, names: LocationNames) -> LogMessage:
    return LogMessage(f"{event.character_name} {ACTIVITY_TEXTS[event.activity]}")


@build_message.register
def _(event: events.FightWon, names: LocationNames) -> LogMessage:
    return LogMessage("A fight won: 1 Valor each", _format_named_numbers(event.valor))


@build_message.register
def _(event: events.CharacterKilled, names: LocationNames) -> LogMessage:
    detail = f"All Valor is lost, and each survivor takes {event.level} Sanity damage."
    return LogMessage(f"{event.character_name} falls in battle", detail)


@build_message.register
def _(event: events.SanityChecked, names: LocationNames) -> LogMessage:
    detail = " ".join(
        f"{escape_markdown(roll.character_name)} rolls {roll.face} against DC {roll.dc}: "
        f"{f'{roll.damage} damage' if roll.damage else 'holds'}."
        for roll in event.rolls
    )
    return LogMessage(f"Sanity, at a {event.horror} horror", detail, tuple(roll.face for roll in event.rolls))


@build_message.register
def _(event: events.DowntimeSpent, names: LocationNames) -> LogMessage:
    detail = join_sentences(format_changes(event.changes), "Everyone’s points are full again.")
    return LogMessage(f"Downtime: {format_count(event.day_count, 'day')}", detail)
