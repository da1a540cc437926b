"""Long work in a worker process, with progress, cancellation, and limits on time and memory.

A job function is a module-level function `(job: JobContext, *arguments)`, whose arguments and result can be pickled.
`run_job` blocks until it returns. `start_job` returns a `Job` row at once, for a page to poll.
"""

# Lazy, because a worker imports this package before Django is set up.
from campaigns.services.jobs.context import JobContext, JobError, JobLimits, Progress
lazy from campaigns.services.jobs.background import get_job_directory, start_job
lazy from campaigns.services.jobs.pool import run_job
lazy from campaigns.services.jobs.terminal import create_progress_printer

__all__ = [
    "JobContext",
    "JobError",
    "JobLimits",
    "Progress",
    "create_progress_printer",
    "get_job_directory",
    "run_job",
    "start_job",
]
