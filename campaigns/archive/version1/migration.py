"""The data steps of migration 0002, which recreates every table that holds campaign data.

`stash_tables` runs before the schema operations, and `convert_tables` after them.
"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec
from django.core.management.color import no_style

from campaigns.archive.storing import CampaignWriter
from campaigns.archive.version1 import schema
from campaigns.archive.version1.converter import convert_campaign

FETCH_SIZE = 2000
ROW_TYPES: dict[str, type[schema.Record]] = {**schema.PART_TYPES, "campaign": schema.Campaign, "entry": schema.Entry}
JSON_COLUMNS = {
    "campaign": {"ruleset"},
    "area": {"answers", "shape"},
    "character": {"tags", "skills"},
    "delve_layer": {"success_table", "failure_table", "prepared", "used"},
    "exit": {"door"},
    "game_session": {"inherited"},
    "party": {
        "order",
        "trail",
        "astray",
        "layers_entered",
        "stages",
        "last_pools",
        "sanity",
        "ideas",
        "turn",
        "threads",
    },
    "random_table": {"rows", "drawn"},
    "entry": {"gm", "shown", "first_shown"},
}
TIMESTAMP_COLUMNS = {"at", "session_ends", "touched"}


def stash_tables(apps: Any, schema_editor: Any) -> None:
    for part in ROW_TYPES:
        schema_editor.execute(f"CREATE TABLE version1_{part} AS SELECT * FROM campaigns_{part.replace('_', '')}")
        if part != "campaign":
            schema_editor.execute(
                f"CREATE INDEX version1_{part}_order ON version1_{part} (campaign_id, {_get_order(part)})"
            )


def convert_tables(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    for columns in _select(connection, "SELECT * FROM version1_campaign ORDER BY id"):
        _convert_campaign(apps, connection, columns)
    for part in ROW_TYPES:
        schema_editor.execute(f"DROP TABLE version1_{part}")
    for statement in connection.ops.sequence_reset_sql(no_style(), [apps.get_model("campaigns", "Campaign")]):
        schema_editor.execute(statement)
    # PostgreSQL cannot create the migration's remaining indexes while constraint checks are pending.
    if connection.vendor == "postgresql":
        connection.check_constraints()


def _convert_campaign(apps: Any, connection: Any, columns: dict[str, Any]) -> None:
    campaign_id = columns["id"]
    source = schema.Source(
        campaign=_decode_row("campaign", columns),
        iterate_entries=lambda: _iterate_rows(connection, "entry", campaign_id),
        **{part: list(_iterate_rows(connection, part, campaign_id)) for part in schema.PART_TYPES},
    )
    data = convert_campaign(source)
    writer = CampaignWriter(apps, data)
    writer.insert_campaign(
        id=campaign_id,
        owner_id=columns["owner_id"],
        player_code=columns["player_code"],
        is_archived=bool(columns["archived"]),
        updated_at=_parse_timestamp(columns["touched"]),
        revision=columns["revision"] + 1,
    )
    writer.insert_rows(lambda *_: None)
    for repair in data.repairs:
        sys.stderr.write(f"Repaired in the campaign “{source.campaign.name}”: {repair}\n")


def _get_order(part: str) -> str:
    return "number" if part == "entry" else "id"


def _select(connection: Any, query: str, *parameters: object) -> list[dict[str, Any]]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def _iterate_rows(connection: Any, part: str, campaign_id: int) -> Iterator[Any]:
    order, last_value = _get_order(part), -1
    query = f"SELECT * FROM version1_{part} WHERE campaign_id = %s AND {order} > %s ORDER BY {order} LIMIT {FETCH_SIZE}"
    while rows := _select(connection, query, campaign_id, last_value):
        yield from (_decode_row(part, columns) for columns in rows)
        last_value = rows[-1][order]


def _parse_timestamp(value: str | datetime) -> datetime:
    """SQLite stores UTC as text with no offset."""
    return datetime.fromisoformat(value).replace(tzinfo=UTC) if isinstance(value, str) else value


def _decode_row(part: str, columns: dict[str, Any]) -> Any:
    row_type, json_columns = ROW_TYPES[part], JSON_COLUMNS.get(part, ())
    values = {name: columns[name] for name in row_type.__struct_fields__}
    for name, value in values.items():
        if value is not None and name in json_columns:
            values[name] = msgspec.json.decode(value)
        elif value is not None and name in TIMESTAMP_COLUMNS:
            values[name] = _parse_timestamp(value)
    return msgspec.convert(values, row_type, strict=False)  # SQLite returns booleans as integers
