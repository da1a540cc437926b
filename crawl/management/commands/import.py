import json
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from campaigns.archive.jobs import run_import
from campaigns.archive.reading import is_campaign_file
from campaigns.archive.transfer import check_campaign_file
from campaigns.engine.errors import RuleViolation
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.engine.state import Site
from campaigns.importers.dump import build_dump
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.options import ImportOptions, parse_page_range
from campaigns.importers.pipeline import extract_path, parse_source
from campaigns.importers.result import IMPORT_KINDS, ImportResult, build_summary, format_counts
from campaigns.importers.rows import build_rows
from campaigns.models.accounts import HOST_USERNAME
from campaigns.models.repository import load_context
from campaigns.services.campaigns import create_campaign
from campaigns.services.imports import store_import, update_site
from campaigns.services.jobs import JobError, create_progress_printer
from crawl.management.commands._selection import select_campaign, select_user
from crawl.storage.database import migrate_database


class Command(BaseCommand):
    help = "Import a dungeon, a hex map, tables or a party into a campaign, or a campaign file as a new campaign."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file, or a directory of notes")
        output_group = parser.add_mutually_exclusive_group()
        output_group.add_argument("--check", action="store_true", help="store nothing, and print a summary as JSON")
        output_group.add_argument("--dump", action="store_true", help="store nothing, and print everything as JSON")
        parser.add_argument("--campaign", default="", help="its name or number (default: the one played last)")
        parser.add_argument("--gm", default=HOST_USERNAME, help=f"who gets it (default: {HOST_USERNAME}, the host)")
        parser.add_argument("--kind", default="", choices=IMPORT_KINDS, help="what it holds, if Crawl guesses wrong")
        parser.add_argument("--pages", default="", help="the pages of a PDF to read, such as 12-30 (default: all)")
        parser.add_argument(
            "--update", default="", metavar="SITE", help="merge a revised file into the site of this name"
        )
        parser.add_argument("--split-columns", action="store_true", help="make a table of each column of results")
        parser.add_argument("--public", action="store_true", help="show names and descriptions as the players arrive")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            if has_campaign(file):
                self.import_campaign(file, options)
            else:
                self.import_prep(file, options)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}. Nothing was imported.") from None
        except (ImportFormatError, JobError, RuleViolation) as error:
            raise CommandError(f"{error} Nothing was imported.") from None

    def import_campaign(self, path: Path, options: dict[str, Any]) -> None:
        if options["campaign"]:
            raise ImportFormatError(
                "This file holds a whole campaign, which cannot go inside another. Leave out --campaign."
            )
        if options["check"] or options["dump"]:
            with path.open("rb") as file:
                data = check_campaign_file(file)
            self.stdout.write(json.dumps({"kind": "campaign", "name": data.campaign["name"], "warnings": data.repairs}))
            return
        migrate_database()
        summary = run_import(select_user(options["gm"]).pk, path, create_progress_printer(self.stderr))
        self.print_warnings(summary["repairs"])
        self.stdout.write(f"Imported “{summary['name']}” as a new campaign, number {summary['campaign_id']}.")

    def import_prep(self, path: Path, options: dict[str, Any]) -> None:
        source = extract_path(path, parse_page_range(options["pages"]))
        result = parse_source(source, ImportOptions(kind=options["kind"], split_columns=options["split_columns"]))
        if options["check"]:
            self.stdout.write(json.dumps(build_summary(result)))
        elif options["dump"]:
            rows = build_rows(result, load_default_ruleset())
            self.stdout.write(json.dumps(build_dump(result.kind, result.name, rows, result.warnings)))
        else:
            self.store_result(result, options)

    def store_result(self, result: ImportResult, options: dict[str, Any]) -> None:
        migrate_database()
        owner = select_user(options["gm"])
        selected_campaign = select_campaign(owner, options["campaign"])
        # Layout is slow for a large dungeon, so it runs before the write lock is taken.
        ruleset = load_context(selected_campaign).ruleset if selected_campaign else load_default_ruleset()
        rows = build_rows(result, ruleset, is_private=not options["public"])
        if options["update"]:
            sites = load_context(selected_campaign).find(Site) if selected_campaign else []
            site_ids = [site.id for site in sites if site.name.casefold() == options["update"].casefold()]
            if not selected_campaign or len(site_ids) != 1:
                raise ImportFormatError(f"--update needs one site called “{options['update']}”, found {len(site_ids)}.")
            self.print_warnings(result.warnings)
            self.stdout.write(update_site(selected_campaign, site_ids[0], result, rows))
            return
        with transaction.atomic():
            # The players see a campaign's name, so it never comes from the file.
            name = options["campaign"].strip()[:MAX_NAME_LENGTH] or "My campaign"
            campaign = selected_campaign or create_campaign(owner, name)
            store_import(campaign, result, rows)
        self.print_warnings(result.warnings)
        target = f"{'the campaign' if selected_campaign else 'a new campaign,'} “{campaign.name}”"
        self.stdout.write(f"Imported “{result.name}” ({format_counts(result)}) into {target}.")

    def print_warnings(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.stderr.write(warning, self.style.WARNING)


def has_campaign(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_campaign_file(file)
