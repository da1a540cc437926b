"""Jobs that outlive their request. A thread supervises each one and copies its state to a `Job` row."""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.models.jobs import Job
from campaigns.services.jobs import pool
from campaigns.services.jobs.context import JobCancelledError, JobError, JobFunction, JobLimits, Progress

SYNC_INTERVAL_SECONDS = 0.3
HEARTBEAT_INTERVAL_SECONDS = 10
HEARTBEAT_TIMEOUT = timedelta(seconds=60)
RETENTION = timedelta(days=1)
INTERRUPTED_MESSAGE = "The job was interrupted because Crawl stopped. Start it again."
UNEXPECTED_ERROR_MESSAGE = "The job failed. The terminal where Crawl runs shows the cause."

logger = logging.getLogger(__name__)
# One worker is left for `run_job`, whose caller is waiting.
background_slots = threading.Semaphore(pool.MAX_WORKER_COUNT - 1)
local_supervisors: dict[str, Supervisor] = {}


@dataclass
class Supervisor:
    job_id: str
    function: JobFunction[Any]
    arguments: tuple[Any, ...]
    limits: JobLimits
    on_success: Callable[[Any], Any] | None
    on_failure: Callable[[], None] | None
    progress: Progress | None = None  # None while the job is queued.
    cancellation: threading.Event = field(default_factory=threading.Event)
    completion: threading.Event = field(default_factory=threading.Event)

    def schedule_job(self) -> None:
        transaction.on_commit(lambda: threading.Thread(target=self.run_thread, daemon=True).start())

    def run_thread(self) -> None:
        local_supervisors[self.job_id] = self
        # A separate thread, so that the limits are enforced while a write waits for the worker's transaction.
        threading.Thread(target=self.sync_row, daemon=True).start()
        try:
            self.execute_job()
        finally:
            del local_supervisors[self.job_id]
            self.completion.set()
            connection.close()

    def execute_job(self) -> None:
        job_row, directory = Job.objects.filter(pk=self.job_id), get_job_directory(self.job_id)
        try:
            with pool.acquire_slot(background_slots, self.cancellation):
                self.progress = Progress()
                result = pool.execute_in_worker(
                    self.function, self.arguments, directory, self.limits, self.set_progress, self.cancellation
                )
            # A job that completes despite a late cancellation has had its effect, and is reported as successful.
            job_row.update(status=Job.Status.SUCCEEDED, result=self.on_success(result) if self.on_success else result)
        except Exception as error:
            if not isinstance(error, JobError):
                logger.exception("Job %s failed.", self.job_id)
            shutil.rmtree(directory, ignore_errors=True)
            if self.on_failure:
                self.on_failure()
            job_row.update(
                status=Job.Status.CANCELLED if isinstance(error, JobCancelledError) else Job.Status.FAILED,
                error_message=str(error) if isinstance(error, JobError) else UNEXPECTED_ERROR_MESSAGE,
            )

    def set_progress(self, progress: Progress) -> None:
        self.progress = progress

    def sync_row(self) -> None:
        """Write progress and a heartbeat, and pick up a cancellation from another server process."""
        saved_progress, save_time = None, time.monotonic()
        with closing(connection):
            while not self.completion.wait(SYNC_INTERVAL_SECONDS):
                with suppress(Error):  # Retried in the next iteration.
                    job_row, progress = filter_active_jobs().filter(pk=self.job_id), self.progress
                    if not job_row.exists():
                        self.cancellation.set()
                    elif progress != saved_progress or time.monotonic() - save_time > HEARTBEAT_INTERVAL_SECONDS:
                        values = {"status": Job.Status.RUNNING, **progress._asdict()} if progress else {}
                        job_row.update(updated_at=timezone.now(), **values)
                        saved_progress, save_time = progress, time.monotonic()


def get_job_directory(job_id: str) -> Path:
    return pool.get_jobs_directory() / job_id


def filter_active_jobs() -> QuerySet[Job]:
    return Job.objects.filter(status__in=Job.ACTIVE_STATUSES)


def start_job(
    owner: Any,
    function: JobFunction[Any],
    *arguments: Any,
    title: str,
    uploads: Mapping[str, File[Any]] | None = None,
    result_url: str = "",
    return_url: str = "",
    limits: JobLimits = pool.DEFAULT_LIMITS,
    on_success: Callable[[Any], Any] | None = None,
    on_failure: Callable[[], None] | None = None,
) -> Job:
    """Call `function` in a worker after the current transaction commits.

    `uploads` are copied into the job's directory under their keys. `on_success` and `on_failure` run in this process,
    where they can broadcast. The return value of `on_success`, or else of `function`, is stored as JSON in
    `Job.result`. On success the job's page redirects to `result_url` with a `job` query parameter.
    """
    delete_expired_jobs()
    job = Job(id=uuid4().hex, owner_id=owner.pk, title=title, result_url=result_url, return_url=return_url)
    directory = get_job_directory(job.pk)
    directory.mkdir()
    for file_name, upload in (uploads or {}).items():
        with (directory / file_name).open("wb") as file:
            file.writelines(upload.chunks())
    job.save(force_insert=True)
    Supervisor(job.pk, function, arguments, limits, on_success, on_failure).schedule_job()
    return job


def cancel_job(job: Job) -> None:
    if supervisor := local_supervisors.get(job.pk):
        supervisor.cancellation.set()
        supervisor.completion.wait(timeout=5)
    else:
        filter_active_jobs().filter(pk=job.pk).update(status=Job.Status.CANCELLED)


def refresh_job(job: Job) -> None:
    """Apply this process's latest progress to `job`, or fail it if its supervisor has stopped sending heartbeats."""
    if supervisor := local_supervisors.get(job.pk):
        job.stage, job.completed_count, job.total_count = supervisor.progress or Progress()
    elif job.is_active and job.updated_at < timezone.now() - HEARTBEAT_TIMEOUT:
        fail_interrupted_jobs(filter_active_jobs().filter(pk=job.pk))
        job.refresh_from_db()


def fail_interrupted_jobs(jobs: QuerySet[Job]) -> None:
    for job_id in list(jobs.values_list("pk", flat=True)):
        shutil.rmtree(get_job_directory(job_id), ignore_errors=True)
        jobs.filter(pk=job_id).update(status=Job.Status.FAILED, error_message=INTERRUPTED_MESSAGE)


def delete_expired_jobs() -> None:
    expiry_time = timezone.now() - RETENTION
    Job.objects.filter(updated_at__lt=expiry_time).delete()
    for directory in pool.get_jobs_directory().iterdir():
        with suppress(FileNotFoundError):
            if directory.stat().st_mtime < expiry_time.timestamp():
                shutil.rmtree(directory, ignore_errors=True)
