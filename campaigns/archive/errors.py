"""Turns decoding errors into messages that say where a campaign file is wrong."""

import re

import msgspec

from campaigns.importers.errors import ImportFormatError

MAX_NESTING_DEPTH = 100
DECODING_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
NESTING_PATTERN = re.compile(rb'(?:(?:\[|\{\s*"[^"]{0,40}"\s*:)\s*){%d}' % MAX_NESTING_DEPTH)


def describe_decoding_error(error: Exception, content: bytes) -> str:
    # How deep the decoder gets before RecursionError depends on the stack size, so the content is checked too.
    if isinstance(error, RecursionError) or NESTING_PATTERN.search(content):
        return f"its JSON is nested more than {MAX_NESTING_DEPTH} levels deep"
    return str(error).replace("`$.", "`").replace("`", '"')[:400].rstrip(".")


def create_format_error(part: str, row_number: int, cause: str) -> ImportFormatError:
    return ImportFormatError(f"The file is wrong in “{part}”{f', row {row_number:,}' if row_number else ''}: {cause}.")


def check_version(version: object, max_version: int) -> None:
    if type(version) is not int or version < 1:
        raise ImportFormatError("The file does not say which version of the format it is in.")
    if version > max_version:
        raise ImportFormatError(
            f"The file is from a newer Crawl: it is in version {version} of the format, and this Crawl reads "
            f"up to version {max_version}. Upgrade Crawl to import it."
        )
