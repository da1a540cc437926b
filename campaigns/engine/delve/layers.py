"""A delve's layers and locations, and the numbers that the rules derive from them."""

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer, DelveLocation, LocationRole
from campaigns.engine.errors import RuleViolation
from campaigns.engine.limits import MAX_DICE_COUNT
from campaigns.engine.odds import compute_chance_against_dc
from campaigns.engine.ruleset.schema import Ruleset

ROLE_NAMES: dict[LocationRole, str] = {
    "way_in": "The way in",
    "way_up": "A way up",
    "exit": "An exit",
    "respite": "Place of Respite",
    "way_down": "The way down",
    "location": "Location",
}


def require_layer(context: GameContext) -> DelveLayer:
    layer = context.layer
    if not layer:
        raise RuleViolation("The party is not in a delve.")
    return layer


def get_layers(context: GameContext, site_id: str) -> list[DelveLayer]:
    """Return the layers from the top down."""
    return context.find(DelveLayer, site_id=site_id)


def get_locations(context: GameContext, layer: DelveLayer) -> list[DelveLocation]:
    return [
        location for location in context.find(DelveLocation, site_id=layer.site_id) if location.layer_id == layer.id
    ]


def create_layer(ruleset: Ruleset, site_id: str, depth: int) -> DelveLayer:
    return DelveLayer(
        site_id=site_id,
        name=f"Layer {depth}",
        danger=min(depth, 3),
        success_table=ruleset.success_table,
        failure_table=ruleset.failure_table,
    )


def compute_survival_dc(ruleset: Ruleset, layer: DelveLayer) -> int:
    return layer.dc or ruleset.compute_scaled_dc(layer.difficulty, layer.danger)


def compute_fair_dice_count(dc: int) -> int:
    """Return the fewest unskilled dice that reach `dc` at least half the time."""
    counts = range(1, MAX_DICE_COUNT)
    return next((count for count in counts if compute_chance_against_dc(count, False, dc) * 2 >= 1), MAX_DICE_COUNT)


def compute_guardian_stage_count(ruleset: Ruleset, layer: DelveLayer) -> int:
    return ruleset.guardian_after + layer.danger if layer.guardian_after is None else layer.guardian_after


def find_missing_requirements(context: GameContext, site_id: str) -> dict[str, list[str]]:
    """Return what the rules require and each layer lacks, by layer id. The way in is created on first arrival."""
    layers = get_layers(context, site_id)
    missing_by_layer = {}
    for layer in layers:
        roles, is_last = {location.role for location in get_locations(context, layer)}, layer is layers[-1]
        is_missing = {
            "a guardian": not layer.guardian,
            "a legendary prize" if is_last else "a reward": not layer.reward,
            "a Place of Respite": "respite" not in roles,
            "a way down": "way_down" not in roles and not is_last,
        }
        missing_by_layer[layer.id] = [requirement for requirement in is_missing if is_missing[requirement]]
    return missing_by_layer
