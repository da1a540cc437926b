"""Campaigns that were played on the last release of format version 1, imported from their files."""

import json
from io import BytesIO
from random import Random

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st

from campaigns.archive.transfer import check_campaign_file
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.limits import MAX_COORDINATE
from campaigns.importers.errors import ImportFormatError
from campaigns.markdown import render_markdown
from campaigns.models import Character, Exit, LogEntry, Party, RandomTable, Room, Site, Thread, repository
from campaigns.models.repository import load_context
from tests.data.files import (
    FROZEN_DIRECTORY,
    count_all_rows,
    export_bytes,
    import_bytes,
    import_frozen_file,
    load_frozen_document,
    normalize_campaign,
)
from tests.data.version1 import assert_campaign_matches_document
from tests.support.console import Console
from tests.support.game import Game
from tests.support.random_actions import RandomGm


def import_document(owner, document):
    return import_bytes(owner, json.dumps(document).encode())


def get_player_map(campaign):
    campaign.refresh_from_db()
    context = load_context(campaign)
    knowledge = context.get_knowledge(context.party.site_id)
    return {
        context.get(Hex, hex_id).coordinate.label: [
            terrain,
            knowledge.get("name", hex_id) or "",
            knowledge.has("visited", hex_id),
        ]
        for hex_id, terrain in knowledge.get_all("terrain").items()
    }


@pytest.mark.parametrize("name", ["0001", "0001-astray", "0001-mid-stage", "0001-camp"])
def test_frozen_file_keeps_every_word_and_round_trips(owner, name):
    campaign = import_frozen_file(owner, name)
    assert_campaign_matches_document(campaign, load_frozen_document(name))
    assert normalize_campaign(import_bytes(owner, export_bytes(campaign))) == normalize_campaign(campaign)


def test_party_stays_astray_with_the_same_map_until_it_finds_its_bearings(owner):
    campaign = import_frozen_file(owner, "0001-astray")
    believed_map = get_player_map(campaign)
    assert believed_map == json.loads((FROZEN_DIRECTORY / "0001-astray-map.json").read_bytes())
    context = load_context(campaign)
    true_label, believed_label = context.area.coordinate.label, context.believed_area.coordinate.label
    assert believed_label == "0906" != true_label
    game = Game(campaign)
    game.act("hex.reveal_position")
    true_map = get_player_map(campaign)
    assert true_map[true_label][::2] == [context.area.terrain, True]
    assert believed_label not in true_map or not true_map[believed_label][2]
    game.act("history.undo")
    assert get_player_map(campaign) == believed_map


def test_explore_turn_continues_where_it_stopped(owner, client):
    campaign = import_frozen_file(owner, "0001-astray")
    turn = load_context(campaign).party.turn
    assert (turn.roll.faces, turn.remaining_question_count, turn.remaining_complication_count) == ((2, 3), 1, 2)
    screen = BeautifulSoup(client.get(f"/p/{campaign.player_code}/").text, "html.parser").get_text(" ")
    for public_text in ["Hoofprints, *fresh* ones.", "A locked door.", "Rain sets in.", "holds a complication back"]:
        assert public_text in screen
    for secret_text in ["Garle", "ferryman is the traitor", "Undone note", "Something learns"]:
        assert secret_text not in screen
    game = Game(campaign)
    game.act("question.answer", question_id="danger", text="The tide.")
    game.act("complication.reveal", applied_id=turn.complications[0].id)
    game.act("complication.choose", complication_id="food")
    assert not Thread.objects.get(pk=turn.complications[0].id).is_held


def test_delve_stage_resumes_after_the_check_that_paused_it(owner):
    campaign = import_frozen_file(owner, "0001-mid-stage")
    game = Game(campaign)
    game.act("check.roll")
    game.act("check.close")
    stage = Party.objects.get(is_in_play=True).turn
    assert (stage.purpose, stage.table_face, stage.finding.is_described) == ("explore", 1, True)
    game.act("finding.settle", result="won")


def test_camp_keeps_its_meal_and_activities(owner):
    camp = load_context(import_frozen_file(owner, "0001-camp")).party.turn
    assert (camp.is_night, camp.phase, camp.activities) == (True, "over", {Character.objects.earliest("id").id: "item"})
    assert set(camp.spent_points_before_meal) == set(Character.objects.values_list("id", flat=True))


def test_values_beyond_the_old_file_limits_open(owner):
    document = load_frozen_document("0001-astray")
    document["random_table"][0]["rows"] = [[number, number, "x" * 4500] for number in range(1, 2001)]
    document["random_table"][0]["die"] = "1d99999999"
    import_document(owner, document)
    assert RandomTable.objects.earliest("id").die == "1d2000"
    assert {"1d10000", "1d20000"} <= {
        die if die[0] != "d" else f"1{die}" for die in RandomTable.objects.values_list("die", flat=True)
    }
    assert len(RandomTable.objects.earliest("id").rows) == 2000
    assert all(abs(x) <= MAX_COORDINATE for room in Room.objects.all() for polygon in room.outline for x, _ in polygon)
    assert Room.objects.filter(site__name="Far").count() == 2
    assert all(Exit.objects.values_list("route", flat=True))


