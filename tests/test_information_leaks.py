"""Two campaigns that differ only in secrets give the players the same bytes, and the log decides what they hold."""

import re
from itertools import chain
from random import Random

import pytest
from django.test import Client

from campaigns.engine.context import GameContext
from campaigns.log.messages import LocationNames, render_event
from campaigns.log.publishing import get_player_event
from campaigns.models import LogEntry, RandomTable, Room
from campaigns.projections.player import log as player_log
from campaigns.projections.player.rendering import render_screen_parts
from campaigns.services.corrections import Wording, correct_entry, edit_entry
from tests.support.random_actions import DIRECTIONS, RandomGm, enter_site
from tests.support.scripted_sessions import SCRIPTS, play_script
from tests.support.secrets import (
    PLAYER_CODE,
    PublishedData,
    assert_same_outputs,
    change_secret_text,
    change_unknown_geometry,
    create_game,
    record_outputs,
)
from tests.support.url_crawler import crawl_player_pages

TOKEN_PATTERN = re.compile(r"x\d{8}x")
SITE_KINDS = ("dungeon", "region", "delve")


def parametrize_seeds(default_count, full_count):
    marks = [() if seed < default_count else pytest.mark.full for seed in range(full_count)]
    return pytest.mark.parametrize("seed", [pytest.param(seed, marks=mark) for seed, mark in enumerate(marks)])


def interleave_secret_actions(game, actions):
    table_id = RandomTable.objects.filter(is_drawn_once=False).latest("pk").pk
    for index, (action_name, parameters) in enumerate(actions):
        # After these the script may undo or redo, which would then apply to the secret action.
        if index % 3 == 0 and action_name not in ("complication.choose", "history.undo"):
            game.act("note.write", text="A secret note.")
            game.act("table.roll", table_id=table_id)
        yield action_name, parameters


def compare_script_outputs(script_name, connect_socket):
    published = PublishedData()
    with create_game("a") as game:
        expected = record_outputs(game, published.collect_during(play_script(game, script_name)), connect_socket)
    with create_game("b") as game:
        change_secret_text(game, published)
        change_unknown_geometry(game, published)
        actions = interleave_secret_actions(game, play_script(game, script_name))
        assert_same_outputs(record_outputs(game, actions, connect_socket), expected)


@pytest.mark.parametrize("script_name", SCRIPTS)
def test_secret_text_geometry_actions_and_ids_change_no_byte(connect_socket, script_name):
    compare_script_outputs(script_name, connect_socket)


def compare_drift_outputs(seed, connect_socket):
    """Walk one route with and without a drift. Odd seeds first map the hexes that the drift will cross."""

    def walk_while_lost(game, lost_face):
        directions = ["south", *Random(seed).choices(DIRECTIONS, k=2)]
        game.act("site.leave", override=1)
        for direction in ("north", "south-east", "south-west", "north-west", "north-east")[: 5 if seed % 2 else 1]:
            game.act("hex.move", direction=direction, override=1)
        game.act("explore.roll", dice={"explore": "4 3"})
        game.act("complication.choose", complication_id="lost", override=1)
        for index, direction in enumerate(directions):
            yield "hex.move", game.act("hex.move", direction=direction, dice={"lost": lost_face}, override=1)
            assert index or bool(game.party.drift) == (lost_face == "1")
            yield "explore.roll", game.act("explore.roll", dice={"explore": "6 6"}, override=1)
            game.act("question.ask", question_id="danger")
            yield "question.answer", game.act("question.answer", question_id="danger", text="Wolves.")

    outputs = []
    for lost_face in ("6", "1"):
        with create_game() as game:
            outputs.append(record_outputs(game, walk_while_lost(game, lost_face), connect_socket))
    assert_same_outputs(*outputs)


@parametrize_seeds(2, 8)
def test_drift_changes_no_byte(connect_socket, seed):
    compare_drift_outputs(seed, connect_socket)


