"""The steps of the Import page, as job functions. The first one's directory holds the files that the others read."""

from io import BytesIO
from pathlib import Path
from uuid import uuid4

import msgspec

from campaigns.archive.reading import is_campaign_file
from campaigns.engine.rows import Row
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.importers.document import Box
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.options import ImportOptions
from campaigns.importers.page_maps import PageMap, find_page_map
from campaigns.importers.pipeline import Source, extract_source, parse_source
from campaigns.importers.result import ImportResult
from campaigns.importers.review import DocumentPart, build_document_part
from campaigns.importers.rows import build_rows
from campaigns.services.jobs import JobContext, JobError, JobLimits
lazy from campaigns.importers.extractors.pdf.reading import render_page_image

LIMITS = JobLimits(timeout_seconds=300, memory_megabytes=2000)
UPLOAD_NAME = "upload"
SOURCE_NAME = "source.msgpack"
OPTIONS_NAME = "options.json"


class Review(msgspec.Struct):
    """`result` is None if the options give none, and then `error` says why."""

    filename: str
    result: ImportResult | None = None
    rows: list[Row] = []
    error: str = ""
    part: DocumentPart | None = None
    page_map: PageMap | None = None


def extract_upload(job: JobContext, filename: str, page_range: tuple[int, int] | None) -> None:
    path = job.directory / UPLOAD_NAME
    job.report_progress("Reading")
    with path.open("rb") as file:
        if is_campaign_file(file):
            raise JobError("This file holds a whole campaign. Use “Import a campaign” on the home page.")
    try:
        source = extract_source(
            path.read_bytes(), filename, page_range, lambda done, total: job.report_progress("Reading", done, total)
        )
    except ImportFormatError as error:
        raise JobError(f"{error} Nothing was imported.") from None
    (job.directory / SOURCE_NAME).write_bytes(msgspec.msgpack.encode(source))


def build_review(
    job: JobContext, directory: Path, options: ImportOptions, ruleset: Ruleset, is_private: bool, part_number: int
) -> Review:
    source = msgspec.msgpack.decode((directory / SOURCE_NAME).read_bytes(), type=Source)
    review = Review(source.filename)
    try:
        review.result = parse_source(source, options)
        review.rows = build_rows(review.result, ruleset, is_private)
    except ImportFormatError as error:
        review.error = str(error)
    if source.document:
        review.part = build_document_part(source.document, review.result, options, part_number)
        if review.result and review.result.rooms:
            review.page_map = find_page_map(source.document, review.result.rooms)
    return review


def render_source_page(
    job: JobContext, directory: Path, page_number: int, max_side_pixels: int, map_box: Box | None = None
) -> tuple[bytes, tuple[int, int]]:
    """Return a JPEG file and its size."""
    image, output = (
        render_page_image((directory / UPLOAD_NAME).read_bytes(), page_number, max_side_pixels, map_box),
        BytesIO(),
    )
    image.save(output, "JPEG", quality=90)
    return output.getvalue(), image.size


def load_options(directory: Path) -> ImportOptions:
    path = directory / OPTIONS_NAME
    return msgspec.json.decode(path.read_bytes(), type=ImportOptions) if path.exists() else ImportOptions()


def save_options(directory: Path, options: ImportOptions) -> None:
    """Replace the file atomically, since another request may be reading it."""
    temporary_path = directory / uuid4().hex
    temporary_path.write_bytes(msgspec.json.encode(options))
    temporary_path.replace(directory / OPTIONS_NAME)
