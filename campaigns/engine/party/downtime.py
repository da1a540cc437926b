"""Days between adventures."""

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.context import GameContext
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.party import DowntimeSpent
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.limits import Number
from campaigns.engine.party.adjustments import CHARACTER_FIELD_LABELS, require_valid_time
from campaigns.engine.registry import action
from campaigns.engine.turns import NoticeTurn
from campaigns.engine.world.changes import advance_site


@action("party.downtime")
def spend_downtime(
    context: GameContext,
    days: Number,
    light: Number,
    food: Number,
    rations: dict[str, Number],
    valor: dict[str, Number],
    madness: dict[str, Number],
    sanity_damage: dict[str, Number],
) -> str:
    """Set the supplies, and the characters' numbers by character id. Points refill and Exhaustion clears."""
    end_turn(context)
    party = context.party
    party.game_time_minutes += days * MINUTES_PER_DAY
    require_valid_time(party.game_time_minutes)
    changes = [
        NumberChange("Light", party.light, light),
        NumberChange("Food", party.food, food),
        NumberChange("Exhaustion", party.exhaustion, 0),
    ]
    party.light, party.food, party.exhaustion, party.is_steadied, party.turn = light, food, 0, False, NoticeTurn()
    values_by_field = {"rations": rations, "valor": valor, "madness": madness, "sanity_damage": sanity_damage}
    for character in context.characters:
        if character.status != "fallen":
            character.refill_points()
            for field, label in CHARACTER_FIELD_LABELS.items():
                before = getattr(character, field)
                setattr(character, field, values_by_field[field].get(character.id, before))
                changes.append(NumberChange(f"{character.name}’s {label}", before, getattr(character, field)))
    changes = [change for change in changes if change.before != change.after]
    context.log_public_event(DowntimeSpent(day_count=days, changes=tuple(changes)))
    advance_site(context, context.site)
    return "the downtime"
