"""Choosing complications and applying their effects."""

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.exploration import ComplicationApplied
from campaigns.engine.exploration.explore import get_tag_effects
from campaigns.engine.exploration.prepared_text import get_prepared_complication_text
from campaigns.engine.exploration.random_tables import suggest_automatically
from campaigns.engine.formatting import escape_markdown
from campaigns.engine.offers import Offer, require_offer
from campaigns.engine.party.state import Character
from campaigns.engine.registry import action
from campaigns.engine.rows import create_id
from campaigns.engine.ruleset.schema import Effect
from campaigns.engine.state import Area, Thread
from campaigns.engine.turns import AppliedComplication, ComplicationTurn, DepartureTurn, ExploreTurn, RestTurn
from campaigns.engine.world.encounters import choose_visitor, find_visitors

# The effects that change one of the party's numbers. The players see that, so these cannot be held back.
SUPPLY_DELTAS: dict[Effect, int] = {"light": -1, "food": -1, "exhaustion": +1}
THREAD_EFFECTS: set[Effect] = {"encounter", "hostile", "lost"}


class ComplicationOffer(Offer, frozen=True, kw_only=True):
    effect: Effect
    is_noticed: bool
    can_hold: bool
    is_held: bool  # by default


def require_complication_turn(context: GameContext) -> ComplicationTurn:
    turn = context.party.turn
    if not isinstance(turn, ComplicationTurn) or not turn.remaining_complication_count:
        raise RuleViolation("There is no complication to choose. To add one, use + beside the count.")
    return turn


def is_explorer_choosing(turn: ComplicationTurn) -> bool:
    has_choice = isinstance(turn, ExploreTurn) and turn.is_explorer_choosing
    return has_choice and not turn.complications and turn.complication_count > 0


def _is_supply_exhausted(context: GameContext, effect: Effect) -> bool:
    return SUPPLY_DELTAS.get(effect, 0) < 0 and getattr(context.party, effect) == 0


def get_complication_offers(context: GameContext, turn: ComplicationTurn) -> list[ComplicationOffer]:
    # Nobody rolls in a rest, so no tag applies there.
    tag_ids = turn.tags if isinstance(turn, ExploreTurn | DepartureTurn) else ()
    tag_effects = get_tag_effects(context, tag_ids, turn.procedure_id)
    roll_count = max(1, turn.roll_count) if isinstance(turn, DepartureTurn) else 1
    chosen_ids = [complication.complication_id for complication in turn.complications]
    offers = []
    for complication_id in context.ruleset.procedures[turn.procedure_id].complications:
        complication = context.ruleset.complications[complication_id]
        barring_tags = [name for name, effect in tag_effects.items() if effect.barred_complication == complication_id]
        reason = ""
        if _is_supply_exhausted(context, complication.effect):
            reason = f"{complication.name} is at 0."
        elif isinstance(turn, ExploreTurn) and turn.prayer_complication_id == complication_id:
            reason = "Prayed against."
        elif barring_tags:
            reason = f"Not for a {barring_tags[0]}."
        elif not complication.is_repeatable and chosen_ids.count(complication_id) >= roll_count:
            reason = "Already chosen."
        can_hold = complication.effect not in SUPPLY_DELTAS and not is_explorer_choosing(turn)
        offers.append(
            ComplicationOffer(
                complication_id,
                complication.name,
                reason,
                effect=complication.effect,
                is_noticed=any(effect.noticed_complication == complication_id for effect in tag_effects.values()),
                can_hold=can_hold,
                is_held=can_hold and complication.is_held,
            )
        )
    return offers


def _get_affected_character(context: GameContext, turn: ComplicationTurn, character_id: str) -> Character | None:
    if isinstance(turn, ExploreTurn | DepartureTurn) and turn.explorer_id:
        return context.get(Character, turn.explorer_id)
    return context.require_active_member(character_id) if character_id else next(iter(context.active_characters), None)


def _get_affected_area(context: GameContext, turn: ComplicationTurn) -> Area | None:
    if isinstance(turn, DepartureTurn) and (area_ids := turn.complication_area_ids):
        return context.get(Area, area_ids[min(len(turn.complications), len(area_ids) - 1)])
    return context.area


def _require_available(
    context: GameContext, turn: ComplicationTurn, offer: ComplicationOffer, held: bool | None
) -> None:
    if _is_supply_exhausted(context, offer.effect):
        raise RuleViolation(f"{offer.disabled_reason} Choose another complication.")
    if held and is_explorer_choosing(turn):
        raise RuleViolation("What the Explorer chooses is chosen openly.")
    if held and not offer.can_hold:
        raise RuleViolation(f"{offer.text} changes a number that the players see, so it cannot be held back.")
    reason = offer.disabled_reason and f"{offer.text} is not on offer. {offer.disabled_reason}"
    context.require_override(reason, "Choose it anyway")


