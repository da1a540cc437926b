"""The `crawl` command in a subprocess, as a user runs it."""

import shlex
import shutil
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from crawl.server.addresses import DEFAULT_PORT
from tests.storage.test_backups import execute_sql
from tests.support.gm_client import GmClient
from tests.support.http_client import HttpClient
from tests.support.server import CRAWL_COMMAND, ServerProcess, create_server, run_command, wait_until

SERVE_ARGUMENTS = ("--port", 0, "--no-browser")


@pytest.fixture(scope="module")
def first_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("home") / "not created" / "yet"


@pytest.fixture(scope="module")
def server(first_directory):
    with create_server(first_directory) as server:
        yield server


@pytest.fixture
def data_directory(server, first_directory, tmp_path):
    """A copy of the data directory of `server`, which saves a migration."""
    directory = tmp_path / "data"
    directory.mkdir()
    execute_sql(first_directory / "crawl.sqlite3", f"VACUUM INTO '{directory / 'crawl.sqlite3'}'")
    shutil.copy(first_directory / "secret-key", directory)
    return directory


def assert_fails(result, expected_message):
    assert result.returncode == 1
    assert expected_message in result.stderr
    assert "Traceback" not in result.stderr


def test_first_start_creates_the_directory_and_prints_a_loopback_link(server, first_directory):
    assert server.sign_in_url.startswith("http://127.0.0.1:")
    assert str(first_directory.resolve()) in server.output
    assert not list(first_directory.rglob("before-upgrade-*"))
    assert sys.platform == "win32" or (first_directory / "secret-key").stat().st_mode & 0o077 == 0
    with HttpClient(server.host) as client:
        assert client.get("/").headers["Location"] == "/sign-in/"
        assert "Try the sample adventure" in client.sign_in(server.sign_in_url).get("/").text
        assert client.get("/", {"Host": f"localhost:{server.port}"}).status == 200
        assert client.get("/", {"Host": f"unknown.example:{server.port}"}).status == 400


def test_link_command_prints_a_link_to_the_running_server(server, first_directory):
    url = run_command("link", "--data", first_directory).stdout.strip()
    assert url.startswith(f"{server.origin}/")
    with HttpClient(server.host) as client:
        assert client.sign_in(url).get("/").status == 200


@pytest.mark.parametrize("command", ["link", "invite", "backup", "export"])
def test_mistyped_data_directory_is_not_created(command, tmp_path):
    assert_fails(run_command(command, "--data", tmp_path / "typo"), "Check --data")
    assert not (tmp_path / "typo").exists()


def test_second_server_picks_a_free_port_opens_its_link_and_keeps_its_own_cookies(server, data_directory, tmp_path):
    opened_path = tmp_path / "opened"
    script = "import pathlib, sys\npathlib.Path(sys.argv[1]).write_text(sys.argv[2])"
    environment = {"BROWSER": shlex.join([Path(sys.executable).as_posix(), "-c", script, str(opened_path), "%s"])}
    with ExitStack() as stack:
        with suppress(OSError):  # Another process already has the port.
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        second_server = stack.enter_context(
            ServerProcess(*CRAWL_COMMAND, "--data", data_directory, port=None, environment=environment)
        )
        assert f"Port {DEFAULT_PORT} is taken, so Crawl uses {second_server.port}." in second_server.output
        assert wait_until(lambda: opened_path.exists() and opened_path.read_text()) == second_server.sign_in_url

        # A browser has one cookie jar for all ports of a host.
        first_client, second_client = (stack.enter_context(HttpClient(s.host)) for s in (server, second_server))
        second_client.cookies = first_client.cookies
        first_client.sign_in(server.sign_in_url)
        second_client.sign_in(second_server.sign_in_url)
        assert (first_client.get("/").status, second_client.get("/").status) == (200, 200)


def test_requested_port_in_use_is_an_error(server, data_directory):
    result = run_command("--port", server.port, "--data", data_directory, "--no-browser")
    assert_fails(result, f"Cannot listen on 127.0.0.1, port {server.port}")


def test_unusable_data_directory_is_an_error(tmp_path):
    (tmp_path / "file").touch()
    assert_fails(run_command("--data", tmp_path / "file", *SERVE_ARGUMENTS), "--data")


