"""A read-through cache of one campaign at one revision, so that an action's reads rarely need a query."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import Q, QuerySet

from campaigns.engine.entries import StoredEntry
from campaigns.engine.knowledge import Fact, SiteKnowledge
from campaigns.engine.rows import Row
from campaigns.engine.unit_of_work import Filters, merge_rows
from campaigns.models.base import RowModel
from campaigns.models.log import Disclosure, LogEntry

RECENT_ENTRY_COUNT = 60
MAX_ANSWER_COUNT = 20
MAX_QUERY_COUNT = 300


@cache
def get_row_models() -> dict[str, type[RowModel]]:
    """Return the model of each concrete row type, by class name."""
    models: Any = apps.get_app_config("campaigns").get_models()
    return {model.__name__: model for model in models if "ROW_TYPE" in vars(model)}


class CampaignSnapshot:
    """Loads on demand. A stored value is never modified, so several threads can share a snapshot."""

    def __init__(self, campaign_id: int) -> None:
        self.campaign_id = campaign_id
        self._rows: dict[str, Any] = {}
        self._query_results: dict[tuple[type[Any], tuple[tuple[str, Hashable], ...]], Sequence[Any]] = {}
        self._knowledge: dict[str, SiteKnowledge] = {}
        self._recent_entries: Sequence[StoredEntry] | None = None
        self._answers: dict[tuple[str, bool], Sequence[StoredEntry]] = {}

    def find_rows[RowType: Row](self, row_type: type[RowType], filters: Filters) -> Sequence[RowType]:
        query = (row_type, tuple(filters.items()))
        if query not in self._query_results:
            self._query_results[query] = self._load_rows(row_type, filters)
        return self._query_results[query]

    def get_row[RowType: Row](self, row_type: type[RowType], row_id: str) -> RowType | None:
        # `row_id` may come from a request, and PostgreSQL rejects NUL even in a condition.
        if row_id not in self._rows and "\0" not in row_id:
            self._load_rows(row_type, {"id": row_id})
        return self._rows.get(row_id)

    def _load_rows(self, row_type: type[Any], filters: Filters) -> list[Any]:
        condition = Q(*(_build_condition(*item) for item in filters.items()), campaign_id=self.campaign_id)
        rows = []
        for model in get_row_models().values():
            if issubclass(model.ROW_TYPE, row_type):
                # Sorted below: asked to order by id, SQLite may scan the primary key instead of using an index.
                queryset = model._default_manager.filter(condition).order_by()
                rows += [model.ROW_TYPE(**values) for values in queryset.values(*model.ROW_TYPE.__struct_fields__)]
        self._rows.update({row.id: row for row in rows})
        return sorted(rows, key=lambda row: row.id)

    def get_knowledge(self, site_id: str) -> SiteKnowledge:
        if site_id not in self._knowledge:
            values: dict[Any, dict[str, str]] = {}
            for key, value in Disclosure.objects.filter(site_id=site_id, is_current=True).values_list("key", "value"):
                attribute, _, subject_id = key.partition(":")
                values.setdefault(attribute, {})[subject_id] = value or ""
            self._knowledge[site_id] = SiteKnowledge(values)
        return self._knowledge[site_id]

    def get_recent_entries(self) -> Sequence[StoredEntry]:
        if self._recent_entries is None:
            entries = LogEntry.objects.filter(campaign_id=self.campaign_id, is_undone=False)
            self._recent_entries = load_latest_entries(entries, RECENT_ENTRY_COUNT)
        return self._recent_entries

    def get_party_entries(self, party_id: str, after_number: int) -> Sequence[StoredEntry]:
        entries = self.get_recent_entries()
        if len(entries) < RECENT_ENTRY_COUNT or entries[0].number <= after_number + 1:
            return [entry for entry in entries if entry.number > after_number and entry.party_id == party_id]
        return load_latest_entries(LogEntry.objects.filter(party_id=party_id, number__gt=after_number, is_undone=False))

    def get_area_answers(self, area_id: str, *, is_public: bool) -> Sequence[StoredEntry]:
        """Return the latest answers given in an area, oldest first. With `is_public`, as the players have them."""
        if (area_id, is_public) not in self._answers:
            condition = Q(player_area_id=area_id, public_event__isnull=False) if is_public else Q(area_id=area_id)
            entries = LogEntry.objects.filter(condition, category="answer", is_undone=False)
            self._answers[area_id, is_public] = load_latest_entries(entries, MAX_ANSWER_COUNT)
        return self._answers[area_id, is_public]

    def with_changes(
        self, rows: Sequence[Row], entries: Sequence[StoredEntry], facts: Sequence[Fact] | None
    ) -> CampaignSnapshot:
        """Return the snapshot of the next revision. `facts` is None if entries that were already stored changed."""
        snapshot = CampaignSnapshot(self.campaign_id)
        if len(self._query_results) + len(self._answers) > MAX_QUERY_COUNT:
            return snapshot
        snapshot._rows = self._rows | {row.id: row for row in rows}
        for query, result in self._query_results.copy().items():
            changed_rows = [row for row in rows if isinstance(row, query[0])]
            snapshot._query_results[query] = (
                merge_rows(result, changed_rows, dict(query[1])) if changed_rows else result
            )
        if facts is not None:
            answers = [entry for entry in entries if entry.category == "answer"]
            stale_ids = {area_id for entry in answers for area_id in (entry.area_id, entry.player_area_id)}
            snapshot._answers = {key: value for key, value in self._answers.copy().items() if key[0] not in stale_ids}
            for site_id, knowledge in self._knowledge.copy().items():
                snapshot._knowledge[site_id] = knowledge.with_facts(fact for fact in facts if fact.site_id == site_id)
            if self._recent_entries is not None:
                # Keyed by number, because another thread may have loaded the list after the commit.
                entries_by_number = {entry.number: entry for entry in (*self._recent_entries, *entries)}
                snapshot._recent_entries = list(entries_by_number.values())[-RECENT_ENTRY_COUNT:]
        return snapshot


def load_latest_entries(entries: QuerySet[LogEntry], limit: int | None = None) -> list[StoredEntry]:
    """Return the last `limit` of `entries`, oldest first."""
    latest_values = entries.order_by("-number").values_list(*StoredEntry.__struct_fields__)[:limit]
    return [StoredEntry(*values) for values in latest_values][::-1]


def _build_condition(field_name: str, expected: object) -> Q:
    if isinstance(expected, range):
        return Q((f"{field_name}__range", (expected.start, expected.stop - 1)))
    if isinstance(expected, tuple):
        condition = Q((f"{field_name}__in", [value for value in expected if value is not None]))
        return condition | Q((field_name, None)) if None in expected else condition
    return Q((field_name, expected))
