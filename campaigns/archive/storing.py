"""Inserts `CampaignData` in short transactions, since one long one would block every other writer on SQLite."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched
from types import SimpleNamespace
from typing import Any

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.models import DateTimeField
from msgspec.json import encode

from campaigns.archive.errors import create_format_error
from campaigns.archive.tables import (
    BATCH_SIZE,
    CAMPAIGN_TABLE,
    CampaignData,
    ProgressCallback,
    Table,
    Values,
    get_tables,
)
from campaigns.engine.knowledge import Fact
from campaigns.log.publishing import format_fact_key, get_public_facts
from campaigns.log.search_text import compute_search_text
from campaigns.models import GameSession, LogEntry
from campaigns.models.fields import TypedJSONField
from campaigns.models.repository import insert_instances


class CampaignWriter:
    """`registry` holds the current models or, in a migration, the historical ones."""

    def __init__(self, registry: Apps, data: CampaignData) -> None:
        self.registry = registry
        self.data = data
        self.campaign_id = 0
        self._stored_models: set[Any] = set()
        self._integer_ids: dict[Any, dict[int, int]] = defaultdict(dict)  # by model, then by the id in `data`
        self._deferred_relations: list[tuple[Any, Any, Any]] = []  # instance, relation, id in `data`
        self._row_ids: set[str] = set()
        self._latest_disclosure_ids: dict[str, int] = {}  # by key

    def insert_campaign(self, **values: Any) -> Any:
        campaign = self._create_instances(CAMPAIGN_TABLE, [self.data.campaign | values])[0]
        campaign.save(force_insert=True)
        self.campaign_id = campaign.pk
        return campaign

    def insert_rows(self, report_progress: ProgressCallback) -> None:
        completed_count = 0
        for table in get_tables():
            for batch in batched(self.data.rows.get(table.name, ()), table.batch_size, strict=False):
                if table.model is LogEntry:
                    self._insert_entries(batch)
                else:
                    self._insert_batch(table, batch)
                completed_count += len(batch)
                report_progress("Importing", completed_count, max(completed_count, self.data.row_count))
            self._stored_models.add(table.model)
        self._set_deferred_relations()
        for disclosure_ids in batched(self._latest_disclosure_ids.values(), BATCH_SIZE, strict=False):
            disclosures = self._get_model("Disclosure").objects.filter(pk__in=disclosure_ids)
            disclosures.exclude(value=None).update(is_current=True)  # a retraction leaves no current value

    def _get_model(self, name: str) -> Any:
        return self.registry.get_model("campaigns", name)

    def _is_stored(self, model: Any) -> bool:
        return all(table.model in self._stored_models for table in get_tables() if issubclass(table.model, model))

    def _get_stored_id(self, relation: Any, row_id: Any) -> Any:
        return self._integer_ids[relation.related_model][row_id] if isinstance(row_id, int) else row_id

    def _create_instances(self, table: Table, rows: Iterable[Values]) -> list[Any]:
        """A relation to a table that is not stored yet is left NULL, and set at the end."""
        model = self._get_model(table.name)
        names = {column.attname for column in model._meta.concrete_fields}
        # A historical model has plain text columns in place of the typed ones.
        json_names = [] if model is table.model else table.get_column_names(TypedJSONField)
        relations = [(relation, self._is_stored(relation.related_model)) for relation in table.relations]
        instances = []
        for row in rows:
            values = {name: value for name, value in row.items() if name in names}
            for name in json_names:
                if values.get(name) is not None:
                    values[name] = encode(values[name]).decode()
            deferred_ids = []
            for relation, is_stored in relations:
                if (row_id := values.pop(relation.attname, None)) is None:
                    continue
                if is_stored:
                    values[relation.attname] = self._get_stored_id(relation, row_id)
                else:
                    deferred_ids.append((relation, row_id))
            instances.append(model(**values))
            self._deferred_relations += [(instances[-1], *deferred_id) for deferred_id in deferred_ids]
        return instances

    def _insert_batch(self, table: Table, rows: Sequence[Values]) -> None:
        has_integer_ids = isinstance(rows[0]["id"], int)
        overrides = {"campaign_id": self.campaign_id} | ({"id": None} if has_integer_ids else {})
        instances = self._create_instances(table, (row | overrides for row in rows))
        with transaction.atomic():
            insert_instances(self._get_model(table.name), instances)
        if has_integer_ids:
            new_ids = {row["id"]: instance.pk for row, instance in zip(rows, instances, strict=True)}
            self._integer_ids[table.model] |= new_ids
        else:
            self._row_ids.update(row["id"] for row in rows)

    def _insert_entries(self, rows: Sequence[Values]) -> None:
        """Insert log entries with their derived columns, and index what their public events disclose."""
        entry_model, disclosure_model = self._get_model("LogEntry"), self._get_model("Disclosure")
        session_ids = self._integer_ids[GameSession]
        statement, parameters = _build_entry_insert(
            entry_model,
            (
                row
                | _compute_derived_columns(row)
                | {"campaign_id": self.campaign_id, "session_id": session_ids[row["session_id"]]}
                for row in rows
            ),
        )
        facts_by_number = {row["number"]: facts for row in rows if (facts := self._get_facts(row))}
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, parameters)
        entries = entry_model.objects.filter(campaign_id=self.campaign_id, number__in=facts_by_number)
        disclosures = [
            disclosure_model(entry_id=entry_id, site_id=fact.site_id, key=key, value=fact.value, is_current=False)
            for entry_id, number in entries.order_by("number").values_list("pk", "number")
            for key, fact in facts_by_number[number].items()
        ]
        insert_instances(disclosure_model, disclosures)
        self._latest_disclosure_ids |= {disclosure.key: disclosure.pk for disclosure in disclosures}

    def _get_facts(self, entry: Values) -> dict[str, Fact]:
        """Return the facts that `entry` publishes, by key."""
        attributes: Any = SimpleNamespace(**entry)
        facts = get_public_facts(attributes)
        if not self._row_ids.issuperset(row_id for fact in facts for row_id in (fact.site_id, fact.subject_id)):
            raise create_format_error("log", entry["number"], "its event names a row that is not in this file")
        return {format_fact_key(fact): fact for fact in facts}

    def _set_deferred_relations(self) -> None:
        for batch in batched(self._deferred_relations, BATCH_SIZE, strict=False):
            with transaction.atomic():
                for instance, relation, row_id in batch:
                    rows = type(instance)._default_manager.filter(pk=instance.pk)
                    rows.update(**{relation.attname: self._get_stored_id(relation, row_id)})


def _compute_derived_columns(entry: Values) -> Values:
    return {
        "category": entry["event"].get_category(),
        "search_text": compute_search_text(entry["event"], entry["site_name"], entry["location_name"]),
        "public_search_text": compute_search_text(entry["public_event"]),
    }


def _build_entry_insert(model: Any, entries: Iterable[Values]) -> tuple[str, list[list[Any]]]:
    """Return the arguments of `executemany`. `bulk_create` takes twice as long, most of it holding the write lock."""
    columns = [column for column in model._meta.concrete_fields if not column.primary_key]
    defaults = [(column.attname, column.get_default()) for column in columns]
    typed_columns = [LogEntry._meta.get_field(column.name) for column in columns]
    converters: list[tuple[int, Any]] = [
        (
            index,
            column.get_prep_value if isinstance(column, TypedJSONField) else connection.ops.adapt_datetimefield_value,
        )
        for index, column in enumerate(typed_columns)
        if isinstance(column, TypedJSONField | DateTimeField)
    ]
    parameters = [[entry.get(name, default) for name, default in defaults] for entry in entries]
    for values in parameters:
        for index, convert in converters:
            values[index] = convert(values[index])
    names = ", ".join(connection.ops.quote_name(column.column) for column in columns)
    return f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(columns))})", parameters
