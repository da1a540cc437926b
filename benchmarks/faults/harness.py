"""A console that keeps a ledger of the actions that Crawl acknowledged, and audits the database against it."""

import re
import secrets
import sqlite3
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any

import psycopg

from tests.support.gm_client import GmClient
from tests.support.http_client import Response
from tests.support.server import CRAWL_COMMAND, ServerProcess, build_environment, create_server, wait_until

NOTE_PATTERN = re.compile(r"note-\w+")


class GuaranteeViolation(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise GuaranteeViolation(message)


def require_no_traceback(*servers: ServerProcess) -> None:
    for server in servers:
        require("Traceback" not in server.output, server.output)


def require_advice(response: Response | None, expected_text: str) -> None:
    advice = response.headers.get("Crawl-Error", "") if response else ""
    require(expected_text in advice, f"The console was told “{advice}”, expected “{expected_text}”.")


def measure_wait(condition: Callable[[], object], timeout_seconds: float, message: str) -> float:
    """Return the seconds until `condition` holds."""
    start_time = time.monotonic()
    try:
        wait_until(condition, timeout_seconds)
    except TimeoutError:
        raise GuaranteeViolation(f"After {timeout_seconds:g} s, {message}") from None
    return time.monotonic() - start_time


@dataclass
class Installation:
    """A data directory, on SQLite or with an environment that names PostgreSQL and Redis."""

    data_directory: Path
    environment: dict[str, str]
    stack: ExitStack

    def start_server(self) -> ServerProcess:
        return self.stack.enter_context(create_server(self.data_directory, environment=self.environment))

    def start_server_pair(self) -> tuple[ServerProcess, ServerProcess]:
        """Return a process for the GM and one for other clients. On SQLite they are the same process."""
        first_server = self.start_server()
        return first_server, self.start_server() if self.environment else first_server

    def run_command(self, *arguments: str, wrapper: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
        command = [*wrapper, *CRAWL_COMMAND, *arguments, "--data", str(self.data_directory)]
        environment = build_environment(self.environment)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)

    def require_start_failure(self, expected_text: str, *arguments: str, wrapper: Sequence[str] = ()) -> None:
        result = self.run_command("--port=0", "--no-browser", *arguments, wrapper=wrapper)
        is_explained = expected_text in result.stderr and "Traceback" not in result.stderr
        require(result.returncode == 1 and is_explained, f"Expected “{expected_text}”, got:\n{result.stderr}")

    def fetch_rows(self, sql: str) -> list[Any]:
        url = self.environment.get("DATABASE_URL")
        database: Any = psycopg.connect(url) if url else sqlite3.connect(self.data_directory / "crawl.sqlite3")
        with closing(database):
            return list(database.execute(sql).fetchall())


@dataclass
class StoredState:
    revision: int
    entry_count: int
    game_time_minutes: int
    entry_row_count: int
    notes: list[str]


class Ledger:
    """Each action adds a note or a minute, one log entry and one revision, so a partial action is detectable."""

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.notes: list[str] = []
        self.clock_requests: list[bytes] = []
        self.initial_state = self.load_state()

    @property
    def action_count(self) -> int:
        return len(self.notes) + len(self.clock_requests)

    def load_state(self) -> StoredState:
        [(revision, entry_count, minutes, row_count)] = self.installation.fetch_rows(
            "SELECT revision, entry_count, game_time_minutes, (SELECT count(*) FROM campaigns_logentry) "
            "FROM campaigns_campaign, campaigns_party WHERE is_in_play"
        )
        events = self.installation.fetch_rows("SELECT CAST(event AS text) FROM campaigns_logentry ORDER BY number")
        notes = [note for [event] in events for note in NOTE_PATTERN.findall(event)]
        return StoredState(revision, entry_count, minutes, row_count, notes)

    def audit_database(self, unacknowledged_count: int = 0) -> int:
        """Return how many unacknowledged actions were stored."""
        state, initial = self.load_state(), self.initial_state
        lost_notes = set(self.notes) - set(state.notes)
        require(not lost_notes, f"Acknowledged notes are missing: {sorted(lost_notes)[:5]}")
        require(len(set(state.notes)) == len(state.notes), "A note was applied twice.")
        minutes, expected_minutes = state.game_time_minutes - initial.game_time_minutes, len(self.clock_requests)
        require(minutes >= expected_minutes, f"{expected_minutes} minutes were acknowledged and {minutes} stored.")
        increments = [
            state.revision - initial.revision,
            state.entry_count - initial.entry_count,
            state.entry_row_count - initial.entry_row_count,
        ]
        require(set(increments) == {minutes + len(state.notes)}, f"An action was partly applied: {increments}")
        extra_count = increments[0] - self.action_count
        require(extra_count <= unacknowledged_count, f"{extra_count} more actions are stored than were acknowledged.")
        return extra_count


class Console:
    """Like the page, it resends the same request after a connection error or a 503."""

    def __init__(self, server: ServerProcess, gm: GmClient, ledger: Ledger) -> None:
        self.server, self.gm, self.ledger = server, gm, ledger
        self.is_pending = False
        self.request_count = 0

    def attempt_action(self, is_note: bool = False, padding: str = "") -> Response | None:
        if not self.is_pending:
            self.request_count += 1
            self.note = f"note-{secrets.token_hex(6)}" if is_note or self.request_count % 2 else ""
            if self.note:
                self.request = self.gm.build_action("note.write", text=f"{self.note} {padding}", public=1)
            else:
                self.request = self.gm.build_action("party.adjust_clock", delta=1)
        response = self.send_request(self.request)
        self.is_pending = not response or response.status == 503
        if response and not self.is_pending:
            require(response.status in (200, 409), f"Status {response.status}:\n{self.server.output[-2000:]}")
            self.gm.update_state(response)
            if response.status == 200 and self.note:
                self.ledger.notes.append(self.note)
            elif response.status == 200:
                self.ledger.clock_requests.append(self.request)
        return response

    def send_request(self, request: bytes) -> Response | None:
        try:
            return self.gm.send_request(request)
        except OSError, HTTPException:
            self.gm.close()
            return None

    def perform_actions(self, count: int, is_note: bool = False, padding: str = "") -> None:
        for _ in range(count):
            expected_count = self.ledger.action_count + 1
            # The first attempt may find that the connection was closed.
            response = self.attempt_action(is_note, padding) or self.attempt_action(is_note, padding)
            require(self.ledger.action_count == expected_count, f"An action failed: {response and response.status}")


def start_game(installation: Installation, server: ServerProcess) -> Console:
    gm = installation.stack.enter_context(GmClient(server.sign_in_url))
    gm.open_sample()
    # A session's first action logs more than one entry.
    gm.send_action("party.adjust_clock", delta=1)
    console = Console(server, gm, Ledger(installation))
    console.perform_actions(4)
    return console
