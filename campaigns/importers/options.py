"""What the GM has said about a file: how to read it, and the corrections made on the review screen."""

import re
from typing import Literal

from msgspec import Struct

from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import ImportKind
from campaigns.importers.text import quote_excerpt


class ImportOptions(Struct, kw_only=True, omit_defaults=True):
    kind: ImportKind | Literal[""] = ""  # empty detects it
    split_columns: bool = False
    # By block index.
    room_starts: dict[int, bool] = {}
    read_aloud: dict[int, bool] = {}
    dropped: dict[int, bool] = {}
    # By the id from `get_table_id` or `get_exit_id`.
    dice: dict[str, str] = {}
    secret_exits: dict[str, bool] = {}


def parse_page_range(text: str) -> tuple[int, int] | None:
    """Return the inclusive range that "12-30" or "12" names, or None for blank `text`."""
    if not text.strip():
        return None
    match = re.fullmatch(r"(\d{1,6})(?: *[-–] *(\d{1,6}))?", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise ImportFormatError(f"Pages must be one page or a range such as 12-30, got {quote_excerpt(text)}.")
    return int(match[1]), int(match[2] or match[1])
