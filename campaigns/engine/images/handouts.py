"""Showing handouts. One stays on the players' screen until it is put away or the turn ends."""

from typing import NamedTuple

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.handouts import HandoutClosed, HandoutShown
from campaigns.engine.images.state import Handout
from campaigns.engine.registry import action
from campaigns.engine.world.state import Creature


class HandoutOffers(NamedTuple):
    local: list[Handout]  # of the party's area and of the creatures in it
    general: list[Handout]  # of the campaign
    is_open: bool
    next: Handout | None  # the first local one that this turn has not shown


def find_open_handout(context: GameContext, *, is_public: bool) -> HandoutShown | None:
    for entry in reversed(context.get_turn_entries()):
        event = entry.public_event if is_public else entry.event
        if isinstance(event, HandoutShown | HandoutClosed):
            return event if isinstance(event, HandoutShown) else None
    return None


def get_area_id(context: GameContext, handout: Handout) -> str | None:
    if creature := context.get_or_none(Creature, handout.creature_id):
        return None if creature.is_archived else creature.current_area_id or creature.area_id
    return handout.area_id


def get_handout_offers(context: GameContext) -> HandoutOffers:
    handouts, area_id = context.find(Handout), context.party.area_id
    local = [handout for handout in handouts if area_id and get_area_id(context, handout) == area_id]
    general = [handout for handout in handouts if not (handout.area_id or handout.creature_id)]
    shown = {entry.event.source for entry in context.get_turn_entries() if isinstance(entry.event, HandoutShown)}
    next_handout = next((handout for handout in local if handout.source not in shown), None)
    return HandoutOffers(local, general, find_open_handout(context, is_public=False) is not None, next_handout)


@action("handout.show")
def show_handout(context: GameContext, handout_id: str) -> str:
    handout = context.get(Handout, handout_id)
    if handout.is_archived:
        raise RuleViolation("That handout has been deleted.")
    context.log_public_event(HandoutShown(source=handout.source, name=handout.name))
    return "showing the handout"


@action("handout.close")
def close_handout(context: GameContext) -> str:
    if not find_open_handout(context, is_public=False):
        raise RuleViolation("No handout is on the players’ screen.")
    context.log_public_event(HandoutClosed())
    return "putting the handout away"
