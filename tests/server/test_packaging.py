"""Installation away from the checkout. These tests use the package registries."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.gm_client import GmClient
from tests.support.server import ServerProcess

pytestmark = pytest.mark.full

CHECKOUT_DIRECTORY = Path(__file__).resolve().parents[2]
# `uv run` sets UV, which matters where uv is not on PATH.
UV_PATH = os.environ.get("UV") or shutil.which("uv")


def run_uv(*arguments, **environment):
    return subprocess.run([UV_PATH, "--quiet", *arguments], check=True, timeout=300, env=os.environ | environment)


@pytest.fixture
def source_directory(tmp_path):
    """A copy of the checkout without its ignored files, so that the build hook has to fetch the assets."""
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=CHECKOUT_DIRECTORY, text=True).splitlines():
        if (CHECKOUT_DIRECTORY / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT_DIRECTORY / name, tmp_path / "source" / name)
    return tmp_path / "source"


def install_wheel(wheel_path, environment_directory):
    """Return the `crawl` command of a new environment that has the wheel and shares this one's dependencies."""
    run_uv("venv", "--python", sys.executable, environment_directory)
    run_uv("pip", "install", "--python", environment_directory, "--no-deps", wheel_path)
    paths = sysconfig.get_paths("venv", {"base": environment_directory, "platbase": environment_directory})
    # Python does not process the .pth files of a directory added this way, so the checkout stays unreachable.
    shared_directories = {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}
    Path(paths["purelib"], "shared.pth").write_text("\n".join(shared_directories))
    return shutil.which("crawl", path=paths["scripts"])


def test_wheel_builds_and_plays_without_node_on_path(source_directory, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    directories = [directory for directory in os.get_exec_path() if not shutil.which("npm", path=directory)]
    monkeypatch.setenv("PATH", os.pathsep.join(directories))
    run_uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path, source_directory)
    [wheel_path] = tmp_path.glob("crawl_table-*.whl")
    command = install_wheel(wheel_path, tmp_path / "environment")
    with (
        ServerProcess(command, "--data", tmp_path / "data", "--no-browser", working_directory=tmp_path) as server,
        GmClient(server.sign_in_url) as gm,
    ):
        gm.open_sample()
        gm.send_action("note.write", text="From the wheel", public=1)
        pages = [gm.get(gm.console_path + path) for path in ("", "log/", "prep/", "rules/")] + [gm.get(gm.player_path)]
        assert {page.status for page in pages} == {200}
        assert "From the wheel" in pages[-1].text

        linked_paths = re.findall(r'(?:href|src)="(/static/[^"]+)"', "".join(page.text for page in pages))
        source_paths = (source_directory / "static").rglob("[!.]*.*")
        paths = {*linked_paths, *(f"/{path.relative_to(source_directory).as_posix()}" for path in source_paths)}
        assert "/static/vendor/htmx/htmx.esm.min.js" in paths
        assert {path: gm.get(path).status for path in paths} == dict.fromkeys(paths, 200)


@pytest.mark.parametrize("platform", ["x86_64-pc-windows-msvc", "x86_64-apple-darwin", "aarch64-apple-darwin"])
def test_locked_dependencies_have_wheels(platform, tmp_path):
    requirements_path = tmp_path / "requirements.txt"
    export_options = ["--frozen", "--no-dev", "--extra=hosted", "--no-emit-project", "--no-hashes"]
    run_uv("export", *export_options, "--project", CHECKOUT_DIRECTORY, "--output-file", requirements_path)
    options = [f"--python-platform={platform}", "--only-binary=:all:", "--output-file", tmp_path / "resolved.txt"]
    run_uv("pip", "compile", requirements_path, *options, MACOSX_DEPLOYMENT_TARGET="14.0")
    assert "daphne==" in (tmp_path / "resolved.txt").read_text()
