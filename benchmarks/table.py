"""Time actions, pages, searches and exports in a campaign of one session, and in one with years of log."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.support.sample_game import ROOM_NAMES, find_room_id
from benchmarks.support.timing import RelayTimer, open_screens, time_push
from tests.support.gm_client import GmClient
from tests.support.server import build_environment, create_server, run_command

SAMPLE_COUNT = 25
GM_PAGES = (
    "",
    "prep/",
    "log/",
    "log/?q=ferryman",
    "log/?q=nowhere",
    "search/?query=ferryman",
    "sessions/",
    "sessions/1/",
)
PLAYER_PAGES = ("", "atlas/", "log/", "log/?q=nowhere", "about/area/1/")


def create_data_directory(stack: ExitStack, entry_count: int) -> tuple[Path, str]:
    """Return the directory and the id of its campaign."""
    directory = stack.enter_context(tempfile.TemporaryDirectory())
    command = [sys.executable, "-m", "benchmarks.support.large_campaign", str(entry_count)]
    output = subprocess.check_output(command, env=build_environment({"CRAWL_DATA": directory}), text=True)
    return Path(directory), output.split()[-1]


class Table:
    """A server with one campaign, its GM and its screens."""

    def __init__(self, stack: ExitStack, data_directory: Path, campaign_id: str) -> None:
        self.data_directory, self.campaign_id = data_directory, campaign_id
        self.server = stack.enter_context(create_server(self.data_directory))
        self.client = stack.enter_context(GmClient(self.server.sign_in_url))
        self.client.open_console(f"/c/{self.campaign_id}/")
        self.screens = open_screens(stack, self.server.host, f"{self.client.player_path}live")
        self.room_id = find_room_id(self.client.html, ROOM_NAMES[0])

    def iterate_push_times(self, relay: RelayTimer) -> Iterator[tuple[str, float]]:
        """Play one turn and take it back, and yield each action's time in units of the relay's."""
        actions: list[tuple[str, dict[str, object]]] = [
            ("room.go", {"room_id": self.room_id, "dice.explore": "4 3", "override": 1}),
            ("question.follow_up", {"text": "The ceiling is held up by one rotten prop."}),
            ("complication.choose", {"complication_id": "light"}),
        ]
        for action_name, parameters in [*actions, *[("history.undo", {})] * len(actions)]:
            milliseconds, frame = time_push(
                self.client, self.client.build_action(action_name, **parameters), self.screens
            )
            self.client.read_action_response()
            yield f"{action_name} to 8 screens, ms", milliseconds
            yield f"{action_name} to 8 screens, times the relay", milliseconds / relay.time_frame(frame)

    def time_page(self, path: str) -> float:
        start_time = time.perf_counter()
        if (status := self.client.get(path).status) != 200:
            raise RuntimeError(f"{path} responded with status {status}, expected 200.")
        return (time.perf_counter() - start_time) * 1000

    def time_command(self, *arguments: object) -> float:
        start_time = time.perf_counter()
        run_command(*arguments, "--data", self.data_directory).check_returncode()
        return (time.perf_counter() - start_time) * 1000


def print_row(label: str, values: list[float]) -> None:
    print(f"| {label} | {values[0]:,.1f} | {values[1]:,.1f} | {values[1] / values[0]:.2f} |", flush=True)


def compare_tables(tables: list[Table], label: str, measure: Callable[[Table], float], sample_count: int) -> None:
    """Alternate between the tables, so that a change in the machine's load affects both."""
    samples = [[measure(table) for table in tables] for _ in range(sample_count)]
    print_row(label, [median(column) for column in zip(*samples, strict=True)])


def run_benchmark(entry_count: int) -> None:
    with ExitStack() as stack:
        # First, because a server drops sockets that do not answer its pings meanwhile.
        campaigns = [create_data_directory(stack, count) for count in (0, entry_count)]
        relay, tables = RelayTimer(stack), [Table(stack, *campaign) for campaign in campaigns]
        print(f"| Median | One session | {entry_count:,} entries | Ratio |\n|---|---|---|---|")
        push_times: dict[str, tuple[list[float], list[float]]] = {}
        for _ in range(SAMPLE_COUNT):
            for index, table in enumerate(tables):
                for label, value in table.iterate_push_times(relay):
                    push_times.setdefault(label, ([], []))[index].append(value)
        for label, samples in push_times.items():
            print_row(label, [median(values) for values in samples])
        for path in GM_PAGES:
            compare_tables(tables, f"GM /{path}, ms", partial(time_gm_page, path=path), SAMPLE_COUNT)
        for path in PLAYER_PAGES:
            compare_tables(tables, f"Players /{path}, ms", partial(time_player_page, path=path), SAMPLE_COUNT)
        compare_tables(tables, "Export the log as CSV, ms", partial(time_gm_page, path="log.csv"), 1)
        compare_tables(tables, "crawl export, ms", time_export, 1)
        compare_tables(
            tables,
            "crawl import, ms",
            lambda table: table.time_command("import", table.data_directory / "campaign.zip"),
            1,
        )


def time_gm_page(table: Table, path: str) -> float:
    return table.time_page(table.client.console_path + path)


def time_player_page(table: Table, path: str) -> float:
    return table.time_page(table.client.player_path + path)


def time_export(table: Table) -> float:
    return table.time_command("export", table.data_directory / "campaign.zip")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entry-count", type=int, default=100_000)
    run_benchmark(parser.parse_args().entry_count)
