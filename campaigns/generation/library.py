"""Loads the built-in content and the GM's own themes."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from campaigns.engine.errors import RuleViolation
from campaigns.generation.schema import CommonContent, RegionContent, Setting, Theme

CONTENT_DIRECTORY = Path(__file__).with_name("content")
FOUNDER_PLACEHOLDER = "{founder}"


class GenerationError(RuleViolation):
    """The options or a theme are invalid. The message is for the GM."""


class ThemeLibrary(NamedTuple):
    themes: dict[str, Theme]  # by file name without its extension, sorted
    errors: dict[str, str]  # why each faulty theme was left out

    def get_theme(self, theme_id: str) -> Theme:
        if theme_id in self.errors:
            raise GenerationError(self.errors[theme_id])
        if theme_id not in self.themes:
            raise GenerationError(f'Theme must be one of {", ".join(self.themes)}, got "{theme_id}".')
        return self.themes[theme_id]


@cache
def load_common_content() -> CommonContent:
    return msgspec.toml.decode((CONTENT_DIRECTORY / "common.toml").read_bytes(), type=CommonContent)


@cache
def load_setting(name: str) -> Setting:
    return msgspec.toml.decode((CONTENT_DIRECTORY / f"{name}.toml").read_bytes(), type=Setting)


@cache
def load_region_content() -> RegionContent:
    return msgspec.toml.decode((CONTENT_DIRECTORY / "region.toml").read_bytes(), type=RegionContent)


def load_themes(custom_directory: Path | None = None) -> ThemeLibrary:
    """Return the built-in themes and those in `custom_directory`, which replace any of the same file name."""
    paths = {path.stem: path for path in (CONTENT_DIRECTORY / "themes").glob("*.toml")}
    if custom_directory:
        paths |= {path.stem: path for path in custom_directory.glob("*.toml")}
    library = ThemeLibrary({}, {})
    for theme_id, path in sorted(paths.items()):
        try:
            library.themes[theme_id] = _parse_theme(path.read_bytes())
        except (OSError, UnicodeDecodeError, msgspec.MsgspecError, GenerationError) as error:
            library.errors[theme_id] = f"Theme file {path.name}: {str(error).replace('`$.', '`')}"
    return library


@cache
def _parse_theme(content: bytes) -> Theme:
    theme = msgspec.toml.decode(content.decode("utf-8-sig"), type=Theme)
    for key, value in _iterate_values(msgspec.to_builtins(theme), "$"):
        if isinstance(value, str) and (match := re.search(r"\{[^}]*\}?|\}", value.replace(FOUNDER_PLACEHOLDER, ""))):
            raise GenerationError(f'The only placeholder is {FOUNDER_PLACEHOLDER}, got "{match[0]}" - at `{key}`')
    room_names = [room.name for room in (theme.entrance, *theme.rooms)]
    for index, room in enumerate(theme.rooms):
        if room.near and room.near not in room_names[: index + 1]:
            raise GenerationError(f'Expected the name of an earlier room, got "{room.near}" - at `rooms[{index}].near`')
    return theme


def _iterate_values(value: object, key: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _iterate_values(item, f"{key}.{name}")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _iterate_values(item, f"{key}[{index}]")
    else:
        yield key, value
