"""Minimal WebDriver clients for Debian's Firefox and WebKitGTK, which Playwright cannot drive."""

import json
import os
import re
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from itertools import count

from websockets.sync.client import connect

from tests.support.server import TIMEOUT_SECONDS, wait_until

ENTER_KEY = "\ue007"


@contextmanager
def run_process(command, log_path, environment=None):
    with log_path.open("wb") as log_file:
        process = subprocess.Popen(command, stdout=log_file, stderr=log_file, env=os.environ | (environment or {}))
    try:
        yield
    finally:
        process.terminate()
        process.wait(TIMEOUT_SECONDS)


def wait_for_log_match(log_path, pattern):
    return wait_until(lambda: re.search(pattern, log_path.read_text(errors="replace"), re.MULTILINE))[0]


def build_key_actions(text):
    actions = [{"type": action_type, "value": key} for key in text for action_type in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": actions}]


class FirefoxDriver:
    """Uses WebDriver BiDi, which Firefox serves itself: Debian has no geckodriver."""

    def __init__(self, stack, directory):
        log_path, self.command_ids = directory / "firefox.log", count(1)
        command = ["firefox-esr", "--headless", "--no-remote", "--profile", directory, "--remote-debugging-port=0"]
        stack.enter_context(run_process(command, log_path, {"HOME": str(directory)}))
        url = wait_for_log_match(log_path, r"ws://127\.0\.0\.1:\d+(?=\s)")
        self.connection = stack.enter_context(connect(f"{url}/session", proxy=None))
        self.send_command("session.new", capabilities={})
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **parameters):
        self.connection.send(json.dumps({"id": next(self.command_ids), "method": method, "params": parameters}))
        response = json.loads(self.connection.recv(TIMEOUT_SECONDS))
        assert response["type"] == "success", response
        return response["result"]

    def open_url(self, url):
        self.send_command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate_script(self, expression):
        """Return the value of `expression`, which must be a primitive or a promise of one."""
        target = {"context": self.context}
        result = self.send_command("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert result["type"] == "success", result
        return result["result"].get("value")

    def type_text(self, text):
        self.send_command("input.performActions", context=self.context, actions=build_key_actions(text))


class WebKitDriver:
    """Uses classic WebDriver. WebKitGTK has no headless mode, so each instance has an X server of its own."""

    def __init__(self, stack, directory):
        display_log_path = directory / "xvfb.log"
        stack.enter_context(run_process(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24"], display_log_path))
        display_number = wait_for_log_match(display_log_path, r"^\d+(?=\n)")
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        environment = {"DISPLAY": f":{display_number}", "HOME": str(directory)}
        stack.enter_context(
            run_process(["WebKitWebDriver", f"--port={self.port}"], directory / "webkit.log", environment)
        )
        wait_until(self.is_listening)
        self.session_path = "/session"
        self.session_path += f"/{self.send_command('', capabilities={})['sessionId']}"
        stack.callback(self.send_command, "", method="DELETE")

    def is_listening(self):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def send_command(self, path, method="POST", **parameters):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)
        try:
            connection.request(method, self.session_path + path, json.dumps(parameters))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def open_url(self, url):
        self.send_command("/url", url=url)

    def evaluate_script(self, expression):
        """Return the value of `expression`, which must be a primitive or a promise of one."""
        return self.send_command("/execute/sync", script=f"return {expression}", args=[])

    def type_text(self, text):
        self.send_command("/actions", actions=build_key_actions(text))


@contextmanager
def start_browser(driver_class, directory):
    """Yield a driver with its own profile in `directory`, and end its processes afterwards."""
    directory.mkdir()
    with ExitStack() as stack:
        yield driver_class(stack, directory)