def test_hidden_corrected_and_undone_text_leaves_no_trace(connect_socket):
    def publish_and_retract(game, secret):
        Room.objects.filter(is_entrance=True).update(name=secret, description=f"{secret} is here.")
        game.act("explore.roll", dice={"explore": "6 6"})
        game.act("question.follow_up", text=f"A locked door. {secret} has the key.")
        number = game.entries.last().number
        wording = Wording(None, "A locked door.")
        with edit_entry(game.campaign, number) as entry:
            correct_entry(entry, wording, "nothing", wording)
        with edit_entry(game.campaign, number) as entry:
            entry.is_hidden = False
        game.act("text.show", subject="area")
        assert secret in str(render_screen_parts(game.campaign))
        for entry in LogEntry.objects.filter(number__gt=number):
            with edit_entry(game.campaign, entry.number) as locked_entry:
                locked_entry.is_hidden = True
        game.act("note.write", text=secret, public=True)
        game.act("history.undo")

    outputs = []
    for secret in ("Garle", "The Reeve"):
        with create_game() as game:
            publish_and_retract(game, secret)
            outputs.append(record_outputs(game, [], connect_socket))
    assert_same_outputs(*outputs)
    assert "A locked door." in str(outputs[0]["connection"])


def apply_random_correction(game, random):
    number = random.choice(list(game.entries.values_list("number", flat=True)))
    with edit_entry(game.campaign, number) as entry:
        if random.random() < 0.3:
            wording = Wording(None, f"Corrected x{random.randrange(10**8):08}x")
            correct_entry(entry, wording, random.choice(["same", "own", "nothing"]), wording)
        else:
            entry.is_hidden = not entry.is_hidden


def play_with_corrections(game, seed):
    random, gm = Random(seed), RandomGm(game, seed, excluded_names=("screen.toggle_blanking", "screen.toggle_recap"))
    for action in chain(enter_site(game, SITE_KINDS[seed % len(SITE_KINDS)]), gm.play_actions(30)):
        if random.random() < 0.5:
            apply_random_correction(game, random)
        yield action


@parametrize_seeds(1, 9)
def test_nothing_changes_for_the_players_while_blanked(connect_socket, seed):
    with create_game() as game:
        list(play_with_corrections(game, seed))
        game.act("screen.toggle_blanking")
        expected = record_outputs(game, [], connect_socket)
        outputs = record_outputs(game, play_with_corrections(game, seed + 100), connect_socket)
    assert_same_outputs({key: value for key, value in outputs.items() if value != []}, expected)


@parametrize_seeds(3, 15)
def test_player_pages_hold_exactly_the_text_of_the_remaining_public_events(db, seed):
    def get_public_tokens():
        entries = LogEntry.objects.filter(is_undone=False, is_hidden=False)
        events = map(get_player_event, entries)
        # A corrected detail replaces the fields from which the original was worded.
        texts = [
            event if event.corrected_detail is None else render_event(event, LocationNames("", "")) for event in events
        ]
        return set(TOKEN_PATTERN.findall(repr(texts)))

    with create_game() as game:
        for action in play_with_corrections(game, seed):
            screen_tokens = set(TOKEN_PATTERN.findall(str(render_screen_parts(game.campaign))))
            assert screen_tokens <= get_public_tokens(), action
        assert (
            set(TOKEN_PATTERN.findall(str(crawl_player_pages(Client(), PLAYER_CODE)))) == get_public_tokens() != set()
        )


@pytest.mark.full
def test_comparison_detects_a_page_that_shows_a_secret_name(connect_socket, monkeypatch):
    monkeypatch.setattr(player_log.PlayerAudience, "get_name", lambda _, row: row.name)
    with pytest.raises(AssertionError, match=f"/p/{PLAYER_CODE}/"):
        compare_script_outputs("dungeon", connect_socket)


@pytest.mark.full
def test_comparison_detects_a_frame_that_shows_the_true_hex(connect_socket, monkeypatch):
    monkeypatch.setattr(GameContext, "believed_area", GameContext.area)
    with pytest.raises(AssertionError, match=r"hex\.move"):
        compare_drift_outputs(0, connect_socket)
