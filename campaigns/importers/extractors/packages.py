"""Opens a ZIP file within the limits. DOCX, XLSX and the OpenDocument formats are ZIP files too."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError

ENCRYPTED_FLAG = 1
DAMAGE_MESSAGE = "This file is damaged or incomplete. Download or save it again."
PASSWORD_MESSAGE = "This file is protected by a password. Save a copy without one."


@contextmanager
def open_package(data: bytes) -> Iterator[ZipFile]:
    """`ZipFile` reads no more than an entry's declared size, so the declared sizes are a true bound."""
    try:
        with ZipFile(BytesIO(data)) as package:
            entries = package.infolist()
            limits.check_limit(len(entries), limits.MAX_ZIP_ENTRY_COUNT, "files in a ZIP")
            limits.check_limit(sum(entry.file_size for entry in entries), limits.MAX_EXPANDED_BYTES, "expanded bytes")
            if any(entry.flag_bits & ENCRYPTED_FLAG for entry in entries):
                raise ImportFormatError(PASSWORD_MESSAGE)
            yield package
    except BadZipFile, EOFError, KeyError, NotImplementedError, OSError, ValueError, lzma.LZMAError, zlib.error:
        raise ImportFormatError(DAMAGE_MESSAGE) from None
