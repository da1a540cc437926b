import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from campaigns.archive.jobs import LIMITS, export_to_path
from campaigns.archive.writing import get_file_name
from campaigns.models.accounts import HOST_USERNAME
from campaigns.services.jobs import JobError, create_progress_printer, run_job
from campaigns.services.jobs.pool import get_jobs_directory
from crawl.management.commands._selection import select_campaign, select_user
from crawl.storage.database import migrate_database


class Command(BaseCommand):
    help = "Write a whole campaign as one ZIP file, which `crawl import` reads."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, default=Path(), help="the file or directory (default: here)")
        parser.add_argument("--campaign", default="", help="its name or number (default: the one played last)")
        parser.add_argument("--gm", default=HOST_USERNAME, help=f"whose campaign (default: {HOST_USERNAME}, the host)")

    def handle(self, *args: Any, file: Path, gm: str, **options: Any) -> None:
        migrate_database()
        campaign = select_campaign(select_user(gm), options["campaign"])
        if not campaign:
            raise CommandError("There is no campaign to export. Check --data and --gm, or name an archived one.")
        output_path = (
            file / get_file_name(campaign, datetime.now(settings.SYSTEM_TIME_ZONE).date()) if file.is_dir() else file
        )
        # Scripts written for format version 1 pass a .json name. `crawl import` goes by content, so they still work.
        if output_path.suffix.lower() not in (".zip", ".json"):
            raise CommandError(f"{file} is neither a directory nor a .zip file. To name a campaign, use --campaign.")
        try:
            # Written elsewhere first, so that an interrupted export leaves nothing and spares an earlier file.
            with TemporaryDirectory(dir=get_jobs_directory()) as directory:
                path = Path(directory) / "campaign.zip"
                run_job(
                    export_to_path, campaign.pk, path, limits=LIMITS, on_progress=create_progress_printer(self.stderr)
                )
                move_file(path, output_path)
        except OSError as error:
            raise CommandError(f"Cannot write {output_path}: {error.strerror}.") from None
        except JobError as error:
            raise CommandError(str(error)) from None
        if output_path.suffix.lower() == ".json":
            self.stderr.write(f"{output_path.name} is a ZIP file, despite its name.", self.style.WARNING)
        self.stdout.write(f"Exported “{campaign.name}” to {output_path}")


def move_file(source_path: Path, output_path: Path) -> None:
    """Replace `output_path` atomically, even if `source_path` is on another file system."""
    partial_path = output_path.with_name(f"{output_path.name}.part")
    try:
        shutil.move(source_path, partial_path)
        partial_path.replace(output_path)
    finally:
        partial_path.unlink(missing_ok=True)
