from abc import abstractmethod
from typing import Any, ClassVar

import msgspec
from django import forms
from django.http import QueryDict

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site, SiteKind
from campaigns.forms.base import PrepForm
from campaigns.services.prep.archiving import archive_rows, restore_row

type SiteRow = Room | Exit | Level | Hex | DelveLayer | DelveLocation

SITE_ROW_TYPES: dict[SiteKind, tuple[type[SiteRow], ...]] = {
    "dungeon": (Room, Exit, Level),
    "region": (Hex,),
    "delve": (DelveLayer, DelveLocation),
}


def find_site_row(context: GameContext, site: Site, row_id: str) -> SiteRow | None:
    rows = (context.get_or_none(row_type, row_id) for row_type in SITE_ROW_TYPES[site.kind])
    return next((row for row in rows if row and row.site_id == site.id), None)


class GeometryField(forms.CharField):
    """JSON of the msgspec type `value_type`."""

    def __init__(self, label: str, value_type: Any) -> None:
        super().__init__(label=label, error_messages={"required": f"{label} is required."})
        self.value_type = value_type

    def clean(self, value: Any) -> Any:
        try:
            return msgspec.json.decode(super().clean(value), type=self.value_type)
        except msgspec.DecodeError as error:
            raise forms.ValidationError(f"{self.label} is invalid: {error}.") from None


class SiteOperation(PrepForm):
    site_kind: ClassVar[SiteKind | None] = None  # None applies to every kind
    undo_label: ClassVar[str]

    def __init__(self, context: GameContext, site: Site, data: QueryDict) -> None:
        super().__init__(data)
        self.context = context
        self.site = site

    @abstractmethod
    def apply(self) -> str | None:
        """Make the change or raise `RuleViolation`. Return the id of a row to select, or None to keep the selection."""

    def get_row[RowType: SiteRow](self, row_type: type[RowType], field_name: str) -> RowType:
        row = find_site_row(self.context, self.site, self.cleaned_data[field_name])
        if not isinstance(row, row_type) or row.is_archived:
            raise RuleViolation(f"That {row_type.__name__.lower()} is no longer in {self.site.name}.")
        return row


class DeleteRow(SiteOperation):
    undo_label = "deleting"

    row_id = forms.CharField()

    def require_row(self) -> SiteRow:
        if row := find_site_row(self.context, self.site, self.cleaned_data["row_id"]):
            return row
        raise RuleViolation(f"{self.site.name} has no row with the id “{self.cleaned_data['row_id'][:32]}”.")

    def apply(self) -> None:
        archive_rows(self.context, self.require_row())


class RestoreRow(DeleteRow):
    undo_label = "restoring"

    def apply(self) -> None:
        restore_row(self.context, self.require_row())
