"""The players' screen must work in Chromium 85, as in TVs of 2022."""

import subprocess
from pathlib import Path

from django.contrib.staticfiles import finders
from django.urls import reverse

from tests.support.html import parse_html

LINT_SCRIPT_PATH = Path(__file__).with_name("check_compatibility.mjs")


def find_unsupported_features(paths):
    result = subprocess.run(["node", LINT_SCRIPT_PATH, *paths], capture_output=True, text=True, check=True)
    return result.stdout.splitlines()


def test_every_script_and_stylesheet_of_the_screen_works_in_chromium_85(game, client):
    page = parse_html(client.get(reverse("player_screen", args=[game.campaign.player_code])).text)
    urls = [element.get("src") or element["href"] for element in page.select("script, link[rel=stylesheet]")]
    assert "/static/js/player/screen.js" in urls
    assert find_unsupported_features(finders.find(url.removeprefix("/static/")) for url in urls) == []


def test_lint_reports_newer_features_in_stylesheets_and_imported_modules(tmp_path):
    (tmp_path / "entry.js").write_text('import "./imported.js";')
    (tmp_path / "imported.js").write_text("document.body.replaceChildren(); [1].at(0); structuredClone(1);")
    (tmp_path / "style.css").write_text("a:has(b) { aspect-ratio: 1; }")
    lines = find_unsupported_features([tmp_path / "entry.js", tmp_path / "style.css"])
    expected = {".replaceChildren()", ".at()", "structuredClone()", "has", "aspect-ratio"}
    assert {line.rpartition(": ")[2] for line in lines} == expected
