"""Connections that fail without closing."""

import select
import socket
import threading
import time
from contextlib import closing, suppress
from statistics import median

from playwright.sync_api import Browser

from benchmarks.faults.harness import Installation, require, start_game
from benchmarks.faults.screens import PlayerScreen
from tests.support.http_client import open_connection

DAY_MILLISECONDS = 24 * 60 * 60 * 1000
# Enough large frames to fill the kernel's buffers, and then Crawl's.
MAX_STALLED_FRAME_COUNT = 1000
LARGE_PADDING = "<" * 3000


class TcpProxy:
    """Forwards bytes to a server. While `is_dropping`, its existing connections go silent permanently."""

    def __init__(self, upstream_host: str) -> None:
        self.upstream_host, self.listener = upstream_host, socket.create_server(("127.0.0.1", 0))
        self.host = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.peers: dict[socket.socket, socket.socket] = {}
        self.open_sockets = [self.listener]
        self.is_dropping, self.is_running = False, True
        self.thread = threading.Thread(target=self.forward_bytes)
        self.thread.start()

    def forward_bytes(self) -> None:
        while self.is_running:
            if self.is_dropping:
                self.peers.clear()
            for source in select.select([self.listener, *self.peers], [], [], 0.01)[0]:
                if source is self.listener:
                    downstream, upstream = source.accept()[0], open_connection(self.upstream_host)
                    self.open_sockets += [downstream, upstream]
                    self.peers |= {downstream: upstream, upstream: downstream}
                elif source in self.peers and not self.is_dropping:
                    with suppress(OSError):
                        if data := source.recv(1 << 16):
                            self.peers[source].sendall(data)
                            continue
                    peer = self.peers.pop(source)
                    del self.peers[peer]
                    peer.close()

    def close(self) -> None:
        self.is_running = False
        self.thread.join()
        for open_socket in self.open_sockets:
            open_socket.close()


def drop_packets(installation: Installation, browser: Browser) -> str:
    server = installation.start_server()
    console, proxy = start_game(installation, server), installation.stack.enter_context(closing(TcpProxy(server.host)))
    screen = PlayerScreen(browser, console, proxy.host)
    proxy.is_dropping = True
    console.perform_actions(10)
    offline_seconds = screen.wait_until_offline(6)
    proxy.is_dropping = False
    recovery_seconds = screen.wait_until_current(7)
    console.ledger.audit_database()
    return f"“Not live” after {offline_seconds:.1f} s, and current {recovery_seconds:.1f} s after the network returned"


def suspend_tab(installation: Installation, browser: Browser) -> str:
    """The page's timers stop, its socket goes silent, and its clock advances by a day."""
    server = installation.start_server()
    console, proxy = start_game(installation, server), installation.stack.enter_context(closing(TcpProxy(server.host)))
    screen = PlayerScreen(browser, console, proxy.host, has_mock_clock=True)
    clock, now_milliseconds = screen.page.clock, screen.page.evaluate("Date.now()")
    clock.pause_at((now_milliseconds + 1000) / 1000)
    proxy.is_dropping = True
    console.perform_actions(20)
    proxy.is_dropping = False
    clock.set_system_time((now_milliseconds + DAY_MILLISECONDS) / 1000)
    clock.resume()
    screen.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    return f"current {screen.wait_until_current(3):.2f} s after resuming"


def stall_screen(installation: Installation) -> str:
    server = installation.start_server()
    console = start_game(installation, server)
    reader, stalled_reader = (installation.stack.enter_context(console.gm.open_player_socket()) for _ in range(2))
    reader.read_frame()
    initial_megabytes, latencies = server.measure_memory_megabytes(), list[float]()
    while not stalled_reader.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
        require(len(latencies) < MAX_STALLED_FRAME_COUNT, "The server buffered every frame for a stalled screen.")
        start_time = time.perf_counter()
        console.perform_actions(1, is_note=True, padding=LARGE_PADDING)
        require(console.ledger.notes[-1] in reader.read_frame(), "The screen that reads missed a frame.")
        latencies.append(1000 * (time.perf_counter() - start_time))
    growth_megabytes = server.measure_memory_megabytes() - initial_megabytes
    with console.gm.open_player_socket() as reconnected_reader:
        require(console.ledger.notes[-1] in reconnected_reader.read_frame(), "A reconnected screen got a stale view.")
    console.ledger.audit_database()
    return (
        f"dropped after {len(latencies)} frames, and current on reconnecting; the other screen's median was "
        f"{median(latencies[:20]):.0f} ms at first and {median(latencies[-20:]):.0f} ms at the end; "
        f"the server grew {growth_megabytes:.0f} MB"
    )
