"""Two server processes that share PostgreSQL and Redis."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from campaigns.accounts.rate_limit import MAX_FAILURES_PER_ADDRESS
from campaigns.realtime.subscriber import CloseCode
from tests.storage.test_backups import execute_sql
from tests.support.gm_client import GmClient
from tests.support.http_client import HttpClient
from tests.support.server import create_server, run_command


@pytest.fixture(scope="module")
def servers(tmp_path_factory, create_server_environment):
    """The servers start together on an empty database, so both try to migrate it."""
    environment, data_directory = create_server_environment(), tmp_path_factory.mktemp("data")
    with ExitStack() as stack, ThreadPoolExecutor(2) as executor:
        stopped_servers = [create_server(data_directory, environment=environment) for _ in range(2)]
        first, second = executor.map(stack.enter_context, stopped_servers)
        yield first, second
        assert "Traceback" not in first.output + second.output


@pytest.fixture
def gm(servers):
    with GmClient(servers[0].sign_in_url) as gm:
        gm.open_sample()
        yield gm


@pytest.fixture
def remote_gm(servers, gm):
    """The same campaign in another session, on the second process."""
    with GmClient(servers[1].sign_in_url) as remote_gm:
        remote_gm.open_console(gm.console_path)
        yield remote_gm


def test_sockets_on_the_other_process_receive_every_action(gm, remote_gm):
    with remote_gm.open_player_socket() as screen, remote_gm.open_console_socket() as console:
        screen.read_frame()
        console.wait_for_text("revision")
        # Recovery by heartbeat would deliver only the last.
        revisions = []
        for index in range(10):
            gm.send_action("note.write", text=f"Note {index}", public=1)
            revisions.append(gm.revision)
        for index, revision in enumerate(revisions):
            screen.wait_for_text(f"Note {index}")
            console.wait_for_text(f"{revision}}}")


def test_console_counts_the_screens_of_both_processes(gm, remote_gm):
    with gm.open_player_socket(), remote_gm.open_player_socket() as screen, gm.open_console_socket() as console:
        console.wait_for_text("2}")
        screen.close()
        console.wait_for_text("1}")


def test_request_sent_to_both_processes_is_applied_once(gm, servers):
    with HttpClient(servers[1].host) as duplicate_client:
        for _ in range(20):
            request, expected_revision = gm.build_action("party.adjust_clock", delta=1), gm.revision + 1
            gm.send_bytes(request)
            assert duplicate_client.send_request(request).status == 200
            gm.read_action_response()
            assert gm.revision == expected_revision


def test_replacing_the_link_closes_screens_on_the_other_process(gm, remote_gm):
    with remote_gm.open_player_socket() as screen:
        screen.read_frame()
        gm.replace_player_link()
        assert screen.wait_for_close() == CloseCode.GONE
    assert remote_gm.get(remote_gm.player_path).status == 404


def test_signing_out_closes_that_sessions_console_on_the_other_process(gm, remote_gm, servers):
    with remote_gm.open_console_socket() as console, HttpClient(servers[0].host) as client:
        console.wait_for_text("revision")
        client.cookies = remote_gm.cookies
        client.post("/sign-out/")
        assert console.wait_for_close() == CloseCode.SIGNED_OUT
    assert gm.get(gm.console_path).status == 200


def test_code_guesses_are_counted_across_processes(tmp_path, create_server_environment):
    environment = create_server_environment()
    with ExitStack() as stack:
        servers = [stack.enter_context(create_server(tmp_path, environment=environment)) for _ in range(2)]
        clients = [stack.enter_context(HttpClient(server.host)) for server in servers]
        assert {clients[i % 2].get(f"/p/guess{i}/").status for i in range(MAX_FAILURES_PER_ADDRESS)} == {404}
        assert [client.get("/p/another/").status for client in clients] == [429, 429]


def test_postgresql_is_backed_up_before_a_migration(tmp_path, create_server_environment):
    environment = create_server_environment()
    run_command("invite", "--data", tmp_path, environment=environment)
    with psycopg.connect(environment["DATABASE_URL"]) as connection:
        connection.execute("DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    assert run_command("invite", "--data", tmp_path, environment=environment).returncode == 0
    [backup_path] = tmp_path.glob("backups/before-upgrade-*")
    assert execute_sql(backup_path, "SELECT count(*) FROM campaigns_invitation") == [(1,)]
