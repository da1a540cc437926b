"""The sample adventure on a real server, in which the party walks to and fro between two rooms."""

import re
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

from tests.support.gm_client import PLAYER_PATH_PATTERN, GmClient, find_match
from tests.support.http_client import HttpClient
from tests.support.server import ServerProcess, create_server

ROOM_NAMES = ("The Long Counter", "The Boot Hall")


def find_room_id(console_html: str, room_name: str) -> str:
    """Return the id of an adjacent room, from the button that leads to it."""
    pattern = rf"room\.go/[^>]*?\b([0-9a-f]{{32}})\b(?:(?!</button>).)*{room_name}"
    return find_match(re.compile(pattern, re.DOTALL), console_html)[1]


class SampleGame:
    name = "Crawl"
    undo_selector = "[hx-post='actions/history.undo/']"

    def __init__(self, stack: ExitStack) -> None:
        self.server = stack.enter_context(create_server(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        self.client = stack.enter_context(GmClient(self.server.sign_in_url))
        self.client.open_sample()
        self.client.send_action("explore.roll", **{"dice.explore": "6 6"})
        self.console_path, self.player_path = self.client.console_path, self.client.player_path
        self.room_ids: dict[str, str] = {}

    def get_room_id(self, room_name: str) -> str:
        if room_name not in self.room_ids:
            self.room_ids[room_name] = find_room_id(self.client.get(self.console_path).text, room_name)
        return self.room_ids[room_name]

    def get_move_selector(self, room_name: str) -> str:
        return f"button[hx-post='actions/room.go/'][hx-vals*='{self.get_room_id(room_name)}']"

    def build_move(self, room_name: str) -> bytes:
        # The override waives the last room's complications, so that every move is accepted and rolls.
        return self.client.build_action("room.go", room_id=self.get_room_id(room_name), override=1)

    def read_response(self) -> None:
        self.client.read_action_response()


class BaselineGame:
    """The same game on release 0.1.0, whose `crawl` executable is `command`, for comparison in one run."""

    name = "0.1.0"
    undo_selector = "[data-do=undo]"

    def __init__(self, stack: ExitStack, command: Path) -> None:
        data_directory = stack.enter_context(tempfile.TemporaryDirectory())
        server = ServerProcess(command, "--data", data_directory, "--no-browser", environment={"PYTHONPATH": ""})
        self.server = stack.enter_context(server)
        self.client = stack.enter_context(HttpClient(urlsplit(server.sign_in_url).netloc)).sign_in(server.sign_in_url)
        self.console_path = self.client.post("/sample/").headers["Location"]
        self.html = self.client.get(self.console_path).text
        self.player_path = f"{find_match(PLAYER_PATH_PATTERN, self.html)[0]}/"
        self.client.send_bytes(self.build_action("explore", dice_explore="6 6"))
        self.read_response()

    def get_room_id(self, room_name: str) -> str:
        pattern = rf'data-do="go\?room=([-\w]+)"(?:(?!</button>).)*<bdi>{room_name}</bdi>'
        return find_match(re.compile(pattern, re.DOTALL), self.html)[1]

    def get_move_selector(self, room_name: str) -> str:
        return f"button[data-do='go?room={self.get_room_id(room_name)}']"

    def build_action(self, verb: str, **parameters: object) -> bytes:
        revision = find_match(re.compile(r'data-revision="(\d+)"'), self.html)[1]
        envelope = {"press": uuid4().hex, "tab": "benchmark", "seen": revision}
        return self.client.build_post(f"{self.console_path}do/{verb}/", parameters | envelope)

    def build_move(self, room_name: str) -> bytes:
        return self.build_action("go", room=self.get_room_id(room_name), anyway=1)

    def read_response(self) -> None:
        self.html = self.client.read_response().text


def start_games(stack: ExitStack, baseline_command: Path | None) -> list[SampleGame | BaselineGame]:
    return [SampleGame(stack), BaselineGame(stack, baseline_command)] if baseline_command else [SampleGame(stack)]
