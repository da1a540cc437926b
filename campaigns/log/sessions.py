"""Divides play into game sessions.

Only what the players are shown starts a session's clock or keeps it running. A secret logged after a long pause waits
in the next session, which they cannot see yet, so their sessions have the same numbers and times without it.
"""

from datetime import timedelta

from django.utils import timezone

from campaigns.engine.errors import RuleViolation
from campaigns.models import Campaign, GameSession, Thread
from campaigns.models.log import ThreadSummary

SESSION_TIMEOUT = timedelta(hours=4)


def _get_current_session_number(campaign: Campaign) -> int:
    return campaign.current_session.number if campaign.current_session else 0


def summarize_open_threads(campaign: Campaign) -> list[ThreadSummary]:
    threads = Thread.objects.filter(campaign=campaign, kind="complication", is_resolved=False, is_archived=False)
    return [
        ThreadSummary(f"{thread.name}, held back" if thread.is_held else thread.name, thread.text, thread.location_name)
        for thread in threads.filter(party__is_archived=False)
    ]


def start_session_if_due(campaign: Campaign) -> None:
    if campaign.is_between_sessions:
        number = _get_current_session_number(campaign) + 1
        threads = summarize_open_threads(campaign)
        campaign.current_session = GameSession.objects.create(
            campaign=campaign, number=number, inherited_threads=threads
        )
        campaign.session_ends_at = None


def extend_session(campaign: Campaign) -> None:
    """Call it when the players are shown something new, which also replaces a recap on their screen."""
    campaign.session_ends_at = timezone.now() + SESSION_TIMEOUT
    campaign.recap_session_id = None


def end_session(campaign: Campaign) -> None:
    if campaign.is_session_running:
        campaign.session_ends_at = timezone.now()


def start_session(campaign: Campaign) -> None:
    """A session in which the players have seen nothing yet already counts as the new one."""
    end_session(campaign)
    start_session_if_due(campaign)


def _get_last_played_number(campaign: Campaign) -> int:
    return _get_current_session_number(campaign) - (campaign.session_ends_at is None)


def set_recap(campaign: Campaign, session_number: int) -> None:
    if not 0 < session_number <= _get_last_played_number(campaign):
        raise RuleViolation("The players have seen nothing of that session yet, so it has no recap.")
    campaign.recap_session = GameSession.objects.get(campaign=campaign, number=session_number)


def get_last_finished_number(campaign: Campaign) -> int:
    """Return the session that "Previously…" tells: the last finished one, or else the first."""
    return max(1, _get_last_played_number(campaign) - campaign.is_session_running)
