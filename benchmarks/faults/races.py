"""Two consoles that act on one campaign concurrently."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.faults.harness import Console, Installation, require, start_game
from tests.support.gm_client import GmClient

RANDOM_ACTION_COUNT = 1000


def open_two_consoles(installation: Installation) -> tuple[Console, Console]:
    first_server, second_server = installation.start_server_pair()
    first_console = start_game(installation, first_server)
    second_gm = installation.stack.enter_context(GmClient(second_server.sign_in_url))
    second_gm.open_console(first_console.gm.console_path)
    return first_console, Console(second_server, second_gm, first_console.ledger)


def race_consoles(installation: Installation, action_count: int) -> str:
    """Every tenth applied action is resent, as after a lost response. The audit detects a second application."""
    consoles = open_two_consoles(installation)

    def run_console(console: Console, seed: int) -> Counter[str]:
        counts, random = Counter[str](), Random(seed)
        for _ in range(action_count // 2):
            # Without jitter, the console that wins once stays one revision ahead.
            time.sleep(random.uniform(0, 0.01))
            response = console.attempt_action()
            require(not console.is_pending, f"An action got no response:\n{console.server.output[-2000:]}")
            is_applied = response is not None and response.status == 200
            counts["applied" if is_applied else "stale"] += 1
            if is_applied and counts["applied"] % 10 == 0:
                response = console.send_request(console.request)
                require(response and response.status == 200, "A resent request was not acknowledged.")
                counts["resent"] += 1
        return counts

    with ThreadPoolExecutor(2) as executor:
        counts = sum(executor.map(run_console, consoles, (1, 2)), Counter[str]())
    ledger = consoles[0].ledger
    ledger.audit_database()
    with consoles[1].gm.open_player_socket() as screen:
        require(ledger.load_state().notes[-1] in screen.read_frame(), "The screen lacks the last note.")
    return (
        f"{action_count:,} actions: {counts['applied']:,} applied once, {counts['stale']:,} rejected as stale, "
        f"{counts['resent']:,} resent and not applied again"
    )


def send_random_actions(installation: Installation) -> str:
    """Any offered action, and undo, so that one console renders while the other changes the state."""
    consoles = open_two_consoles(installation)
    initial_revision = consoles[0].ledger.load_state().revision

    def run_console(console: Console, seed: int) -> int:
        applied_count, random, gm = 0, Random(seed), console.gm
        for _ in range(RANDOM_ACTION_COUNT // 2):
            gm.open_console(gm.console_path)
            action_name, values = random.choice([*gm.list_offered_actions(), *[("history.undo", {})] * 5])
            response = gm.send_request(gm.build_action(action_name, **values, override=1))
            statuses = response.status, gm.get(gm.player_path).status
            require(max(statuses) < 500, f"An error after {action_name}:\n{console.server.output[-3000:]}")
            applied_count += response.status == 200
        return applied_count

    with ThreadPoolExecutor(2) as executor:
        applied_count = sum(executor.map(run_console, consoles, (1, 2)))
    stored_count = consoles[0].ledger.load_state().revision - initial_revision
    require(stored_count == applied_count, f"{applied_count} actions were acknowledged and {stored_count} stored.")
    return f"{RANDOM_ACTION_COUNT:,} actions: {applied_count:,} applied once, the rest rejected, no error"
