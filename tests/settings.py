"""Crawl's settings on a temporary data directory. `make test-hosted` sets CRAWL_TEST_POSTGRESQL."""

import atexit
import multiprocessing
import os
import shutil
import tempfile

from crawl.environment import parse_database_url
from tests.support.server import HOSTING_VARIABLES

# A job's worker inherits the directory of the test process.
if not multiprocessing.parent_process():
    os.environ["CRAWL_DATA"] = tempfile.mkdtemp(prefix="crawl-tests-")
    atexit.register(shutil.rmtree, os.environ["CRAWL_DATA"], ignore_errors=True)
# Tests must never reach a real database that the environment names.
for name in HOSTING_VARIABLES:
    os.environ.pop(name, None)

from crawl.settings import *  # noqa: E402, F403
from crawl.settings import DATA_DIRECTORY, DATABASES  # noqa: E402

if url := os.environ.get("CRAWL_TEST_POSTGRESQL"):
    DATABASES["default"] = parse_database_url(url)
else:
    # A file, so that a worker process can open the test database.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIRECTORY / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
