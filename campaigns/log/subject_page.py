"""The page of one subject: what was learnt about it, and every turn that concerns it."""

from django.db.models import QuerySet
from msgspec import Struct

from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.state import Area
from campaigns.log.audience import Audience, EntryView, SubjectKind
from campaigns.log.filters import filter_by_category
from campaigns.log.pagination import SHORT_PAGE_SIZE, LogPage, filter_before, load_page
from campaigns.log.search import RECENT_ENTRY_COUNT
from campaigns.log.subjects import SUBJECT_TYPES, Subject, get_subject, list_areas, list_subjects
from campaigns.models import LogEntry

MAX_ANSWER_COUNT = 12


class SubjectPage(Struct, frozen=True):
    subject: Subject
    parents: list[Subject]
    children: list[Subject]
    answers: list[EntryView]
    has_more_answers: bool
    page: LogPage


def load_subject_page(audience: Audience, kind: SubjectKind, reference: str, before: str) -> SubjectPage | None:
    row_id = audience.resolve_reference(kind, reference)
    subject = get_subject(audience, kind, row_id)
    if not row_id or not subject:
        return None
    entries = audience.get_entries().filter(**{audience.get_subject_column(kind): row_id})
    page, _ = load_page(
        audience, filter_before(audience, entries, before), SHORT_PAGE_SIZE, is_sparse=kind == "character"
    )
    # An area has an index of its answers. For any larger subject, only the latest entries are searched.
    numbers = entries.order_by("-number").values_list("number", flat=True)
    cutoff_number = 0 if kind == "area" else next(iter(numbers[RECENT_ENTRY_COUNT : RECENT_ENTRY_COUNT + 1]), 0)
    recent_entries = entries.filter(number__gt=cutoff_number)
    answer_entries = filter_by_category(recent_entries, "answer", is_narrow=kind != "area").order_by("-number")
    answers = [] if before else [entry.view for entry in audience.load_entries(answer_entries, MAX_ANSWER_COUNT + 1)]
    return SubjectPage(
        subject,
        _list_parents(audience, kind, row_id),
        _list_children(audience, subject, row_id, recent_entries),
        answers[:MAX_ANSWER_COUNT],
        len(answers) > MAX_ANSWER_COUNT or bool(cutoff_number),
        page,
    )


def _list_parents(audience: Audience, kind: SubjectKind, row_id: str) -> list[Subject]:
    row = audience.context.get(SUBJECT_TYPES[kind][1], row_id)
    if not isinstance(row, Area | DelveLayer):
        return []
    parents = (
        get_subject(audience, "place", row.site_id),
        get_subject(audience, "layer", getattr(row, "layer_id", None)),
    )
    return [parent for parent in parents if parent]


def _list_children(audience: Audience, subject: Subject, row_id: str, entries: QuerySet[LogEntry]) -> list[Subject]:
    if subject.kind == "party":
        return list(list_subjects(audience, "character", party_id=row_id).values())
    if subject.kind == "place" and subject.icon_key == "delve":
        return list(list_subjects(audience, "layer", site_id=row_id).values())
    return list_areas(audience, entries) if subject.kind in ("place", "layer") else []
