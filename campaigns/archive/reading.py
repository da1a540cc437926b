"""Reads an untrusted campaign file. Row ids are replaced, and every relation must stay within the file."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from django.db import models
from msgspec.structs import asdict

from campaigns.archive.errors import DECODING_ERRORS, check_version, create_format_error, describe_decoding_error
from campaigns.archive.tables import (
    CAMPAIGN_TABLE,
    FORMAT_NAME,
    FORMAT_VERSION,
    IMAGE_DIRECTORY,
    MANIFEST_PATH,
    CampaignData,
    Table,
    Values,
    get_tables,
)
from campaigns.archive.validation import validate_campaign, validate_entries, validate_timestamps
from campaigns.archive.version1.file import is_version1_file, read_version1_file
from campaigns.engine.rows import create_id
from campaigns.importers.errors import ImportFormatError
from campaigns.models import LogEntry

MAX_UNCOMPRESSED_SIZE = 8 * 10**9
MAX_ROW_SIZE = 256 * 10**6  # of one row or image; above any that the forms and importers accept
ROW_ID_PATTERN = re.compile(rb"[0-9a-f]{32}")
# The manifest is the first member, so a truncated file is still recognized.
ZIP_HEADER_PATTERN = re.compile(rb"PK\x03\x04.{26}%s" % re.escape(MANIFEST_PATH.encode()), re.DOTALL)
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, ValueError)


class Manifest(msgspec.Struct):
    format: str
    version: Any = None
    row_count: int = 0
    parts: list[str] = []


class RowKey(msgspec.Struct):
    id: str | int


def is_campaign_file(file: IO[bytes]) -> bool:
    """Return True for a damaged campaign file too, so that reading it can name the damage."""
    return _is_version2_file(file) or is_version1_file(file)


def _is_version2_file(file: IO[bytes]) -> bool:
    try:
        return {MANIFEST_PATH, CAMPAIGN_TABLE.path} <= set(ZipFile(file).namelist())
    except ZIP_ERRORS:
        file.seek(0)
        return ZIP_HEADER_PATTERN.match(file.read(64)) is not None


def read_campaign_file(file: IO[bytes]) -> CampaignData:
    """Raise `ImportFormatError` for an invalid file, possibly only while the returned rows are iterated."""
    if _is_version2_file(file):
        return ArchiveReader(file).read_campaign()
    if is_version1_file(file):
        return read_version1_file(file)
    raise ImportFormatError("This is not a Crawl campaign file." if file.seek(0, 2) else "The file is empty.")


class ArchiveReader:
    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, 2)
        try:
            self.archive = ZipFile(file)
        except ZIP_ERRORS:
            raise ImportFormatError(
                f"The file is cut off or damaged after {size:,} bytes. Export or copy it again."
            ) from None
        self.new_ids: dict[bytes, bytes] = {}
        self.ids_by_model: dict[Any, set[str | int]] = {}

    def read_campaign(self) -> CampaignData:
        manifest = self._decode(msgspec.json.Decoder(Manifest), self._read_member(MANIFEST_PATH), MANIFEST_PATH)
        if manifest.format != FORMAT_NAME:
            raise ImportFormatError("This is not a Crawl campaign file.")
        check_version(manifest.version, FORMAT_VERSION)
        self._check_members(manifest)
        *row_tables, log_table = get_tables()
        self._assign_ids(row_tables)
        campaign = self._decode_row(CAMPAIGN_TABLE, self._read_member(CAMPAIGN_TABLE.path), 0)
        rows = {table.name: list(self._iterate_rows(table)) for table in row_tables}
        validate_campaign(campaign, rows)
        data = CampaignData(campaign, {}, manifest.row_count)
        for table in row_tables:
            data.rows[table.name] = self._load_images(table, rows[table.name])
        data.rows[LogEntry.__name__] = validate_entries(campaign, self._iterate_rows(log_table))
        return data

    def _check_members(self, manifest: Manifest) -> None:
        # No checksum covers a member's name, and a missing part would otherwise be read as empty.
        for path in manifest.parts:
            self._require_member(path)
        members = [member for member in self.archive.infolist() if not member.is_dir()]
        if (size := sum(member.file_size for member in members)) > MAX_UNCOMPRESSED_SIZE:
            raise ImportFormatError(f"The file unpacks to {size:,} bytes, and the limit is {MAX_UNCOMPRESSED_SIZE:,}.")
        known_paths = {table.path for table in get_tables()}
        for member in members:
            if (
                member.filename.startswith("rows/")
                and member.filename.endswith(".jsonl")
                and member.filename not in known_paths
            ):
                raise ImportFormatError(f"The file has a part “{member.filename[:60]}” that this Crawl does not know.")

    def _require_member(self, path: str) -> None:
        if path not in self.archive.NameToInfo:
            raise ImportFormatError(f"The file has no “{path[:80]}” part.")

    @contextmanager
    def _open_member(self, path: str) -> Iterator[IO[bytes]]:
        self._require_member(path)
        if (method := self.archive.getinfo(path).compress_type) not in (ZIP_STORED, ZIP_DEFLATED):
            raise create_format_error(
                path, 0, f"its compression method is {method}, and must be 0 (none) or 8 (deflate)"
            )
        try:
            with self.archive.open(path) as member:
                yield member
        except ZIP_ERRORS as error:
            raise ImportFormatError(f"The file is damaged in “{path}”: {error}.") from None

    def _read_member(self, path: str) -> bytes:
        with self._open_member(path) as member:
            return _check_row_size(member.read(MAX_ROW_SIZE + 1), path, 0)

    def _iterate_lines(self, table: Table) -> Iterator[tuple[int, bytes]]:
        if table.path not in self.archive.NameToInfo:
            return  # the file predates this model
        with self._open_member(table.path) as member:
            for number, line in enumerate(iter(lambda: member.readline(MAX_ROW_SIZE + 1), b""), start=1):
                if not line.isspace():
                    yield number, _check_row_size(line, table.path, number)

    def _decode(self, decoder: msgspec.json.Decoder[Any], content: bytes, path: str, number: int = 0) -> Any:
        try:
            return decoder.decode(content.removeprefix(b"\xef\xbb\xbf"))
        except DECODING_ERRORS as error:
            raise create_format_error(path, number, describe_decoding_error(error, content)) from None

    def _assign_ids(self, tables: list[Table]) -> None:
        decoder, old_ids = msgspec.json.Decoder(RowKey), {}
        for table in tables:
            old_ids[table] = [
                self._decode(decoder, line, table.path, number).id for number, line in self._iterate_lines(table)
            ]
        # Ids sort in creation order, which orders layers and characters, so the new ones must sort alike.
        for old_id in sorted(row_id for ids in old_ids.values() for row_id in ids if isinstance(row_id, str)):
            if old_id.encode() in self.new_ids:
                raise ImportFormatError(f"The file has two rows with the id “{old_id[:40]}”.")
            self.new_ids[old_id.encode()] = create_id().encode()
        for table, ids in old_ids.items():
            new_ids = {self.new_ids[row_id.encode()].decode() if isinstance(row_id, str) else row_id for row_id in ids}
            for model in (table.model, *table.model._meta.parents):
                self.ids_by_model.setdefault(model, set()).update(new_ids)

    def _decode_row(self, table: Table, line: bytes, number: int) -> Values:
        # Replacing ids in the text also reaches those inside JSON columns: turns, events and facts.
        line = ROW_ID_PATTERN.sub(lambda match: self.new_ids.get(match[0], match[0]), line)
        values: Values = asdict(self._decode(table.decoder, line, table.path, number))
        for relation in table.relations:
            row_id = values[relation.attname]
            if row_id is not None and row_id not in self.ids_by_model.get(relation.related_model, ()):
                noun = relation.related_model._meta.verbose_name
                raise create_format_error(table.path, number, f"its {relation.attname} names no {noun} of this file")
        validate_timestamps(table, values, number)
        return values

    def _iterate_rows(self, table: Table) -> Iterator[Values]:
        for number, line in self._iterate_lines(table):
            yield self._decode_row(table, line, number)

    def _load_images(self, table: Table, rows: list[Values]) -> Iterator[Values]:
        names = table.get_column_names(models.BinaryField)
        for values in rows:
            yield values | {name: self._read_image(values[name]) for name in names if values[name]}

    def _read_image(self, digest: str) -> bytes:
        content = self._read_member(f"{IMAGE_DIRECTORY}/{digest}")
        if hashlib.sha256(content).hexdigest() != digest:
            raise create_format_error(f"{IMAGE_DIRECTORY}/{digest}", 0, "its content does not have that SHA-256 digest")
        return content


def _check_row_size(content: bytes, path: str, number: int) -> bytes:
    if len(content) > MAX_ROW_SIZE:
        raise create_format_error(path, number, f"it is larger than the limit of {MAX_ROW_SIZE:,} bytes")
    return content
