"""What an export holds: one session or all of them, read in order and never held whole."""

from collections.abc import Iterator
from datetime import tzinfo

from campaigns.log.audience import Audience, EntryView, LoadedEntry
from campaigns.log.pagination import PAGE_SIZE, starts_turn
from campaigns.log.recap import Recap, build_recap
from campaigns.log.session_list import get_known_sessions


class LogExport:
    def __init__(self, audience: Audience, session_number: int | None, time_zone: tzinfo) -> None:
        self.audience = audience
        self.title = audience.campaign.name
        self.is_gm = audience.is_gm
        self.time_zone = time_zone
        sessions = get_known_sessions(audience).reverse().defer("summary", "inherited_threads")
        if session_number is not None:
            sessions = sessions.filter(number=session_number)
        self.sessions = {session.number: session for session in sessions}

    def iterate_recaps(self, map_count: int) -> Iterator[Recap]:
        return filter(None, (build_recap(self.audience, number, map_count) for number in self.sessions))

    def iterate_entries(self, session_number: int) -> Iterator[LoadedEntry]:
        return self.audience.iterate_entries(self.audience.get_entries().filter(session=self.sessions[session_number]))

    def iterate_turns(self, session_number: int) -> Iterator[list[EntryView]]:
        turn: list[LoadedEntry] = []
        for entry in self.iterate_entries(session_number):
            if turn and (starts_turn(entry, turn[-1]) or len(turn) == PAGE_SIZE):
                yield [item.view for item in turn]
                turn = []
            turn.append(entry)
        if turn:
            yield [item.view for item in turn]
