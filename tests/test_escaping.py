"""Markup in any name, text or query stays text on every page, export and fragment."""

from random import Random
from urllib.parse import urlencode

from campaigns.models import Campaign, GameSession, repository
from campaigns.models.snapshot import get_row_models
from tests.support.console import Console
from tests.support.game import Game
from tests.support.random_actions import RandomGm, enter_site
from tests.support.url_crawler import crawl_pages, crawl_player_pages, find_paths

MARKUP = "\"'></textarea><script>alert(1)</script>"
TEXT_FIELDS = {"name", "title", "key", "description", "notes", "hazard", "inhabitants", "quest", "guardian", "reward"}
TEXT_FIELDS |= {"character_class", "safety_note", "text"}


def fill_text_fields(campaign):
    for model in (Campaign, GameSession, *get_row_models().values()):
        field_names = {field.name for field in model._meta.fields}
        values = {name: MARKUP[: model._meta.get_field(name).max_length] for name in field_names & TEXT_FIELDS}
        if "answers" in field_names:
            values["answers"] = {"danger": MARKUP, "hidden": f"[link](javascript:alert(1)) {MARKUP}"}
        if "rows" in field_names:
            values["rows"] = ((1, 6, MARKUP),)
        model.objects.update(**values)
    repository._snapshots.clear()
    campaign.refresh_from_db()


def test_markup_in_every_name_text_and_query_stays_text(sample_campaign, monkeypatch):
    monkeypatch.setattr(repository, "RANDOM", Random(0))
    fill_text_fields(sample_campaign)
    game, console, code = Game(sample_campaign), Console(sample_campaign), sample_campaign.player_code
    gm, bodies = RandomGm(game, 0, excluded_names=["screen.toggle_blanking"], text_prefix=MARKUP), {}
    for site_kind in ("dungeon", "region", "delve"):
        list(enter_site(game, site_kind))
        for action in gm.play_actions(8):
            bodies |= {(path, str(action)): console.client.get(path).text for path in (console.url, f"/p/{code}/")}
    bodies["rejection"] = console.post_action("complication.choose", complication_id=MARKUP).text
    paths = [path for route, path in find_paths(console.client, sample_campaign) if not route.is_for_players]
    query = urlencode({"q": MARKUP})
    paths += [f"{console.url}search/?{query}", f"{console.url}log/?{query}", f"/p/{code}/log/?{query}"]
    pages = crawl_pages(console.client, paths, console.url) | crawl_player_pages(console.client, code)
    assert [path for path, page in pages.items() if page.status >= 500] == []
    bodies |= {path: page.body for path, page in pages.items() if page.is_markup}
    assert [key for key, body in bodies.items() if "<script>alert" in body or 'href="javascript:' in body] == []
    assert sum("&lt;script&gt;alert" in body for body in bodies.values()) > len(bodies) / 2
