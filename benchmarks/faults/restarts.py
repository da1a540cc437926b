"""The server, Redis or PostgreSQL is killed during play, and restarted."""

import threading
import time
from random import Random
from statistics import median

from playwright.sync_api import Browser

from benchmarks.faults.harness import (
    Installation,
    measure_wait,
    require,
    require_advice,
    require_no_traceback,
    start_game,
)
from benchmarks.faults.screens import PlayerScreen
from tests.support.services import Service

MAX_RECOVERY_SECONDS = 3


def kill_server(installation: Installation, browser: Browser, kill_count: int) -> str:
    server, other_server = installation.start_server_pair()
    console, random = start_game(installation, server), Random(1)
    screens = [PlayerScreen(browser, console, host) for host in (server.host, other_server.host)]
    recovery_times, committed_count = [], 0
    for _ in range(kill_count):
        kill_timer = threading.Timer(random.uniform(0, 0.15), server.kill)
        kill_timer.start()
        while console.attempt_action():
            pass
        kill_timer.join()
        server.start()
        # Measured before the GM's retry, which would broadcast again.
        recovery_times.append(sum(screen.wait_until_current(30) for screen in screens))
        committed_count += console.ledger.audit_database(unacknowledged_count=1)
        console.perform_actions(1)
        console.ledger.audit_database()
    summary = (
        f"{kill_count} kills in {console.ledger.action_count:,} actions; {committed_count} fell between a commit and "
        f"its response; screens current after {median(recovery_times):.2f} s (median), "
        f"{max(recovery_times):.2f} s at most"
    )
    require(max(recovery_times) <= MAX_RECOVERY_SECONDS, f"Screens took over {MAX_RECOVERY_SECONDS} s: {summary}")
    return summary


def stop_server_for_long(installation: Installation, browser: Browser) -> str:
    """The outage is long enough for Chromium to start delaying the sockets of a page whose sockets keep failing."""
    server = installation.start_server()
    console = start_game(installation, server)
    screens = [PlayerScreen(browser, console, server.host) for _ in range(3)]
    server.kill()
    time.sleep(30)
    server.start()
    console.perform_actions(1)
    recovery_seconds = sum(screen.wait_until_current(MAX_RECOVERY_SECONDS) for screen in screens)
    require(recovery_seconds <= MAX_RECOVERY_SECONDS, f"The screens took {recovery_seconds:.1f} s.")
    return f"three screens current {recovery_seconds:.1f} s after the restart"


def restart_redis(installation: Installation, browser: Browser, redis: Service) -> str:
    server, other_server = installation.start_server_pair()
    console = start_game(installation, server)
    screen = PlayerScreen(browser, console, other_server.host)
    redis.stop()
    try:
        console.perform_actions(10)
        lag_seconds = screen.wait_until_current(MAX_RECOVERY_SECONDS)
        PlayerScreen(browser, console, other_server.host)
    finally:
        redis.start()

    def has_prompt_broadcasts() -> bool:
        """Three consecutive prompt updates cannot come from the heartbeat."""
        latencies = []
        for _ in range(3):
            console.perform_actions(1)
            latencies.append(screen.wait_until_current(MAX_RECOVERY_SECONDS))
        return max(latencies) < 0.5

    resume_seconds = measure_wait(has_prompt_broadcasts, 20, "broadcasts have not resumed.")
    console.ledger.audit_database()
    require_no_traceback(server, other_server)
    return (
        f"every action applied; screens lagged {lag_seconds:.1f} s, and were prompt {resume_seconds:.1f} s afterwards"
    )


def restart_database(installation: Installation, browser: Browser, postgresql: Service) -> str:
    server, other_server = installation.start_server_pair()
    console = start_game(installation, server)
    screen = PlayerScreen(browser, console, other_server.host)
    kill_timer = threading.Timer(0.1, postgresql.stop)
    kill_timer.start()
    try:
        while (response := console.attempt_action()) and not console.is_pending:
            pass
        require_advice(response, "cannot be reached")
        offline_seconds = screen.wait_until_offline(6)
    finally:
        kill_timer.join()
        postgresql.start()
    console.ledger.audit_database(unacknowledged_count=1)
    console.perform_actions(10)
    recovery_seconds = screen.wait_until_current(MAX_RECOVERY_SECONDS)
    console.ledger.audit_database()
    require_no_traceback(server, other_server)
    return (
        "the action was held with advice, then applied once; "
        f"“Not live” after {offline_seconds:.1f} s, and current {recovery_seconds:.1f} s after the restart"
    )
