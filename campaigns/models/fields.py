from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from django.db import models

# Django's fields take type arguments only in the stubs.
if TYPE_CHECKING:
    TextField = models.TextField[Any, Any]
else:
    TextField = models.TextField


class TypedJSONField(TextField):
    """JSON that is validated against `value_type` whenever it is read."""

    def __init__(self, value_type: Any, **options: Any) -> None:
        self.value_type = value_type
        super().__init__(**options)

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[Any]:
        return msgspec.json.Decoder(self.value_type)

    def deconstruct(self) -> tuple[str, str, list[Any], dict[str, Any]]:
        # Migrations see a plain text column, so an old migration never depends on today's types.
        name, _, arguments, options = super().deconstruct()
        options.pop("default", None)
        return name, "django.db.models.TextField", list(arguments), options

    def clone(self) -> Any:
        return models.TextField(**self.deconstruct()[3])

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else self.decoder.decode(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()
