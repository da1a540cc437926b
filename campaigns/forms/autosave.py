"""The base classes of forms that save field by field, as they are typed."""

import hashlib
import json
from abc import abstractmethod
from typing import Any, ClassVar, TypedDict

from django import forms
from django.http import QueryDict
from django.urls import reverse

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.rows import MutableRow, PrepRow
from campaigns.forms.base import PrepForm
from campaigns.models import Campaign
from campaigns.services.prep.archiving import get_row_label
from campaigns.services.prep.edits import get_prep_field, update_prep_fields

type ControlValue = str | bool | list[str]


class FieldState(TypedDict):
    value: ControlValue
    version: str


class Rejection(FieldState):
    """Why an edit was not stored, with the state of the field that it would have replaced."""

    message: str
    is_conflict: bool


class AutosaveForm(PrepForm):
    def __init__(
        self, campaign: Campaign, context: GameContext, data: QueryDict | None = None, id_prefix: str = "id"
    ) -> None:
        super().__init__(data, auto_id=f"{id_prefix}-%s")
        self.campaign = campaign
        self.context = context
        self.configure_fields()
        self.initial = {field_name: self.get_state(field_name)["value"] for field_name in self.fields}

    def configure_fields(self) -> None:
        """Add, remove or fill the fields that depend on the campaign."""

    @abstractmethod
    def read_field(self, field_name: str) -> Any: ...

    @abstractmethod
    def write_field(self, field_name: str, value: Any) -> None:
        """Store a cleaned value, or raise `RuleViolation` before changing anything."""

    @abstractmethod
    def get_title(self) -> str: ...

    @abstractmethod
    def get_save_url(self) -> str: ...

    def get_page_url(self) -> str:
        """Return the URL of a page that shows this form."""
        return reverse("prep", args=[self.campaign.pk])

    def get_state(self, field_name: str) -> FieldState:
        """Return a field's stored value and its version.

        The version is a digest of the value instead of a counter, so it stays valid under undo, imports and play.
        """
        value = self._to_control_value(field_name, self.read_field(field_name))
        return {"value": value, "version": hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]}

    def merge_edits(self, base_versions: dict[str, str]) -> dict[str, Rejection]:
        """Store each field of `base_versions` that is valid and still at that version, and return the others."""
        self.full_clean()
        # Read before any write, because writing one field can change another.
        states = {field_name: self.get_state(field_name) for field_name in base_versions}
        rejections: dict[str, Rejection] = {}
        for field_name, state in states.items():
            if field_name in self.errors:
                message = " ".join(map(str, self.errors[field_name]))
                rejections[field_name] = {**state, "message": message, "is_conflict": False}
            elif self._to_control_value(field_name, self.cleaned_data[field_name]) == state["value"]:
                continue
            elif base_versions[field_name] != state["version"]:
                message = "This was changed elsewhere while you were editing it. It now reads:"
                rejections[field_name] = {**state, "message": message, "is_conflict": True}
            else:
                try:
                    self.write_field(field_name, self.cleaned_data[field_name])
                except RuleViolation as violation:
                    rejections[field_name] = {**state, "message": str(violation), "is_conflict": False}
        return rejections

    def _to_control_value(self, field_name: str, value: Any) -> ControlValue:
        field = self.fields[field_name]
        if isinstance(field, forms.BooleanField):
            return bool(value)
        if isinstance(field, forms.MultipleChoiceField):
            return sorted(value)
        return "" if value is None else str(value)


class RowForm[RowType: PrepRow | MutableRow](AutosaveForm):
    """A field maps to the row attribute of its name, or with a name such as `answers.hidden` to an item of one.

    Override `read_field` and `write_field` for any other mapping. Add a subclass to `registry.ROW_FORMS`, and give it
    the template `gm/prep/editors/<kind>.html`.
    """

    kind: ClassVar[str]
    row_type: type[RowType]

    def __init__(self, campaign: Campaign, context: GameContext, row_id: str, data: QueryDict | None = None) -> None:
        self.row_id = row_id
        super().__init__(campaign, context, data, id_prefix=f"{self.kind}-{row_id}")

    @property
    def row(self) -> RowType:
        return self.context.get(self.row_type, self.row_id)

    def read_field(self, field_name: str) -> Any:
        return get_prep_field(self.row, field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        update_prep_fields(self.context, self.row, {field_name: value})

    def get_title(self) -> str:
        return get_row_label(self.context, self.row)

    def get_save_url(self) -> str:
        return reverse("edit_row", args=[self.campaign.pk, self.kind, self.row_id])

    def get_page_url(self) -> str:
        return reverse(self.kind, args=[self.campaign.pk, self.row_id])

    def get_list_url(self) -> str:
        """Return the URL of the page that lists the row, and so can restore it."""
        return reverse("prep", args=[self.campaign.pk])


class SiteRowForm[RowType: PrepRow](RowForm[RowType]):
    """The form of a row that has a `site_id`, and is edited on that site's page."""

    def get_page_url(self) -> str:
        return f"{self.get_list_url()}?area={self.row_id}"

    def get_list_url(self) -> str:
        return reverse("site", args=[self.campaign.pk, get_prep_field(self.row, "site_id")])
