"""The code that runs inside a worker process."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import django
import psutil
from django.conf import settings
from django.db import connections

from campaigns.services.jobs.context import JobContext, JobFunction, Progress

PROGRESS_INTERVAL_SECONDS = 0.05


class ProgressSender:
    """Sends progress to the parent process, omitting frequent updates within one stage."""

    pipe: Any = None

    def __init__(self) -> None:
        self.stage, self.send_time = "", 0.0

    def send_progress(self, progress: Progress) -> None:
        is_complete = 0 < progress.total_count == progress.completed_count
        if progress.stage != self.stage or is_complete or time.monotonic() - self.send_time > PROGRESS_INTERVAL_SECONDS:
            self.stage, self.send_time = progress.stage, time.monotonic()
            self.pipe.send(progress)


def initialize_worker(progress_pipe: Any, database_settings: dict[str, Any]) -> None:
    # Ctrl+C reaches the whole process group. The parent handles it and kills the worker.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    with suppress(psutil.AccessDenied):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process().nice(10)
    ProgressSender.pipe = progress_pipe
    settings.DATABASES["default"] = database_settings
    django.setup(set_prefix=False)


def exit_with_parent() -> None:
    parent_process = multiprocessing.parent_process()
    assert parent_process is not None
    parent_process.join()
    os._exit(1)


def call_job_function[T](function: JobFunction[T], arguments: tuple[Any, ...], directory: Path) -> T:
    # Temporary files go where the parent deletes them, because a killed worker cannot.
    tempfile.tempdir = str(directory)
    try:
        return function(JobContext(directory, ProgressSender().send_progress), *arguments)
    finally:
        connections.close_all()
