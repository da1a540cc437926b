"""The one renderer of log events. Each module here registers the messages of the events module of the same name."""

from importlib import import_module
from pkgutil import iter_modules

from msgspec.structs import replace

from campaigns.engine.events.base import LogEvent
from campaigns.engine.world.links import strip_record_links
from campaigns.log.messages.base import LocationNames, LogMessage, build_message

__all__ = ["LocationNames", "LogMessage", "render_event"]

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


def render_event(event: LogEvent, names: LocationNames) -> LogMessage:
    message = build_message(event, names)
    if event.corrected_title is not None:
        message = replace(message, title=event.corrected_title)
    if event.corrected_detail is not None:
        message = replace(message, detail=event.corrected_detail)
    return replace(message, detail=strip_record_links(message.detail))
