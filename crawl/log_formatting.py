import logging
import re

from crawl.storage.failures import classify_failure

SECRET_PATTERN = re.compile(r"(/p/|[?&]key=)[^/&\s'\"]+")


class RedactingFormatter(logging.Formatter):
    """Redacts player codes and sign-in keys, and replaces the traceback of a storage failure by its advice."""

    def format(self, record: logging.LogRecord) -> str:
        failure = classify_failure(record.exc_info[1]) if record.exc_info else None
        return SECRET_PATTERN.sub(r"\1...", failure.format_message() if failure else super().format(record))
