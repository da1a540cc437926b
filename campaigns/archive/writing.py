"""Writes a campaign file in constant memory, while play goes on."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import connection, models
from django.db.models.functions import Cast
from django.utils.text import slugify
from msgspec import Raw
from msgspec.json import encode

from campaigns.archive.tables import (
    BATCH_SIZE,
    CAMPAIGN_TABLE,
    FORMAT_NAME,
    FORMAT_VERSION,
    IMAGE_DIRECTORY,
    MANIFEST_PATH,
    ProgressCallback,
    Table,
    get_tables,
)
from campaigns.models import Campaign, LogEntry
from campaigns.models.fields import TypedJSONField


def get_file_name(campaign: Campaign, local_date: date) -> str:
    return f"{slugify(campaign.name, allow_unicode=True)[:50] or 'campaign'}-{local_date:%Y-%m-%d}.crawl.zip"


def write_campaign_file(campaign_id: int, output: IO[bytes], report_progress: ProgressCallback) -> None:
    with _read_snapshot(), ZipFile(output, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        querysets = {table: table.model._default_manager.filter(campaign_id=campaign_id) for table in get_tables()}
        row_count = sum(queryset.count() for queryset in querysets.values())
        paths = [table.path for table in querysets]
        manifest = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "row_count": row_count, "parts": paths}
        archive.writestr(MANIFEST_PATH, encode(manifest))
        archive.writestr(
            CAMPAIGN_TABLE.path, next(_encode_rows(CAMPAIGN_TABLE, Campaign.objects.filter(pk=campaign_id)))
        )
        completed_count = 0
        for table, queryset in querysets.items():
            _write_images(archive, table, queryset)
            with archive.open(table.path, "w", force_zip64=table.model is LogEntry) as member:
                for line in _encode_rows(table, queryset.order_by("number" if table.model is LogEntry else "pk")):
                    member.write(line)
                    completed_count += 1
                    if completed_count % BATCH_SIZE == 0:
                        report_progress("Exporting", completed_count, row_count)
    report_progress("Exporting", row_count, row_count)


def _encode_rows(table: Table, queryset: Any) -> Iterator[bytes]:
    names = [column.attname for column in table.columns]
    json_names, binary_names = table.get_column_names(TypedJSONField), table.get_column_names(models.BinaryField)
    # The cast skips the field's decoding, so stored JSON is copied without being parsed.
    expressions = [Cast(name, models.TextField()) if name in json_names else name for name in names]
    for row in queryset.values_list(*expressions).iterator(table.batch_size):
        values = dict(zip(names, row, strict=True))
        for name in json_names:
            values[name] = values[name] and Raw(values[name])
        for name in binary_names:
            values[name] = None if values[name] is None else hashlib.sha256(values[name]).hexdigest()
        yield encode(values) + b"\n"


def _write_images(archive: ZipFile, table: Table, queryset: Any) -> None:
    for name in table.get_column_names(models.BinaryField):
        for content in queryset.filter(**{f"{name}__isnull": False}).values_list(name, flat=True).iterator(1):
            path = f"{IMAGE_DIRECTORY}/{hashlib.sha256(content).hexdigest()}"
            if path not in archive.NameToInfo:
                archive.writestr(path, bytes(content), ZIP_STORED)


@contextmanager
def _read_snapshot() -> Iterator[None]:
    """Let every query see the same state. On SQLite `atomic` would take the write lock, and play would wait."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
