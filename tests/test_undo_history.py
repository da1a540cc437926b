"""Scripted and random play, undone and redone, pass through the same states. A new action joins by itself."""

from collections import Counter
from contextlib import contextmanager
from itertools import chain
from random import Random

from django.db import transaction

from campaigns.actions.editing import edit_campaign
from campaigns.actions.journal import clear_history
from campaigns.actions.registry import ACTIONS, CONTROLS
from campaigns.models import LogEntry, repository
from campaigns.models.snapshot import get_row_models
from campaigns.projections.player.rendering import render_screen_parts
from campaigns.sample import create_sample_campaign
from tests.support.factories import UserFactory
from tests.support.game import Game
from tests.support.random_actions import RandomGm, add_variants, enter_site
from tests.support.scripted_sessions import SCRIPTS, play_script

ACTION_COUNT = 40
SITE_KINDS = ("dungeon", "region", "delve")
MAX_RUN_COUNT = 12


def read_play_state(campaign):
    """Undoing a creation archives the row, so an archived row counts as absent."""
    rows = {
        name: list(model.objects.filter(is_archived=False).order_by("pk").values("pk", *model.PLAY_FIELDS))
        for name, model in get_row_models().items()
        if model.PLAY_FIELDS
    }
    entries = LogEntry.objects.filter(is_undone=False).order_by("number").values_list("event", "public_event")
    return rows | {"log": list(entries), "screen": render_screen_parts(campaign)}


@contextmanager
def create_temporary_game():
    with transaction.atomic():
        campaign = create_sample_campaign(UserFactory())
        add_variants(campaign)
        with edit_campaign(campaign):
            clear_history(campaign)
        yield Game(campaign)
        transaction.set_rollback(True)


def assert_undo_and_redo_restore_states(game, actions):
    """Return the names of the actions that were undone."""
    states, action_names, index = [read_play_state(game.campaign)], [], 0
    for action_name, _ in actions:
        if action_name in ACTIONS:
            states[index + 1 :], action_names[index:] = [read_play_state(game.campaign)], [action_name]
            index += 1
        elif action_name in CONTROLS:
            game.act("map.point")
        else:
            index += 1 if action_name == "history.redo" else -1
            assert read_play_state(game.campaign) == states[index], action_name
    for undone_index in reversed(range(index)):
        game.act("history.undo")
        assert read_play_state(game.campaign) == states[undone_index], f"undo of {action_names[undone_index]}"
    for action_name, expected_state in zip(action_names, states[1:], strict=True):
        game.act("history.redo")
        assert read_play_state(game.campaign) == expected_state, f"redo of {action_name}"
    return action_names


def test_every_action_is_undone_and_redone_through_the_same_states(db, monkeypatch):
    monkeypatch.setattr(repository, "RANDOM", Random(0))
    undone_counts = Counter()
    for script_name in SCRIPTS:
        with create_temporary_game() as game:
            undone_counts.update(assert_undo_and_redo_restore_states(game, play_script(game, script_name)))
    for seed in range(MAX_RUN_COUNT):
        with create_temporary_game() as game:
            gm = RandomGm(game, seed, undone_counts.copy(), excluded_names=CONTROLS)
            actions = chain(enter_site(game, SITE_KINDS[seed % len(SITE_KINDS)]), gm.play_actions(ACTION_COUNT))
            undone_counts.update(assert_undo_and_redo_restore_states(game, actions))
        missing_names = sorted(ACTIONS.keys() - undone_counts.keys())
        if not missing_names and seed + 1 >= len(SITE_KINDS):
            break
    assert not missing_names, "Undo is untested for these actions. Add them to tests/support/scripted_sessions.py."
