"""Deleting prep archives it, so it can always be restored."""

from campaigns.actions.journal import find_archived_party_references
from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.rows import MutableRow, PrepRow
from campaigns.engine.state import Area
from campaigns.services.prep.dungeons import separate_room


def get_row_label(context: GameContext, row: PrepRow | MutableRow) -> str:
    return context.get_area_label(row) if isinstance(row, Area) else row.name or f"the {type(row).__name__.lower()}"


def archive_rows(context: GameContext, *rows: PrepRow | MutableRow) -> None:
    """Raise `RuleViolation` if one of `rows` is in use. The caller then discards the changes of `context`."""
    for row in rows:
        if row.id == context.party.id:
            raise RuleViolation(f"{row.name} is in play. Put another party in play first.")
        if isinstance(row, Level) and any(room.level_id == row.id for room in context.find(Room, site_id=row.site_id)):
            raise RuleViolation("This level has rooms. Delete them or move them to another level first.")
        context.update(row, is_archived=True)
    occupied_ids = {row.id for row in find_archived_party_references(context)}
    for row in rows:
        if row.id in occupied_ids:
            raise RuleViolation(f"A party is in {get_row_label(context, row)}. Move them out first.")


def restore_row(context: GameContext, row: PrepRow | MutableRow) -> None:
    row = context.update(row, is_archived=False)
    if isinstance(row, Room):
        context.update(context.get(Level, row.level_id), is_archived=False)
        separate_room(context, row)
