"""Every action by name: the engine's rules, and the controls that change the campaign outside the undo history."""

from collections.abc import Callable
from importlib import import_module
from pkgutil import walk_packages
from typing import Annotated

from msgspec import Meta

from campaigns import engine
from campaigns.engine.registry import ACTIONS
from campaigns.log.publishing import show_recap
from campaigns.log.sessions import get_last_finished_number
from campaigns.models import Campaign

__all__ = ["ACTIONS", "CONTROLS", "HISTORY_ACTIONS"]

# A rule is registered when its module is imported.
for module in walk_packages(engine.__path__, f"{engine.__name__}."):
    import_module(module.name)

MapCoordinate = Annotated[float, Meta(ge=-10_000_000, le=10_000_000)]


def toggle_blanking(campaign: Campaign) -> None:
    campaign.is_blanked = not campaign.is_blanked


def toggle_recap(campaign: Campaign) -> None:
    if campaign.recap_session_id:
        campaign.recap_session = None
    else:
        show_recap(campaign, get_last_finished_number(campaign))


def toggle_real_dice(campaign: Campaign) -> None:
    campaign.uses_real_dice = not campaign.uses_real_dice


def set_pointer(campaign: Campaign, x: MapCoordinate | None = None, y: MapCoordinate | None = None) -> None:
    """Without coordinates, remove the pointer."""
    campaign.pointer = None if x is None or y is None else (x, y)


# Undo never takes one of these back: it must not lift the blanking from the players' screen.
CONTROLS: dict[str, Callable[..., None]] = {
    "screen.toggle_blanking": toggle_blanking,
    "screen.toggle_recap": toggle_recap,
    "dice.toggle_real": toggle_real_dice,
    "map.point": set_pointer,
}
HISTORY_ACTIONS = ("history.undo", "history.redo")
