"""Reads the JSON campaign file of format version 1."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from msgspec import Raw
from msgspec.json import decode, encode

from campaigns.archive.errors import DECODING_ERRORS, check_version, create_format_error, describe_decoding_error
from campaigns.archive.tables import FORMAT_NAME, FORMAT_VERSION, CampaignData
from campaigns.archive.validation import YEAR_RANGE, validate_entries, validate_house_rules
from campaigns.archive.version1 import schema
from campaigns.archive.version1.converter import convert_campaign
from campaigns.importers.errors import ImportFormatError

FORMAT_PATTERN = re.compile(rb'"format"\s*:\s*"%s"' % FORMAT_NAME.encode())
ROW_PART_NAMES = (*schema.PART_TYPES, "entry")  # in the order of the checksum


def _read_as_utf8(file: IO[bytes]) -> bytes:
    """Editors and shells on Windows may have saved the file again with a byte order mark, or as UTF-16."""
    file.seek(0)
    content = file.read()
    encoding = json.detect_encoding(content)
    return content if encoding == "utf-8" else content.decode(encoding, "replace").encode()


def is_version1_file(file: IO[bytes]) -> bool:
    return FORMAT_PATTERN.search(_read_as_utf8(file)) is not None


def read_version1_file(file: IO[bytes]) -> CampaignData:
    parts = _split_parts(_read_as_utf8(file))
    campaign = _decode(parts["campaign"], schema.Campaign, "campaign")
    validate_house_rules(campaign.ruleset, "campaign")
    raw_rows = {name: _decode(parts.get(name, Raw(b"[]")), list[Raw], name) for name in ROW_PART_NAMES}

    def decode_rows(name: str, row_type: type) -> Iterator[Any]:
        return (_decode(raw, row_type, name, number) for number, raw in enumerate(raw_rows[name], start=1))

    rows = {name: list(decode_rows(name, row_type)) for name, row_type in schema.PART_TYPES.items()}
    _check_keys(rows)
    source = schema.Source(campaign=campaign, iterate_entries=lambda: decode_rows("entry", schema.Entry), **rows)
    _check_entries(source)
    # Checked last, so that an edit which broke something is reported for what it broke.
    _check_checksum(parts, raw_rows)
    data = convert_campaign(source)
    data.rows["LogEntry"] = validate_entries(data.campaign, data.rows["LogEntry"])
    return data


def _split_parts(content: bytes) -> dict[str, Raw]:
    try:
        parts = decode(content, type=dict[str, Raw])
    except DECODING_ERRORS as error:
        cause = describe_decoding_error(error, content)
        if "truncated" in cause:
            raise ImportFormatError(
                f"The file is cut off after {len(content):,} bytes. Export or copy it again."
            ) from None
        offset = re.search(r"\(byte (\d+)\)", cause)
        location = f" at line {content.count(b'\n', 0, int(offset[1])) + 1:,}" if offset else ""
        raise ImportFormatError(f"The file is damaged{location}: {cause}.") from None
    version = bytes(parts.get("version", b""))
    check_version(int(version) if re.fullmatch(rb"\d{1,9}", version) else None, FORMAT_VERSION)
    if "campaign" not in parts:
        raise ImportFormatError("The file has no “campaign” part. If it came out of a ZIP file, import that instead.")
    for name in parts.keys() - {"format", "version", "campaign", "checksum", *ROW_PART_NAMES}:
        raise ImportFormatError(f"The file has a part “{name[:40]}” that this Crawl does not know.")
    return parts


def _decode(raw: Raw, value_type: Any, part: str, row_number: int = 0) -> Any:
    try:
        return decode(raw, type=value_type)
    except DECODING_ERRORS as error:
        raise create_format_error(part, row_number, describe_decoding_error(error, bytes(raw))) from None


def _check_keys(rows_by_part: dict[str, list[Any]]) -> None:
    keys = set()
    for part, rows in rows_by_part.items():
        for number, row in enumerate(rows, start=1):
            if isinstance(row, schema.Row):
                if row.key in keys or not row.key:
                    raise create_format_error(part, number, f"its key “{row.key[:40]}” is empty or not unique")
                keys.add(row.key)


def _check_entries(source: schema.Source) -> None:
    count = 0
    for count, entry in enumerate(source.iterate_entries(), start=1):
        if entry.number != count:
            cause = f"its number is {entry.number}, so an entry is missing or out of order"
            raise create_format_error("entry", count, cause)
        if entry.at.year not in YEAR_RANGE:
            cause = f"its year must be from {YEAR_RANGE[0]} to {YEAR_RANGE[-1]}, got {entry.at.year}"
            raise create_format_error("entry", count, cause)
    if count != source.campaign.log_length:
        cause = f"its log should hold {source.campaign.log_length:,} entries, and holds {count:,}"
        raise create_format_error("campaign", 0, cause)


def _check_checksum(parts: dict[str, Raw], raw_rows: dict[str, list[Raw]]) -> None:
    expected = bytes(parts.get("checksum", b"null"))
    if expected == b"null":
        return
    digest = hashlib.sha256()
    for raw in (parts["campaign"], *(raw for rows in raw_rows.values() for raw in rows)):
        digest.update(encode(decode(raw)))  # as it was exported, whatever has happened to its spacing and escapes
    if expected != encode(digest.hexdigest()):
        raise ImportFormatError(
            "The file was changed after it was exported: its checksum does not match. "
            'If you edited it on purpose, set "checksum" to null on its last line.'
        )
