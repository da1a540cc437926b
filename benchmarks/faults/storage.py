"""Faults of the data directory. Each must produce a clear message and lose nothing."""

import os

import psutil

from benchmarks.faults.harness import (
    Installation,
    measure_wait,
    require,
    require_advice,
    require_no_traceback,
    start_game,
)

PAGE_BYTES = 4096


def fill_disk(installation: Installation) -> str:
    """Simulate a full disk with a limit on the size of the server's files."""
    server = installation.start_server()
    console, process = start_game(installation, server), psutil.Process(server.process.pid)
    soft_limit, hard_limit = process.rlimit(psutil.RLIMIT_FSIZE)
    wal_bytes = (installation.data_directory / "crawl.sqlite3-wal").stat().st_size
    process.rlimit(psutil.RLIMIT_FSIZE, (wal_bytes + PAGE_BYTES, hard_limit))
    for _ in range(1000):
        response = console.attempt_action()
        if console.is_pending:
            break
    require_advice(response, "Free some space")
    console.ledger.audit_database()
    for path in (console.gm.console_path, console.gm.player_path):
        require(console.ledger.notes[-1] in console.gm.get(path).text, f"{path} cannot be read.")
    require("Free some space" in server.output, server.output)
    require_no_traceback(server)
    process.rlimit(psutil.RLIMIT_FSIZE, (soft_limit, hard_limit))
    console.perform_actions(3)
    console.ledger.audit_database()
    return "the action was held with advice, pages stayed readable, and the action was applied once afterwards"


def make_read_only(installation: Installation) -> str:
    server = installation.start_server()
    console = start_game(installation, server)
    server.kill()
    modes = {
        path: path.stat().st_mode for path in [installation.data_directory, *installation.data_directory.iterdir()]
    }
    for path, mode in modes.items():
        path.chmod(mode & 0o555)
    # Root ignores permission bits unless it drops this capability.
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    try:
        installation.require_start_failure("cannot write to its data directory", wrapper=wrapper)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
    console.ledger.audit_database()
    return "start-up failed with advice"


def corrupt_database(installation: Installation) -> str:
    server = installation.start_server()
    console = start_game(installation, server)
    server.kill()
    [[party_page]] = installation.fetch_rows("SELECT rootpage FROM sqlite_master WHERE name = 'campaigns_party'")
    database_path = installation.data_directory / "crawl.sqlite3"
    intact_bytes = database_path.read_bytes()

    def corrupt_page(page_number: int) -> bytes:
        offset = (page_number - 1) * PAGE_BYTES
        content = intact_bytes[:offset] + b"\xff" * PAGE_BYTES + intact_bytes[offset + PAGE_BYTES :]
        database_path.write_bytes(content)
        return content

    corrupt_bytes = corrupt_page(1)
    installation.require_start_failure("crawl restore")
    require(database_path.read_bytes() == corrupt_bytes, "The corrupt file was modified.")

    corrupt_page(party_page)
    server.start()
    measure_wait(lambda: "crawl restore" in server.output, 10, "the terminal does not report the corruption.")
    require_advice(console.attempt_action() or console.attempt_action(), "crawl restore")
    require_no_traceback(server)
    return "a corrupt header stopped the start; a corrupt page was reported in the terminal and on the console"


def start_second_server(installation: Installation) -> str:
    server = installation.start_server()
    console = start_game(installation, server)
    installation.require_start_failure(
        f"already running on {installation.data_directory.resolve()}, at {server.origin}"
    )
    console.perform_actions(2)
    console.ledger.audit_database()
    return "start-up failed with the first server's address, and the first kept running"
