import pytest
from django.test import Client

from tests.support.html import get_form_values, get_text, parse_html


class LogClient:
    """Reads the log's pages as the GM and as a player, and corrects entries as the GM's browser does."""

    def __init__(self, game):
        self.game = game
        self.gm, self.player = Client(), Client()
        self.gm.force_login(game.campaign.owner)

    def get_gm_page(self, path, **query):
        return self.gm.get(f"/c/{self.game.campaign.pk}/{path}", query)

    def get_player_page(self, path, **query):
        return self.player.get(f"/p/{self.game.campaign.player_code}/{path}", query)

    def read_gm(self, path="log/", **query):
        return self._read(self.get_gm_page(path, **query))

    def read_player(self, path="log/", **query):
        return self._read(self.get_player_page(path, **query))

    def _read(self, response):
        assert response.status_code == 200
        return response.getvalue().decode() if response.streaming else get_text(response.text)

    def read_all_player_pages(self):
        paths = ["", "atlas/", "log/", "sessions/", "sessions/1/", "about/", "log.md", "log.html", "log.csv"]
        return " ".join(self.get_player_page(path).getvalue().decode() for path in paths)

    def post(self, path, **values):
        return self.gm.post(f"/c/{self.game.campaign.pk}/{path}", values, headers={"HX-Request": "true"})

    def mark(self, entry, mark):
        assert self.post(f"log/{entry.number}/mark/", mark=mark).status_code == 200

    def correct(self, entry, query="", **changes):
        """Post the correction form as it opens, with `changes` typed into it."""
        path = f"log/{entry.number}/correct/{query}"
        return self.post(path, **self.get_form_values(path) | changes)

    def get_form_values(self, path):
        page = parse_html(self.gm.get(f"/c/{self.game.campaign.pk}/{path}").text)
        return get_form_values(page.select_one("main form"))


@pytest.fixture
def log(game):
    return LogClient(game)


@pytest.fixture
def rolled_game(game):
    """The hall's roll gave two questions and one complication."""
    game.act("explore.roll", dice={"explore": "4 5"})
    return game
