"""Base types of the rows that rules read and change. Each field is the model attribute of the same name."""

from typing import Literal
from uuid import uuid7

from msgspec import Struct, field

type TextOrigin = Literal["import", "generator"]


def create_id() -> str:
    """Return a globally unique id. Ids sort in creation order, so they must never reach the players."""
    return uuid7().hex


class FrozenRow(Struct, frozen=True, kw_only=True):
    """Shared between requests. Change one with `UnitOfWork.update`."""

    id: str = field(default_factory=create_id)
    is_archived: bool = False


class PrepRow(FrozenRow, frozen=True, kw_only=True):
    """A row with text that the GM edits."""

    name: str = ""
    origins: dict[str, TextOrigin] = {}  # by field name; the GM wrote any text that is not listed


class MutableRow(Struct, kw_only=True):
    """Copied for each unit of work, so rules assign to its fields directly. Only parties and characters are."""

    id: str = field(default_factory=create_id)
    is_archived: bool = False
    name: str = ""
    origins: dict[str, TextOrigin] = {}


type Row = FrozenRow | MutableRow
