"""Searching the log's text."""

import re
from collections.abc import Sequence

from django.db.models import Q, QuerySet
from markupsafe import Markup, escape

from campaigns.log.audience import Audience, EntryView
from campaigns.log.search_index import build_index_condition
from campaigns.log.search_text import normalize_text
from campaigns.models import LogEntry

MAX_QUERY_LENGTH = 200
MAX_TERM_COUNT = 8
RECENT_ENTRY_COUNT = 1000
HTML_TOKEN_PATTERN = re.compile(r"(<[^>]*>)")


def parse_terms(query: str) -> list[str]:
    """Return each word and each quoted phrase, normalized, longest first."""
    matches = re.findall(r'"([^"]+)"?|([^\s"]+)', normalize_text(query[:MAX_QUERY_LENGTH].replace("\x00", " ")))
    terms = dict.fromkeys(filter(None, [(phrase or word).strip() for phrase, word in matches]))
    return sorted(list(terms)[:MAX_TERM_COUNT], key=len, reverse=True)


def contains_terms(text: str, terms: Sequence[str]) -> bool:
    normalized_text = normalize_text(text)
    return all(term in normalized_text for term in terms)


def filter_by_terms(
    audience: Audience, entries: QuerySet[LogEntry], terms: Sequence[str], limit: int
) -> QuerySet[LogEntry]:
    """Narrow `entries` to a set that holds at least the latest `limit` matches, and only matches."""
    text_only_terms = []
    for term in terms:
        condition = Q((f"{audience.search_column}__contains", term))
        if location_condition := audience.match_location_names(term):
            condition |= location_condition
        else:
            text_only_terms.append(term)
        entries = entries.filter(condition)
    # The index would list every occurrence of a common word, which the latest entries hold enough of.
    recent_entries = entries.filter(number__gt=audience.campaign.entry_count - RECENT_ENTRY_COUNT)
    if audience.campaign.entry_count <= RECENT_ENTRY_COUNT or recent_entries[limit - 1 :].exists():
        return recent_entries
    return entries.filter(build_index_condition(audience.campaign, audience.search_column, text_only_terms))


def search_entries(audience: Audience, query: str, limit: int) -> list[EntryView]:
    """Return the latest `limit` entries that match `query`, newest first."""
    terms = parse_terms(query)
    if not terms:
        return []
    entries = filter_by_terms(audience, audience.get_entries(), terms, limit).order_by("-number")
    return [entry.view for entry in audience.load_entries(entries, limit)]


def highlight_terms(content: str, terms: Sequence[str]) -> Markup:
    """Wrap each occurrence of a term in <mark>. `content` is plain text, or `Markup` whose tags are kept."""
    html = escape(content)
    if not terms:
        return html
    tokens = HTML_TOKEN_PATTERN.split(str(html))
    return Markup().join(
        Markup(token) if index % 2 else _highlight_text(Markup(token).unescape(), terms)
        for index, token in enumerate(tokens)
    )


def _highlight_text(text: str, terms: Sequence[str]) -> Markup:
    if not any(term in normalize_text(text) for term in terms):
        return escape(text)
    # Normalizing drops accents and splits ligatures, so each resulting character is mapped to its source index.
    pieces = [normalize_text(character) for character in text]
    source_indexes = [index for index, piece in enumerate(pieces) for _ in piece] + [len(text)]
    html, position = Markup(), 0
    for match in re.finditer(f"(?:{'|'.join(map(re.escape, terms))})+", "".join(pieces)):
        start = max(position, source_indexes[match.start()])
        end = max(source_indexes[match.end() - 1] + 1, source_indexes[match.end()])
        html += Markup("{}<mark>{}</mark>").format(text[position:start], text[start:end])
        position = end
    return html + text[position:]
