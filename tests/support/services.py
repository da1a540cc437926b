"""Private instances of PostgreSQL and Redis, each in a temporary directory on a free loopback port. POSIX only."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psycopg

from tests.support.server import wait_until


def find_program(name: str) -> str:
    """Search PATH, and then the directories in which Debian keeps nginx and PostgreSQL's programs."""
    directories = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    if path := shutil.which(name, path=os.pathsep.join(directories)):
        return path
    raise SystemExit(f"{name} is not installed. On Debian, `make services` installs it.")


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    user: str | None = None
    stop_signal = signal.SIGKILL

    def __enter__(self) -> Self:
        self.directory, self.port = Path(tempfile.mkdtemp(prefix="crawl-service-")), find_free_port()
        self.prepare_directory()
        self.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.stop()
        shutil.rmtree(self.directory)

    def prepare_directory(self) -> None:
        """Run once, before the first start."""

    def build_command(self) -> list[Any]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def start(self) -> None:
        log_path = self.directory / "output"
        with log_path.open("ab") as log_file:
            self.process = subprocess.Popen(
                self.build_command(), stdout=log_file, stderr=log_file, user=self.user, cwd=self.directory
            )
        with suppress(TimeoutError):
            wait_until(lambda: self.is_ready() or self.process.poll() is not None)
        if not self.is_ready():
            self.stop()
            raise RuntimeError(f"{type(self).__name__} did not start:\n{log_path.read_text()}")

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class PostgreSQL(Service):
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    stop_signal = signal.SIGQUIT  # Like a crash: no checkpoint, and recovery at the next start.

    def prepare_directory(self) -> None:
        if self.user:
            shutil.chown(self.directory, self.user)
        self.password = secrets.token_hex(8)
        (self.directory / "password").write_text(self.password)
        options = ["-Ddata", "-Ucrawl", "--auth=scram-sha-256", "--pwfile=password", "-EUTF8", "--no-locale", "-N"]
        command = [find_program("initdb"), *options]
        subprocess.run(command, user=self.user, cwd=self.directory, check=True, capture_output=True)

    def build_command(self) -> list[Any]:
        return [find_program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    @property
    def url(self) -> str:
        return f"postgres://crawl:{self.password}@127.0.0.1:{self.port}/postgres"

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis(Service):
    def build_command(self) -> list[Any]:
        return [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"


def create_hosted_environment(postgresql_url: str, redis_url: str) -> dict[str, str]:
    """Create an empty database, and return the environment variables that point a server at it."""
    database_name = f"crawl_{secrets.token_hex(6)}"
    with psycopg.connect(postgresql_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {database_name}")
    return {"DATABASE_URL": f"{postgresql_url.rpartition('/')[0]}/{database_name}", "REDIS_URL": redis_url}
