"""A future version of Crawl, made of the current migrations and two more."""

import shutil
from pathlib import Path

import campaigns
from benchmarks.faults.harness import Installation, require, start_game

MIGRATION_TEMPLATE = """
import os
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("campaigns", "{dependency}")]
    operations = [{operations}]
"""
CHANGE_OPERATIONS = (
    'migrations.AddField("party", "future", models.IntegerField(default=1)), '
    'migrations.RunSQL("UPDATE campaigns_party SET game_time_minutes = 0")'
)
RAISE_OPERATION = "migrations.RunPython(lambda *_: 1 / 0)"
EXIT_OPERATION = "migrations.RunPython(lambda *_: os._exit(9))"


def create_future_version(directory: Path, last_operation: str) -> list[str]:
    """Return the options that make `crawl` use it."""
    package_directory = directory / "future_migrations"
    shutil.copytree(Path(campaigns.__file__).parent / "migrations", package_directory)
    latest_name = max(path.stem for path in package_directory.glob("0*.py"))
    for name, dependency, operations in [
        ("9001_first", latest_name, CHANGE_OPERATIONS),
        ("9002_second", "9001_first", last_operation),
    ]:
        source = MIGRATION_TEMPLATE.format(dependency=dependency, operations=operations)
        (package_directory / f"{name}.py").write_text(source)
    (directory / "future_settings.py").write_text(
        'from crawl.settings import *\nMIGRATION_MODULES = {"campaigns": "future_migrations"}'
    )
    return ["--settings=future_settings", f"--pythonpath={directory}"]


def fail_migrations(installation: Installation) -> str:
    server, directory = installation.start_server(), installation.data_directory.parent
    start_game(installation, server)
    server.kill()

    def fetch_tables() -> list[object]:
        return [installation.fetch_rows(f"SELECT * FROM {name}") for name in ("campaigns_party", "django_migrations")]

    original_tables = fetch_tables()
    installation.require_start_failure("is unchanged", *create_future_version(directory / "raises", RAISE_OPERATION))
    require(fetch_tables() == original_tables, "A failed migration changed the data.")
    result = installation.run_command("invite", *create_future_version(directory / "exits", EXIT_OPERATION))
    require(result.returncode == 9, f"The migration did not run:\n{result.stderr}")
    require(fetch_tables() == original_tables, "A killed migration changed the data.")

    result = installation.run_command("invite", *create_future_version(directory / "succeeds", ""))
    migrated_tables = fetch_tables()
    require(result.returncode == 0 and migrated_tables != original_tables, f"A migration failed:\n{result.stderr}")
    installation.require_start_failure("from a newer Crawl")
    require(fetch_tables() == migrated_tables, "Newer data was changed.")
    return "an error and a kill in the second of two migrations each changed nothing; newer data was rejected"
