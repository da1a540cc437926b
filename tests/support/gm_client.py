"""A GM without a browser: signs in to a real server, opens the sample adventure and sends the console's actions."""

import json
import re
from urllib.parse import urlsplit
from uuid import uuid4

from bs4 import BeautifulSoup

from tests.support.http_client import HttpClient, Response, WebSocketClient

STATE_PATTERN = re.compile(r'data-revision="(\d+)" data-digests="([^"]*)"')
PLAYER_PATH_PATTERN = re.compile(r"/p/\w+")


def find_match(pattern: re.Pattern[str], html: str) -> re.Match[str]:
    if match := pattern.search(html):
        return match
    raise LookupError(f"Nothing matches {pattern.pattern} in:\n{html[-2000:]}")


class GmClient(HttpClient):
    def __init__(self, sign_in_url: str) -> None:
        super().__init__(urlsplit(sign_in_url).netloc)
        self.client_id = uuid4().hex
        self.sign_in(sign_in_url)

    def open_sample(self) -> None:
        self.open_console(self.post("/sample/").headers["Location"])

    def open_console(self, path: str) -> None:
        self.console_path = path
        self.update_state(self.get(path))
        self.player_path = f"{find_match(PLAYER_PATH_PATTERN, self.html)[0]}/"

    def update_state(self, response: Response) -> None:
        self.html, match = response.text, find_match(STATE_PATTERN, response.text)
        self.revision, self.panel_digests = int(match[1]), match[2]

    def build_action(self, action_name: str, /, **parameters: object) -> bytes:
        """Build the request that the page would send now. Send it, and then call `read_action_response`."""
        envelope = {"request_id": uuid4().hex, "client_id": self.client_id, "base_revision": self.revision}
        headers = {"HX-Request": "true", "Crawl-Panel-Digests": self.panel_digests}
        return self.build_post(f"{self.console_path}actions/{action_name}/", parameters | envelope, headers)

    def read_action_response(self) -> Response:
        response = self.read_response()
        if response.status != 200:
            raise RuntimeError(f"An action got status {response.status}, expected 200:\n{response.text[-1000:]}")
        self.update_state(response)
        return response

    def send_action(self, action_name: str, /, **parameters: object) -> Response:
        self.send_bytes(self.build_action(action_name, **parameters))
        return self.read_action_response()

    def list_offered_actions(self) -> list[tuple[str, dict[str, object]]]:
        """Return the name and parameters of each action button in the latest response."""
        buttons = BeautifulSoup(self.html, "html.parser").select("button[hx-post^='actions/']")
        return [(str(tag["hx-post"]).split("/")[1], json.loads(str(tag.get("hx-vals", "{}")))) for tag in buttons]

    def replace_player_link(self) -> None:
        self.post(f"{self.console_path}link/")
        self.open_console(self.console_path)

    def open_player_socket(self) -> WebSocketClient:
        return WebSocketClient(self.host, f"{self.player_path}live")

    def open_console_socket(self, **headers: str) -> WebSocketClient:
        return WebSocketClient(self.host, f"{self.console_path}live", {"Cookie": self.cookie_header, **headers})
