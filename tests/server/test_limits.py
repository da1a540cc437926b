"""What a real server process rejects."""

import re
import sqlite3
import sys
from contextlib import ExitStack, closing, suppress

import pytest

from campaigns.accounts.rate_limit import MAX_FAILURES_PER_ADDRESS
from campaigns.realtime.subscriber import CloseCode
from crawl.server.connections import MAX_CONNECTION_COUNT
from tests.support.gm_client import GmClient
from tests.support.http_client import HttpClient, WebSocketClient, open_connection
from tests.support.server import create_server

MEBIBYTE = 1024 * 1024
FORM_HEADERS = {"Content-Type": "application/x-www-form-urlencoded"}
UPLOAD_HEADERS = {"Content-Type": "multipart/form-data; boundary=b"}


@pytest.fixture(scope="module")
def server(tmp_path_factory, create_server_environment):
    with create_server(tmp_path_factory.mktemp("data"), environment=create_server_environment()) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture(scope="module")
def gm(server):
    with GmClient(server.sign_in_url) as gm:
        gm.open_sample()
        yield gm


@pytest.fixture
def client(server):
    with HttpClient(server.host) as client:
        yield client


def test_pages_forbid_and_contain_no_inline_script(gm, client):
    paths = [
        "/",
        "/account/",
        "/gms/",
        "/join/",
        "/nowhere/",
        gm.console_path,
        f"{gm.console_path}prep/",
        gm.player_path,
    ]
    expected_policy = {"default-src 'self'", "base-uri 'none'", "form-action 'self'", "frame-ancestors 'self'"}
    for response in [*map(gm.get, paths), client.get("/sign-in/")]:
        assert set(response.headers["Content-Security-Policy"].split("; ")) == expected_policy
        assert response.headers["Referrer-Policy"] == "same-origin"
        assert not re.search(r"<script(?![^>]* src=)|<style|<[^>]* (on\w+|style)=", response.text)


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "http://127.0.0.1:1", "null"])
def test_another_origin_can_neither_post_nor_open_the_console_socket(server, gm, origin):
    request = gm.build_action("party.adjust_clock", delta=1)
    assert gm.send_request(request.replace(server.origin.encode(), origin.encode(), 1)).status == 403
    gm.send_bytes(request)
    gm.read_action_response()
    with gm.open_console_socket(Origin=origin) as console, pytest.raises(ConnectionRefusedError):
        console.read_frame()
    with gm.open_console_socket(Origin=server.origin) as console:
        console.wait_for_text("revision")


def test_session_cookie_is_http_only_and_same_site(gm):
    cookie = gm.get_cookie("crawl_session")
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")


@pytest.mark.parametrize(
    ("session", "headers", "length", "expected_status", "expected_text"),
    [
        ("none", UPLOAD_HEADERS, MEBIBYTE, 413, "64 kB"),
        ("forged", UPLOAD_HEADERS, 100 * MEBIBYTE, 403, "not allowed"),
        ("valid", FORM_HEADERS, 21 * MEBIBYTE, 413, "20 MB"),
        ("valid", UPLOAD_HEADERS, 257 * MEBIBYTE, 413, "256 MB"),
    ],
)
def test_large_request_is_rejected_before_its_body_is_sent(
    gm, client, session, headers, length, expected_status, expected_text
):
    cookie = {"none": "", "forged": f"{gm.get_cookie('crawl_session').key}={'a' * 32}", "valid": gm.cookie_header}
    request = client.build_request("POST", "/", headers=headers | {"Content-Length": length, "Cookie": cookie[session]})
    response = client.send_request(request)
    assert response.status == expected_status
    assert expected_text in response.text