@pytest.mark.parametrize("part", ["place", "delve_layer", "area", "party", "character", "game_session"])
@pytest.mark.parametrize("name", ["0001-astray", pytest.param("0001-mid-stage", marks=pytest.mark.full)])
def test_dangling_references_are_repaired_and_reported(owner, name, part):
    document = load_frozen_document(name)
    document[part] = document[part][1::2] if part == "area" else []
    campaign = import_document(owner, document)
    assert_campaign_matches_document(campaign, document)
    last_entry = LogEntry.objects.latest("number")
    if part != "game_session":
        assert (last_entry.event.title, last_entry.public_event) == ("Repairs made in the upgrade", None)
    if part == "place":
        assert set(Site.objects.values_list("name", "is_private")) == {
            (f"Recovered {kind}", True) for kind in ("dungeon", "region", "delve")
        }
    check_campaign_file(BytesIO(export_bytes(campaign)))
    Game(campaign).act("note.write", text="Years later")


@pytest.mark.parametrize(
    "resave",
    [
        lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"),
        lambda content: json.dumps(json.loads(content), indent=4).encode(),
        lambda content: content.decode().encode("utf-16"),
    ],
    ids=["Notepad", "formatter", "PowerShell"],
)
def test_file_that_was_only_saved_again_is_accepted(resave):
    content = resave((FROZEN_DIRECTORY / "0001-camp.json").read_bytes())
    assert check_campaign_file(BytesIO(content)).campaign["name"] == "Camp"


def test_invalid_file_is_rejected_with_the_cause_and_stores_nothing(owner):
    content, row_counts = (FROZEN_DIRECTORY / "0001-camp.json").read_bytes(), count_all_rows()
    prefix = b'{"format": "crawl-campaign", "version": 1, "campaign": '
    for invalid_content, expected_error in [
        (content[:900], "cut off after 900 bytes"),
        (content.replace(b'"version": 1', b'"version": 3'), "from a newer Crawl"),
        (content.replace(b'"version": 1', b'"version": "1"'), "does not say which version"),
        (content.replace(b'"name":"Camp"', b"name: Camp"), "damaged at line 2"),
        (content.replace(b'"name":"Camp"', b'"name":"Other"'), "its checksum does not match"),
        (content.replace(b'"name":"Camp"', b'"name":"Camp","owner":1'), 'unknown field "owner"'),
        (content.replace(b'"exit": [', b'"monster": ['), "a part “monster”"),
        (
            content.replace(b'"status":"active"', b'"status":"asleep"'),
            "“character”, row 1: Invalid enum value 'asleep'",
        ),
        (content.replace(b'{"low":4,', b'{"low":5,'), "no band holds a total of 4"),
        (content.replace(b'{"number":2,', b'{"number":3,'), "an entry is missing or out of order"),
        (prefix + b"[" * 100_000, "nested more than 100 levels deep"),
        (prefix + b"[" * 5000 + b"]" * 5000 + b"}", "nested more than 100 levels deep"),
        (prefix + b'{"a":' * 1_000_000, "nested more than 100 levels deep"),
    ]:
        with pytest.raises(ImportFormatError) as error:
            import_bytes(owner, invalid_content)
        assert expected_error in str(error.value)
    assert count_all_rows() == row_counts


MARKDOWN_FRAGMENTS = [
    *"\\`*_[]()<>!#&;~|:-+=.1a \t\n\n",
    "  ",
    "amp",
    "http://a.b",
    "a@b.c",
    "***",
    "---",
    "    ",
    "é",
    "[a]",
]


@given(st.lists(st.sampled_from(MARKDOWN_FRAGMENTS), max_size=14).map("".join))
@example("a | b\n-|-\n1. x\n[a]: b\n```\n<http://a.b> &amp; ~~x~~ * * *\n===\na\\\nb")
@example("[[Not a record]] [[[a]]]")
@settings(max_examples=400)
def test_escaped_text_renders_as_it_was_typed(text):
    html = BeautifulSoup(render_markdown(escape_markdown(text)), "html.parser")
    assert {element.name for element in html.find_all()} <= {"p", "br"}
    assert html.get_text().split() == text.split()


def test_ordinary_prose_is_not_escaped():
    prose = "Two rats (1d6 + 2) & a cat-like thing, 3 * 4 ft. Room #2 [north]: snake_case, a < b!\n10 gp"
    assert escape_markdown(prose) == prose


@pytest.mark.parametrize("name", ["0001", "0001-astray", "0001-mid-stage", "0001-camp"])
def test_converted_campaign_renders_and_plays(owner, monkeypatch, name):
    monkeypatch.setattr(repository, "RANDOM", Random(0))
    campaign = import_frozen_file(owner, name)
    console = Console(campaign)
    for path in ("", "prep/", "log/"):
        console.get_page(path)
    assert len(list(RandomGm(Game(campaign), seed=0).play_actions(12))) >= 12
    assert console.client.get(f"/p/{campaign.player_code}/").status_code == 200
