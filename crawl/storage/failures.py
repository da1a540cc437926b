"""Classification of disk and database errors, with advice for the user."""

import errno
import sqlite3
from dataclasses import dataclass

from django.db import InterfaceError, OperationalError

DISK_FULL = "The disk is full or cannot be written to. Free some space: everything up to your last result is saved."
READ_ONLY = (
    "Crawl cannot write to its data directory, and has changed nothing. "
    "Make the directory and its files writable, or name another with --data."
)
CORRUPT = "The database is damaged. Stop Crawl, copy the data directory, and restore a backup with `crawl restore`."
BUSY = "The database is busy. Try again in a moment."
UNREACHABLE = "The database cannot be reached. Check that PostgreSQL is running, and that DATABASE_URL is correct."

ADVICE_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: DISK_FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: READ_ONLY,
    sqlite3.SQLITE_CORRUPT: CORRUPT,
    sqlite3.SQLITE_NOTADB: CORRUPT,
    sqlite3.SQLITE_BUSY: BUSY,
}
ADVICE_BY_SQLSTATE = {"53100": DISK_FULL, "55P03": BUSY, "40P01": BUSY}
ADVICE_BY_ERRNO = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], DISK_FULL),
    **dict.fromkeys([errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST], READ_ONLY),
}


@dataclass(frozen=True)
class StorageFailure:
    advice: str  # Safe to send to any client: it contains no path or host name.
    cause: str

    def format_message(self) -> str:
        return f"{self.advice}\nCause: {self.cause}"


def classify_failure(error: BaseException | None) -> StorageFailure | None:
    """Return None if `error` is not a storage error, in which case its traceback should be reported."""
    advice = error and get_advice(error)
    return StorageFailure(advice, str(error).partition("\n")[0]) if advice else None


def get_advice(error: BaseException) -> str | None:
    if isinstance(error, OSError):
        return ADVICE_BY_ERRNO.get(error.errno or 0)
    driver_error = error if isinstance(error, sqlite3.Error) else error.__cause__
    if isinstance(driver_error, sqlite3.Error):
        return ADVICE_BY_SQLITE_CODE.get(getattr(driver_error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OperationalError | InterfaceError):
        return ADVICE_BY_SQLSTATE.get(getattr(driver_error, "sqlstate", ""), UNREACHABLE)
    return None