def test_chunked_body_is_rejected_and_not_buffered(server, client):
    initial_megabytes, chunk = server.measure_memory_megabytes(), b"%x\r\n%s\r\n" % (MEBIBYTE, b"x" * MEBIBYTE)
    head = f"POST /sign-in/ HTTP/1.1\r\nHost: {server.host}\r\nTransfer-Encoding: chunked\r\n\r\n".encode()
    assert client.send_request(head + chunk).status == 413
    with suppress(ConnectionError):
        client.send_bytes(chunk * 60)
    assert server.measure_memory_megabytes() - initial_megabytes < 20


def test_large_upload_is_buffered_on_disk(server, gm):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="long.txt"\r\n\r\n'
    tail, initial_megabytes = b"\r\n--b--\r\n", server.measure_memory_megabytes()
    headers = UPLOAD_HEADERS | {"Content-Length": len(head) + 60 * MEBIBYTE + len(tail)}
    gm.send_bytes(gm.build_request("POST", "/account/", head + b"x" * 60 * MEBIBYTE, headers))
    assert server.measure_memory_megabytes() - initial_megabytes < 20
    assert "Content-Security-Policy" in gm.send_request(tail).headers  # Django received it.
    assert server.measure_memory_megabytes() - initial_megabytes < 20


def test_large_frame_closes_the_socket(gm):
    with gm.open_player_socket() as screen:
        screen.read_frame()
        screen.send_frame("x" * 1024)
        gm.send_action("note.write", text="Still connected", public=1)
        screen.wait_for_text("Still connected")
        screen.send_frame("x" * 1025)
        assert screen.wait_for_close() in (None, 1009)


@pytest.mark.skipif(sys.platform != "linux", reason="the test process needs more than 512 file descriptors")
def test_idle_connections_are_evicted_but_the_gm_and_screens_are_not(server, gm):
    with ExitStack() as stack:
        screen = stack.enter_context(gm.open_player_socket())
        screen.read_frame()
        connections = [stack.enter_context(open_connection(server.host)) for _ in range(MAX_CONNECTION_COUNT + 20)]
        with suppress(ConnectionResetError):
            assert connections[0].recv(1) == b""
        gm.send_action("note.write", text="Through the crowd", public=1)
        screen.wait_for_text("Through the crowd")
        assert stack.enter_context(HttpClient(server.host)).get("/health/").text == "ok"


def test_code_guessing_is_blocked_while_known_links_work_and_errors_log_no_secret(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(create_server(tmp_path))
        gm, other_gm = (stack.enter_context(GmClient(server.sign_in_url)) for _ in range(2))
        gm.open_sample()
        other_gm.open_sample()
        client = stack.enter_context(HttpClient(server.host))
        assert client.get(gm.player_path).status == 200
        # Retrying one mistyped link counts as one guess.
        assert {client.get("/p/mistyped/").status for _ in range(MAX_FAILURES_PER_ADDRESS)} == {404}
        assert stack.enter_context(WebSocketClient(server.host, "/p/bysocket/live")).wait_for_close() == CloseCode.GONE
        # Without a proxy, X-Forwarded-For is ignored.
        statuses = [client.get(f"/p/guess{i}/", {"X-Forwarded-For": f"192.0.2.{i}"}).status for i in range(30)]
        assert statuses == [404] * 28 + [429] * 2

        assert client.get(other_gm.player_path).status == 429
        with pytest.raises(ConnectionRefusedError):
            stack.enter_context(other_gm.open_player_socket()).read_frame()
        assert client.get(gm.player_path).status == 200
        stack.enter_context(gm.open_player_socket()).read_frame()

        output_offset = len(server.output)
        with closing(sqlite3.connect(tmp_path / "crawl.sqlite3")) as database:
            database.executescript("DROP TABLE campaigns_campaign; DROP TABLE django_session")
        assert client.get(gm.player_path).status == 500
        assert client.get(server.sign_in_url.removeprefix(server.origin)).status == 500
        log = server.output[output_offset:]
    assert "/p/.../" in log
    assert gm.player_path.split("/")[2] not in log
    assert server.sign_in_url.partition("key=")[2] not in log
