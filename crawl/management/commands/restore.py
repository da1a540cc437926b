import sqlite3
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from crawl.storage.backups import list_backups
from crawl.storage.database import describe_location, hold_server_lock
from crawl.storage.restore import restore_backup


class Command(BaseCommand):
    help = "Replace the database by a backup, and keep a copy of what it replaces. With no argument, list the backups."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", nargs="?", type=Path, help="a name from the list, or the path of a backup")
        parser.add_argument(
            "--trust-credentials",
            action="store_true",
            help="use the backup's passwords, player links and invitations, even if they were revoked since",
        )

    def handle(self, *args: Any, backup: Path | None, trust_credentials: bool, **options: Any) -> None:
        if not backup:
            self.print_backups()
            return
        backup_path = backup if backup.is_file() else {path.name: path for path in list_backups()}.get(str(backup))
        if not backup_path:
            raise CommandError(f"There is no backup {backup}. `crawl restore` lists them.")
        try:
            with hold_server_lock():
                notices = restore_backup(backup_path, trust_credentials)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot restore {backup_path}: {error}") from None
        self.stdout.write("\n".join([f"Restored {backup_path}", *notices]))

    def print_backups(self) -> None:
        paths = list_backups()
        self.stdout.write(f"Backups of {describe_location()}, latest first:" if paths else "There are no backups yet.")
        for path in paths:
            self.stdout.write(f"  {path.name}  {path.stat().st_size / 1e6:.1f} MB")
