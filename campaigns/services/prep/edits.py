"""The write path of prep."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction

from campaigns.actions.editing import edit_campaign, replay_prep_step
from campaigns.engine.context import GameContext
from campaigns.engine.rows import MutableRow, PrepRow
from campaigns.models import Campaign
from campaigns.realtime.broadcast import broadcast_state


@contextmanager
def edit_prep(campaign: Campaign, undo_label: str = "", merge_key: str = "") -> Iterator[GameContext]:
    """Edit `campaign` under its lock, and update every screen after the commit.

    With `undo_label` the edit is a step of prep's undo history. Consecutive steps with one `merge_key` are merged.
    """
    with edit_campaign(campaign, undo_label=undo_label, merge_key=merge_key) as context:
        yield context
    transaction.on_commit(partial(broadcast_state, campaign))


def replay_prep_edit(campaign: Campaign, *, is_undo: bool) -> str:
    """Undo or redo one step of prep, and return its label."""
    label = replay_prep_step(campaign, is_undo=is_undo)
    transaction.on_commit(partial(broadcast_state, campaign))
    return label


def get_prep_field(row: PrepRow | MutableRow, field_path: str) -> Any:
    """Return an attribute of `row`, or for a path such as `answers.hidden` an item of one (None if it is absent)."""
    attribute_name, _, key = field_path.partition(".")
    value = getattr(row, attribute_name)
    return value.get(key) if key else value


def update_prep_fields[RowType: PrepRow | MutableRow](
    context: GameContext, row: RowType, values: Mapping[str, Any]
) -> RowType:
    """Store what the GM wrote, by field path. The fields lose their origin, so a reroll or an import spares them."""
    row = context.get(type(row), row.id)
    changes: dict[str, Any] = {"origins": {path: origin for path, origin in row.origins.items() if path not in values}}
    for field_path, value in values.items():
        attribute_name, _, key = field_path.partition(".")
        if key:
            items = {**changes.get(attribute_name, getattr(row, attribute_name)), key: value}
            changes[attribute_name] = {item_key: item for item_key, item in items.items() if item}
        else:
            changes[attribute_name] = value
    return context.update(row, **changes)
