"""Executes the Dockerfile without a Docker engine, in a temporary directory and a clean environment.

Only the paths, the port and the listening address are rewritten. An unknown instruction fails the test.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

from tests.support.services import find_free_port

CHECKOUT_DIRECTORY = Path(__file__).parents[2]
PYTHON_PATH = Path(sys.executable).resolve()
IS_ROOT = os.geteuid() == 0
# The variables with which this machine reaches its package registries. The build gets them, and the container does not.
REGISTRY_VARIABLE_PATTERN = re.compile(
    r"HOME|(PIP|NPM_CONFIG|SSL_CERT)_.*|NODE_EXTRA_CA_CERTS|UV_(INDEX|DEFAULT|NATIVE|SYSTEM).*|.*_PROXY", re.IGNORECASE
)


def is_docker_ignored(path):
    is_ignored = False
    for line in (CHECKOUT_DIRECTORY / ".dockerignore").read_text().split():
        pattern = line.removeprefix("!")
        if fnmatch(path.as_posix(), pattern) and ("/" in pattern or len(path.parts) == 1):
            is_ignored = pattern == line
    return is_ignored


def list_ignored_names(directory, names):
    return [name for name in names if is_docker_ignored(Path(directory, name).relative_to(CHECKOUT_DIRECTORY))]


class Image:
    def __init__(self, directory):
        self.root, self.stage_name, self.port = directory / "root", None, find_free_port()
        self.base_directory = directory / "python"  # Stands in for the base image: a bare Python with pip.
        uv_path = os.environ.get("UV", "uv")
        subprocess.run([uv_path, "venv", "-q", "--seed", "-p", PYTHON_PATH, self.base_directory], check=True)
        for line in filter(None, (CHECKOUT_DIRECTORY / "Dockerfile").read_text().splitlines()):
            instruction, _, argument = self.rewrite_text(line).partition(" ")
            getattr(self, f"execute_{instruction.lower()}")(argument)

    def rewrite_text(self, text):
        text = re.sub(r"(?<=[ =])/(src|opt|data)\b", rf"{self.root}/\1", text)
        return text.replace("8420", str(self.port)).replace("0.0.0.0", "127.0.0.1")

    def execute_from(self, image):
        assert image.startswith(f"python:{sys.version_info.major}.{sys.version_info.minor}-")
        if self.stage_name:
            self.root.rename(self.root.with_name(self.stage_name))
        self.root.mkdir()
        self.stage_name, self.working_directory = image.split()[-1], self.root
        self.environment = {"PATH": f"{self.base_directory}/bin:/usr/bin:/bin"}

    def execute_workdir(self, path):
        self.working_directory = Path(path)
        self.working_directory.mkdir()

    def execute_copy(self, paths):
        if paths == ". .":
            shutil.copytree(CHECKOUT_DIRECTORY, self.working_directory, ignore=list_ignored_names, dirs_exist_ok=True)
        else:
            stage_name, source, target = paths.removeprefix("--from=").split()
            Path(target).parent.mkdir()
            (self.root.with_name(stage_name) / Path(source).relative_to(self.root)).rename(target)

    def execute_run(self, command):
        if not IS_ROOT:
            command = re.sub(r" -[og] \d+", "", command)  # Only root can change an owner.
        variables = {name: value for name, value in os.environ.items() if REGISTRY_VARIABLE_PATTERN.fullmatch(name)}
        environment = variables | self.environment
        subprocess.run(command, shell=True, cwd=self.working_directory, env=environment, check=True, timeout=300)

    def execute_env(self, pairs):
        self.environment |= dict(pair.split("=") for pair in pairs.replace("$PATH", self.environment["PATH"]).split())

    def execute_user(self, ids):
        self.user_id, self.group_id = map(int, ids.split(":"))

    def execute_volume(self, path):
        self.volume_directory = Path(path)

    def execute_expose(self, port):
        assert int(port) == self.port

    def execute_healthcheck(self, command):
        self.health_command = json.loads(command.removeprefix("CMD"))

    def execute_cmd(self, command):
        self.command = json.loads(command)

    def start_process(self, command, environment):
        """Switch to the image's user if that user can read the Python installation, which may be in root's home."""
        is_python_public = all(path.stat().st_mode & 0o001 for path in PYTHON_PATH.parents)
        identity = {"user": self.user_id, "group": self.group_id} if IS_ROOT and is_python_public else {}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        environment = self.environment | environment
        return subprocess.Popen(command, cwd=self.working_directory, env=environment, **identity, **output)
