from typing import Any

import msgspec
from django import forms
from django.core.files import File
from django.core.files.base import ContentFile

from campaigns.importers.errors import ImportFormatError
from campaigns.importers.limits import MAX_FILE_BYTES, check_limit
from campaigns.importers.options import ImportOptions, parse_page_range


class PageRangeForm(forms.Form):
    pages = forms.CharField(label="Pages", help_text="of a PDF, such as 12-30. Empty reads them all.", required=False)

    def clean_pages(self) -> tuple[int, int] | None:
        try:
            return parse_page_range(self.cleaned_data["pages"])
        except ImportFormatError as error:
            raise forms.ValidationError(str(error)) from None


class SourceForm(PageRangeForm):
    file = forms.FileField(required=False, allow_empty_file=True, widget=forms.FileInput)
    text = forms.CharField(label="Or paste text", required=False, strip=False, widget=forms.Textarea)

    def clean(self) -> None:
        upload, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "")
        if upload is None and not text.strip() and not self.errors:
            raise forms.ValidationError("Choose a file or paste some text first.")
        try:
            check_limit(upload.size if upload else 0, MAX_FILE_BYTES, "bytes")
        except ImportFormatError as error:
            raise forms.ValidationError(str(error)) from None

    def get_upload(self) -> File[Any]:
        # The byte order mark rules out any other encoding.
        return self.cleaned_data["file"] or ContentFile(self.cleaned_data["text"].encode("utf-8-sig"))


class CorrectionForm(forms.Form):
    """Sets one field of `ImportOptions`, or with `key` one item of a field."""

    field = forms.ChoiceField(choices=[(name, name) for name in ImportOptions.__struct_fields__])
    key = forms.CharField(required=False, strip=False)
    value = forms.CharField(required=False)

    def apply_correction(self, options: ImportOptions) -> ImportOptions:
        """Raise `msgspec.ValidationError` if `key` or `value` does not suit `field`."""
        field, key, value = (self.cleaned_data[name] for name in ("field", "key", "value"))
        values = msgspec.to_builtins(options, str_keys=True)
        items = values.get(field)
        values[field] = (items if isinstance(items, dict) else {}) | {key: value} if key else value
        return msgspec.convert(values, ImportOptions, strict=False, str_keys=True)
