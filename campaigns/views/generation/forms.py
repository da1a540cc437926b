from typing import Any

from django import forms

from campaigns.engine.state import SiteKind
from campaigns.generation.library import GenerationError, ThemeLibrary
from campaigns.generation.sites import SIZE_LIMITS, validate_options
from campaigns.generation.story import SiteOptions
from campaigns.services.generation import create_seed


class GenerationForm(forms.Form):
    """Every field is optional, so that an empty query generates a dungeon."""

    kind = forms.ChoiceField(choices=[(kind, kind) for kind in SIZE_LIMITS], required=False, widget=forms.HiddenInput)
    size = forms.IntegerField(required=False)
    theme = forms.CharField(required=False, widget=forms.Select)
    danger = forms.IntegerField(
        required=False, widget=forms.Select(choices=[(1, "1: low"), (2, "2: high"), (3, "3: deadly")])
    )
    seed = forms.IntegerField(required=False, help_text="Empty for a new one.")

    def __init__(self, data: Any, library: ThemeLibrary) -> None:
        super().__init__(data)
        self.library = library
        self.site_kind: SiteKind = next((kind for kind in SIZE_LIMITS if kind == data.get("kind")), "dungeon")
        limits = SIZE_LIMITS[self.site_kind]
        self.fields["size"].help_text = f"{limits.minimum} to {limits.maximum} {limits.unit}."
        self.fields["size"].widget.attrs["placeholder"] = limits.default
        theme_choices = sorted(((key, theme.name) for key, theme in library.themes.items()), key=lambda pair: pair[1])
        self.fields["theme"].widget.choices = [("", "Any"), *theme_choices]

    def clean(self) -> None:
        if self.errors:
            return
        values = {name: value for name, value in self.cleaned_data.items() if value is not None}
        self.options = SiteOptions(
            self.site_kind,
            values.get("seed", create_seed()),
            values.get("size", SIZE_LIMITS[self.site_kind].default),
            values["theme"],
            values.get("danger", 1),
        )
        try:
            validate_options(self.options, self.library)
        except GenerationError as error:
            raise forms.ValidationError(str(error)) from error
