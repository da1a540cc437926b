"""The Jinja environment: globals and filters that every template can use."""

import re
from collections.abc import Callable, MutableMapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from django.contrib.messages import get_messages
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import Environment, StrictUndefined

from campaigns.engine.clock import format_duration, format_game_time, format_time_of_day
from campaigns.engine.formatting import format_count, format_integer, format_list
from campaigns.engine.ruleset.schema import Band
from campaigns.icons import render_icon, render_icon_shapes
from campaigns.maps.rendering import render_map, render_map_definitions, render_static_map
from campaigns.markdown import render_inline_markdown, render_linked_markdown, render_markdown, strip_markdown
from campaigns.views.submissions import render_request_id_input

KEY_SYMBOLS = {"shift+": "⇧", "ctrl+": "Ctrl ", "enter": "↵", "backspace": "⌫"}


@lru_cache(maxsize=4096)
def reverse_url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def format_percent(chance: Fraction) -> str:
    """Round `chance`, but never to 0% or 100% unless it is exact."""
    if 0 < chance < Fraction(1, 100):
        return "<1%"
    return ">99%" if Fraction(99, 100) < chance < 1 else f"{round(chance * 100)}%"


def format_band_range(band: Band) -> str:
    if band.low == band.high:
        return format_integer(band.low)
    return f"{format_integer(band.low)}{' to ' if band.low < 0 else '–'}{format_integer(band.high)}"


@lru_cache(maxsize=512)
def format_shortcut(shortcut: str) -> str:
    for name, symbol in KEY_SYMBOLS.items():
        shortcut = shortcut.replace(name, symbol)
    return shortcut.title()


def get_text_direction(text: str) -> str:
    """Return the `dir` of `text`. An English sentence is "ltr" even if it starts with a right-to-left name."""
    last_letter = next(filter(str.isalpha, reversed(text)), "")
    return "ltr" if last_letter.isascii() else "auto"


def memoize_macro(macro: Callable[..., str]) -> Callable[..., str]:
    """Cache a macro whose output depends only on its arguments."""
    return lru_cache(maxsize=2048, typed=True)(macro)


class CompactEnvironment(Environment):
    def preprocess(self, source: str, name: str | None = None, filename: str | None = None) -> str:
        # Indentation would be a sixth of every response.
        return re.sub(r"\n +", "\n", super().preprocess(source, name, filename))

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's ChainMap is copied key by key at every include and import, which is slower than a dict.
        return {**self.globals, **(d or {})}


def environment(**options: Any) -> Environment:
    jinja_environment = CompactEnvironment(
        **{**options, "undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    )
    jinja_environment.globals.update(
        url=reverse_url,
        static=static,
        icon=render_icon,
        icon_shapes=render_icon_shapes,
        get_messages=get_messages,
        render_map=render_map,
        render_static_map=render_static_map,
        render_map_definitions=render_map_definitions,
        memoize=memoize_macro,
        request_id_input=render_request_id_input,
        format_count=format_count,
    )
    jinja_environment.filters.update(
        markdown=render_markdown,
        linked_markdown=render_linked_markdown,
        inline_markdown=render_inline_markdown,
        strip_markdown=strip_markdown,
        percent=format_percent,
        game_time=format_game_time,
        time_of_day=format_time_of_day,
        duration=format_duration,
        integer=format_integer,
        and_list=format_list,
        band_range=format_band_range,
        shortcut=format_shortcut,
        direction=get_text_direction,
    )
    return jinja_environment
