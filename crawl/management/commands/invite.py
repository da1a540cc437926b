from typing import Any

from django.core.management import BaseCommand

from campaigns.accounts.tokens import build_invitation_path, create_invitation
from crawl.server.addresses import load_origin
from crawl.storage.database import migrate_database


class Command(BaseCommand):
    help = "Print a link with which one new GM can create an account, valid for a week."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_database()
        self.stdout.write(load_origin() + build_invitation_path(create_invitation()))
