import os

# Every test in this package needs PostgreSQL and Redis, which `make test-hosted` starts.
collect_ignore_glob = [] if "CRAWL_TEST_POSTGRESQL" in os.environ else ["test_*.py"]
