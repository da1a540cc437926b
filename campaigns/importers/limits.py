"""Bounds on the work that one import may cause. Limits on stored values are in `engine.limits`."""

from campaigns.importers.errors import ImportFormatError

MAX_FILE_BYTES = 200_000_000
MAX_PAGE_COUNT = 1_000
MAX_EXPANDED_BYTES = 200_000_000
MAX_ZIP_ENTRY_COUNT = 5_000
MAX_LINE_COUNT = 500_000
MAX_JSON_DEPTH = 32
MAX_HTML_TAG_COUNT = 2_000
MAX_ROOM_COUNT = 5_000
MAX_EXIT_COUNT = 20_000
MAX_CELL_COUNT = 1_000_000
MAX_HEX_ENTRY_COUNT = 80_000
MAX_PATH_STEP_COUNT = 200_000
MAX_TABLE_COUNT = 1_000
MAX_TOTAL_ROW_COUNT = 50_000
MAX_COLUMN_COUNT = 100
MAX_CHARACTER_COUNT = 100
MAX_WARNING_COUNT = 100


def check_limit(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise ImportFormatError(f"One import takes at most {limit:,} {noun}, got {count:,}.")
