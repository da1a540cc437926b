"""A real server in a subprocess, on loopback. The benchmarks use it too."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import psutil

CRAWL_COMMAND = (sys.executable, "-m", "crawl")
TIMEOUT_SECONDS = 60
HOSTING_VARIABLES = ("DATABASE_URL", "REDIS_URL", "CRAWL_PUBLIC_URL", "CRAWL_SECRET_KEY")
LINK_PATTERN = re.compile(r"^ +(http://\S+)\n", re.MULTILINE)

# A shell starts background jobs with SIGINT ignored, which the servers would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


def build_environment(overrides: Mapping[str, str] | None = None) -> dict[str, str]:
    """Copy os.environ without the variables that select a real database or disable the bytecode cache."""
    excluded_names = (*HOSTING_VARIABLES, "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if name not in excluded_names} | dict(overrides or {})


def wait_until[T](get_value: Callable[[], T | None], timeout_seconds: float = TIMEOUT_SECONDS) -> T:
    """Poll `get_value` and return its first truthy result."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := get_value()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{get_value} returned no truthy value within {timeout_seconds} seconds.")
        time.sleep(0.02)
    return value


class ServerProcess:
    """Runs a command that accepts `--port` and prints an indented URL when it is listening."""

    def __init__(
        self,
        *command: str | Path,
        port: int | None = 0,
        working_directory: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """`port=0` selects a free port, and `port=None` omits the option."""
        self.command, self.port, self.working_directory = command, port, working_directory
        self.environment = dict(environment or {})

    def __enter__(self) -> Self:
        self.log_directory = tempfile.TemporaryDirectory(prefix="crawl-output-")
        self.log_path = Path(self.log_directory.name) / "output"
        self.log_path.touch()
        self.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.kill()
        self.log_directory.cleanup()

    def start(self) -> None:
        """Start the process. After `kill` or `stop`, it reuses the same port."""
        offset = len(self.output)
        port_arguments = [] if self.port is None else ["--port", str(self.port)]
        # An unread pipe would block the server when it filled.
        with self.log_path.open("ab") as log_file:
            self.process = subprocess.Popen(
                [*self.command, *port_arguments],
                stdout=log_file,
                stderr=log_file,
                cwd=self.working_directory,
                env=build_environment(self.environment),
            )
        try:
            wait_until(lambda: LINK_PATTERN.search(self.output, offset) or self.process.poll() is not None)
        finally:
            if not (match := LINK_PATTERN.search(self.output, offset)):
                self.kill()
                raise RuntimeError(f"The server did not start:\n{self.output[offset:]}")
        self.sign_in_url = match[1]
        self.host, self.port = urlsplit(self.sign_in_url).netloc, urlsplit(self.sign_in_url).port
        self.origin = f"http://{self.host}"

    def stop(self) -> None:
        """Request a graceful shutdown and wait for it."""
        self.process.terminate()
        self.process.wait(TIMEOUT_SECONDS)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def output(self) -> str:
        """Everything written to stdout and stderr, across restarts."""
        return self.log_path.read_text(errors="replace")

    def measure_memory_megabytes(self) -> float:
        """Return the resident memory of the process and its descendants."""
        root_process = psutil.Process(self.process.pid)
        processes = [root_process, *root_process.children(recursive=True)]
        return sum(process.memory_info().rss for process in processes) / 1e6


def run_command(*arguments: object, environment: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Run `crawl` with `arguments` until it exits."""
    command = [*CRAWL_COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, env=build_environment(environment), capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )


def create_server(data_directory: Path, port: int = 0, environment: Mapping[str, str] | None = None) -> ServerProcess:
    """Return a context manager that runs Crawl on `data_directory`."""
    return ServerProcess(*CRAWL_COMMAND, "--data", data_directory, "--no-browser", port=port, environment=environment)
