"""Recaps and the log as Markdown that reads the same on GitHub and in Obsidian."""

import re
from collections.abc import Iterator

from campaigns.log.audience import EntryView
from campaigns.log.exports import LogExport
from campaigns.log.recap import Recap

# The marks that GitHub or Obsidian would act on: HTML, tags, links, maths, highlights, comments and block ids.
ACTIVE_MARKS = r"[\[\]<>#|$^&]|=(?==)|%(?=%)"
PLAIN_TEXT_PATTERN = re.compile(rf"[\\`*_~]|^[-+=:]|{ACTIVE_MARKS}")
# An existing escape is matched first, so that it is kept as it is.
MARKDOWN_PATTERN = re.compile(rf"(\\.)|{ACTIVE_MARKS}|`(?=``)|~(?=~~)|^[-=:](?=[-=:]|$)")
LIST_NUMBER_PATTERN = re.compile(r"^\d+(?=[.)])")


def escape_text(text: str) -> str:
    lines = (PLAIN_TEXT_PATTERN.sub(r"\\\g<0>", line.strip()) for line in text.splitlines())
    return "  \n".join(LIST_NUMBER_PATTERN.sub(r"\g<0>\\", line) for line in lines if line)


def sanitize_markdown(text: str) -> str:
    """Keep the emphasis and lists of `text`, and indent it to stay inside a list item."""
    lines = (
        MARKDOWN_PATTERN.sub(lambda match: match[1] or f"\\{match[0]}", line.strip()) for line in text.splitlines()
    )
    return "  \n  ".join(filter(None, lines))


def write_markdown(export: LogExport) -> Iterator[str]:
    yield f"# {escape_text(export.title)}\n\n"
    yield "*The GM’s version. It holds secrets.*\n" if export.is_gm else "*The players’ version.*\n"
    for recap in export.iterate_recaps(map_count=0):
        yield "".join(f"\n{block}\n" for block in _iterate_recap_blocks(export, recap) if block)
        yield "\n### The log\n"
        for turn in export.iterate_turns(recap.session.number):
            heading = " · ".join(filter(None, [turn[0].game_time, escape_text(turn[0].location_name)]))
            yield f"\n#### {heading}\n\n" + "".join([f"{_format_entry(entry)}\n" for entry in turn])


def _iterate_recap_blocks(export: LogExport, recap: Recap) -> Iterator[str]:
    session = recap.session
    yield f"## {escape_text(session.title)}"
    if session.started_at:
        yield f"*{session.started_at.astimezone(export.time_zone):%Y-%m-%d} · {session.game_time_range}*"
    yield from map(escape_text, session.summary.split("\n\n"))
    yield escape_text(recap.opening)
    if recap.visits:
        yield "### Where they went"
        yield "\n".join(
            f"- **{escape_text(visit.site_name)}.** {escape_text(visit.description)}" for visit in recap.visits
        )
    for topic in recap.topics:
        yield f"### {topic.heading}"
        yield "\n".join(
            _format_entry(entry, has_location=True) for group in topic.entries_by_location for entry in group
        )
        omitted_text = f"The log has {topic.omitted_count} more." if topic.omitted_count else ""
        yield f"{escape_text(topic.footnote)} {omitted_text}".strip()
    if recap.threads:
        yield "### Threads left open"
        yield "\n".join(
            _format_item(f"{escape_text(thread.name)}.", thread.text, [escape_text(thread.location_name)])
            for thread in recap.threads
        )
    if recap.charts:
        yield "### Supplies"
        yield from (
            ": ".join(filter(None, [escape_text(chart.party_name), chart.description])) for chart in recap.charts
        )


def _format_entry(entry: EntryView, *, has_location: bool = False) -> str:
    notes = [escape_text(entry.location_name) if has_location else ""]
    if entry.is_hidden:
        notes.append("hidden from the players" if entry.was_published else "GM only")
    title = escape_text(entry.message.title) + entry.title_punctuation
    return _format_item(title, entry.message.detail, notes, bullet="- ★" if entry.is_starred else "-")


def _format_item(title: str, detail: str, notes: list[str], bullet: str = "-") -> str:
    note_text = "; ".join(filter(None, notes))
    return " ".join(filter(None, [bullet, f"**{title}**", sanitize_markdown(detail), note_text and f"*({note_text})*"]))
