"""What a campaign file holds. It is derived from the models, so a new model or column is carried automatically."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from graphlib import TopologicalSorter
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from django.apps import apps
from django.db import models
from msgspec import Meta

from campaigns.models import Campaign, JournalRecord, LogEntry
from campaigns.models.fields import TypedJSONField

FORMAT_NAME = "crawl-campaign"
FORMAT_VERSION = 2
MANIFEST_PATH = "manifest.json"
IMAGE_DIRECTORY = "images"
BATCH_SIZE = 500  # rows in one transaction, and between two progress reports
MAX_INTEGER = 2**31 - 1

# These belong to one installation, or are rebuilt on import.
EXCLUDED_COLUMNS: dict[type[models.Model], set[str]] = {
    Campaign: {"id", "owner", "player_code", "is_archived", "updated_at", "revision", "undo_label", "redo_label"},
    LogEntry: {"id", "category", "search_text", "public_search_text"},
}

type Values = dict[str, Any]  # by attribute name
type ProgressCallback = Callable[[str, int, int], None]  # stage, completed count, total count


@dataclass
class CampaignData:
    """A campaign that is ready to store. Its string ids are new; integer ids are replaced as rows are inserted."""

    campaign: Values
    rows: dict[str, Iterable[Values]]  # by model name
    row_count: int
    repairs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    model: Any

    @property
    def name(self) -> str:
        return str(self.model.__name__)

    @property
    def path(self) -> str:
        if self.model in (Campaign, LogEntry):
            return "campaign.json" if self.model is Campaign else "log.jsonl"
        return f"rows/{self.name}.jsonl"

    @cached_property
    def columns(self) -> list[Any]:
        excluded_names = {"campaign", *EXCLUDED_COLUMNS.get(self.model, ())}
        parent_links = set(self.model._meta.parents.values())
        return [
            column
            for column in self.model._meta.concrete_fields
            if column.name not in excluded_names and column not in parent_links
        ]

    @cached_property
    def relations(self) -> list[Any]:
        return [column for column in self.columns if column.is_relation]

    @cached_property
    def timestamp_names(self) -> list[str]:
        return self.get_column_names(models.DateTimeField)

    def get_column_names(self, field_type: type[models.Field[Any, Any]]) -> list[str]:
        return [column.attname for column in self.columns if isinstance(column, field_type)]

    @property
    def batch_size(self) -> int:
        return 1 if self.get_column_names(models.BinaryField) else BATCH_SIZE

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[Any]:
        # An engine row knows which strings a column allows, where the model knows only their length.
        row_type = getattr(self.model, "ROW_TYPE", None)
        hints = {info.name: info.type for info in msgspec.structs.fields(row_type)} if row_type else {}
        fields = [
            (column.attname, _get_value_type(column, hints.get(column.attname)), _get_default(column))
            for column in self.columns
        ]
        return msgspec.json.Decoder(msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True))


CAMPAIGN_TABLE = Table(Campaign)


@cache
def get_tables() -> list[Table]:
    """Return a table for each model that belongs to a campaign, after the tables that its required relations use."""
    all_models: list[Any] = sorted(apps.get_app_config("campaigns").get_models(), key=lambda model: model.__name__)
    parent_models = {parent for model in all_models for parent in model._meta.parents}
    tables = [
        Table(model)
        for model in all_models
        if any(column.name == "campaign" for column in model._meta.concrete_fields)
        and getattr(model, "IS_EXPORTED", True)
        and model not in (JournalRecord, *parent_models)
    ]
    sorter: TopologicalSorter[Table] = TopologicalSorter()
    for table in tables:
        required_models = tuple(relation.related_model for relation in table.relations if not relation.null)
        is_log = table.model is LogEntry
        sorter.add(
            table,
            *(other for other in tables if other != table and (is_log or issubclass(other.model, required_models))),
        )
    return list(sorter.static_order())


def _get_value_type(column: Any, hint: Any) -> Any:
    value_type: Any
    if any(get_origin(option) is Literal for option in (hint, *get_args(hint))) and isinstance(
        column, models.CharField
    ):
        return hint
    match column.target_field if column.is_relation else column:
        case TypedJSONField():
            value_type = column.value_type
        case models.JSONField():
            return Any
        case models.ForeignKey() as parent_link:
            value_type = _get_value_type(parent_link.target_field, None)
        case models.CharField(primary_key=True):
            value_type = Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
        case models.CharField():
            value_type = Annotated[str, Meta(max_length=column.max_length)]
        case models.TextField():
            value_type = str  # no database limits these, so whatever was stored can be imported
        case models.BinaryField():
            value_type = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]  # the SHA-256 digest that names its file
        case models.BooleanField():
            value_type = bool
        case models.BigIntegerField():
            value_type = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
        case models.IntegerField():
            minimum = 0 if isinstance(column, models.PositiveIntegerField) else -MAX_INTEGER
            value_type = Annotated[int, Meta(ge=minimum, le=MAX_INTEGER)]
        case models.FloatField():
            value_type = float
        case models.DateTimeField():
            value_type = Annotated[datetime, Meta(tz=True)]
        case _:
            raise TypeError(f"A campaign file cannot carry {column}. Add its field type to `_get_value_type`.")
    return value_type | None if column.null else value_type


def _get_default(column: Any) -> Any:
    """A file that predates a column lacks it."""
    is_optional = column.null or (not column.primary_key and (column.has_default() or column.blank))
    return msgspec.field(default_factory=column.get_default) if is_optional else msgspec.NODEFAULT
