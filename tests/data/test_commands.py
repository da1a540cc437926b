import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import connections

from campaigns.models import Campaign, User
from tests.data.files import (
    count_all_rows,
    export_bytes,
    import_bytes,
    normalize_campaign,
    pack_members,
    unpack_members,
)
from tests.data.test_migration import execute_query
from tests.support.factories import CampaignFactory, UserFactory
from tests.support.game import Game
from tests.support.server import CRAWL_COMMAND, build_environment, create_server, wait_until


def call_crawl(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


def test_exported_campaign_imports_as_a_new_one(game, tmp_path):
    assert "Exported “Under the Hill”" in call_crawl("export", tmp_path, "--gm", game.campaign.owner.username)
    [path] = tmp_path.iterdir()
    assert path.match("under-the-hill-*.crawl.zip")
    assert "as a new campaign" in call_crawl("import", path)
    assert normalize_campaign(Campaign.objects.get(owner=User.get_host())) == normalize_campaign(game.campaign)
    assert "is a ZIP file, despite its name" in call_crawl("export", tmp_path / "old-script.json")
    assert "as a new campaign" in call_crawl("import", tmp_path / "old-script.json")


def test_export_error_is_named_and_writes_nothing(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    _, second = CampaignFactory.create_batch(2, owner=User.get_host(), name="Twin")
    UserFactory(username="ines")
    row_counts = count_all_rows()
    for arguments, expected_error in [
        (["--campaign", "twin"], f"(?s)2 campaigns are called.*{second.pk}  Twin"),
        (["--gm", "ines"], "no campaign to export"),
        (["Twin"], "use --campaign"),
        (["missing/twin.zip", "--campaign", second.pk], "Cannot write"),
    ]:
        with pytest.raises(CommandError, match=expected_error):
            call_crawl("export", *arguments)
    assert (count_all_rows(), list(tmp_path.iterdir())) == (row_counts, [])


def test_export_holds_one_moment_while_play_goes_on(transactional_db, game, owner):
    entry_count = game.campaign.entry_count

    def play_in_another_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            executor.submit(Game(game.campaign).act, "party.adjust", field="light", delta=1).result()
            executor.submit(connections.close_all).result()

    with patch("campaigns.archive.writing.BATCH_SIZE", 3):
        content = export_bytes(game.campaign, play_in_another_thread)
    copy = import_bytes(owner, content, play_in_another_thread)
    assert (copy.entry_count, Game(copy).party.light) == (entry_count, 6)
    assert game.party.light > 12


@pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")
@pytest.mark.parametrize("signal_name", ["SIGKILL", pytest.param("SIGINT", marks=pytest.mark.full)])
def test_killed_import_leaves_nothing(game, tmp_path, signal_name):
    members = unpack_members(export_bytes(game.campaign))
    entry = members["log.jsonl"][-1] | {"public_number": None}
    members["log.jsonl"] = [entry | {"number": number} for number in range(1, 20_001)]
    members["campaign.json"][0]["entry_count"] = 20_000
    (path := tmp_path / "long.zip").write_bytes(pack_members(members))
    database_path = tmp_path / "data" / "crawl.sqlite3"
    command = [*CRAWL_COMMAND, "import", path, "--data", database_path.parent]

    def count_entries():
        with suppress(sqlite3.OperationalError):
            return (
                database_path.exists() and execute_query(database_path, "SELECT count(*) FROM campaigns_logentry")[0][0]
            )

    with subprocess.Popen(command, env=build_environment(), stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: count_entries() or process.poll() is not None)
        process.send_signal(getattr(signal, signal_name))
        assert "Traceback" not in process.stderr.read()
    if signal_name == "SIGKILL":
        assert count_entries()
        with create_server(database_path.parent):
            wait_until(lambda: not execute_query(database_path, "SELECT id FROM campaigns_campaign"))
    assert execute_query(database_path, "SELECT id FROM campaigns_campaign") == []
    assert count_entries() == 0
    assert len(execute_query(database_path, "SELECT id FROM campaigns_user")) == 1
