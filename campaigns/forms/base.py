"""Field types and the base class of prep forms. Errors name the field, the value and the limit."""

from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.http import HttpRequest, QueryDict

from campaigns.engine.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH

type Choices = Iterable[tuple[str, str]]


def get_posted_data(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


class NameField(forms.CharField):
    """One line of plain text."""

    def __init__(self, label: str, *, max_length: int = MAX_NAME_LENGTH, **options: Any) -> None:
        message = f"{label} must have at most {max_length:,} characters, got %(show_value)d."
        error_messages = {"required": f"{label} is required.", "max_length": message}
        super().__init__(label=label, max_length=max_length, error_messages=error_messages, **options)
        # With `maxlength`, a browser truncates pasted text silently.
        del self.widget.attrs["maxlength"]

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class TextField(NameField):
    """Optional text of several lines."""

    def __init__(self, label: str, *, max_length: int = MAX_TEXT_LENGTH, **options: Any) -> None:
        options = {"required": False, "widget": forms.Textarea({"rows": 2}), **options}
        super().__init__(label, max_length=max_length, **options)


class NumberField(forms.IntegerField):
    def __init__(self, label: str, min_value: int, max_value: int, **options: Any) -> None:
        super().__init__(label=label, min_value=min_value, max_value=max_value, **options)

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError:
            limits = f"from {self.min_value:,} to {self.max_value:,}"
            raise forms.ValidationError(
                f"{self.label} must be a whole number {limits}, got “{str(value or '')[:30]}”."
            ) from None


class CheckboxField(forms.BooleanField):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)


class PrepForm(forms.Form):
    use_required_attribute = False

    def set_choices(self, **choices_by_field: Choices) -> None:
        for field_name, choices in choices_by_field.items():
            cast(forms.ChoiceField, self.fields[field_name]).choices = list(choices)

    def get_error_text(self) -> str:
        return " ".join(str(message) for messages in self.errors.values() for message in messages)
