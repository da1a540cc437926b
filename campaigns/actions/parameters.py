"""Converts a request's form values to a rule's parameters, by the rule's signature."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args, get_origin

import msgspec

from campaigns.engine.errors import RuleViolation


@cache
def get_parameters(rule: Callable[..., object]) -> list[inspect.Parameter]:
    """Return the parameters of `rule` after the first, which is its context."""
    return list(inspect.signature(rule).parameters.values())[1:]


def extract_prefixed_values(form: Mapping[str, str], prefix: str) -> dict[str, str]:
    """Return the values named `prefix.key`, by key."""
    return {name.removeprefix(f"{prefix}."): value for name, value in form.items() if name.startswith(f"{prefix}.")}


def parse_arguments(rule: Callable[..., object], form: Mapping[str, str]) -> dict[str, Any]:
    """Values that `rule` does not name are ignored, since a button sends its whole form."""
    arguments: dict[str, Any] = {}
    for parameter in get_parameters(rule):
        label, annotation = parameter.name.removesuffix("_id").replace("_", " "), parameter.annotation
        text = form.get(parameter.name, "").strip().replace("\r\n", "\n")
        is_required = parameter.default is parameter.empty
        if get_origin(annotation) is dict:
            values = extract_prefixed_values(form, parameter.name).items()
            value_type = get_args(annotation)[1]
            arguments[parameter.name] = {key: _convert_value(label, value.strip(), value_type) for key, value in values}
        elif text or (is_required and str in (annotation, *get_args(annotation))):
            arguments[parameter.name] = _convert_value(label, text, annotation)
        elif is_required:
            raise RuleViolation(f"Fill in “{label}” first.")
    return arguments


def _convert_value(label: str, text: str, value_type: Any) -> Any:
    if "\x00" in text:
        raise RuleViolation(f"The {label} holds a null character, which cannot be stored.")
    try:
        return msgspec.convert(text, value_type, strict=False)
    except msgspec.ValidationError:
        limits = next((meta for meta in get_args(value_type) if isinstance(meta, msgspec.Meta)), msgspec.Meta())
        if limits.max_length:
            cause = f"must have at most {limits.max_length:,} characters, got {len(text):,}"
        elif limits.le is not None:
            cause = f"must be a whole number from {limits.ge} to {limits.le}, got “{text[:30]}”"
        else:
            cause = f"cannot be “{text[:30]}”"
        raise RuleViolation(f"The {label} {cause}.") from None
