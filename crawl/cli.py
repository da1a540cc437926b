"""The `crawl` command. Each subcommand is a management command, and the default is `serve`."""

import argparse
import os
import signal
import sqlite3
import sys

from django.core.management import execute_from_command_line
from django.db import Error

from crawl.environment import ConfigurationError
from crawl.storage.directory import DATABASE_FILE_NAME, get_data_directory
from crawl.storage.failures import classify_failure

COMMANDS_REQUIRING_DATA = ("backup", "export", "invite", "link")
INTERRUPTED_EXIT_CODE = 130


def main() -> None:
    # The settings read CRAWL_DATA, so --data is parsed before Django starts.
    parser = argparse.ArgumentParser(prog="crawl", add_help=False, allow_abbrev=False)
    parser.add_argument("--data")
    options, arguments = parser.parse_known_args()
    if options.data:
        os.environ["CRAWL_DATA"] = options.data
    os.environ["DJANGO_SETTINGS_MODULE"] = "crawl.settings"
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    # SIGTERM runs the same cleanup as Ctrl+C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if arguments[0] in COMMANDS_REQUIRING_DATA and not {"-h", "--help"} & set(arguments):
            require_existing_database()
        execute_from_command_line(["crawl", *arguments])
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(INTERRUPTED_EXIT_CODE)
    except ConfigurationError as error:
        sys.exit(str(error))
    except (OSError, Error, sqlite3.Error) as error:
        if not (failure := classify_failure(error)):
            raise
        sys.exit(failure.format_message())


def require_existing_database() -> None:
    """Run before the settings load, because they create the data directory even if --data was mistyped."""
    database_path = get_data_directory() / DATABASE_FILE_NAME
    if not os.environ.get("DATABASE_URL") and not database_path.exists():
        raise ConfigurationError(f"{database_path} does not exist. Check --data, or run `crawl` to create it.")
