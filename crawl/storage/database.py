"""Start-up checks and migration of the database."""

import errno
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from crawl.server.addresses import load_origin
from crawl.storage.backups import build_backup_path, get_backup_directory, list_backups
from crawl.storage.directory import DATABASE_FILE_NAME, acquire_file_lock
from crawl.storage.failures import CORRUPT, StorageFailure, classify_failure
from crawl.storage.snapshots import get_sqlite_path, open_sqlite, write_snapshot

MIGRATION_LOCK_ID = int.from_bytes(b"crawl")
SERVER_LOCK_FILE_NAME = "server.lock"

logger = logging.getLogger(__name__)


def describe_location() -> str:
    if connection.vendor == "sqlite":
        return str(settings.DATA_DIRECTORY)
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"


@contextmanager
def hold_server_lock() -> Iterator[None]:
    """Exclude other servers from the data directory. Without Redis they would miss each other's broadcasts."""
    try:
        # The timeout covers the instant for which `is_server_running` holds the lock.
        lock = acquire_file_lock(settings.DATA_DIRECTORY / SERVER_LOCK_FILE_NAME, timeout_seconds=0.2)
    except BlockingIOError:
        raise CommandError(
            f"Crawl is already running on {settings.DATA_DIRECTORY}, at {load_origin()}. "
            "`crawl link` prints a link to it. Stop it first, or name another directory with --data."
        ) from None
    with closing(lock):
        yield


def is_server_running() -> bool:
    try:
        acquire_file_lock(settings.DATA_DIRECTORY / SERVER_LOCK_FILE_NAME).close()
    except BlockingIOError:
        return True
    return False


def migrate_database() -> None:
    """Apply all pending migrations in one transaction, after a backup. Django alone would commit each separately."""
    if connection.vendor == "sqlite":
        require_writable_files()
        # Checked before connecting, which would create the file and discard its write-ahead log.
        if not get_sqlite_path().exists() or not get_sqlite_path().stat().st_size:
            require_no_backups()
    executor = MigrationExecutor(connection)
    applied_migrations, graph = executor.loader.applied_migrations, executor.loader.graph
    if any(app == "campaigns" and (app, name) not in graph.nodes for app, name in applied_migrations):
        raise CommandError(f"The data in {describe_location()} is from a newer Crawl. Upgrade Crawl to open it.")
    if not executor.migration_plan(graph.leaf_nodes()):
        return
    if not applied_migrations:
        require_no_backups()
    elif connection.vendor == "sqlite":
        write_snapshot(build_backup_path("before-upgrade"))
    try:
        # SQLite cannot disable constraint checks inside a transaction. Each migration runs them when it ends.
        with connection.constraint_checks_disabled(), transaction.atomic():
            if connection.vendor == "postgresql":
                prepare_postgresql_migration()
            call_command("migrate", verbosity=0)
    except Exception as error:
        if classify_failure(error):
            raise
        raise CommandError(
            f"The data in {describe_location()} could not be upgraded, and is unchanged. "
            f"The previous version of Crawl still opens it.\nCause: {error!r}"
        ) from error


def prepare_postgresql_migration() -> None:
    """Wait for any other process that is migrating, and then back up if migrations are still pending."""
    connection.cursor().execute(
        "SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0; "
        f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK_ID})"
    )
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations and executor.migration_plan(executor.loader.graph.leaf_nodes()):
        write_snapshot(build_backup_path("before-upgrade"))


def require_no_backups() -> None:
    """An empty database beside existing backups means lost data, not a first start."""
    if backup_paths := list_backups():
        raise CommandError(
            f"The database in {describe_location()} is missing or empty, but there are backups of it. "
            f"To restore the latest, run: crawl restore {backup_paths[0].name}\n"
            f"To start with no data instead, move the backups out of {get_backup_directory()}."
        )


def require_writable_files() -> None:
    """SQLite opens a read-only file without an error, so the failure would otherwise surface at the first action."""
    for path in (settings.DATA_DIRECTORY, *settings.DATA_DIRECTORY.glob(f"{DATABASE_FILE_NAME}*")):
        if not os.access(path, os.W_OK) and path.exists():
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def report_corruption() -> None:
    """Log any corruption in the SQLite file. This reads every page, so start-up does not wait for it."""
    if connection.vendor != "sqlite":
        return
    try:
        with closing(open_sqlite(get_sqlite_path())) as database:
            [result] = database.execute("PRAGMA quick_check(1)").fetchone()
        failure = None if result == "ok" else StorageFailure(CORRUPT, result.splitlines()[-1])
    except sqlite3.Error as error:
        failure = classify_failure(error)
    if failure:
        logger.error(failure.format_message())
