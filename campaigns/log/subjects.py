"""The subjects of the log, each of which has a page: sites, layers, rooms and hexes, parties and characters."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet, Subquery
from msgspec import Struct

from campaigns import models
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.party.state import Character, Party
from campaigns.engine.rows import Row
from campaigns.engine.state import Area, Site
from campaigns.log.audience import Audience, LoadedEntry, SubjectKind
from campaigns.log.search import contains_terms
from campaigns.log.search_text import normalize_text

MAX_LISTED_COUNT = 200
MAX_MATCH_COUNT = 12
# The model and the row type of each kind.
SUBJECT_TYPES: dict[SubjectKind, tuple[Any, type[Row]]] = {
    "party": (models.Party, Party),
    "place": (models.Site, Site),
    "layer": (models.DelveLayer, DelveLayer),
    "area": (models.Area, Area),
    "character": (models.Character, Character),
}


class Subject(Struct, frozen=True):
    kind: SubjectKind
    reference: str
    name: str
    icon_key: str  # the kind, or a site's own kind
    note: str = ""


def _build_subject(audience: Audience, kind: SubjectKind, row: Row, entry_number: int) -> Subject:
    note = ""
    if isinstance(row, Character):
        # A status is live state, which must not change on the players' pages while they are blanked.
        status = row.status if row.status != "active" and audience.is_gm else ""
        note = " · ".join(filter(None, [row.character_class, status]))
    icon_key = row.kind if isinstance(row, Site) else kind
    return Subject(kind, audience.create_reference(row.id, entry_number), audience.get_name(row), icon_key, note)


def _build_subjects(audience: Audience, kind: SubjectKind, entry_numbers: dict[str, int]) -> dict[str, Subject]:
    row_type = SUBJECT_TYPES[kind][1]
    if entry_numbers:
        audience.context.find_including_archived(row_type, id=tuple(entry_numbers))
    return {
        row_id: _build_subject(audience, kind, audience.context.get(row_type, row_id), entry_number)
        for row_id, entry_number in entry_numbers.items()
    }


def list_subjects(audience: Audience, kind: SubjectKind, **filters: object) -> dict[str, Subject]:
    """Return the subjects that the audience's log mentions, by id, in the order of their first mention."""
    mentions = audience.build_entry_subquery(audience.get_subject_column(kind)).order_by("number")
    rows: QuerySet[Any] = SUBJECT_TYPES[kind][0].objects.filter(campaign=audience.campaign, **filters)
    rows = rows.annotate(first_number=Subquery(mentions.values(audience.number_column)[:1]))
    pairs = rows.filter(first_number__isnull=False).order_by("-first_number").values_list("id", "first_number")
    return _build_subjects(audience, kind, dict(list(pairs[:MAX_LISTED_COUNT])[::-1]))


def get_subject(audience: Audience, kind: SubjectKind, row_id: str | None) -> Subject | None:
    """The GM also has a page for a row that the log does not mention yet."""
    if not audience.is_gm:
        return list_subjects(audience, kind, id=row_id).get(row_id) if row_id else None
    row = audience.context.get_or_none(SUBJECT_TYPES[kind][1], row_id)
    return _build_subject(audience, kind, row, 0) if row else None


def list_areas(audience: Audience, entries: QuerySet[models.LogEntry]) -> list[Subject]:
    """Return the rooms or hexes of `entries`, by name."""
    pairs = entries.exclude(**{audience.area_column: None}).order_by("number")
    subjects = _build_subjects(audience, "area", dict(pairs.values_list(audience.area_column, audience.number_column)))
    return sorted(subjects.values(), key=lambda subject: (normalize_text(subject.name), subject.reference))


def match_subjects(
    audience: Audience, terms: Sequence[str], listed_subjects: list[Subject], entries: list[LoadedEntry]
) -> list[Subject]:
    """Return the subjects with `terms` in their name. The GM also finds areas that no party has visited."""
    entry_numbers = {entry.area_id: entry.view.number for entry in entries[::-1] if entry.area_id}
    if audience.is_gm:
        areas = models.Area.objects.filter(campaign=audience.campaign, is_archived=False).exclude(name="").order_by()
        area_ids = [area_id for area_id, name in areas.values_list("id", "name") if contains_terms(name, terms)]
        entry_numbers |= dict.fromkeys(area_ids[:MAX_MATCH_COUNT], 0)
    subjects = [
        *_build_subjects(audience, "area", entry_numbers).values(),
        *listed_subjects,
        *list_subjects(audience, "layer").values(),
    ]
    matches = {
        (subject.kind, subject.reference): subject for subject in subjects if contains_terms(subject.name, terms)
    }
    return list(matches.values())[:MAX_MATCH_COUNT]
