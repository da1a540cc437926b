"""The forms that edit the log."""

from typing import Any

from django import forms

from campaigns.engine.limits import MAX_TEXT_LENGTH
from campaigns.forms.base import NameField, PrepForm, TextField

# Above anything that the rules write, so that every entry can be saved unchanged.
MAX_TITLE_LENGTH = 10_000
MAX_DETAIL_LENGTH = 2 * MAX_TEXT_LENGTH


class MergingForm(PrepForm):
    """Posts each field's initial value too, so that an edit applies only what it changed and detects conflicts."""

    def __init__(self, data: Any, *, initial: dict[str, Any], **options: Any) -> None:
        super().__init__(data.copy() if data else None, initial=initial, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> None:
        data: Any = self.data
        for name in list(self.cleaned_data):
            base_name, stored_value = self[name].html_initial_name, self.initial[name]
            base_value = self.fields[name].to_python(data.get(base_name, stored_value))
            if self.cleaned_data[name] == base_value:
                self.cleaned_data[name] = stored_value
            elif stored_value.strip() not in (base_value, self.cleaned_data[name]):
                self.add_error(name, f"Another tab changed this to “{stored_value}”. Save again to keep yours.")
                data[base_name] = stored_value

    def get_changed_value(self, name: str) -> str | None:
        value: str = self.cleaned_data[name]
        return None if value.strip() == self.initial[name].strip() else value


class CorrectionForm(MergingForm):
    title = NameField("Headline", max_length=MAX_TITLE_LENGTH)
    detail = TextField("Text", max_length=MAX_DETAIL_LENGTH)
    player_choice = forms.ChoiceField(
        label="The players get",
        choices=[("same", "The same words"), ("own", "Other words"), ("nothing", "Nothing")],
        widget=forms.RadioSelect,
    )
    player_title = NameField("Their headline", max_length=MAX_TITLE_LENGTH, required=False)
    player_detail = TextField("Their text", max_length=MAX_DETAIL_LENGTH)

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("player_choice") == "own" and self.cleaned_data.get("player_title") == "":
            self.add_error("player_title", "Give the players a headline, or choose “Nothing”.")


class SessionForm(MergingForm):
    name = NameField("Name", required=False)
    summary = TextField("Summary")
