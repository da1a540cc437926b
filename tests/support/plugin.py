"""Fixtures that choose where jobs and servers run. pyproject.toml loads this module as a pytest plugin."""

import os
import pickle

import pytest

from campaigns.services.jobs.context import JobContext
lazy from tests.support.services import create_hosted_environment


def execute_inline(function, arguments, directory, limits, on_progress, cancellation):
    function, arguments = pickle.loads(pickle.dumps((function, arguments)))
    return pickle.loads(pickle.dumps(function(JobContext(directory, on_progress), *arguments)))


@pytest.fixture(autouse=True)
def inline_jobs(request, monkeypatch):
    """Run jobs synchronously in the test's process, where its uncommitted rows are visible."""
    if "real_worker" not in request.fixturenames:
        monkeypatch.setattr("campaigns.services.jobs.pool.execute_in_worker", execute_inline)
        monkeypatch.setattr(
            "campaigns.services.jobs.background.Supervisor.schedule_job", lambda supervisor: supervisor.execute_job()
        )


@pytest.fixture
def real_worker():
    """Use real worker processes. A job that reads the database also needs `transactional_db`."""


@pytest.fixture(scope="session")
def create_server_environment():
    """A function that returns the environment for a new server: empty, except under `make test-hosted`."""
    if "CRAWL_TEST_POSTGRESQL" not in os.environ:
        return dict
    return lambda: create_hosted_environment(os.environ["CRAWL_TEST_POSTGRESQL"], os.environ["CRAWL_TEST_REDIS"])
