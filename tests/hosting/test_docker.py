import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
import yaml

from tests.hosting.image import CHECKOUT_DIRECTORY, Image
from tests.support.gm_client import GmClient
from tests.support.server import wait_until
from tests.support.services import PostgreSQL, find_program


@pytest.fixture(scope="module")
def image():
    # Only their owner can enter pytest's temporary directories.
    with tempfile.TemporaryDirectory(prefix="crawl-image-") as directory:
        Path(directory).chmod(0o755)
        yield Image(Path(directory))


@contextmanager
def run_container(image, environment):
    """Yield the equivalent of `docker exec` once the server is healthy, and then stop it like `docker stop`."""

    def execute_command(*command):
        process = image.start_process(command, environment)
        return process.communicate(timeout=60)[0].strip(), process.returncode

    assert execute_command(*image.health_command)[1] == 1
    server = image.start_process(image.command, environment)
    try:
        wait_until(lambda: server.poll() is not None or execute_command(*image.health_command)[1] == 0)
        assert server.poll() is None, server.stdout.read()
        yield execute_command
        server.terminate()
        log = server.communicate(timeout=10)[0]
    finally:
        server.kill()
    assert server.returncode == 0
    assert "key=" not in log
    assert "Traceback" not in log


def write_note(sign_in_url):
    with GmClient(sign_in_url) as gm:
        gm.open_sample()
        gm.send_action("note.write", text="Persisted note", public=1)
        assert gm.get("/static/vendor/htmx/htmx.esm.min.js").status == 200
        return gm.console_path


# One test, because each pytest-xdist worker would build its own image.
def test_image_runs_on_its_volume_and_with_the_compose_settings(image):
    assert image.user_id != 0
    with run_container(image, {}) as execute_command:
        assert execute_command("python", "-c", "import pytest")[1] == 1
        console_path = write_note(execute_command("crawl", "link")[0])
    assert (image.volume_directory / "crawl.sqlite3").exists()
    with run_container(image, {}) as execute_command, GmClient(execute_command("crawl", "link")[0]) as gm:
        assert "Persisted note" in gm.get(console_path).text

    for path in image.volume_directory.glob("backups/*"):
        path.unlink()
    with PostgreSQL() as postgresql:
        variables = {"CRAWL_PUBLIC_URL": f"http://127.0.0.1:{image.port}", "POSTGRES_PASSWORD": postgresql.password}
        text = (CHECKOUT_DIRECTORY / "compose.yaml").read_text()
        text = re.sub(r"\$\{(\w+):\?[^}]*\}", lambda match: variables[match[1]], text)
        text = text.replace("@postgres:5432", f"@127.0.0.1:{postgresql.port}")
        services = yaml.safe_load(text.replace("redis://redis:6379", os.environ["CRAWL_TEST_REDIS"]))["services"]
        crawl, postgres = services["crawl"], services["postgres"]
        with psycopg.connect(postgresql.url, autocommit=True) as connection:
            connection.execute("CREATE DATABASE {POSTGRES_DB} OWNER {POSTGRES_USER}".format(**postgres["environment"]))
        _, program, *options = postgres["healthcheck"]["test"]
        subprocess.run([find_program(program), *options], env={"PGPORT": str(postgresql.port)}, check=True)
        assert set(crawl["depends_on"]) == set(services) - {"crawl"}
        assert crawl["volumes"] == [f"crawl:/{image.volume_directory.relative_to(image.root)}"]
        assert image.rewrite_text(*crawl["ports"]) == f"127.0.0.1:{image.port}:{image.port}"

        with run_container(image, crawl["environment"]) as execute_command:
            write_note(execute_command("crawl", "link")[0])

        with psycopg.connect(crawl["environment"]["DATABASE_URL"]) as connection:
            sql = "SELECT count(*) FROM campaigns_logentry WHERE event::text LIKE '%Persisted note%'"
            assert connection.execute(sql).fetchall() == [(1,)]
