"""A stage of a delve: the Survival check, what it finds, and settling that."""

from difflib import SequenceMatcher
from typing import Literal
from zlib import crc32

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import compute_guardian_stage_count, get_locations, require_layer
from campaigns.engine.delve.movement import create_location, discover_location
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.delve import (
    DestinationReached,
    EncounterSettled,
    FindingDescribed,
    FindingRolled,
    GuardianOvercome,
    StageStarted,
    TreasureFound,
)
from campaigns.engine.events.party import NumberChanged
from campaigns.engine.exploration.disclosure import get_unpublished_texts
from campaigns.engine.exploration.random_tables import suggest_automatically
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.limits import Delta, Text
from campaigns.engine.party.checks import create_check
from campaigns.engine.party.valor import win_fight
from campaigns.engine.registry import action
from campaigns.engine.ruleset.schema import FindingKind
from campaigns.engine.turns import EncounterResult, Finding, StageTurn

MAX_STAGE_COUNT = 9999
SPECIAL_FINDINGS: dict[str, tuple[FindingKind, str]] = {
    "guardian": ("encounter", "The guardian"),
    "reward": ("treasure", "The guardian’s reward"),
}


def _open_stage(context: GameContext, destination_id: str | None = None) -> None:
    require_layer(context)
    end_turn(context)
    check = create_check(context, "stage", context.ruleset.check_skills["stage"])
    purpose: Literal["navigate", "explore"] = "navigate" if destination_id else "explore"
    context.party.turn = StageTurn(purpose=purpose, check=check, destination_id=destination_id)


@action("stage.explore")
def explore_layer(context: GameContext) -> str:
    _open_stage(context)
    return "setting out to explore"


@action("stage.navigate")
def navigate_to_location(context: GameContext, location_id: str) -> str:
    location = context.get(DelveLocation, location_id)
    if location not in get_locations(context, require_layer(context)) or not location.is_known:
        raise RuleViolation("The party can navigate only to a known place of this layer.")
    if location.id == context.party.area_id:
        raise RuleViolation(f"The party is already at {location.name}.")
    _open_stage(context, location.id)
    return f"setting out for {location.name}"


def start_stage(context: GameContext, stage: StageTurn) -> None:
    """Leave the party's location and spend the stage's time. It happens when the check is rolled."""
    context.party.area_id = None
    danger = require_layer(context).danger
    context.log_public_event(StageStarted(purpose="navigate" if stage.destination_id else "explore", danger=danger))
    context.party.game_time_minutes += context.ruleset.time.stage_minutes


def create_finding(context: GameContext, outcome_id: str, danger: int) -> Finding:
    outcome = context.ruleset.outcomes[outcome_id]
    title = f"{outcome.name} (Danger {danger})" if outcome.kind in ("encounter", "treasure") else outcome.name
    return Finding(outcome_id=outcome_id, kind=outcome.kind, title=title, horror=outcome.horror)


def resolve_stage(context: GameContext, stage: StageTurn, is_success: bool) -> None:
    layer = require_layer(context)
    if not stage.destination_id:
        context.update(layer, stage_count=layer.stage_count + 1)
    elif is_success:
        context.party.area_id = stage.destination_id
        is_private = context.get(DelveLocation, stage.destination_id).is_private
        text = "" if is_private else get_unpublished_texts(context).get("description", "")
        context.log_public_event(DestinationReached(text=text))
        return
    stage.table_face = context.dice.roll("outcome", 1).total
    outcome_ids = layer.success_table if is_success else layer.failure_table
    finding = stage.finding = create_finding(context, outcome_ids[stage.table_face - 1], layer.danger)
    context.log_public_event(
        FindingRolled(kind=finding.kind, title=finding.title, face=stage.table_face, is_success=is_success)
    )
    if finding.kind == "respite":
        finding.is_described = True
        _find_respite(context)
    elif not get_offered_entry(context, finding):
        suggest_automatically(context, "finding")


def _find_respite(context: GameContext) -> None:
    for location in get_locations(context, require_layer(context)):
        if location.role == "respite" and not location.is_known:
            discover_location(context, location, is_reached=True)
            return
    create_location(context, "respite")


def _require_finding(context: GameContext) -> Finding:
    turn = context.party.turn
    if not isinstance(turn, StageTurn) or not turn.finding:
        raise RuleViolation("The party has found nothing to deal with.")
    return turn.finding


def get_unused_entries(context: GameContext, finding: Finding) -> list[str]:
    """Return the layer's prepared texts that could describe `finding`."""
    layer = context.layer
    if not layer:
        return []
    if finding.outcome_id in SPECIAL_FINDINGS:
        return [layer.guardian if finding.outcome_id == "guardian" else layer.reward]
    entries = layer.prepared_entries.get(finding.outcome_id, ())
    return [text for text in entries if crc32(text.encode()) not in layer.used_entry_checksums]


