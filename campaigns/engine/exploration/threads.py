"""The GM's threads, and revealing, describing and resolving complications, in their turn or later as threads."""

from typing import Annotated

from msgspec import Meta

from campaigns.engine.clock import MAX_TIME_MINUTES, MINUTES_PER_DAY
from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import ComplicationDescribed, ComplicationRevealed, ThreadResolved
from campaigns.engine.exploration.turn_end import get_base_turn
from campaigns.engine.limits import Name, Text
from campaigns.engine.registry import action
from campaigns.engine.state import Thread
from campaigns.engine.turns import AppliedComplication, ComplicationTurn
from campaigns.engine.world.encounters import admit_visitor, get_suggested_visitor

MAX_DAY = MAX_TIME_MINUTES // MINUTES_PER_DAY
Day = Annotated[int, Meta(ge=1, le=MAX_DAY)]


def get_open_threads(context: GameContext) -> list[Thread]:
    """Return the unresolved complications of the party in play."""
    return context.find(Thread, kind="complication", party_id=context.party.id, is_resolved=False)


def get_gm_threads(context: GameContext) -> list[Thread]:
    """Return the unresolved threads and plans that the GM opened, the earliest due first."""
    threads = context.find(Thread, kind=("custom", "plan"), is_resolved=False)
    return sorted(threads, key=lambda thread: (thread.due_time_minutes is None, thread.due_time_minutes))


def is_thread_due(context: GameContext, thread: Thread) -> bool:
    return thread.due_time_minutes is not None and thread.due_time_minutes <= context.party.game_time_minutes


@action("thread.open")
def open_thread(context: GameContext, name: Name, text: Text = "", due_day: Day = 0) -> str:
    """The thread belongs to the party's location, and is due when `due_day` begins."""
    if not name:
        raise RuleViolation("Give the thread a title first.")
    context.add(
        Thread(
            name=name,
            text=text,
            site_id=context.party.site_id,
            area_id=context.party.area_id,
            location_name=context.location_name,
            due_time_minutes=(due_day - 1) * MINUTES_PER_DAY if due_day else None,
        )
    )
    return f"opening {name}"


def _require_complication(context: GameContext, applied_id: str) -> AppliedComplication:
    """Return a complication of this turn, or a copy of one that is still an open thread."""
    turn = get_base_turn(context)
    for applied in turn.complications if isinstance(turn, ComplicationTurn) else ():
        if applied.id == applied_id:
            return applied
    for thread in get_open_threads(context):
        if thread.id == applied_id and thread.effect:
            return AppliedComplication(
                id=thread.id,
                complication_id="",
                effect=thread.effect,
                name=thread.name,
                text=thread.text,
                is_held=thread.is_held,
            )
    raise RuleViolation("That complication is over.")


def _release_hold(context: GameContext, applied: AppliedComplication) -> None:
    applied.is_held = False
    for thread in get_open_threads(context):
        if thread.id == applied.id:
            context.update(thread, is_held=False)


@action("complication.reveal")
def reveal_complication(context: GameContext, applied_id: str) -> str:
    applied = _require_complication(context, applied_id)
    if not applied.is_held:
        raise RuleViolation("The players already know of it.")
    _release_hold(context, applied)
    event = ComplicationRevealed(applied_id=applied.id, effect=applied.effect, name=applied.name, text=applied.text)
    context.log_public_event(event, applied.character_id)
    return f"revealing {applied.name}"


@action("complication.describe")
def describe_complication(context: GameContext, applied_id: str, text: Text) -> str:
    """Tell the players what a complication looks like, which also reveals it."""
    if not text:
        raise RuleViolation("Type what the players see first.")
    applied = _require_complication(context, applied_id)
    _release_hold(context, applied)
    applied.is_described = True
    visitor = get_suggested_visitor(context, applied.id)
    if visitor and visitor.is_mentioned_in(text):
        admit_visitor(context, visitor)
    event = ComplicationDescribed(applied_id=applied.id, effect=applied.effect, name=applied.name, text=text)
    context.log_public_event(event, applied.character_id)
    return f"describing {applied.name}"


@action("thread.resolve")
def resolve_thread(context: GameContext, thread_id: str) -> str:
    thread = context.get(Thread, thread_id)
    if thread.is_resolved or thread.is_archived:
        raise RuleViolation("That thread is already resolved.")
    context.update(thread, is_resolved=True)
    context.log_gm_event(ThreadResolved(name=thread.name, location_name=thread.location_name))
    return f"resolving {thread.name}"
