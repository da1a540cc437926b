"""Log entries as the console lists them."""

from collections.abc import Iterable

from msgspec import Struct

from campaigns.engine.entries import StoredEntry
from campaigns.log.messages import LocationNames, render_event


class LogLine(Struct, frozen=True):
    title: str
    detail: str  # Markdown
    faces: tuple[int, ...]
    category: str
    is_hidden: bool
    game_time_minutes: int


def build_log_line(entry: StoredEntry) -> LogLine:
    message = render_event(entry.event, LocationNames(entry.site_name, entry.location_name))
    is_hidden = entry.is_hidden or getattr(entry.event, "is_held", False)
    return LogLine(message.title, message.detail, message.faces, entry.category, is_hidden, entry.game_time_minutes)


def build_log_lines(entries: Iterable[StoredEntry]) -> list[LogLine]:
    return [build_log_line(entry) for entry in entries if entry.category != "knowledge"]
