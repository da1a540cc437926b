"""The autosaving forms of a delve's layers and locations."""

from typing import Any

from django import forms

from campaigns.engine.delve.layers import ROLE_NAMES
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.limits import MAX_DANGER, MAX_NOTES_LENGTH, MAX_TEXT_LENGTH
from campaigns.forms.autosave import SiteRowForm
from campaigns.forms.base import NameField, NumberField, TextField

OUTCOME_TABLES = {"success_table": "Success", "failure_table": "Failure"}


def validate_entries(text: str) -> None:
    length = max(map(len, text.splitlines()))
    if length > MAX_TEXT_LENGTH:
        raise forms.ValidationError(f"An entry must have at most {MAX_TEXT_LENGTH:,} characters, got {length}.")


class LayerForm(SiteRowForm[DelveLayer]):
    kind = "layer"
    row_type = DelveLayer
    role_labels = ROLE_NAMES

    name = NameField("Name")
    description = TextField("What the players see")
    notes = TextField("GM notes", max_length=MAX_NOTES_LENGTH)
    guardian = TextField("Guardian")
    reward = TextField("Reward")
    difficulty = forms.ChoiceField(label="Difficulty")
    danger = NumberField("Danger", 1, MAX_DANGER)
    dc = NumberField("Its own DC", 1, 300, required=False)
    guardian_after = NumberField("Guardian after", 0, 99, required=False)

    def configure_fields(self) -> None:
        ruleset = self.context.ruleset
        self.set_choices(
            difficulty=[(name, f"{name.capitalize()} ({dc})") for name, dc in ruleset.difficulties.items()]
        )
        outcomes = {outcome_id: outcome.name for outcome_id, outcome in ruleset.outcomes.items()}
        for table_name, label in OUTCOME_TABLES.items():
            for face in range(1, 7):
                self.fields[f"{table_name}.{face}"] = forms.ChoiceField(label=f"{label}, on a {face}", choices=outcomes)
        for outcome_id, outcome in ruleset.outcomes.items():
            if outcome.kind != "respite":
                self.fields[f"prepared_entries.{outcome_id}"] = TextField(
                    outcome.name, max_length=MAX_NOTES_LENGTH, validators=[validate_entries]
                )

    def get_outcome_table(self, table_name: str) -> list[str]:
        return list(getattr(self.row, table_name) or getattr(self.context.ruleset, table_name))

    def read_field(self, field_name: str) -> Any:
        attribute_name, _, key = field_name.partition(".")
        if attribute_name in OUTCOME_TABLES:
            return self.get_outcome_table(attribute_name)[int(key) - 1]
        value = super().read_field(field_name)
        return "\n".join(value or ()) if attribute_name == "prepared_entries" else value

    def write_field(self, field_name: str, value: Any) -> None:
        attribute_name, _, key = field_name.partition(".")
        if attribute_name in OUTCOME_TABLES:
            table = self.get_outcome_table(attribute_name)
            table[int(key) - 1] = value
            super().write_field(attribute_name, tuple(table))
        elif attribute_name == "prepared_entries":
            super().write_field(field_name, tuple(filter(None, map(str.strip, value.splitlines()))))
        else:
            super().write_field(field_name, value)

    def list_location_forms(self) -> list[LocationForm]:
        locations = self.context.find_including_archived(DelveLocation, site_id=self.row.site_id)
        return [
            LocationForm(self.campaign, self.context, location.id)
            for location in locations
            if location.layer_id == self.row_id
        ]


class LocationForm(SiteRowForm[DelveLocation]):
    kind = "location"
    row_type = DelveLocation

    name = NameField("Name")
    role = forms.ChoiceField(label="Kind of place", choices=ROLE_NAMES)
    description = TextField("What the players see")
    notes = TextField("GM notes", max_length=MAX_NOTES_LENGTH)
