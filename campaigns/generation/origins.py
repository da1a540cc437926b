"""Records which text a generator wrote, so that a reroll spares everything else."""

from functools import cache
from typing import get_type_hints

from msgspec.structs import replace

from campaigns.engine.rows import PrepRow, TextOrigin

NON_TEXT_FIELDS = ("id", "key", "terrain", "difficulty", "theme", "die")


@cache
def _list_text_fields(row_type: type[PrepRow]) -> list[str]:
    hints = get_type_hints(row_type)
    return [name for name in hints if hints[name] is str and name not in NON_TEXT_FIELDS and not name.endswith("_id")]


def mark_generated[R: PrepRow](row: R, founder: str = "") -> R:
    """Return `row` with `founder` in its placeholders, and the generator as the origin of its text."""
    texts = {name: text for name in _list_text_fields(type(row)) if (text := getattr(row, name))}
    origins: dict[str, TextOrigin] = dict.fromkeys(texts, "generator")
    changes = {name: text.replace("{founder}", founder) for name, text in texts.items() if "{" in text}
    return replace(row, origins=origins, **changes)


def is_generated(row: PrepRow) -> bool:
    """Return whether a generator made `row` and the GM has changed none of it."""
    texts = [name for name in _list_text_fields(type(row)) if getattr(row, name)]
    return bool(texts) and all(row.origins.get(name) == "generator" for name in texts)
