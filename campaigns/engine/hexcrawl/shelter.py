"""Shelters, which protect rests in a hex."""

from campaigns.engine.context import GameContext
from campaigns.engine.events.exploration import ShelterChanged
from campaigns.engine.hexcrawl.lookup import require_current_hex
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.registry import action
from campaigns.engine.state import Area


def is_protected_area(area: Area | None) -> bool:
    return area is not None and (area.is_safe or (isinstance(area, Hex) and area.protects_rest))


def find_prepared_shelter(context: GameContext) -> None:
    area = context.area
    if isinstance(area, Hex) and area.has_shelter and area.shelter_state == "unknown":
        context.update(area, shelter_state="found")
        context.log_public_event(ShelterChanged(has_shelter=True))


@action("hex.toggle_shelter")
def toggle_shelter(context: GameContext) -> str:
    """Record that the party has found or made a shelter here or, if it has one, that it has lost it."""
    _, current_hex = require_current_hex(context)
    if current_hex.has_known_shelter:
        context.update(current_hex, shelter_state="lost")
    else:
        context.update(current_hex, shelter_state="found" if current_hex.has_shelter else "made")
    context.log_public_event(ShelterChanged(has_shelter=not current_hex.has_known_shelter))
    return "marking the shelter"
