"""Worker processes: started on first use, reused while warm, and killed on cancellation or at a limit."""

import multiprocessing
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db import connection
lazy import psutil

from campaigns.services.jobs.context import JobCancelledError, JobError, JobFunction, JobLimits, Progress
from campaigns.services.jobs.worker import call_job_function, initialize_worker

MAX_WORKER_COUNT = 3
IDLE_TIMEOUT_SECONDS = 120
# A worker that has grown beyond this is not reused, so that its memory returns to the system.
MAX_IDLE_MEGABYTES = 400
POLL_INTERVAL_SECONDS = 0.05
KILL_TIMEOUT_SECONDS = 5
DEFAULT_LIMITS = JobLimits()

type ProgressCallback = Callable[[Progress], None]

worker_slots = threading.Semaphore(MAX_WORKER_COUNT)
pool_lock = threading.Lock()
idle_timers: dict[Worker, threading.Timer] = {}
busy_workers: set[Worker] = set()


class Worker:
    """An executor with one process, so that killing it affects one job."""

    def __init__(self) -> None:
        # Forking a process that has threads and database connections is unsafe.
        context = multiprocessing.get_context("spawn")
        self.progress_pipe, sending_pipe = context.Pipe(duplex=False)
        self.executor = ProcessPoolExecutor(1, context, initialize_worker, (sending_pipe, connection.settings_dict))
        self.process_id = self.executor.submit(os.getpid)

    def get_process(self) -> psutil.Process | None:
        """Return None if the process is starting or has exited."""
        if self.process_id.done():
            with suppress(psutil.NoSuchProcess, BrokenProcessPool, CancelledError):
                return psutil.Process(self.process_id.result())
        return None

    def measure_megabytes(self) -> float:
        with suppress(psutil.NoSuchProcess):
            if process := self.get_process():
                return process.memory_info().rss / 1e6
        return 0

    def supervise_job[T](
        self, future: Future[T], limits: JobLimits, on_progress: ProgressCallback, cancellation: threading.Event
    ) -> T:
        deadline = time.monotonic() + limits.timeout_seconds
        while True:
            is_done = bool(wait([future], POLL_INTERVAL_SECONDS).done)
            with suppress(EOFError, BrokenPipeError):
                while self.progress_pipe.poll():
                    on_progress(self.progress_pipe.recv())
            if is_done:
                return future.result()
            raise_if_cancelled(cancellation)
            if time.monotonic() > deadline:
                raise JobError(f"The job was stopped at its time limit of {limits.timeout_seconds:g} seconds.")
            if self.measure_megabytes() > limits.memory_megabytes:
                raise JobError(f"The job was stopped at its memory limit of {limits.memory_megabytes:,} MB.")

    def kill_process(self) -> None:
        """Return after the process has exited, and so has released its files and database locks."""
        self.executor.kill_workers()
        deadline = time.monotonic() + KILL_TIMEOUT_SECONDS
        # The executor's own thread reaps the process.
        while self.get_process() and time.monotonic() < deadline:
            time.sleep(0.005)


def raise_if_cancelled(cancellation: threading.Event) -> None:
    if cancellation.is_set():
        raise JobCancelledError("The job was cancelled.")


@contextmanager
def acquire_slot(slots: threading.Semaphore, cancellation: threading.Event) -> Iterator[None]:
    while not slots.acquire(timeout=POLL_INTERVAL_SECONDS):
        raise_if_cancelled(cancellation)
    try:
        yield
    finally:
        slots.release()


def acquire_worker() -> Worker:
    with pool_lock:
        while idle_timers:
            worker, timer = idle_timers.popitem()
            timer.cancel()
            if worker.measure_megabytes():
                break
        else:
            worker = Worker()
        busy_workers.add(worker)
        return worker


def release_worker(worker: Worker, is_reusable: bool, idle_timeout_seconds: float) -> None:
    with pool_lock:
        busy_workers.discard(worker)
        if is_reusable and 0 < worker.measure_megabytes() < MAX_IDLE_MEGABYTES:
            timer = idle_timers[worker] = threading.Timer(idle_timeout_seconds, retire_worker, [worker])
            timer.daemon = True
            timer.start()
            return
    worker.kill_process()


def retire_worker(worker: Worker) -> None:
    with pool_lock:
        if idle_timers.pop(worker, None):
            worker.executor.shutdown(wait=False)


def stop_workers() -> None:
    """Kill all workers. Otherwise the interpreter would wait for running jobs when it exits."""
    with pool_lock:
        for worker in [*busy_workers, *idle_timers]:
            worker.kill_process()
        idle_timers.clear()


def execute_in_worker[T](
    function: JobFunction[T],
    arguments: tuple[Any, ...],
    directory: Path,
    limits: JobLimits,
    on_progress: ProgressCallback,
    cancellation: threading.Event,
) -> T:
    with acquire_slot(worker_slots, cancellation):
        worker, future = acquire_worker(), None
        try:
            future = worker.executor.submit(call_job_function, function, arguments, directory)
            return worker.supervise_job(future, limits, on_progress, cancellation)
        except BrokenProcessPool:
            raise JobError("The job was interrupted: its process exited unexpectedly.") from None
        except MemoryError:
            raise JobError("The job ran out of memory.") from None
        finally:
            is_reusable = future is not None and future.done()
            release_worker(worker, is_reusable, limits.idle_timeout_seconds or IDLE_TIMEOUT_SECONDS)


def get_jobs_directory() -> Path:
    directory = Path(settings.DATA_DIRECTORY) / "jobs"
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory


def delete_orphaned_directories() -> None:
    """Delete the directories of `run_job` calls whose process was killed. Process ids must be those of this machine."""
    for directory in get_jobs_directory().glob("process-*"):
        if not psutil.pid_exists(int(directory.name.split("-")[1])):
            shutil.rmtree(directory, ignore_errors=True)


def run_job[T](
    function: JobFunction[T],
    *arguments: Any,
    limits: JobLimits = DEFAULT_LIMITS,
    on_progress: ProgressCallback = lambda progress: None,
) -> T:
    """Call `function` in a worker, and return its result or raise its exception. Ctrl+C kills the worker."""
    with TemporaryDirectory(
        prefix=f"process-{os.getpid()}-", dir=get_jobs_directory(), ignore_cleanup_errors=True
    ) as directory:
        return execute_in_worker(function, arguments, Path(directory), limits, on_progress, threading.Event())
