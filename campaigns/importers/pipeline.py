"""A file becomes a `Source`, which is slow for a PDF, and a `Source` with options becomes an `ImportResult`."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from msgspec import Struct

from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula
from campaigns.importers import limits
from campaigns.importers.detection import parse_document, parse_json_objects
from campaigns.importers.document import Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.files import extract_binary_document, extract_directory, extract_text
from campaigns.importers.extractors.json_values import extract_json_objects
from campaigns.importers.extractors.markdown import FENCE_PATTERN, decode_text, split_front_matter
from campaigns.importers.formats.rolls import find_table_problems
from campaigns.importers.formats.site_markdown import SiteReader
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import ImportedExit, ImportedTable, ImportResult
from campaigns.importers.text import normalize_characters
from campaigns.importers.validation import validate_result

KIND_NOUNS = {"dungeon": "a dungeon", "region": "a hex map", "tables": "random tables", "party": "a party"}


class Source(Struct):
    """A `Document`, or the result of a format that leaves nothing to interpret."""

    filename: str
    document: Document | None = None
    result: ImportResult | None = None


def extract_source(
    data: bytes | str,
    filename: str = "",
    page_range: tuple[int, int] | None = None,
    report_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Source:
    """`filename` only names a result that has no title. `page_range` is inclusive, and applies to a PDF."""
    limits.check_limit(len(data), limits.MAX_FILE_BYTES, "bytes")
    if isinstance(data, bytes) and (document := extract_binary_document(data, page_range, report_progress)):
        return Source(filename, document)
    text = normalize_characters(decode_text(data) if isinstance(data, bytes) else data).lstrip("\n")
    if not text.strip():
        raise ImportFormatError("This is empty.")
    front_matter, body = split_front_matter(text)
    if front_matter.get("crawl", "").lower() in ("dungeon", "region"):
        return Source(filename, result=SiteReader(front_matter).read(body))
    if (objects := extract_json_objects(FENCE_PATTERN.sub("", body))) is not None:
        return Source(filename, result=parse_json_objects(objects))
    return Source(filename, extract_text(text))


def extract_path(path: Path, page_range: tuple[int, int] | None = None) -> Source:
    if path.is_dir():
        return Source(path.resolve().name, extract_directory(path))
    limits.check_limit(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes")
    with path.open("rb") as file:
        # A pipe or a device reports no size.
        return extract_source(file.read(limits.MAX_FILE_BYTES + 1), path.name, page_range)


def parse_source(source: Source, options: ImportOptions) -> ImportResult:
    result = source.result or parse_document(source.document or Document(), options)
    if options.kind and result.kind != options.kind:
        raise ImportFormatError(
            f"This holds {KIND_NOUNS[result.kind]}, and cannot be read as {KIND_NOUNS[options.kind]}."
        )
    names = [
        result.name,
        source.document.title if source.document else "",
        result.tables[0].name if result.kind == "tables" and len(result.tables) == 1 else "",
        # A Windows path splits at either kind of slash.
        PureWindowsPath(source.filename).stem.replace("_", " "),
    ]
    result.name = next((name for name in names if normalize_characters(name).strip()), f"Imported {result.kind}")
    apply_corrections(result, options)
    return validate_result(result)


def import_file(data: bytes | str, filename: str = "", options: ImportOptions | None = None) -> ImportResult:
    return parse_source(extract_source(data, filename), options or ImportOptions())


def get_table_id(table: ImportedTable, index: int) -> str:
    """Return an id that is stable while other blocks are corrected."""
    return f"block-{table.block_indexes[0]}-{table.name}" if table.block_indexes else f"table-{index}"


def get_exit_id(result: ImportResult, index: int) -> str:
    exit_: ImportedExit = result.exits[index]
    if exit_.to_index is None or not result.rooms[exit_.from_index].block_indexes:
        return f"exit-{index}"
    first, second = sorted(result.rooms[end].block_indexes[0] for end in (exit_.from_index, exit_.to_index))
    return f"blocks-{first}-{second}"


def apply_corrections(result: ImportResult, options: ImportOptions) -> None:
    for index, table in enumerate(result.tables):
        if die := options.dice.get(get_table_id(table, index)):
            stale_warnings = find_table_problems(table)
            try:
                table.die = normalize_formula(die)
            except RuleViolation as error:
                raise ImportFormatError(str(error)) from None
            result.warnings = [warning for warning in result.warnings if warning not in stale_warnings]
            result.warnings += find_table_problems(table)
    for index, exit_ in enumerate(result.exits):
        if (is_secret := options.secret_exits.get(get_exit_id(result, index))) is not None:
            exit_.is_secret, exit_.is_doubtful = is_secret, False
