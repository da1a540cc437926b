"""The turn in progress, as the players see it. The turn supplies counts and choices, and public events the text."""

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.events.base import HEADING_CATEGORIES, LogEvent
from campaigns.engine.events.exploration import ExploreRolled, PrayerMade, QuestionsTraded
from campaigns.engine.events.party import CheckRolled, FoodShared, MealEaten, RationPassed, RestActivityChosen
from campaigns.engine.events.travel import AreaNamed, Arrival, SiteNamed
from campaigns.engine.party.checks import get_check
from campaigns.engine.turns import CampTurn, ComplicationTurn, ExploreTurn, GroupCheck
from campaigns.projections.player import checks, explore
from campaigns.projections.player.story import (
    PlayerBlockView,
    PublicEvent,
    build_block,
    build_blocks,
    get_turn_events,
    is_corrected,
)

NO_ROLL_TITLES = {
    "passage": "A passage: no roll",
    "safe": "Safe here: no roll",
    "waived": "The GM waives the roll",
    "blocked": "No way through",
}
# The header, the gauges or the roll already show what these events say.
OMITTED_CATEGORIES = {"change", "override", "knowledge"}
OMITTED_EVENT_TYPES = (Arrival, AreaNamed, SiteNamed, PrayerMade, QuestionsTraded)
CAMP_EVENT_TYPES = (MealEaten, FoodShared, RationPassed, RestActivityChosen)


class PlayerTurnView(Struct, kw_only=True):
    # At most one of these five is set. It is shown above the paged text.
    pending_roll: explore.PlayerPendingRollView | None = None
    roll: explore.PlayerRollView | None = None
    open_check: checks.PlayerOpenCheckView | None = None
    check_result: checks.PlayerCheckResultView | None = None
    heading: PlayerBlockView | None = None

    blocks: list[PlayerBlockView] = []
    choices: explore.PlayerChoicesView | None = None
    watch: checks.PlayerWatchView | None = None
    remaining_complication_count: int = 0
    complication_choices: list[str] = []


def _is_shown_as_block(event: LogEvent) -> bool:
    is_omitted = event.get_category() in OMITTED_CATEGORIES or isinstance(event, OMITTED_EVENT_TYPES)
    return isinstance(event, CAMP_EVENT_TYPES) or not is_omitted


def _pop_last_event[EventType: LogEvent](events: list[PublicEvent], event_type: type[EventType]) -> EventType | None:
    """Remove and return the last `event_type`, unless the GM has reworded it: then it stays, to be shown as text."""
    for index in reversed(range(len(events))):
        if isinstance(event := events[index].event, event_type):
            if is_corrected(event):
                return None
            del events[index]
            return event
    return None


def _add_explore_turn(view: PlayerTurnView, context: GameContext, turn: ExploreTurn, events: list[PublicEvent]) -> None:
    if turn.is_awaiting_roll:
        view.pending_roll = explore.build_pending_roll_view(context, turn)
    elif turn.no_roll_reason:
        view.heading = PlayerBlockView(kind="notice", title=NO_ROLL_TITLES[turn.no_roll_reason], icon="footprints")
    else:
        view.choices = explore.build_choices_view(context, turn)
        if event := _pop_last_event(events, ExploreRolled):
            prayer = _pop_last_event(events, PrayerMade)
            view.roll = explore.build_roll_view(context, turn, event, prayer.complication_name if prayer else "")


def _add_check(view: PlayerTurnView, context: GameContext, check: GroupCheck, events: list[PublicEvent]) -> None:
    if not check.result:
        view.open_check = checks.build_open_check_view(context, check)
        return
    event = _pop_last_event(events, CheckRolled)
    # If this check's entry is hidden, `event` belongs to an earlier check of the turn.
    if event and event.roll.faces == tuple(die.face for die in check.result.dice):
        view.check_result = checks.build_check_result_view(context, check, check.result, event)


def build_turn_view(context: GameContext) -> PlayerTurnView:
    turn, view = context.party.turn, PlayerTurnView()
    events = get_turn_events(context)
    if isinstance(turn, CampTurn) and turn.phase == "watch":
        view.watch = checks.build_watch_view(context, turn)
    if check := get_check(context):
        _add_check(view, context, check, events)
        events = [item for item in events if item.event.get_category() not in HEADING_CATEGORIES]
    elif isinstance(turn, ExploreTurn):
        _add_explore_turn(view, context, turn, events)
    elif view.watch:
        view.heading = PlayerBlockView(kind="notice", title="The party makes camp", icon="tent")
    elif headings := [item for item in events if item.event.get_category() in HEADING_CATEGORIES]:
        view.heading = build_block(*headings[0])
        events.remove(headings[0])
    if isinstance(turn, GroupCheck):
        # The interrupted turn returns when the check is closed.
        events = [item for item in events if item.event.get_category() not in ("answer", "complication", "roll")]
    view.blocks = build_blocks(item for item in events if _is_shown_as_block(item.event))
    if isinstance(turn, ExploreTurn):
        waiting_texts = [question.text for question in turn.questions if not question.is_answered]
        view.blocks += [PlayerBlockView(kind="answer", title=text, is_waiting=True) for text in waiting_texts]
    if isinstance(turn, ComplicationTurn):
        view.remaining_complication_count = turn.remaining_complication_count
        view.complication_choices = explore.get_complication_choices(context, turn)
    return view
