"""Consistent copies of the database. A snapshot is one SQLite file, whichever database it was taken from."""

import errno
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from django.db import connection

from crawl.storage.postgresql import dump_tables, measure_database_bytes

RESERVED_DISK_BYTES = 20_000_000


def get_sqlite_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def build_sqlite_uri(path: PurePath) -> str:
    """Return a URI that fails on a missing file instead of creating it.

    `Path.as_uri` puts the server of a Windows share in the authority, which SQLite requires to be empty.
    """
    uri_path = path.as_posix() if path.as_posix().startswith("/") else f"/{path.as_posix()}"
    return f"file://{quote(uri_path, safe='/:', errors='surrogateescape')}?mode=rw"


def open_sqlite(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(build_sqlite_uri(path.resolve()), uri=True, timeout=20)


def write_snapshot(target_path: Path, transform: Callable[[sqlite3.Connection], None] = lambda snapshot: None) -> None:
    """Copy one committed state of the live database, without blocking its writers, and `transform` the copy."""
    is_sqlite = connection.vendor == "sqlite"
    expected_bytes = get_sqlite_path().stat().st_size if is_sqlite else measure_database_bytes()
    with create_atomically(target_path, expected_bytes) as snapshot:
        if is_sqlite:
            with closing(open_sqlite(get_sqlite_path())) as source:
                source.backup(snapshot)
        else:
            dump_tables(snapshot)
        transform(snapshot)


def copy_sqlite(source_path: Path, target_path: Path) -> None:
    with (
        create_atomically(target_path, source_path.stat().st_size) as snapshot,
        closing(open_sqlite(source_path)) as source,
    ):
        source.backup(snapshot)


@contextmanager
def create_atomically(target_path: Path, expected_bytes: int) -> Iterator[sqlite3.Connection]:
    """Yield a new database, which is renamed to `target_path` if it passes an integrity check."""
    partial_path = target_path.with_name(f"{target_path.name}.part")
    # Filling the disk, even briefly, would make the next action fail.
    if shutil.disk_usage(target_path.parent).free < expected_bytes + RESERVED_DISK_BYTES:
        raise OSError(errno.ENOSPC, "The disk has too little free space")
    try:
        partial_path.unlink(missing_ok=True)
        partial_path.touch(mode=0o600)
        with closing(sqlite3.connect(partial_path)) as snapshot:
            yield snapshot
            snapshot.commit()
            snapshot.execute("PRAGMA journal_mode=DELETE")  # No companion files, so the snapshot can be moved.
            # Copies of a corrupt database must not displace intact backups.
            if (result := snapshot.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(f"the database is damaged: {result.splitlines()[-1]}")
        partial_path.replace(target_path)
    finally:
        partial_path.unlink(missing_ok=True)
