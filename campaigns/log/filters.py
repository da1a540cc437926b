"""The log's main page: its entries, narrowed by the filters and the search in its URL."""

from collections.abc import Mapping

from django.db.models import QuerySet
from msgspec import Struct

from campaigns.log.audience import Audience, parse_number
from campaigns.log.pagination import PAGE_SIZE, SHORT_PAGE_SIZE, LogPage, filter_before, load_page
from campaigns.log.search import filter_by_terms, parse_terms
from campaigns.log.session_list import format_session_title, get_known_sessions
from campaigns.log.subjects import SUBJECT_TYPES, Subject, get_subject, list_subjects, match_subjects
from campaigns.models import LogEntry

MAX_SESSION_OPTION_COUNT = 30
CATEGORY_LABELS = {
    "answer": "Answers",
    "complication": "Complications",
    "treasure": "Treasure",
    "note": "Notes",
    "arrival": "Arrivals",
    "departure": "Departures",
    "bearings": "Bearings",
    "rest": "Rests",
    "safety": "Safety",
    "roll": "Rolls",
    "check": "Group checks",
    "stage": "Stages",
    "finding": "Findings",
    "fight": "Fights",
    "victory": "Victories",
    "death": "Deaths",
    "sanity": "Sanity",
    "prayer": "Prayers",
    "trade": "Trades",
    "change": "Changes",
    "override": "Overrides",
    "thread": "Threads resolved",
}


class Option(Struct, frozen=True):
    value: str
    label: str
    is_selected: bool


class FilteredLog(Struct, frozen=True):
    terms: list[str]
    options: dict[str, list[Option]]  # by query parameter
    is_filtered: bool
    matching_subjects: list[Subject]
    page: LogPage


def filter_log(audience: Audience, query: Mapping[str, str]) -> FilteredLog:
    entries = all_entries = audience.get_entries(include_undone="undone" in query)
    options = {"session": _list_session_options(audience, query.get("session", ""))}
    listed_subjects: list[Subject] = []
    for kind in SUBJECT_TYPES:
        subjects = {} if kind in ("layer", "area") else list_subjects(audience, kind)
        listed_subjects += subjects.values()
        reference = query.get(kind, "")
        row_id = audience.resolve_reference(kind, reference) if reference else None
        if row_id and (subject := subjects.get(row_id) or get_subject(audience, kind, row_id)):
            subjects[row_id] = subject
            entries = entries.filter(**{audience.get_subject_column(kind): row_id})
        options[kind] = [Option(item.reference, item.name, item_id == row_id) for item_id, item in subjects.items()]
        if reference and row_id not in subjects:
            entries = entries.none()
            options[kind].append(Option(reference, "Not in the log", True))
    category = query.get("kind", "")
    options["kind"] = [
        Option(value, label, value == category)
        for value, label in CATEGORY_LABELS.items()
        if audience.is_gm or value != "thread"
    ]
    if category:
        entries = filter_by_category(entries, category, is_narrow=bool(query.get("session")))
    if query.get("session"):
        entries = entries.filter(
            session=get_known_sessions(audience).filter(number=parse_number(query["session"])).first()
        )
    if "starred" in query:
        entries = entries.filter(is_starred=True)
    terms = parse_terms(query.get("q", ""))
    is_filtered = entries is not all_entries or bool(terms)
    entries = filter_before(audience, entries, query.get("before", ""))
    if terms:
        entries = filter_by_terms(audience, entries, terms, SHORT_PAGE_SIZE + 1)
    page, loaded_entries = load_page(audience, entries, SHORT_PAGE_SIZE if terms else PAGE_SIZE, is_sparse=is_filtered)
    has_subjects = terms and "before" not in query
    matching_subjects = match_subjects(audience, terms, listed_subjects, loaded_entries) if has_subjects else []
    return FilteredLog(terms, options, is_filtered, matching_subjects, page)


def filter_by_category(entries: QuerySet[LogEntry], category: str, *, is_narrow: bool) -> QuerySet[LogEntry]:
    """With `is_narrow`, the condition is negated, which keeps the database from using the category's wider index."""
    if category not in CATEGORY_LABELS:
        return entries.none()
    if is_narrow:
        return entries.exclude(category__in=[other for other in CATEGORY_LABELS if other != category])
    return entries.filter(category=category)


def _list_session_options(audience: Audience, selected: str) -> list[Option]:
    sessions, selected_number = get_known_sessions(audience).values_list("number", "name"), parse_number(selected)
    names = dict(sessions[:MAX_SESSION_OPTION_COUNT])
    if selected and selected_number not in names:
        names |= dict(sessions.filter(number=selected_number)) or {selected_number: "not in the log"}
    return [
        Option(str(number), format_session_title(number, name), bool(selected) and number == selected_number)
        for number, name in names.items()
    ]
