"""Reads rows and records changes to them, without storing anything."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaigns.engine.errors import RuleViolation
from campaigns.engine.rows import MutableRow, Row

# Field values by name. A tuple or range matches any of its values.
type Filters = Mapping[str, object]


class RowSource(Protocol):
    def find_rows[RowType: Row](self, row_type: type[RowType], filters: Filters) -> Sequence[RowType]:
        """Return the matching rows in id order, including archived ones."""

    def get_row[RowType: Row](self, row_type: type[RowType], row_id: str) -> RowType | None: ...


class Change(Struct, frozen=True, array_like=True):
    row_type: str
    row_id: str
    field: str
    before: Any
    after: Any


class UnitOfWork:
    """The source's rows are never modified, so a rule that raises halfway through needs no clean-up."""

    def __init__(self, source: RowSource) -> None:
        self._row_source = source
        self._original_rows: dict[str, Row] = {}
        self._working_rows: dict[str, Any] = {}
        self._created_ids: dict[str, None] = {}

    def find_including_archived[RowType: Row](self, row_type: type[RowType], /, **filters: object) -> Sequence[RowType]:
        stored_rows = self._row_source.find_rows(row_type, filters)
        if issubclass(row_type, MutableRow):
            for row in stored_rows:
                self._check_out(row)
        working_rows = [row for row in self._working_rows.values() if isinstance(row, row_type)]
        return merge_rows(stored_rows, working_rows, filters) if working_rows else stored_rows

    def find[RowType: Row](self, row_type: type[RowType], /, **filters: object) -> list[RowType]:
        """Return the matching rows in creation order. Reuse a broad filter where possible: results are cached."""
        return [row for row in self.find_including_archived(row_type, **filters) if not row.is_archived]

    def get_or_none[RowType: Row](self, row_type: type[RowType], row_id: str | None) -> RowType | None:
        if not row_id:
            return None
        row = self._working_rows.get(row_id) or self._row_source.get_row(row_type, row_id)
        if not isinstance(row, row_type):
            return None
        return self._check_out(row) if issubclass(row_type, MutableRow) else row

    def get[RowType: Row](self, row_type: type[RowType], row_id: str | None) -> RowType:
        """Return a row, even an archived one."""
        row = self.get_or_none(row_type, row_id)
        if row is None:
            raise RuleViolation(f"This campaign has no such {row_type.__name__.lower()}.")
        return row

    def add[RowType: Row](self, row: RowType) -> RowType:
        self._created_ids[row.id] = None
        return self._check_out(row)

    def update[RowType: Row](self, row: RowType, /, **values: Any) -> RowType:
        """Return the row with `values` applied. For a frozen row that is a new object, and `row` is out of date."""
        working_row = self._check_out(row)
        if isinstance(working_row, MutableRow):
            for name, value in values.items():
                setattr(working_row, name, value)
        else:
            self._working_rows[row.id] = replace(working_row, **values)
        return self._check_out(row)

    def _check_out[RowType: Row](self, row: RowType) -> RowType:
        if row.id not in self._working_rows:
            self._original_rows[row.id] = row
            self._working_rows[row.id] = _copy_row(row) if isinstance(row, MutableRow) else row
        working_row: RowType = self._working_rows[row.id]
        return working_row

    def get_created_rows(self) -> list[Row]:
        return [self._working_rows[row_id] for row_id in self._created_ids]

    def get_updated_rows(self) -> list[tuple[Row, Row]]:
        """Return the stored rows that differ now, each as it was and as it is."""
        return [
            (original_row, self._working_rows[row_id])
            for row_id, original_row in self._original_rows.items()
            if row_id not in self._created_ids and original_row != self._working_rows[row_id]
        ]

    def get_changes(self) -> list[Change]:
        # Creation is recorded as leaving the archive, which is where undo puts the row.
        created_rows = self.get_created_rows()
        changes = [Change(type(row).__name__, row.id, "is_archived", True, False) for row in created_rows]
        for row_id, original_row in self._original_rows.items():
            if original_row != self._working_rows[row_id]:
                changes += diff_rows(original_row, self._working_rows[row_id])
        return changes


def diff_rows(before: Row, after: Row) -> list[Change]:
    return [
        Change(type(after).__name__, after.id, name, getattr(before, name), getattr(after, name))
        for name in after.__struct_fields__
        if getattr(before, name) != getattr(after, name)
    ]


def merge_rows[RowType: Row](rows: Sequence[RowType], newer_rows: Sequence[RowType], filters: Filters) -> list[RowType]:
    """Return the result of a query, given its earlier result `rows` and the rows changed or created since."""
    newer_ids = {row.id for row in newer_rows}
    merged_rows = [row for row in rows if row.id not in newer_ids]
    merged_rows += [row for row in newer_rows if _matches_filters(row, filters)]
    return sorted(merged_rows, key=lambda row: row.id)


def _matches_filters(row: Row, filters: Filters) -> bool:
    # A loop, because a generator costs more than the comparisons on this hot path.
    for name, expected in filters.items():
        value = getattr(row, name)
        if not (value in expected if isinstance(expected, (tuple, range)) else value == expected):
            return False
    return True


def _copy_row[RowType: Row](row: RowType) -> RowType:
    # A msgpack round trip is a deep copy, and much faster than `copy.deepcopy`.
    return msgspec.msgpack.decode(msgspec.msgpack.encode(row), type=type(row))
