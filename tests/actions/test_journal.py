import pytest

from campaigns.actions import journal
from campaigns.actions.editing import edit_campaign, get_prep_labels, replay_prep_step
from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.party.state import Party
from campaigns.engine.state import Site
from campaigns.models import JournalRecord
from tests.support.factories import PartyFactory
from tests.support.game import Game


def edit_row(game, row_type, row_id, undo_label="", merge_key="", **values):
    with edit_campaign(game.campaign, undo_label, merge_key) as context:
        context.update(context.get(row_type, row_id), **values)


def test_redo_restores_the_same_dice_without_rolling(game, dice):
    dice.queue_faces(3, 4)
    game.act("explore.roll")
    turn, messages = game.turn, game.render_player_messages()
    game.act("history.undo")
    assert game.turn.is_awaiting_roll
    assert (game.campaign.undo_label, game.campaign.redo_label) == ("entering The Tomb", "the roll in Hall")
    game.act("history.redo")
    assert (game.turn, game.render_player_messages()) == (turn, messages)


def test_new_action_ends_redo(game):
    game.act("explore.waive")
    game.act("history.undo")
    game.act("note.write", text="A note")
    with pytest.raises(RuleViolation, match="nothing to redo"):
        game.act("history.redo")


def test_undo_archives_what_was_created_and_retracts_its_knowledge(tomb, game):
    game.act("room.create", name="Annex", override=True, dice={"explore": "6 6"})
    room_id = game.party.area_id
    game.act("history.undo")
    assert game.context.get(Room, room_id).is_archived
    assert not game.context.get_knowledge(tomb.site.id).has("visited", room_id)


def test_undo_leaves_prep_and_blanking_alone(tomb, game):
    game.act("area.make_safe")
    edit_row(game, Room, tomb.hall.id, notes="New notes")
    game.act("screen.toggle_blanking")
    game.act("history.undo")
    assert (game.context.area.is_safe, game.context.area.notes, game.campaign.is_blanked) == (False, "New notes", True)


def test_opening_of_the_sample_cannot_be_undone(sample_campaign):
    with pytest.raises(RuleViolation, match="nothing to undo"):
        Game(sample_campaign).act("history.undo")


def test_undo_restores_an_archived_room_site_or_party_that_it_returns_to(tomb, game):
    party_id = game.party.id
    game.act("site.leave", override=True)
    game.act("party.switch", party_id=PartyFactory(campaign=tomb.campaign).id)
    rows = [(Room, tomb.hall.id), (Site, tomb.site.id), (Party, party_id)]
    for row in rows:
        edit_row(game, *row, is_archived=True)
    game.act("history.undo")
    game.act("history.undo")
    assert game.party.area_id == tomb.hall.id
    assert [game.context.get(*row).is_archived for row in rows] == [False, False, False]


def test_old_records_are_pruned(game, monkeypatch):
    monkeypatch.setattr(journal, "RETAINED_RECORD_COUNT", 3)
    monkeypatch.setattr(journal, "PRUNE_INTERVAL", 5)
    for _ in range(9):
        game.act("party.adjust", field="food", delta=1)
    assert JournalRecord.objects.count() == 3


def test_prep_has_its_own_history_in_which_typing_is_one_step(tomb, game):
    for notes in ("A", "An", "An altar"):
        edit_row(game, Room, tomb.hall.id, "the notes", "notes", notes=notes)
    game.act("explore.waive")
    assert replay_prep_step(game.campaign, is_undo=True) == "the notes"
    assert (game.context.area.notes, game.turn.no_roll_reason, get_prep_labels(game.campaign)) == (
        "",
        "waived",
        ("", "the notes"),
    )
    replay_prep_step(game.campaign, is_undo=False)
    assert game.context.area.notes == "An altar"


def test_prep_undo_never_removes_the_room_that_a_party_is_in(tomb, game):
    with edit_campaign(game.campaign, "the new room") as context:
        room = context.add(Room(site_id=tomb.site.id, level_id=tomb.hall.level_id))
    game.act("room.go", room_id=room.id, override=True, dice={"explore": "6 6"})
    with pytest.raises(RuleViolation, match="Move the party out"):
        replay_prep_step(game.campaign, is_undo=True)
    assert not game.context.area.is_archived
