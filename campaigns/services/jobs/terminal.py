import time
from collections.abc import Callable

from django.core.management.base import OutputWrapper

from campaigns.services.jobs.context import Progress

PRINT_INTERVAL_SECONDS = 0.5


def create_progress_printer(stream: OutputWrapper) -> Callable[[Progress], None]:
    """Return an `on_progress` callback. On a terminal it rewrites one line for each stage."""
    open_stage, print_time = "", time.monotonic()

    def print_progress(progress: Progress) -> None:
        nonlocal open_stage, print_time
        stage, completed_count, total_count = progress
        is_complete = completed_count >= total_count
        if (is_complete and stage == open_stage) or time.monotonic() - print_time > PRINT_INTERVAL_SECONDS:
            text = f"{stage}: {completed_count:,} of {total_count:,}" if total_count else stage
            is_rewritten = stream.isatty() and not is_complete
            stream.write(text.ljust(60 if stream.isatty() else 0), str, ending="\r" if is_rewritten else "\n")
            stream.flush()
            open_stage, print_time = "" if is_complete else stage, time.monotonic()

    return print_progress