def test_database_is_backed_up_before_a_migration(data_directory):
    database_path = data_directory / "crawl.sqlite3"
    execute_sql(database_path, "DROP TABLE django_session")
    execute_sql(database_path, "DELETE FROM django_migrations WHERE app = 'sessions'")

    assert run_command("invite", "--data", data_directory).returncode == 0

    [backup_path] = data_directory.glob("backups/before-upgrade-*.sqlite3")
    table_sql = "SELECT name FROM sqlite_master WHERE name = 'django_session'"
    assert execute_sql(backup_path, "SELECT username FROM campaigns_user") == [("gm",)]
    assert (execute_sql(backup_path, table_sql), execute_sql(database_path, table_sql)) == ([], [("django_session",)])


def test_data_from_a_newer_version_is_rejected_and_unchanged(data_directory):
    database_path = data_directory / "crawl.sqlite3"
    execute_sql(database_path, "INSERT INTO django_migrations VALUES (999, 'campaigns', '9999_x', '2999-01-01')")
    migrations = execute_sql(database_path, "SELECT * FROM django_migrations")
    assert_fails(run_command("--data", data_directory, *SERVE_ARGUMENTS), "from a newer Crawl")
    assert execute_sql(database_path, "SELECT * FROM django_migrations") == migrations


def test_backup_of_the_first_schema_is_restored_and_migrated(tmp_path):
    backup_path = shutil.copy(Path(__file__).parents[1] / "data" / "frozen" / "0001.sqlite3", tmp_path)
    data_directory, codes_sql = tmp_path / "data", "SELECT name, player_code FROM campaigns_campaign"
    assert run_command("restore", backup_path, "--trust-credentials", "--data", data_directory).returncode == 0
    assert run_command("invite", "--data", data_directory).returncode == 0
    assert execute_sql(data_directory / "crawl.sqlite3", codes_sql) == execute_sql(backup_path, codes_sql) != []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
def test_backups_cover_play_and_a_restore_revives_no_credential(tmp_path, create_server_environment):
    data_directory, saved_path, environment = tmp_path / "data", tmp_path / "saved", create_server_environment()

    def run_crawl(*arguments):
        return run_command(*arguments, "--data", data_directory, environment=environment)

    def count_notes(path, text):
        return execute_sql(path, f"SELECT count(*) FROM campaigns_logentry WHERE event LIKE '%{text}%'")[0][0]

    with create_server(data_directory, environment=environment) as server, GmClient(server.sign_in_url) as gm:
        gm.post("/account/", password="the old password", confirmation="the old password")
        gm.open_sample()
        gm.send_action("note.write", text="Earlier")
        invitation_url = gm.post("/gms/").headers["Location"]
        join_path = "/join/" + gm.get(invitation_url).text.partition("/join/")[2].partition("<")[0]
        old_player_path, old_cookies = gm.player_path, gm.cookie_header
        with ThreadPoolExecutor(1) as executor:
            backup = executor.submit(run_crawl, "backup", saved_path)
            wait_until(lambda: gm.send_action("party.adjust_clock", delta=1) and backup.done())
        balance_sql = "SELECT entry_count - (SELECT count(*) FROM campaigns_logentry) FROM campaigns_campaign"
        assert execute_sql(saved_path, balance_sql) == [(0,)]
        gm.send_action("note.write", text="Afterwards")
        gm.post(f"{invitation_url}withdraw/")
        gm.replace_player_link()
        gm.post(
            "/account/", current_password="the old password", password="a newer phrase", confirmation="a newer phrase"
        )
        assert run_crawl("restore", saved_path).returncode == 1

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
        assert count_notes(max(data_directory.glob("backups/auto-*")), "Afterwards") == 1
        result = run_crawl("restore", saved_path)
        assert result.returncode == 0, result.stderr
        [replaced_path] = data_directory.glob("backups/before-restore-*")
        assert replaced_path.name in result.stdout
        assert count_notes(replaced_path, "Afterwards") == 1

        server.start()
        with HttpClient(server.host) as client:
            assert client.get("/", {"Cookie": old_cookies}).status == 302
            assert [client.get(path).status for path in (join_path, old_player_path, gm.player_path)] == [403, 404, 200]
            client.get("/sign-in/")
            assert client.post("/sign-in/", name="gm", password="the old password").status == 200
            assert client.post("/sign-in/", name="gm", password="a newer phrase").status == 302
        with GmClient(server.sign_in_url) as restored_gm:
            restored_gm.open_console(gm.console_path)
            restored_gm.send_action("note.write", text="Restored")
        run_crawl("backup", tmp_path / "final")
        assert [count_notes(tmp_path / "final", text) for text in ("Earlier", "Afterwards", "Restored")] == [1, 0, 1]
        assert "Traceback" not in server.output
