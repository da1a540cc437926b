"""Typed log events. Every subclass of `LogEvent` in a module of this package can be stored."""

from functools import cache, reduce
from importlib import import_module
from operator import or_
from pkgutil import iter_modules
from typing import Any

from campaigns.engine.events.base import LogEvent


def _get_leaf_classes(base_class: type[LogEvent]) -> list[type[LogEvent]]:
    return [leaf for subclass in base_class.__subclasses__() for leaf in _get_leaf_classes(subclass) or [subclass]]


@cache
def get_event_types() -> list[type[LogEvent]]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return _get_leaf_classes(LogEvent)


def get_event_union() -> Any:
    """Return the tagged union that msgspec decodes a stored event with."""
    event_types: list[Any] = get_event_types()
    return reduce(or_, event_types)
