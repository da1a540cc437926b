"""Decoded pixels and rendered pieces on the local disk. Any of these files can be deleted at any time."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings

MAX_CACHE_BYTES = 800_000_000


def get_cache_path(campaign_id: int, name: str) -> Path:
    """Paths differ by campaign, because a campaign file may claim any digest for its images."""
    return Path(settings.DATA_DIRECTORY) / "image-cache" / f"{campaign_id}-{name}"


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    partial_path = path.with_name(f"{uuid4().hex}{path.suffix}")
    try:
        yield partial_path
        # Windows cannot replace a file that another worker has open. That file has the same content.
        with suppress(PermissionError):
            partial_path.replace(path)
    finally:
        partial_path.unlink(missing_ok=True)


def prune_cache(directory: Path) -> None:
    """Delete the least recently used files beyond `MAX_CACHE_BYTES`."""
    total_bytes = 0
    with suppress(OSError):
        statuses = {path: path.stat() for path in directory.iterdir()}
        for path in sorted(statuses, key=lambda path: -statuses[path].st_mtime):
            total_bytes += statuses[path].st_size
            if total_bytes > MAX_CACHE_BYTES:
                path.unlink()
