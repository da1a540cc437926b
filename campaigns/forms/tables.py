"""The forms of random tables. Their rows are parsed by the importers' table parser."""

from typing import Any

from django import forms
from django.urls import reverse

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.random_tables import get_purpose_labels
from campaigns.engine.limits import MAX_NOTES_LENGTH, MAX_TABLE_ROW_COUNT, MAX_TEXT_LENGTH
from campaigns.engine.state import RandomTable, Site
from campaigns.forms.autosave import RowForm
from campaigns.forms.base import CheckboxField, NameField, PrepForm, TextField
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import ImportedTable
from campaigns.importers.typed_table import format_table_rows, parse_typed_table
from campaigns.services.prep.edits import update_prep_fields

MAX_ROWS_TEXT_LENGTH = 10 * MAX_NOTES_LENGTH


def get_scope_labels(context: GameContext) -> dict[str, str]:
    """Return the labels of what a table can be attached to, by `site_id/layer_id/terrain`."""
    site_names = {site.id: site.name for site in context.find_including_archived(Site)}
    layers = context.find_including_archived(DelveLayer)
    return {
        "//": "Everywhere",
        **{f"{site_id}//": name for site_id, name in site_names.items()},
        **{f"{layer.site_id}/{layer.id}/": f"{site_names[layer.site_id]}: {layer.name}" for layer in layers},
        **{f"//{terrain_id}": f"Terrain: {terrain.name}" for terrain_id, terrain in context.ruleset.terrains.items()},
    }


def format_scope(table: RandomTable) -> str:
    return f"{table.site_id or ''}/{table.layer_id or ''}/{table.terrain}"


def parse_scope(scope: str) -> dict[str, Any]:
    site_id, layer_id, terrain = scope.split("/", 2)
    return {"site_id": site_id or None, "layer_id": layer_id or None, "terrain": terrain}


def parse_rows(text: str, die: str, saved_die: str = "") -> ImportedTable:
    try:
        table = parse_typed_table(text, die, saved_die)
    except ImportFormatError as error:
        raise RuleViolation(str(error)) from None
    if len(table.rows) > MAX_TABLE_ROW_COUNT:
        raise RuleViolation(f"A table must have at most {MAX_TABLE_ROW_COUNT:,} rows, got {len(table.rows):,}.")
    if (length := max(len(row.text) for row in table.rows)) > MAX_TEXT_LENGTH:
        raise RuleViolation(f"A row must have at most {MAX_TEXT_LENGTH:,} characters, got {length:,}.")
    return table


class TableFields(PrepForm):
    name = NameField("Name")
    rows = TextField(
        "Rows",
        required=True,
        max_length=MAX_ROWS_TEXT_LENGTH,
        help_text="One to a line, such as “1-3 2d4 goblins”, or all without numbers.",
    )
    die = NameField("Die", required=False, help_text="Such as 1d20, 2d6 or d66. Left empty, it fits the rows.")
    purpose = forms.ChoiceField(label="Offer a result for", required=False)
    scope = forms.ChoiceField(label="In")
    is_drawn_once = CheckboxField("Each row comes up only once")
    notes = TextField("GM notes", max_length=MAX_NOTES_LENGTH)

    def load_choices(self, context: GameContext) -> None:
        self.set_choices(
            purpose=[("", "Nothing: I roll it myself"), *get_purpose_labels(context.ruleset).items()],
            scope=get_scope_labels(context).items(),
        )


class NewTableForm(TableFields):
    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if {"rows", "die", "notes"} <= values.keys():
            try:
                table = parse_rows(values["rows"], values["die"])
            except RuleViolation as violation:
                self.add_error("rows", str(violation))
            else:
                notes = "\n\n".join(filter(None, [values["notes"], table.notes]))
                values.update(rows=tuple(table.rows), die=table.die, notes=notes)
        return values

    def build_table(self) -> RandomTable:
        values = dict(self.cleaned_data)
        return RandomTable(**parse_scope(values.pop("scope")), **values)


class TableForm(TableFields, RowForm[RandomTable]):
    kind = "table"
    row_type = RandomTable

    def configure_fields(self) -> None:
        self.load_choices(self.context)

    def get_list_url(self) -> str:
        return reverse("tables", args=[self.campaign.pk])

    def read_field(self, field_name: str) -> Any:
        if field_name == "rows":
            return format_table_rows(self.row.rows)
        return format_scope(self.row) if field_name == "scope" else super().read_field(field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        table, values = self.row, {field_name: value}
        if field_name == "rows":
            # A die that merely counts the rows keeps doing so. Any other is kept until it cannot roll a row.
            is_fitted = table.die == f"1d{max((row.high for row in table.rows), default=1)}"
            parsed_table = parse_rows(value, "" if is_fitted else table.die, table.die)
            if parsed_table.notes:
                raise RuleViolation(f"“{parsed_table.notes[:40]}” is in no row. Number it, or move it to the notes.")
            values = {"rows": tuple(parsed_table.rows), "die": parsed_table.die}
        elif field_name == "die":
            values = {"die": parse_rows(format_table_rows(table.rows), value).die}
        elif field_name == "scope":
            values = parse_scope(value)
        update_prep_fields(self.context, table, values)
