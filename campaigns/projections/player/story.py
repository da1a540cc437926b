"""The text of the turn in progress. It comes from public events only, so Hide, Correct and undo apply to it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.events.base import Category, LogEvent
from campaigns.engine.events.delve import FindingDescribed, FindingRolled
from campaigns.engine.events.exploration import (
    AnswerGiven,
    ComplicationEvent,
    ComplicationHeld,
    FollowUpGiven,
)
from campaigns.engine.events.party import RestBroken, SanityChecked
from campaigns.engine.events.travel import AreaDescribed, AreaNamed, SiteNamed
from campaigns.engine.state import Area
from campaigns.log.messages import LocationNames, render_event
from campaigns.models import LogEntry
from campaigns.projections.player.names import get_player_location_names

type BlockKind = Literal["answer", "complication", "notice"]

MAX_TITLE_DICE_COUNT = 3


class PublicEvent(NamedTuple):
    event: LogEvent
    location_names: LocationNames


class PlayerSanityRollView(Struct, frozen=True):
    character_name: str
    face: int
    dc: int
    damage: int


class PlayerBlockView(Struct, frozen=True, kw_only=True):
    kind: BlockKind
    title: str
    detail: str = ""  # Markdown
    icon: str = ""
    faces: tuple[int, ...] = ()
    is_waiting: bool = False
    game_time_minutes: int | None = None  # set for an event of an earlier turn
    sanity_rolls: tuple[PlayerSanityRollView, ...] = ()


def get_turn_events(context: GameContext) -> list[PublicEvent]:
    return [
        PublicEvent(event, get_player_location_names(context, entry.site_id, entry.player_area_id, entry.layer_id))
        for entry in context.get_turn_entries()
        if (event := entry.public_event)
    ]


def is_corrected(event: LogEvent) -> bool:
    return event.corrected_title is not None or event.corrected_detail is not None


def build_block(event: LogEvent, location_names: LocationNames) -> PlayerBlockView:
    message = render_event(event, location_names)
    match event:
        case AnswerGiven() | FollowUpGiven():
            return PlayerBlockView(kind="answer", title=message.title, detail=message.detail)
        case ComplicationHeld():
            return PlayerBlockView(kind="complication", title=message.title, detail=message.detail, icon="eye-off")
        case ComplicationEvent():
            return PlayerBlockView(kind="complication", title=message.title, detail=message.detail, icon=event.effect)
        case SanityChecked() if not is_corrected(event):
            rolls = tuple(
                PlayerSanityRollView(roll.character_name, roll.face, roll.dc, roll.damage) for roll in event.rolls
            )
            return PlayerBlockView(kind="notice", title=message.title, sanity_rolls=rolls)
    faces = message.faces if len(message.faces) <= MAX_TITLE_DICE_COUNT else ()
    return PlayerBlockView(kind="notice", title=message.title, detail=message.detail, faces=faces)


def build_blocks(events: Iterable[PublicEvent]) -> list[PlayerBlockView]:
    """Return one block per event. A later event about a complication or a finding updates the earlier block."""
    blocks: dict[int | str, PlayerBlockView] = {}
    for index, (event, location_names) in enumerate(events):
        block = build_block(event, location_names)
        if isinstance(event, ComplicationHeld | ComplicationEvent):
            blocks[event.applied_id] = block
        elif isinstance(event, FindingRolled | FindingDescribed | RestBroken):
            faces = blocks["finding"].faces if "finding" in blocks else block.faces
            is_grim = isinstance(event, RestBroken) or event.kind == "encounter"
            blocks["finding"] = replace(block, kind="complication" if is_grim else "answer", faces=faces)
        else:
            blocks[index] = block
    return list(blocks.values())


def load_area_blocks(
    context: GameContext, area: Area, categories: Iterable[Category], *, limit: int
) -> list[PlayerBlockView]:
    """Return the latest `limit` public events of `area`, newest first, each with its game time."""
    entries = LogEntry.objects.filter(player_area_id=area.id, category__in=categories, public_event__isnull=False)
    location_names = get_player_location_names(context, area.site_id, area.id, None)
    # The names and the description are shown from knowledge.
    return [
        replace(build_block(event, location_names), game_time_minutes=minutes)
        for event, minutes in entries.order_by("-number").values_list("public_event", "game_time_minutes")[:limit]
        if not isinstance(event, SiteNamed | AreaNamed | AreaDescribed)
    ]
