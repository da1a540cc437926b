"""Databases of format version 1, upgraded by real processes. `make test-hosted` runs this on PostgreSQL."""

import shutil
import sqlite3
from contextlib import closing
from urllib.request import urlopen

import psycopg

from tests.data.files import FROZEN_DIRECTORY, import_bytes, load_frozen_document
from tests.data.version1 import assert_campaign_matches_document
from tests.support.factories import UserFactory
from tests.support.server import create_server, run_command

PLAYED_DATABASE_PATH = FROZEN_DIRECTORY / "0001-played.sqlite3"


def run_successfully(*arguments, environment=None):
    result = run_command(*arguments, environment=environment)
    assert result.returncode == 0, result.stderr
    return result


def execute_query(database_path, query):
    with closing(sqlite3.connect(database_path, autocommit=True)) as database:
        return database.execute(query).fetchall()


def move_to_postgresql(database_path, environment):
    run_successfully("migrate", "campaigns", "0001", "--data", database_path.parent, environment=environment)
    with closing(sqlite3.connect(database_path)) as source, psycopg.connect(environment["DATABASE_URL"]) as target:
        target.execute("SET TIME ZONE 'UTC'")
        for (table,) in source.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'campaigns%'"
        ):
            rows = source.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            with target.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
    database_path.unlink()


def assert_export_matches_frozen_file(data_directory, environment, campaign_id, name):
    path = data_directory / f"{name}.zip"
    run_successfully("export", path, "--campaign", campaign_id, "--data", data_directory, environment=environment)
    assert_campaign_matches_document(import_bytes(UserFactory(), path.read_bytes()), load_frozen_document(name))


def test_start_up_converts_and_repairs_a_played_database(db, tmp_path, create_server_environment):
    database_path, environment = tmp_path / "crawl.sqlite3", create_server_environment()
    shutil.copy(PLAYED_DATABASE_PATH, database_path)
    campaigns = execute_query(database_path, "SELECT id, player_code FROM campaigns_campaign ORDER BY id")
    (astray_id, astray_code), (stage_id, _), (last_id, _) = campaigns
    execute_query(database_path, f"UPDATE campaigns_party SET explorer = 'gone' WHERE campaign_id = {stage_id}")
    if "DATABASE_URL" in environment:
        move_to_postgresql(database_path, environment)

    with create_server(tmp_path, environment=environment) as server:
        assert "referred to the missing character “gone”" in server.output
        with urlopen(f"{server.origin}/p/{astray_code}/") as response:
            screen = response.read().decode()
        assert "Hoofprints, *fresh* ones." in screen
        assert "Garle" not in screen
        assert "Traceback" not in server.output
    assert_export_matches_frozen_file(tmp_path, environment, astray_id, "0001-astray")
    result = run_successfully("import", tmp_path / "0001-astray.zip", "--data", tmp_path, environment=environment)
    assert f"number {last_id + 1}" in result.stdout


def test_restored_backup_is_converted(db, tmp_path):
    run_successfully("restore", shutil.copy(FROZEN_DIRECTORY / "0001.sqlite3", tmp_path), "--data", tmp_path / "data")
    assert_export_matches_frozen_file(tmp_path / "data", None, 1, "0001")
    assert not execute_query(
        tmp_path / "data" / "crawl.sqlite3", "SELECT * FROM sqlite_master WHERE name LIKE 'version1%'"
    )