def get_offered_entry(context: GameContext, finding: Finding) -> str:
    entries = get_unused_entries(context, finding)
    return entries[finding.skipped_entry_count % len(entries)] if entries else ""


@action("finding.skip_entry")
def skip_prepared_entry(context: GameContext) -> str:
    finding = _require_finding(context)
    if finding.is_described or len(get_unused_entries(context, finding)) < 2:
        raise RuleViolation("There is no other prepared entry for this.")
    finding.skipped_entry_count += 1
    return "passing over an entry"


@action("finding.describe")
def describe_finding(context: GameContext, text: Text = "", aloud: bool = False) -> str:
    finding, layer = _require_finding(context), context.layer
    if finding.is_described:
        raise RuleViolation("That has been described. To say more, add a follow-up.")
    entry = get_offered_entry(context, finding)
    # An entry is used up when it is sent or spoken, even slightly edited, but not when the GM wrote something else.
    if layer and entry and SequenceMatcher(None, entry[:200], text[:200], autojunk=False).ratio() > 0.5:
        context.update(layer, used_entry_checksums=(*layer.used_entry_checksums, crc32(entry.encode())))
    finding.is_described = True
    delivery: Literal["aloud", "written"] = "aloud" if aloud or not text else "written"
    context.log_public_event(FindingDescribed(kind=finding.kind, title=finding.title, text=text, delivery=delivery))
    return f"describing the {finding.kind}"


@action("finding.settle")
def settle_encounter(context: GameContext, result: EncounterResult) -> str:
    finding = _require_finding(context)
    if not finding.is_unsettled:
        raise RuleViolation("There is no encounter to settle.")
    finding.result = result
    context.log_public_event(EncounterSettled(title=finding.title, result=result))
    if result == "won":
        win_fight(context)
    if finding.outcome_id == "guardian" and result != "fled":
        context.update(require_layer(context), is_guardian_overcome=True)
        context.log_public_event(GuardianOvercome())
    return "settling the encounter"


def get_guardian_disabled_reason(context: GameContext) -> str:
    layer = require_layer(context)
    if layer.is_guardian_overcome:
        return "This layer’s guardian is already overcome."
    required_count = compute_guardian_stage_count(context.ruleset, layer)
    if layer.stage_count >= required_count:
        return ""
    return f"The guardian can be found after {required_count} exploring stages; there have been {layer.stage_count}."


def _open_special_finding(context: GameContext, purpose: Literal["guardian", "reward"]) -> None:
    end_turn(context)
    (kind, name), danger = SPECIAL_FINDINGS[purpose], require_layer(context).danger
    finding = Finding(outcome_id=purpose, kind=kind, title=f"{name} (Danger {danger})")
    context.party.turn = StageTurn(purpose=purpose, finding=finding)
    context.log_public_event(StageStarted(purpose=purpose, danger=danger))


@action("guardian.face")
def face_guardian(context: GameContext) -> str:
    if require_layer(context).is_guardian_overcome:
        raise RuleViolation(get_guardian_disabled_reason(context))
    context.require_override(get_guardian_disabled_reason(context), "Face it anyway")
    _open_special_finding(context, "guardian")
    return "facing the guardian"


@action("guardian.take_reward")
def take_reward(context: GameContext) -> str:
    layer = require_layer(context)
    if layer.is_reward_taken:
        raise RuleViolation("The reward has been taken.")
    if not layer.is_guardian_overcome:
        raise RuleViolation("The reward is locked until the guardian is overcome.")
    _open_special_finding(context, "reward")
    context.update(layer, is_reward_taken=True)
    return "taking the reward"


@action("guardian.adjust_stage_count", idempotent=False)
def adjust_stage_count(context: GameContext, delta: Delta) -> str:
    layer = require_layer(context)
    change = NumberChange("Count toward the guardian", layer.stage_count, layer.stage_count + delta)
    if not 0 <= change.after <= MAX_STAGE_COUNT:
        raise RuleViolation(f"The count toward the guardian runs from 0 to {MAX_STAGE_COUNT}.")
    context.update(layer, stage_count=change.after)
    context.log_gm_event(NumberChanged(change=change))
    return "the change of the count"


@action("treasure.record")
def record_treasure(context: GameContext, text: Text) -> str:
    if not text:
        raise RuleViolation("Type what they found first.")
    context.log_public_event(TreasureFound(text=text))
    return "the treasure"
