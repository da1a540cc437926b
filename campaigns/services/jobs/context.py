"""The types that job functions and their callers share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Concatenate, NamedTuple

DOWNLOAD_DIRECTORY_NAME = "download"


class JobError(Exception):
    """A failure whose message is written for the user."""


class JobCancelledError(JobError):
    pass


class Progress(NamedTuple):
    stage: str = ""
    completed_count: int = 0
    total_count: int = 0  # 0 if unknown.


@dataclass(frozen=True)
class JobLimits:
    timeout_seconds: float = 600
    memory_megabytes: int = 2000
    idle_timeout_seconds: float = 0  # keeps the worker warm for longer than the default after this job


@dataclass(frozen=True)
class JobContext:
    directory: Path  # Holds the uploads and the output. It is deleted for the job, even after a kill.
    on_progress: Callable[[Progress], None]

    def report_progress(self, stage: str, completed_count: int = 0, total_count: int = 0) -> None:
        self.on_progress(Progress(stage, completed_count, total_count))

    def create_download_path(self, file_name: str) -> Path:
        """Return the path for the one file that the job's page offers as a download named `file_name`."""
        download_directory = self.directory / DOWNLOAD_DIRECTORY_NAME
        download_directory.mkdir(exist_ok=True)
        return download_directory / Path(file_name).name


type JobFunction[T] = Callable[Concatenate[JobContext, ...], T]
