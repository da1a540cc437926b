from collections.abc import Iterable
from functools import singledispatch
from typing import NamedTuple

from msgspec import Struct

from campaigns.engine.events.base import ImportedMessage, KnowledgeChanged, LogEvent, NumberChange, SpokenEvent
from campaigns.engine.formatting import escape_markdown, format_list

ALOUD_TEXT = "Answered aloud."


class LocationNames(NamedTuple):
    """What one audience calls the site, and the area or layer, of an entry."""

    site: str = ""
    area: str = ""


class LogMessage(Struct, frozen=True):
    title: str  # plain text
    detail: str = ""  # Markdown
    faces: tuple[int, ...] = ()
    total: int | None = None


@singledispatch
def build_message(event: LogEvent, names: LocationNames) -> LogMessage:
    raise TypeError(f"No message is registered for {type(event).__name__}.")


@build_message.register
def _(event: ImportedMessage, names: LocationNames) -> LogMessage:
    return LogMessage(event.title, event.detail, event.faces, event.total)


@build_message.register
def _(event: KnowledgeChanged, names: LocationNames) -> LogMessage:
    return LogMessage("")


def join_sentences(*sentences: object) -> str:
    """Join the arguments that are not falsy, so that a caller can pass `condition and "text"`."""
    return " ".join(str(sentence) for sentence in sentences if sentence)


def format_names(names: Iterable[str]) -> str:
    return format_list([escape_markdown(name) for name in names])


def format_changes(changes: Iterable[NumberChange]) -> str:
    return " ".join(f"{escape_markdown(change.label)} {change.before} → {change.after}." for change in changes)


def format_spoken_text(event: SpokenEvent, missing_text: str) -> str:
    if event.delivery == "aloud":
        return f"{event.text} ({ALOUD_TEXT})" if event.text else ALOUD_TEXT
    return event.text if event.delivery == "written" else missing_text
