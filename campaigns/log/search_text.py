"""Text as searches compare it: without case, accents or Markdown marks."""

import re
import unicodedata

from campaigns.engine.events.base import ImportedMessage, LogEvent
from campaigns.log.messages import LocationNames, render_event

# Unicode does not decompose the stroked letters, and phones curl the quotes that keyboards leave straight.
EQUIVALENT_CHARACTERS = str.maketrans("øłđħŧı‘’“”", "oldhti''\"\"")
# An escaped character, which is kept, or a mark of emphasis, which is dropped.
MARKDOWN_MARK_PATTERN = re.compile(r"\\([!-/:-@\[-`{-~])|\*")


def normalize_text(text: str) -> str:
    if text.isascii():
        return text.lower()
    decomposed_text = unicodedata.normalize("NFKD", text).casefold().translate(EQUIVALENT_CHARACTERS)
    return "".join([character for character in decomposed_text if not unicodedata.combining(character)])


def compute_search_text(event: LogEvent | None, site_name: str = "", location_name: str = "") -> str:
    """The players' text is computed without names, because hiding another entry can retract those."""
    if event is None or event.get_category() == "knowledge":
        return ""
    if isinstance(event, ImportedMessage):
        location_name = event.location_name or location_name
    message = render_event(event, LocationNames(site_name, location_name))
    detail = MARKDOWN_MARK_PATTERN.sub(r"\1", message.detail)
    return normalize_text(f"{message.title} {detail} {location_name}")
