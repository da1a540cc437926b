from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from campaigns.accounts.tokens import build_reset_path, build_sign_in_path
from campaigns.models.accounts import HOST_USERNAME
from crawl.management.commands._selection import select_user
from crawl.server.addresses import load_origin
from crawl.storage.database import is_server_running, migrate_database


class Command(BaseCommand):
    help = "Print a sign-in link to the running server, valid for ten minutes."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--gm", default=HOST_USERNAME, help=f"whose link (default: {HOST_USERNAME}, the host)")
        parser.add_argument("--reset", action="store_true", help="a link to set a new password, valid once, for a day")

    def handle(self, *args: Any, gm: str, reset: bool, **options: Any) -> None:
        # The processes of a multiprocess deployment hold no lock, and may run on other machines.
        if not settings.IS_MULTIPROCESS and not is_server_running():
            raise CommandError(f"Crawl is not running on {settings.DATA_DIRECTORY}. Start it with `crawl`.")
        migrate_database()
        build_path = build_reset_path if reset else build_sign_in_path
        self.stdout.write(load_origin() + build_path(select_user(gm)))
