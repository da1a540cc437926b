"""Chooses the extractor for a file by its content."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from campaigns.importers import limits
from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.html import extract_html, is_html
from campaigns.importers.extractors.markdown import decode_text, extract_markdown
from campaigns.importers.extractors.notes import combine_notes, is_hidden_path
from campaigns.importers.extractors.packages import PASSWORD_MESSAGE, open_package
from campaigns.importers.text import normalize_characters
lazy from campaigns.importers.extractors.docx import extract_docx
lazy from campaigns.importers.extractors.odt import extract_odt
lazy from campaigns.importers.extractors.pdf.reading import extract_pdf
lazy from campaigns.importers.extractors.workbook import extract_workbook

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # DOC, XLS, and any Office file with a password
UNSUPPORTED_SIGNATURES = {
    b"{\\rtf": "rich text. Save it as DOCX, ODT or PDF",
    b"\x89PNG": "a picture. Add it to a dungeon as its map image",
    b"\xff\xd8\xff": "a picture. Add it to a dungeon as its map image",
}


def extract_binary_document(
    data: bytes,
    page_range: tuple[int, int] | None = None,
    report_progress: Callable[[int, int], None] = lambda done, total: None,
    is_nested: bool = False,
) -> Document | None:
    """Return None if `data` may be text. With `is_nested`, `data` is itself one of a collection of notes."""
    if data.startswith(ZIP_SIGNATURES):
        with open_package(data) as package:
            return extract_package(package, data, is_nested)
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or b"%%EOF" in data[-1024:]):
        return extract_pdf(data, page_range, report_progress)
    if data.startswith(COMPOUND_FILE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise ImportFormatError(PASSWORD_MESSAGE)
        return extract_workbook(data)
    for signature, description in UNSUPPORTED_SIGNATURES.items():
        if data.startswith(signature):
            raise ImportFormatError(f"This is {description}.")
    return None


def extract_package(package: ZipFile, data: bytes, is_nested: bool) -> Document:
    names = package.namelist()
    media_type = package.read("mimetype") if "mimetype" in names else b""
    if "META-INF/manifest.xml" in names and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise ImportFormatError(PASSWORD_MESSAGE)
    if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names):
        return extract_docx(data)
    if b"opendocument.text" in media_type:
        return extract_odt(package)
    if b"opendocument.spreadsheet" in media_type or "xl/workbook.xml" in names:
        return extract_workbook(data)
    if is_nested:
        raise ImportFormatError("A ZIP inside a ZIP is not read.")
    readers = {PurePosixPath(name): partial(package.read, name) for name in names if not name.endswith("/")}
    return combine_notes(readers, extract_note)


def extract_text(text: str) -> Document:
    return extract_html(text) if is_html(text) else extract_markdown(text)


def extract_note(data: bytes) -> Document:
    return extract_binary_document(data, is_nested=True) or extract_text(normalize_characters(decode_text(data)))


def extract_directory(directory: Path) -> Document:
    paths = {}
    for path in directory.rglob("*"):
        relative_path = PurePosixPath(path.relative_to(directory).as_posix())
        if path.is_file(follow_symlinks=False) and not is_hidden_path(relative_path):
            paths[relative_path] = path
            limits.check_limit(len(paths), limits.MAX_ZIP_ENTRY_COUNT, "files in a directory")
    limits.check_limit(sum(path.stat().st_size for path in paths.values()), limits.MAX_EXPANDED_BYTES, "bytes")
    return combine_notes({name: path.read_bytes for name, path in paths.items()}, extract_note)
