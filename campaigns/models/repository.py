"""Loads the engine's rows from the models, and stores them."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from random import Random, SystemRandom
from typing import Any

from msgspec.structs import asdict

from campaigns.engine.context import GameContext
from campaigns.engine.dice import Dice
from campaigns.engine.rows import Row
from campaigns.engine.unit_of_work import diff_rows
from campaigns.models.campaign import Campaign
from campaigns.models.snapshot import CampaignSnapshot, get_row_models
from campaigns.models.statements import update_columns

RANDOM: Random = SystemRandom()
MAX_CACHED_CAMPAIGN_COUNT = 256
INSERT_BATCH_SIZE = 500

# By campaign id: the revision and update time for which a snapshot is valid. Every write changes both.
_snapshots: OrderedDict[int, tuple[tuple[int, datetime], CampaignSnapshot]] = OrderedDict()
_snapshots_lock = threading.Lock()


def get_snapshot(campaign: Campaign) -> CampaignSnapshot:
    version, snapshot = _snapshots.get(campaign.pk, (None, None))
    if snapshot is None or version != (campaign.revision, campaign.updated_at):
        snapshot = CampaignSnapshot(campaign.pk)
        cache_snapshot(campaign, snapshot)
    return snapshot


def cache_snapshot(campaign: Campaign, snapshot: CampaignSnapshot) -> None:
    with _snapshots_lock:
        _snapshots[campaign.pk] = (campaign.revision, campaign.updated_at), snapshot
        _snapshots.move_to_end(campaign.pk)
        if len(_snapshots) > MAX_CACHED_CAMPAIGN_COUNT:
            _snapshots.popitem(last=False)


def load_context(
    campaign: Campaign,
    typed_rolls: Mapping[str, str] | None = None,
    *,
    override: bool = False,
    snapshot: CampaignSnapshot | None = None,
) -> GameContext:
    return GameContext(
        campaign.ruleset,
        snapshot or get_snapshot(campaign),
        Dice(RANDOM, typed_rolls),
        entry_count=campaign.entry_count,
        uses_real_dice=campaign.uses_real_dice,
        override=override,
    )


def insert_rows(campaign: Campaign, rows: Iterable[Row]) -> None:
    """Insert `rows` in any order. Call it in a transaction, whose commit checks the foreign keys."""
    instances_by_model: dict[Any, list[Any]] = defaultdict(list)
    for row in rows:
        model = get_row_models()[type(row).__name__]
        instances_by_model[model].append(model(campaign_id=campaign.pk, **asdict(row)))
    for model, instances in instances_by_model.items():
        insert_instances(model, instances)


def insert_instances(model: Any, instances: list[Any]) -> None:
    """Do what `bulk_create` does, also for the subclasses of `Area`, which it rejects."""
    if not model._meta.parents:
        model._default_manager.bulk_create(instances, batch_size=INSERT_BATCH_SIZE)
        return
    for instance in instances:
        instance.area_ptr_id = instance.id
    for table_model in (*model._meta.parents, model):
        fields = table_model._meta.local_concrete_fields
        table_model._default_manager.all()._batched_insert(instances, fields, INSERT_BATCH_SIZE)


def save_rows(campaign: Campaign, context: GameContext) -> list[Row]:
    """Store the rows that were created or changed through `context`, and return them."""
    created_rows, updated_rows = context.get_created_rows(), context.get_updated_rows()
    insert_rows(campaign, created_rows)
    for before, after in updated_rows:
        model = get_row_models()[type(after).__name__]
        # A room, hex or delve location has columns in two tables.
        values_by_model: dict[Any, dict[str, Any]] = defaultdict(dict)
        for change in diff_rows(before, after):
            values_by_model[model._meta.get_field(change.field).model][change.field] = change.after
        for table_model, values in values_by_model.items():
            update_columns(table_model, after.id, values)
    return [*created_rows, *(after for _, after in updated_rows)]
