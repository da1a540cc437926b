"""Every roll as a row of CSV."""

import csv
import re
from collections.abc import Iterator
from types import SimpleNamespace

from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import Site
from campaigns.log.exports import LogExport
from campaigns.markdown import strip_markdown

HEADER = "Entry,Session,Time (UTC),Game time,Party,Character,Place,Where,Kind,Roll,Dice,Total,Detail"
# A spreadsheet evaluates a cell that starts with one of these, and many locales also start a cell at each semicolon.
FORMULA_START_PATTERN = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@－＝＋＠])")


def write_csv(export: LogExport) -> Iterator[str]:
    writer, audience = csv.writer(SimpleNamespace(write=str), quoting=csv.QUOTE_NONNUMERIC), export.audience
    # Excel reads the file as UTF-8 only with a byte order mark.
    yield f"\ufeff{HEADER}\r\n"
    for session_number in export.sessions:
        for entry in export.iterate_entries(session_number):
            view, message = entry.view, entry.view.message
            if not message.faces and message.total is None:
                continue
            references = ((Party, entry.party_id), (Character, entry.character_id), (Site, entry.site_id))
            names = [
                audience.get_name(audience.context.get(row_type, row_id)) if row_id else ""
                for row_type, row_id in references
            ]
            # In brackets, because a spreadsheet reads "3 4" as a date.
            faces = str(list(message.faces)) if message.faces else ""
            cells = [view.number, session_number, f"{view.created_at:%Y-%m-%d %H:%M:%S}", view.game_time, *names]
            cells += [
                view.location_name,
                view.category,
                message.title,
                faces,
                message.total,
                strip_markdown(message.detail),
            ]
            yield writer.writerow([_neutralize_formula(cell) if isinstance(cell, str) else cell for cell in cells])


def _neutralize_formula(text: str) -> str:
    return FORMULA_START_PATTERN.sub("'", " ".join(text.split()))
