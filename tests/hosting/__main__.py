"""Runs the tests that use a database against private instances of PostgreSQL and Redis. Arguments go to pytest."""

import os
import subprocess
import sys

from tests.support.services import PostgreSQL, Redis

with PostgreSQL() as postgresql, Redis() as redis:
    environment = os.environ | {"CRAWL_TEST_POSTGRESQL": postgresql.url, "CRAWL_TEST_REDIS": redis.url}
    # --reuse-db skips dropping the test database, to which the request threads are still connected.
    command = [sys.executable, "-m", "pytest", "-p", "tests.hosting.selection", "--reuse-db", *sys.argv[1:]]
    exit_code = subprocess.call(command, env=environment)
sys.exit(exit_code)
