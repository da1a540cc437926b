"""The data directory, which holds the database, backups, job files, the secret key and the server's address."""

import os
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

import platformdirs

DATABASE_FILE_NAME = "crawl.sqlite3"


def get_data_directory() -> Path:
    path = os.environ.get("CRAWL_DATA") or platformdirs.user_data_dir("crawl", appauthor=False)
    return Path(path).expanduser().resolve()


def acquire_file_lock(path: Path, timeout_seconds: float = 0) -> sqlite3.Connection:
    """Lock `path` until the result is closed or the process exits. Raise BlockingIOError if it is already locked.

    SQLite implements file locking on every platform.
    """
    lock = sqlite3.connect(path, timeout=timeout_seconds, isolation_level=None)
    try:
        lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise BlockingIOError(path) from None
        raise
    return lock


def load_secret_key(data_directory: Path) -> str:
    """Read the secret key, generating it on first use."""
    path = data_directory / "secret-key"
    if not path.exists():
        # Processes that start concurrently must share one key, and none may read a partial file.
        temporary_path = data_directory / "secret-key.new"
        with closing(acquire_file_lock(data_directory / "secret-key.lock", timeout_seconds=20)):
            if not path.exists():
                temporary_path.touch(mode=0o600)
                with temporary_path.open("w") as file:
                    print(secrets.token_urlsafe(50), end="", file=file, flush=True)
                    os.fsync(file)
                temporary_path.replace(path)
    return path.read_text()
