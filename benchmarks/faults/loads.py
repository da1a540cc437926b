"""The GM's latency while the holder of a player link loads the server."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from statistics import median

import psutil

from benchmarks.faults.harness import Installation, require, require_no_traceback
from tests.support.gm_client import GmClient
from tests.support.http_client import HttpClient, WebSocketClient, open_connection
from tests.support.server import CRAWL_COMMAND, ServerProcess

NOTES_PER_TURN = 10
ROLL_COUNT = 40
ROLL_INTERVAL_SECONDS = 0.02
MAX_LATENCY_RATIO = 2
MAX_GROWTH_MEGABYTES = 30
DESCRIPTOR_LIMIT = 1024
MEBIBYTE = 1024 * 1024

# Starts a load, whose connections the ExitStack closes.
type Load = Callable[[ServerProcess, GmClient, ExitStack], None]


def send_unread_requests(gm: GmClient, stack: ExitStack, path: str, count: int) -> list[HttpClient]:
    clients = [stack.enter_context(HttpClient(gm.host)) for _ in range(count)]
    for client in clients:
        client.send_bytes(client.build_request("GET", gm.player_path + path))
    return clients


def queue_log_requests(server: ServerProcess, gm: GmClient, stack: ExitStack) -> None:
    send_unread_requests(gm, stack, "log/", 300)


def open_sockets(server: ServerProcess, gm: GmClient, stack: ExitStack) -> None:
    for _ in range(200):
        with suppress(ConnectionError):  # Sockets above the limit are closed.
            stack.enter_context(gm.open_player_socket()).read_frame()
    preview = stack.enter_context(
        WebSocketClient(gm.host, f"{gm.player_path}live?preview=1", {"Cookie": gm.cookie_header})
    )
    preview.read_frame()


def open_idle_connections(server: ServerProcess, gm: GmClient, stack: ExitStack) -> None:
    for _ in range(1030):
        stack.enter_context(open_connection(gm.host))
    gm.close()  # The GM has to connect again.


def start_unread_downloads(server: ServerProcess, gm: GmClient, stack: ExitStack) -> None:
    for client in send_unread_requests(gm, stack, "log.html", 3):
        # Registered after the clients' own exits, so it runs first, once the rolls are done.
        stack.callback(require_download, client)


def require_download(client: HttpClient) -> None:
    client.socket.settimeout(120)
    response = client.read_response()
    require(response.status == 200 and len(response.text) > MEBIBYTE, f"A download got status {response.status}.")


def post_forged_upload(server: ServerProcess, gm: GmClient, stack: ExitStack) -> None:
    client, process = stack.enter_context(HttpClient(gm.host)), psutil.Process(server.process.pid)
    initial_bytes = process.io_counters().write_chars
    headers = {
        "Content-Type": "multipart/form-data; boundary=b",
        "Content-Length": 100 * MEBIBYTE,
        "Cookie": f"{gm.get_cookie('crawl_session').key}={'a' * 32}",
    }
    client.send_bytes(client.build_request("POST", f"{gm.console_path}import/", b"x" * MEBIBYTE, headers))
    require(client.read_response().status == 403, "A forged session's upload was not rejected.")
    with suppress(ConnectionError):
        client.send_bytes(b"x" * 99 * MEBIBYTE)
    written_bytes = process.io_counters().write_chars - initial_bytes
    require(written_bytes < MEBIBYTE, f"The server wrote {written_bytes:,} bytes of a rejected upload.")


LOADS: dict[str, Load] = {
    "200 sockets": open_sockets,
    "1,030 idle connections": open_idle_connections,
    "a 100 MB POST with a forged cookie": post_forged_upload,
    "3 unread downloads of log.html": start_unread_downloads,
    # Last, because the queue outlasts the measurement.
    "300 queued log requests": queue_log_requests,
}


def measure_rolls(server: ServerProcess, gm: GmClient, screen: WebSocketClient) -> tuple[float, float]:
    """Return the median milliseconds until both the GM and `screen` have a roll, and the peak megabytes."""
    latencies, peak_megabytes = [], 0.0
    for _ in range(ROLL_COUNT):
        request, start_time = gm.build_action("explore.roll"), time.perf_counter()
        gm.send_bytes(request)
        screen.read_frame()
        gm.read_action_response()
        latencies.append(1000 * (time.perf_counter() - start_time))
        gm.send_action("history.undo")
        screen.read_frame()
        peak_megabytes = max(peak_megabytes, server.measure_memory_megabytes())
        time.sleep(ROLL_INTERVAL_SECONDS)
    return median(latencies), peak_megabytes


def write_long_log(installation: Installation, gm: GmClient, note_count: int) -> None:
    """Write long public notes, and end in a new turn that awaits its roll."""
    rooms_sql = (
        "SELECT id FROM campaigns_area JOIN campaigns_room ON area_ptr_id = id "
        "WHERE id NOT IN (SELECT area_id FROM campaigns_party) ORDER BY id LIMIT 2"
    )
    room_ids = [room_id for [room_id] in installation.fetch_rows(rooms_sql)]
    # With real dice, entering a room does not roll.
    gm.send_action("dice.toggle_real")
    for turn_index in range(note_count // NOTES_PER_TURN):
        for _ in range(NOTES_PER_TURN):
            gm.send_action("note.write", text="A long note. " * 300, public=1)
        gm.send_action("room.go", room_id=room_ids[turn_index % 2], override=1)
    gm.send_action("dice.toggle_real")


def measure_loads(installation: Installation, is_quick: bool) -> str:
    psutil.Process().rlimit(psutil.RLIMIT_NOFILE, (psutil.Process().rlimit(psutil.RLIMIT_NOFILE)[1],) * 2)
    command = ["prlimit", f"--nofile={DESCRIPTOR_LIMIT}", *CRAWL_COMMAND, "--no-browser", "--data"]
    server = installation.stack.enter_context(ServerProcess(*command, installation.data_directory))
    gm = installation.stack.enter_context(GmClient(server.sign_in_url))
    gm.open_sample()
    write_long_log(installation, gm, note_count=300 if is_quick else 2000)
    screen = installation.stack.enter_context(gm.open_player_socket())
    screen.read_frame()
    lines, is_within_limits = [], True
    for name, start_load in LOADS.items():
        idle_milliseconds, idle_megabytes = measure_rolls(server, gm, screen)
        with ExitStack() as stack:
            start_load(server, gm, stack)
            milliseconds, megabytes = measure_rolls(server, gm, screen)
        ratio, growth_megabytes = milliseconds / idle_milliseconds, megabytes - idle_megabytes
        is_within_limits &= growth_megabytes <= MAX_GROWTH_MEGABYTES and (is_quick or ratio <= MAX_LATENCY_RATIO)
        lines.append(
            f"\n  {name}: {idle_milliseconds:.1f} ms idle, {milliseconds:.1f} ms loaded ({ratio:.2f} times), "
            f"{growth_megabytes:+.0f} MB"
        )
    require_no_traceback(server)
    require(is_within_limits, "".join(lines))
    return "".join(lines)
