"""Backup files: their names, their schedule and their retention."""

import logging
import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from crawl.storage.directory import acquire_file_lock
from crawl.storage.images import extract_images, prune_images
from crawl.storage.postgresql import get_next_transaction_id
from crawl.storage.snapshots import get_sqlite_path, open_sqlite, write_snapshot

TIMESTAMP_FORMAT = "%Y%m%d-%H%M%S-%f"
AUTOMATIC_NAME_PATTERN = re.compile(r"auto-(\d{8}-\d{6}-\d{6})\.sqlite3")
# The last automatic backup of this many instants, hours, days, weeks and months is retained. Only periods that have a
# backup count, so a long break from play deletes nothing.
RETAINED_COUNT_BY_PERIOD = {TIMESTAMP_FORMAT: 3, "%Y%m%d%H": 4, "%Y%m%d": 7, "%G%V": 4, "%Y%m": 6}
# The wall clock is polled, because a timer stops while a laptop is suspended. The two add up to one hour.
POLL_INTERVAL = timedelta(minutes=1)
BACKUP_INTERVAL = timedelta(minutes=59)

logger = logging.getLogger(__name__)


def get_backup_directory() -> Path:
    return Path(settings.DATA_DIRECTORY) / "backups"


def build_backup_path(reason: str) -> Path:
    get_backup_directory().mkdir(mode=0o700, exist_ok=True)
    return get_backup_directory() / f"{reason}-{timezone.now():{TIMESTAMP_FORMAT}}.sqlite3"


def list_backups() -> list[Path]:
    """List all backups, newest first. Crawl 0.1 wrote its pre-upgrade backups in the data directory itself."""
    directory = get_backup_directory()
    paths = [*directory.glob("*.sqlite3"), *directory.parent.glob("before-upgrade-*.sqlite3")]
    return sorted(paths, key=lambda path: (path.stat().st_mtime, path.name), reverse=True)


class BackupSchedule:
    """Backs up the database if it has changed. Use each instance from one thread."""

    def __init__(self) -> None:
        self.backup_time: datetime | None = None
        self.backup_version: int | None = None
        self.observer: sqlite3.Connection | None = None

    def get_data_version(self) -> int:
        """Return a number that changes with every commit."""
        if connection.vendor != "sqlite":
            with closing(connection):
                return get_next_transaction_id()
        self.observer = self.observer or open_sqlite(get_sqlite_path())
        return int(self.observer.execute("PRAGMA data_version").fetchone()[0])

    def back_up_if_due(self) -> None:
        if not self.backup_time or not timedelta(0) <= timezone.now() - self.backup_time < BACKUP_INTERVAL:
            self.back_up_if_changed()

    def back_up_if_changed(self) -> None:
        """A failure is logged and retried at the next call. It never stops play."""
        try:
            if (version := self.get_data_version()) == self.backup_version:
                return
            start_time = timezone.now()
            # Processes that share a data directory must not delete each other's partial files.
            with closing(acquire_file_lock(settings.DATA_DIRECTORY / "backup.lock", timeout_seconds=60)):
                for partial_path in get_backup_directory().glob("auto-*.part*"):
                    partial_path.unlink()
                write_snapshot(build_backup_path("auto"), lambda copy: extract_images(copy, get_backup_directory()))
                prune_backups()
                prune_images(get_backup_directory())
            self.backup_time, self.backup_version = start_time, version
        except (OSError, sqlite3.Error, Error) as error:
            logger.error("The automatic backup to %s failed: %s", get_backup_directory(), error)

    def run_until(self, stop_event: threading.Event) -> None:
        self.back_up_if_due()
        while not stop_event.wait(POLL_INTERVAL.total_seconds()):
            self.back_up_if_due()
        self.back_up_if_changed()
        self.close()

    def close(self) -> None:
        if self.observer:
            self.observer.close()


@contextmanager
def run_automatic_backups() -> Iterator[None]:
    """Back up on entry, hourly while there are changes, and on exit."""
    stop_event = threading.Event()
    thread = threading.Thread(target=BackupSchedule().run_until, args=[stop_event], name="backups", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()


def prune_backups() -> None:
    """Delete the automatic backups that the schedule does not retain and that a later backup supersedes."""
    creation_times = {
        path: datetime.strptime(match[1], TIMESTAMP_FORMAT).replace(tzinfo=UTC)
        for path in sorted(get_backup_directory().iterdir())
        if (match := AUTOMATIC_NAME_PATTERN.fullmatch(path.name))
    }
    scheduled_paths: set[Path] = set()
    for period_format, retained_count in RETAINED_COUNT_BY_PERIOD.items():
        last_path_by_period = {f"{time:{period_format}}": path for path, time in creation_times.items()}
        scheduled_paths.update(list(last_path_by_period.values())[-retained_count:])
    retained_row_counts: list[Counter[str]] = []
    for path in reversed(creation_times):
        row_counts = count_rows_by_campaign(path)
        if path not in scheduled_paths and any(row_counts <= later_counts for later_counts in retained_row_counts):
            path.unlink()
        else:
            retained_row_counts.append(row_counts)


def count_rows_by_campaign(path: Path) -> Counter[str]:
    """Count the rows of each campaign, in any version of the schema. An unreadable backup has none."""
    row_counts: Counter[str] = Counter()
    with suppress(sqlite3.DatabaseError), closing(open_sqlite(path)) as backup:
        # A campaign without an owner is an unfinished import.
        campaign_ids = backup.execute("SELECT id FROM campaigns_campaign WHERE owner_id IS NOT NULL")
        row_counts.update(str(campaign_id) for [campaign_id] in campaign_ids)
        table_names = backup.execute(
            "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND t.sql NOT LIKE 'CREATE VIRTUAL%' AND c.name = 'campaign_id'"
        ).fetchall()
        for [table_name] in table_names:
            for campaign_id, count in backup.execute(f'SELECT campaign_id, count(*) FROM "{table_name}" GROUP BY 1'):
                if str(campaign_id) in row_counts:
                    row_counts[str(campaign_id)] += count
    return row_counts