def _change_supply(context: GameContext, offer: ComplicationOffer) -> NumberChange | None:
    if offer.effect not in SUPPLY_DELTAS:
        return None
    before = getattr(context.party, offer.effect)
    setattr(context.party, offer.effect, before + SUPPLY_DELTAS[offer.effect])
    return NumberChange(offer.effect.capitalize(), before, getattr(context.party, offer.effect))


@action("complication.choose")
def choose_complication(
    context: GameContext, complication_id: str, held: bool | None = None, character_id: str = ""
) -> str:
    """`held` overrides the complication's default. `character_id` says whom it befalls where nobody rolled."""
    turn = require_complication_turn(context)
    offer = require_offer(get_complication_offers(context, turn), complication_id, "complication")
    _require_available(context, turn, offer, held)

    character, area = _get_affected_character(context, turn, character_id), _get_affected_area(context, turn)
    character_name = character.name if character else "The party"
    text = "{explorer} notices it in time." if offer.is_noticed else context.ruleset.complications[offer.id].text
    applied = AppliedComplication(
        id=create_id(),
        complication_id=offer.id,
        effect=offer.effect,
        name=offer.text,
        text=text.replace("{explorer}", escape_markdown(character_name)),
        area_id=area.id if area else None,
        character_id=character.id if character else None,
        is_held=offer.is_held if held is None else held,
    )
    event = ComplicationApplied(
        applied_id=applied.id,
        effect=applied.effect,
        name=applied.name,
        text=applied.text,
        is_held=applied.is_held,
        supply_change=_change_supply(context, offer),
        chooser_name=character_name if is_explorer_choosing(turn) else "",
    )
    turn.complications.append(applied)
    # Whom a held-back complication befalls is part of the secret.
    context.log_public_event(event, None if applied.is_held else applied.character_id)

    prepared_text = get_prepared_complication_text(context, applied)
    # An encounter prefers a neighbour, then a table, then the area's inhabitants. A hazard prefers the area's own.
    if applied.effect == "encounter" and (visitors := find_visitors(context, applied.area_id)):
        context.party.suggestions[applied.id] = choose_visitor(context, visitors).text
    elif applied.effect == "encounter" or (applied.effect == "hazard" and not prepared_text):
        suggest_automatically(context, applied.id)
    if applied.is_held or applied.effect in THREAD_EFFECTS:
        _open_thread(context, applied, area, context.party.suggestions.get(applied.id, prepared_text))
    return f"the complication {applied.name}"


def _open_thread(context: GameContext, applied: AppliedComplication, area: Area | None, notes: str) -> None:
    is_elsewhere = area is not None and area.id != context.party.area_id
    context.add(
        Thread(
            id=applied.id,
            kind="complication",
            name=applied.name,
            text=applied.text,
            notes=notes,
            effect=applied.effect,
            party_id=context.party.id,
            site_id=area.site_id if area else context.party.site_id,
            area_id=applied.area_id,
            location_name=context.get_area_label(area) if area and is_elsewhere else context.location_name,
            is_held=applied.is_held,
        )
    )


@action("complication.random")
def choose_random_complication(context: GameContext, character_id: str = "") -> str:
    turn = require_complication_turn(context)
    if isinstance(turn, ExploreTurn):
        turn.is_explorer_choosing = False
    available_ids = [offer.id for offer in get_complication_offers(context, turn) if not offer.disabled_reason]
    if not available_ids:
        raise RuleViolation("No complication is on offer. Choose one anyway, or take it away with −.")
    return choose_complication(context, context.dice.choose(available_ids), character_id=character_id)


@action("complication.leave_to_gm")
def leave_choice_to_gm(context: GameContext) -> str:
    turn = require_complication_turn(context)
    if not isinstance(turn, ExploreTurn) or not is_explorer_choosing(turn):
        raise RuleViolation("The choice is already the GM's.")
    turn.is_explorer_choosing = False
    return "leaving the choice to the GM"


def get_suggested_complication_ids(context: GameContext, turn: ComplicationTurn) -> list[str]:
    """Return a night's suggested complications, provided that all of them can still be taken."""
    if not isinstance(turn, RestTurn) or turn.complications:
        return []
    effects = [context.ruleset.complications[key].effect for key in turn.suggested_complication_ids]
    is_short = any(
        SUPPLY_DELTAS.get(effect, 0) < 0 and getattr(context.party, effect) < effects.count(effect)
        for effect in effects
    )
    return [] if is_short or len(effects) != turn.complication_count else turn.suggested_complication_ids


@action("complication.take_suggestion")
def take_suggested_complications(context: GameContext) -> str:
    complication_ids = get_suggested_complication_ids(context, require_complication_turn(context))
    if not complication_ids:
        raise RuleViolation("There is no suggestion to take. Choose the complications one by one.")
    for complication_id in complication_ids:
        choose_complication(context, complication_id)
    return "the night's complications"
