import io
import os
import subprocess
import sys
import tempfile
import threading
from datetime import timedelta

import psutil
import pytest
from django.core.files.base import ContentFile
from django.core.management.base import OutputWrapper
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from campaigns.models import User
from campaigns.models.jobs import Job
from campaigns.services.jobs import JobError, JobLimits, Progress, background, pool, run_job, start_job, terminal
from tests.support.server import wait_until

HTMX_HEADERS = {"HX-Request": "true"}


def get_process_id(job):
    job.report_progress("Counting", 1, 1)
    return os.getpid()


def raise_error(job, error):
    raise error


def block_forever(job, megabytes=0):
    tempfile.mkstemp()
    allocation = b"x" * (megabytes * 1_000_000)
    job.report_progress(str(os.getpid()), 1, 2 + len(allocation))
    threading.Event().wait()


def block_in_transaction(job):
    with transaction.atomic():
        User.objects.create(username="uncommitted")
        block_forever(job)


def crash_process(job):
    os._exit(1)


def convert_upload(job):
    job.create_download_path("Résumé.txt").write_text((job.directory / "source").read_text().upper())
    return {"user_count": User.objects.count()}


@pytest.fixture
def host(client, db):
    client.force_login(User.get_host())
    return User.get_host()


def wait_for_job(job):
    return wait_until(lambda: Job.objects.exclude(status__in=Job.ACTIVE_STATUSES).filter(pk=job.pk).first())


def has_exited(process_id):
    try:
        return psutil.Process(process_id).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_worker_is_reused_after_an_exception_and_exits_when_idle(real_worker, monkeypatch):
    updates = []
    process_id = run_job(get_process_id, on_progress=updates.append)
    assert process_id != os.getpid()
    assert updates == [Progress("Counting", 1, 1)]
    with pytest.raises(KeyError, match="missing"):
        run_job(raise_error, KeyError("missing"))
    monkeypatch.setattr(pool, "IDLE_TIMEOUT_SECONDS", 0)
    assert run_job(get_process_id) == process_id
    wait_until(lambda: has_exited(process_id))


@pytest.mark.parametrize(
    ("arguments", "limits", "expected_message"),
    [
        ([block_forever], JobLimits(timeout_seconds=0.1), "time limit of 0.1 seconds"),
        ([block_forever, 200], JobLimits(memory_megabytes=180), "memory limit of 180 MB"),
        ([crash_process], JobLimits(), "exited unexpectedly"),
    ],
)
def test_stopped_job_reports_the_cause_and_leaves_no_files(real_worker, arguments, limits, expected_message):
    existing_paths = set(pool.get_jobs_directory().iterdir())
    with pytest.raises(JobError, match=expected_message):
        run_job(*arguments, limits=limits)
    assert set(pool.get_jobs_directory().iterdir()) == existing_paths


def test_background_job_produces_a_download_for_its_owner_only(real_worker, transactional_db, client, host):
    job = start_job(host, convert_upload, title="Converting", uploads={"source": ContentFile(b"text")})
    assert wait_for_job(job).result == {"user_count": 1}
    download_url = reverse("job_download", args=[job.pk])
    assert download_url in client.get(reverse("job", args=[job.pk])).text
    assert client.get(download_url).getvalue() == b"TEXT"
    client.force_login(User.objects.create(username="other"))
    assert client.get(download_url).status_code == 404
    assert client.get(reverse("job", args=[job.pk])).status_code == 404
    assert client.post(reverse("cancel_job", args=[job.pk])).status_code == 404


def test_cancellation_kills_the_worker_and_rolls_back(real_worker, transactional_db, client, host):
    cleanup = threading.Event()
    job = start_job(host, block_in_transaction, title="Blocking", on_failure=cleanup.set)
    wait_until(lambda: "1 of 2" in client.get(reverse("job", args=[job.pk]), headers=HTMX_HEADERS).text)
    process_id = int(background.local_supervisors[job.pk].progress.stage)
    assert "Cancelled" in client.post(reverse("cancel_job", args=[job.pk]), follow=True).text
    assert has_exited(process_id)
    assert cleanup.is_set()
    assert not background.get_job_directory(job.pk).exists()
    assert not User.objects.filter(username="uncommitted").exists()


def test_another_server_process_sees_progress_and_can_cancel(real_worker, transactional_db, host):
    job = start_job(host, block_forever, title="Blocking")
    process_id = int(wait_until(lambda: Job.objects.get(pk=job.pk).stage))
    supervisor = background.local_supervisors[job.pk]
    Job.objects.update(status=Job.Status.CANCELLED)
    assert supervisor.completion.wait(30)
    assert has_exited(process_id)


def test_worker_exits_when_its_parent_is_killed(tmp_path, settings):
    script = (
        "import django; django.setup(); from tests.services.test_jobs import *; "
        "run_job(block_forever, on_progress=lambda progress: print(progress.stage, flush=True))"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "crawl.settings", "CRAWL_DATA": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment) as parent:
        process_id = int(parent.stdout.readline())
        parent.kill()
    assert wait_until(lambda: has_exited(process_id))
    settings.DATA_DIRECTORY = tmp_path
    running_directory = tmp_path / "jobs" / f"process-{os.getpid()}-running"
    running_directory.mkdir()
    assert len(list(pool.get_jobs_directory().iterdir())) == 2
    pool.delete_orphaned_directories()
    assert list(pool.get_jobs_directory().iterdir()) == [running_directory]


@pytest.mark.parametrize(
    ("error", "expected_message"),
    [(JobError("Row <3> is invalid."), "Row &lt;3&gt; is invalid."), (KeyError("internal"), "The job failed.")],
)
def test_page_shows_only_messages_written_for_the_user(client, host, error, expected_message):
    job = start_job(host, raise_error, error, title="Failing")
    page = client.get(reverse("job", args=[job.pk])).text
    assert expected_message in page
    assert "internal" not in page


def test_successful_job_redirects_to_its_result(client, host):
    job = start_job(host, get_process_id, title="Counting", result_url="/next/", on_success=lambda result: "stored")
    assert client.get(reverse("job", args=[job.pk]), headers=HTMX_HEADERS)["HX-Redirect"] == f"/next/?job={job.pk}"
    assert Job.objects.get().result == "stored"


def test_job_without_a_heartbeat_is_reported_as_interrupted(client, host):
    Job.objects.create(id="stale", owner=host, updated_at=timezone.now() - timedelta(minutes=2))
    assert "interrupted" in client.get(reverse("job", args=["stale"])).text


def test_expired_jobs_and_their_files_are_deleted(host, monkeypatch):
    job = start_job(host, get_process_id, title="Counting")
    monkeypatch.setattr(background, "RETENTION", timedelta(seconds=-1))
    background.delete_expired_jobs()
    assert not Job.objects.exists()
    assert not background.get_job_directory(job.pk).exists()


def test_terminal_progress_is_printed_by_line_outside_a_terminal(monkeypatch):
    monkeypatch.setattr(terminal, "PRINT_INTERVAL_SECONDS", -1)
    output = io.StringIO()
    print_progress = terminal.create_progress_printer(OutputWrapper(output))
    print_progress(Progress("Reading"))
    print_progress(Progress("Writing rows", 1000, 2000))
    assert output.getvalue() == "Reading\nWriting rows: 1,000 of 2,000\n"
