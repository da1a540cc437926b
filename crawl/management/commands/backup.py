import sqlite3
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from crawl.storage.backups import build_backup_path
from crawl.storage.snapshots import write_snapshot


class Command(BaseCommand):
    help = "Copy the whole database, even during play."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, help="the file or directory (default: with the other backups)"
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        target_path = build_backup_path("manual")
        if file:
            target_path = file / target_path.name if file.is_dir() else file
        if target_path.exists():
            raise CommandError(f"{target_path} exists already. Name another file.")
        try:
            write_snapshot(target_path)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot back up to {target_path}: {error}") from None
        self.stdout.write(f"Backed up to {target_path}")
