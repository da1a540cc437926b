import gc
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from campaigns.accounts.tokens import build_sign_in_path
from campaigns.archive.transfer import discard_unfinished_imports
from campaigns.models import User
from campaigns.services.jobs.background import delete_expired_jobs, fail_interrupted_jobs, filter_active_jobs
from campaigns.services.jobs.pool import delete_orphaned_directories, stop_workers
from crawl.asgi import application
from crawl.server.addresses import DEFAULT_PORT, list_lan_addresses, probe_port, save_origin
from crawl.server.daphne import Server
from crawl.storage.backups import run_automatic_backups
from crawl.storage.database import describe_location, hold_server_lock, migrate_database, report_corruption

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
WILDCARD_HOSTS = ("0.0.0.0", "::")
# A GM's request releases the GIL at every query, and by default waits up to 5 ms to get it back from a busy thread.
GIL_SWITCH_INTERVAL_SECONDS = 0.0005


class Command(BaseCommand):
    help = "Start Crawl and print a sign-in link. `--data DIRECTORY` names the data directory."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port", type=int, help=f"the port to listen on (default: {DEFAULT_PORT}, or any if taken)"
        )
        parser.add_argument(
            "--host", default=LOOPBACK_HOSTS[0], help="the address to listen on (default: this computer only)"
        )
        parser.add_argument("--lan", action="store_true", help="accept other devices on this network")
        parser.add_argument("--no-browser", action="store_true", help="do not open the sign-in link")

    def handle(self, *args: Any, host: str, port: int | None, lan: bool, no_browser: bool, **options: Any) -> None:
        host = WILDCARD_HOSTS[0] if lan else host
        with ExitStack() as stack:
            if not settings.IS_MULTIPROCESS:
                stack.enter_context(hold_server_lock())
            port = self.select_port(host, port)
            migrate_database()
            clean_up_interrupted_work()
            origin = configure_origins(host, port)
            save_origin(origin)
            # A hosted server's output goes to logs, which must not contain a sign-in link.
            sign_in_url = "" if settings.PUBLIC_URL else origin + build_sign_in_path(User.get_host())
            stack.enter_context(run_automatic_backups())
            stack.callback(stop_workers)
            sys.setswitchinterval(GIL_SWITCH_INTERVAL_SECONDS)
            gc.freeze()  # Otherwise each full collection traverses every imported module and delays an action.
            Server(application, host, port, lambda: self.report_ready(origin, sign_in_url, no_browser)).run()

    def report_ready(self, origin: str, sign_in_url: str, no_browser: bool) -> None:
        self.stdout.write(f"Crawl is running, with its data in {describe_location()}. Ctrl+C stops it.")
        if settings.SHARED_ORIGINS:
            self.stdout.write(f"Other devices reach it at {' or '.join(settings.SHARED_ORIGINS)}")
        if sign_in_url:
            self.stdout.write(f"Sign in within ten minutes:\n\n  {sign_in_url}\n")
        else:
            self.stdout.write(f"`crawl link` prints a sign-in link. This process listens at:\n\n  {origin}\n")
        self.stdout.flush()
        threading.Thread(target=report_corruption, daemon=True).start()
        if sign_in_url and not no_browser:
            # A terminal browser blocks until it exits.
            threading.Thread(target=webbrowser.open, args=[sign_in_url], daemon=True).start()

    def select_port(self, host: str, requested_port: int | None) -> int:
        try:
            try:
                return probe_port(host, DEFAULT_PORT if requested_port is None else requested_port)
            except OSError:
                if requested_port is not None:
                    raise
                port = probe_port(host, 0)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}, port {requested_port or DEFAULT_PORT}: {error}") from None
        self.stdout.write(f"Port {DEFAULT_PORT} is taken, so Crawl uses {port}.")
        return port


def clean_up_interrupted_work() -> None:
    # On a full disk the server must still start, so that campaigns can be read.
    with suppress(OperationalError, OSError):
        delete_expired_jobs()
        if settings.IS_MULTIPROCESS:
            # Another process may be running a recent import.
            discard_unfinished_imports(min_age=timedelta(hours=1))
        else:
            fail_interrupted_jobs(filter_active_jobs())
            delete_orphaned_directories()
            discard_unfinished_imports()


def configure_origins(host: str, port: int) -> str:
    """Set ALLOWED_HOSTS and SHARED_ORIGINS for `host`, and return the origin for a browser on this machine."""
    url_host = f"[{host}]" if ":" in host else host
    if host in LOOPBACK_HOSTS or settings.PUBLIC_URL:
        return f"http://{url_host}:{port}"
    if host not in WILDCARD_HOSTS:
        settings.ALLOWED_HOSTS += [url_host]
        settings.SHARED_ORIGINS = [f"http://{url_host}:{port}"]
        return f"http://{url_host}:{port}"
    addresses, hostname = list_lan_addresses(), socket.gethostname()
    settings.ALLOWED_HOSTS += [*addresses, hostname, f"{hostname}.local"]
    settings.SHARED_ORIGINS = [f"http://{address}:{port}" for address in addresses or [hostname]]
    return f"http://127.0.0.1:{port}"
