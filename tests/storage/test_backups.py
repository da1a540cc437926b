"""Backup scheduling, retention and validation, on a minimal SQLite database."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from crawl.storage import backups, database, restore, snapshots
from crawl.storage.backups import BackupSchedule, get_backup_directory
from crawl.storage.postgresql import POSTGRESQL_SNAPSHOT_ID
from crawl.storage.snapshots import build_sqlite_uri

NOON = datetime(2030, 6, 30, 12, tzinfo=UTC)
# The tables that a restore reads, with the column names of the first schema.
SCHEMA = """
    CREATE TABLE django_migrations AS SELECT 'campaigns' AS app, '0001_initial' AS name;
    CREATE TABLE django_session (session_key);
    CREATE TABLE campaigns_invitation (digest);
    CREATE TABLE campaigns_user (id, username, password, is_active, last_login, date_joined, sign_outs);
    CREATE TABLE campaigns_campaign (id, owner_id, name, player_code);
    CREATE TABLE campaigns_entry (campaign_id);
    CREATE TABLE filler AS SELECT zeroblob(50000);
    INSERT INTO campaigns_user VALUES (1, 'gm', '!', 1, NULL, 'a', 0), (2, 'mira', 'hash', 1, NULL, 'b', 3);
    INSERT INTO campaigns_campaign VALUES (1, 1, 'First', 'firstcode'), (2, 2, 'Second', 'secondcode');
