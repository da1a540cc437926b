import csv
import re
from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from campaigns.models import LogEntry
from campaigns.views.log import downloads
from tests.support.game import update_row


def test_csv_has_a_row_for_each_roll_and_no_formula(tomb, game, log):
    update_row(tomb.ada, name="=cmd();@x")
    game.act("explore.roll", dice={"explore": "3 4"})
    header, row = csv.reader(log.read_player("log.csv").removeprefix("\ufeff").splitlines())
    values = dict(zip(header, row, strict=True))
    assert (values["Character"], values["Place"], values["Where"]) == ("'=cmd();'@x", "The Tomb", "Hall")
    assert (values["Kind"], values["Dice"], values["Total"]) == ("roll", "[3, 4]", "7")


def test_markdown_keeps_emphasis_and_neutralizes_the_rest(game, log):
    game.act("note.write", text="**Bold** #tag <script> [[link]] ![x](http://a/b)\n# Heading\n```", public=True)
    html = MarkdownIt().render(log.read_player("log.md"))
    assert "<strong>Bold</strong> #tag &lt;script&gt; link ![x](http://a/b)" in html
    assert "<h1>Heading" not in html
    assert "<code>" not in html


@pytest.mark.parametrize(
    ("time_zone", "expected_date"), [("America/Los_Angeles", "2026-03-06"), ("../x", "2026-03-07")]
)
def test_markdown_dates_a_session_in_the_browsers_time_zone(game, log, time_zone, expected_date):
    LogEntry.objects.update(created_at=datetime(2026, 3, 7, 3, tzinfo=UTC))
    log.player.cookies["crawl_time_zone"] = time_zone
    assert f"*{expected_date} " in log.read_player("log.md")


def test_html_requests_no_other_file(game, log):
    html = log.read_gm("log.html")
    assert "They kept to Hall." in html
    assert not re.search(r"<script|<link|src=|href=\"[^#]|url\((?![\"']?(#|data:))", html)


@pytest.mark.parametrize("extension", ["md", "html", "csv"])
def test_gm_can_export_the_players_version(rolled_game, log, extension):
    rolled_game.act("note.write", text="The traitor")
    assert log.read_gm(f"log.{extension}", version="players") == log.read_player(f"log.{extension}")


def test_long_log_is_exported_by_a_job(game, log, monkeypatch):
    expected = log.read_player("log.md")
    monkeypatch.setattr(downloads, "MIN_WORKER_ENTRY_COUNT", 0)
    assert log.read_player("log.md") == expected


def test_file_is_named_for_its_campaign_session_and_audience(game, log):
    assert "under-the-hill-session-1-gm.md" in log.get_gm_page("sessions/1.md")["Content-Disposition"]
    assert log.get_gm_page("sessions/9.md").status_code == 404
