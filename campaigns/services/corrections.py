"""Corrections to the log. Undo never takes one back, and hiding deletes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from campaigns.actions.editing import edit_campaign
from campaigns.engine.events.base import ImportedMessage, LogEvent, TextEvent
from campaigns.log.messages import LogMessage
from campaigns.log.publishing import get_player_event, publish_pending_entries
from campaigns.log.search_text import compute_search_text
from campaigns.models import Campaign, LogEntry

PlayerChoice = Literal["same", "own", "nothing"]


class Wording(NamedTuple):
    """The editable text of an event. A part that is None stays as it is."""

    title: str | None
    detail: str | None


def get_wording(event: LogEvent, message: LogMessage) -> tuple[str, str]:
    """Return the title and detail that a correction starts from. Of a `TextEvent`, only the GM's text is edited."""
    return message.title, event.text if isinstance(event, TextEvent) else message.detail


@contextmanager
def edit_entry(campaign: Campaign, number: int) -> Iterator[LogEntry]:
    """Yield an entry under the campaign's lock; then save it and update what the players get."""
    with edit_campaign(campaign):
        entry = LogEntry.objects.get(campaign=campaign, number=number)
        yield entry
        entry.search_text, entry.is_pending = (
            compute_search_text(entry.event, entry.site_name, entry.location_name),
            True,
        )
        entry.save()
        publish_pending_entries(campaign)


def _apply_wording(event: LogEvent, wording: Wording) -> LogEvent:
    event = event if wording.title is None else event.correct_title(wording.title)
    return event if wording.detail is None else event.correct_detail(wording.detail)


def correct_entry(entry: LogEntry, wording: Wording, player_choice: PlayerChoice, player_wording: Wording) -> None:
    player_event = get_player_event(entry)
    had_same_text = _get_stored_text(player_event) == _get_stored_text(entry.event)
    entry.event = _apply_wording(entry.event, wording)
    entry.is_hidden = player_choice == "nothing"
    if player_event.get_category() == "knowledge":
        return
    if player_choice == "own":
        entry.player_event = _apply_wording(player_event, player_wording)
    elif player_choice == "same":
        entry.player_event = _copy_for_players(entry.event, player_event)
    else:
        # A later Reveal must not bring back words that this correction removed.
        entry.player_event = _apply_wording(player_event, wording) if had_same_text else player_event


def _get_stored_text(event: LogEvent) -> str | None:
    if isinstance(event, ImportedMessage):
        return event.detail
    return event.text if isinstance(event, TextEvent) else event.corrected_detail


def _copy_for_players(event: LogEvent, player_event: LogEvent) -> LogEvent:
    if isinstance(event, ImportedMessage):
        return _apply_wording(player_event, Wording(event.title, event.detail))
    # Setting the text again marks a spoken answer as written.
    return event.correct_detail(event.text) if isinstance(event, TextEvent) else event