"""


def execute_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def database_path(tmp_path, settings, monkeypatch):
    settings.DATA_DIRECTORY, path = tmp_path, tmp_path / "crawl.sqlite3"
    connection = SimpleNamespace(vendor="sqlite", display_name="SQLite", settings_dict={"NAME": path}, close=list)
    for module in (backups, database, restore, snapshots):
        monkeypatch.setattr(module, "connection", connection)
    with closing(sqlite3.connect(path)) as live_database:
        live_database.executescript(SCHEMA)
    return path


@pytest.fixture
def schedule(database_path):
    with closing(BackupSchedule()) as schedule:
        yield schedule


def corrupt_file(path):
    path.write_bytes(path.read_bytes()[:5000].ljust(path.stat().st_size, b"\xff"))


def get_output(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def list_automatic_backups():
    return sorted(get_backup_directory().glob("auto-*"))


def test_backup_is_hourly_while_there_are_changes(database_path, schedule, monkeypatch):
    for minutes in range(0, 300, 10):
        monkeypatch.setattr(timezone, "now", lambda minutes=minutes: NOON + timedelta(minutes=minutes))
        if minutes < 100:
            execute_sql(database_path, "INSERT INTO campaigns_entry VALUES (1)")
        schedule.back_up_if_due()
    assert [path.name[14:18] for path in list_automatic_backups()] == ["1200", "1300", "1400"]


def test_retention_keeps_days_weeks_months_and_manual_backups(database_path, schedule, monkeypatch):
    get_output("backup")
    for days in range(1, 250):
        (get_backup_directory() / f"auto-{NOON - timedelta(days):{backups.TIMESTAMP_FORMAT}}.sqlite3").touch()
    monkeypatch.setattr(timezone, "now", lambda: NOON)
    schedule.back_up_if_due()
    month_ends, week_ends = ["0131", "0228", "0331", "0430", "0531"], ["0609", "0616", "0623"]
    expected_days = [*month_ends, *week_ends, *(f"06{day}" for day in range(24, 31))]
    assert [path.name[9:13] for path in list_automatic_backups()] == expected_days
    assert len(list(get_backup_directory().glob("manual-*"))) == 1


def test_backup_is_never_pruned_in_favor_of_one_with_less_in_any_campaign(database_path, schedule, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: NOON)
    execute_sql(database_path, "INSERT INTO campaigns_entry VALUES (1)")
    schedule.back_up_if_changed()
    [complete_backup] = list_automatic_backups()
    execute_sql(database_path, "DELETE FROM campaigns_entry")
    for minutes in range(1, 8):
        monkeypatch.setattr(timezone, "now", lambda minutes=minutes: NOON + timedelta(minutes=minutes))
        execute_sql(database_path, "INSERT INTO campaigns_entry VALUES (2)")
        schedule.back_up_if_changed()
    assert list_automatic_backups()[0] == complete_backup
    assert len(list_automatic_backups()) == 4


@pytest.mark.parametrize("content", [b"\x00\xff" * 100_000, "\\x00ff" * 40_000], ids=["sqlite", "postgresql"])
def test_automatic_backups_store_an_image_once_and_restore_it(database_path, schedule, tmp_path, content):
    with closing(sqlite3.connect(database_path)) as live_database, live_database:
        live_database.execute("CREATE TABLE campaigns_imagefile AS SELECT 'abc' AS digest, ? AS content", [content])
    for _ in range(2):
        execute_sql(database_path, "INSERT INTO campaigns_entry VALUES (1)")
        schedule.back_up_if_changed()
        (get_backup_directory() / "images" / "unreferenced.blob").touch()
    execute_sql(database_path, "DELETE FROM campaigns_imagefile")
    schedule.back_up_if_changed()
    schedule.close()
    assert [path.stem for path in get_backup_directory().glob("images/*")] == ["abc"]
    assert max(path.stat().st_size for path in list_automatic_backups()[:2]) < len(content)
    with pytest.raises(CommandError, match="needs the images directory"):
        get_output("restore", shutil.copy(list_automatic_backups()[0], tmp_path))

    get_output("restore", list_automatic_backups()[0])

    get_output("backup", tmp_path / "manual")
    assert execute_sql(tmp_path / "manual", "SELECT content FROM campaigns_imagefile") == [(content,)]


def test_corruption_or_a_full_disk_is_logged_and_deletes_no_backup(database_path, monkeypatch, caplog):
    def run_backup():
        with closing(BackupSchedule()) as schedule:
            schedule.back_up_if_due()

    run_backup()
    intact_backups = list(get_backup_directory().iterdir())
    corrupt_file(database_path)
    run_backup()
    assert "damaged" in caplog.text or "malformed" in caplog.text
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    run_backup()
    assert "too little free space" in caplog.text
    assert list(get_backup_directory().iterdir()) == intact_backups


@pytest.mark.parametrize("lose_data", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_empty_or_missing_database_beside_backups_stops_the_start(database_path, lose_data):
    get_output("backup")
    [backup_path] = backups.list_backups()
    lose_data(database_path)
    with pytest.raises(CommandError, match=f"crawl restore {backup_path.name}"):
        database.migrate_database()
    get_output("restore", backup_path.name)
    assert execute_sql(database_path, "SELECT name FROM campaigns_campaign") == [("First",), ("Second",)]


def test_restore_over_a_corrupt_database_keeps_its_bytes_and_revokes_unconfirmed_credentials(database_path):
    get_output("backup")
    backup_name = get_output("restore").splitlines()[1].split()[0]
    corrupt_file(database_path)
    corrupt_bytes = database_path.read_bytes()
    credentials_sql = "SELECT password, is_active, player_code FROM campaigns_user JOIN campaigns_campaign USING (id)"

    assert "--trust-credentials" in get_output("restore", backup_name)

    assert [path.read_bytes() for path in get_backup_directory().glob("before-restore-*")] == [corrupt_bytes]
    host_row, other_row = execute_sql(database_path, credentials_sql)
    assert (host_row[:2], other_row[:2]) == (("!", 1), ("!", 0))
    assert not {host_row[2], other_row[2]} & {"firstcode", "secondcode"}
    get_output("restore", backup_name, "--trust-credentials")
    assert execute_sql(database_path, credentials_sql) == [("!", 1, "firstcode"), ("hash", 1, "secondcode")]


def test_restore_never_gives_a_campaign_the_link_of_another_with_the_same_id(database_path, tmp_path):
    get_output("backup", tmp_path / "saved")
    execute_sql(database_path, "UPDATE campaigns_campaign SET name = 'Other', player_code = 'othercode' WHERE id = 1")
    assert "“First” has a new player link" in get_output("restore", tmp_path / "saved")
    [[first_code], [second_code]] = execute_sql(database_path, "SELECT player_code FROM campaigns_campaign")
    assert first_code not in ("firstcode", "othercode")
    assert second_code == "secondcode"


def test_invalid_backup_is_rejected_and_changes_nothing(database_path, tmp_path):
    for name in ("newer", "corrupt", "postgresql"):
        get_output("backup", tmp_path / name)
    execute_sql(tmp_path / "newer", "INSERT INTO django_migrations VALUES ('campaigns', '9999_later')")
    execute_sql(tmp_path / "postgresql", f"PRAGMA application_id = {POSTGRESQL_SNAPSHOT_ID}")
    corrupt_file(tmp_path / "corrupt")
    (tmp_path / "text").write_text("Words. " * 100)
    (tmp_path / "empty").touch()
    original_bytes = database_path.read_bytes()
    for name, expected_message in [
        ("newer", "from a newer Crawl"),
        ("postgresql", "is a backup of PostgreSQL"),
        ("corrupt", "is damaged"),
        ("text", "not a Crawl backup"),
        ("empty", "not a Crawl backup"),
        ("missing", "There is no backup"),
    ]:
        with pytest.raises(CommandError, match=expected_message):
            get_output("restore", tmp_path / name)
    with pytest.raises(CommandError, match="exists already"):
        get_output("backup", database_path)
    assert database_path.read_bytes() == original_bytes


@pytest.mark.parametrize(
    ("path", "expected_uri"),
    [
        (PureWindowsPath(r"\\nas\share\crawl.sqlite3"), "file:////nas/share/crawl.sqlite3?mode=rw"),
        (PureWindowsPath(r"C:\My Data\crawl.sqlite3"), "file:///C:/My%20Data/crawl.sqlite3?mode=rw"),
        (PurePosixPath("/data/50% #1?/crawl.sqlite3"), "file:///data/50%25%20%231%3F/crawl.sqlite3?mode=rw"),
    ],
)
def test_sqlite_uri_has_an_empty_authority(path, expected_uri):
    assert build_sqlite_uri(path) == expected_uri
