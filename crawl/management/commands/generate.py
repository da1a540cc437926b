import json
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.generation.export import describe_generated_site, render_rows
from campaigns.generation.library import GenerationError
from campaigns.generation.sites import SIZE_LIMITS, generate_site, validate_options
from campaigns.generation.story import SiteOptions
from campaigns.importers.dump import build_dump
from campaigns.models.accounts import HOST_USERNAME
from campaigns.services.campaigns import create_campaign
from campaigns.services.generation import create_seed, load_theme_library, store_generated_site
from crawl.management.commands._selection import select_campaign, select_user
from crawl.storage.database import migrate_database


class Command(BaseCommand):
    help = "Generate a dungeon, a region or a delve."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=list(SIZE_LIMITS))
        parser.add_argument("--seed", type=int, help="the same seed gives the same site (default: random)")
        parser.add_argument("--size", type=int, help="rooms, a region's side, or layers")
        parser.add_argument("--theme", default="", help="a theme's file name, such as tomb (default: any)")
        parser.add_argument("--danger", type=int, default=1, help="1 to 3")
        parser.add_argument("--dump", action="store_true", help="store nothing, and print the site as JSON")
        parser.add_argument("--campaign", default="", help="name or number (default: the one last played)")
        parser.add_argument("--gm", default=HOST_USERNAME, help="the campaign's owner")

    def handle(self, *args: Any, **arguments: Any) -> None:
        kind, seed, size = arguments["kind"], arguments["seed"], arguments["size"]
        options = SiteOptions(
            kind,
            create_seed() if seed is None else seed,
            SIZE_LIMITS[kind].default if size is None else size,
            arguments["theme"],
            arguments["danger"],
        )
        library = load_theme_library()
        try:
            validate_options(options, library)
        except GenerationError as error:
            raise CommandError(str(error)) from error
        for message in library.errors.values():
            self.stderr.write(message)
        if arguments["dump"]:
            ruleset = load_default_ruleset()
            generated = generate_site(options, library, ruleset)
            rows = render_rows(generated.site.id, generated.rows, ruleset)
            dump = build_dump(kind, generated.site.name, rows, list(library.errors.values()))
            self.stdout.write(json.dumps(dump | describe_generated_site(generated), indent=1))
            return
        migrate_database()
        owner = select_user(arguments["gm"])
        campaign = select_campaign(owner, arguments["campaign"]) or create_campaign(
            owner, arguments["campaign"] or "My campaign"
        )
        site = store_generated_site(campaign, options)
        self.stdout.write(f"Added {site.name} (seed {options.seed}) to {campaign.name}.\n\n{site.notes}")
