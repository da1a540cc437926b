"""Plays through real HTTP and WebSockets while injecting faults. Exits with an error on any violation. Linux only."""

import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.faults import loads, network, races, restarts, storage, upgrades
from benchmarks.faults.harness import GuaranteeViolation, Installation
from benchmarks.faults.screens import launch_chromium
from tests.support.services import PostgreSQL, Redis, create_hosted_environment

type Scenario = Callable[[Installation], str]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer kills and actions, and no limit on latency ratios")
    parser.add_argument("--only", default="", metavar="TEXT", help="run the scenarios whose names contain this text")
    options = parser.parse_args(arguments)
    is_quick = options.quick
    with PostgreSQL() as postgresql, Redis() as redis, launch_chromium() as browser:
        race_consoles = partial(races.race_consoles, action_count=100 if is_quick else 10_000)
        kill_server = partial(restarts.kill_server, browser=browser)
        foreground_scenarios: dict[str, Scenario] = {
            "SQLite, kills": partial(kill_server, kill_count=3 if is_quick else 200),
            "SQLite, a silent connection": partial(network.drop_packets, browser=browser),
            "SQLite, a tab suspended for a day": partial(network.suspend_tab, browser=browser),
            "PostgreSQL, Redis restarted": partial(restarts.restart_redis, browser=browser, redis=redis),
            "PostgreSQL, restarted": partial(restarts.restart_database, browser=browser, postgresql=postgresql),
            "PostgreSQL, two consoles racing": race_consoles,
        }
        if not is_quick:
            for database in ("SQLite", "PostgreSQL"):
                foreground_scenarios[f"{database}, two consoles sending random actions"] = races.send_random_actions
            foreground_scenarios |= {
                "SQLite, a 30 s outage": partial(restarts.stop_server_for_long, browser=browser),
                "PostgreSQL, kills": partial(kill_server, kill_count=20),
                "PostgreSQL, a failed migration, then a newer database": upgrades.fail_migrations,
            }
        # These need neither Chromium nor a service, so they run concurrently with the others.
        background_scenarios: dict[str, Scenario] = {
            "SQLite, a screen that stops reading": network.stall_screen,
            "SQLite, two consoles racing": race_consoles,
            "SQLite, a full disk": storage.fill_disk,
            "SQLite, a read-only directory": storage.make_read_only,
            "SQLite, a damaged database": storage.corrupt_database,
            "SQLite, a second server": storage.start_second_server,
            "SQLite, a failed migration, then a newer database": upgrades.fail_migrations,
        }

        def run_scenarios(scenarios: dict[str, Scenario]) -> list[bool]:
            return [
                run_scenario(name, scenario, create_environment(name))
                for name, scenario in scenarios.items()
                if options.only.lower() in name.lower()
            ]

        def create_environment(name: str) -> dict[str, str]:
            return create_hosted_environment(postgresql.url, redis.url) if name.startswith("PostgreSQL") else {}

        with ThreadPoolExecutor(1) as executor:
            background_results = executor.submit(run_scenarios, background_scenarios)
            results = run_scenarios(foreground_scenarios) + background_results.result()
        # This measures latency, so it runs alone.
        results += run_scenarios({"SQLite, load on a player link": partial(loads.measure_loads, is_quick=is_quick)})
    if not results:
        sys.exit(f"No scenario has “{options.only}” in its name.")
    if not all(results):
        sys.exit(f"Violations in {results.count(False)} of {len(results)} scenarios")
    print(f"No violation in {len(results)} scenarios")


def run_scenario(name: str, scenario: Scenario, environment: dict[str, str]) -> bool:
    start_time = time.monotonic()
    with tempfile.TemporaryDirectory() as directory, ExitStack() as stack:
        try:
            summary = scenario(Installation(Path(directory) / "data", environment, stack))
        except GuaranteeViolation as violation:
            print(f"VIOLATION {name}: {violation}", flush=True)
            return False
    print(f"{name} ({time.monotonic() - start_time:.0f} s): {summary}", flush=True)
    return True
