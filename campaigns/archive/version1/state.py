"""The state of one conversion: the new rows by their old keys, and the repairs that were made."""

from typing import Any

from campaigns.archive.version1 import schema
from campaigns.engine.rows import Row


class Conversion:
    def __init__(self, source: schema.Source) -> None:
        self.source = source
        self.ruleset = source.campaign.ruleset
        self.repairs: list[str] = []
        self.rows: dict[str, Any] = {}  # by new id
        self._ids: dict[str, str] = {}  # by old key

    def add_row[RowType: Row](self, row: RowType, key: str = "") -> RowType:
        """Add `row`, or replace the row that has its id."""
        self.rows[row.id] = row
        if key:
            self._ids[key] = row.id
        return row

    def has_key(self, key: str) -> bool:
        return key in self._ids

    def list_rows[RowType: Row](self, row_type: type[RowType]) -> list[RowType]:
        return [row for row in self.rows.values() if isinstance(row, row_type)]

    def get_row[RowType: Row](self, row_type: type[RowType], key: str) -> RowType | None:
        row = self.rows.get(self._ids.get(key, ""))
        return row if isinstance(row, row_type) else None

    def get_id(self, row_type: type[Row], key: str) -> str | None:
        row = self.get_row(row_type, key)
        return row.id if row else None

    def require_id(self, row_type: type[Row], key: str) -> str:
        if row_id := self.get_id(row_type, key):
            return row_id
        raise LookupError(f"the missing {row_type.__name__.lower()} “{key[:40]}”")

    def resolve_reference(self, row_type: type[Row], key: str, referrer: str) -> str | None:
        """Return the id for `key`. If `key` is set and no such row exists, report that the reference is cleared."""
        if not key:
            return None
        try:
            return self.require_id(row_type, key)
        except LookupError as error:
            self.repairs.append(f"“{referrer}” referred to {error}. The reference is cleared.")
            return None
