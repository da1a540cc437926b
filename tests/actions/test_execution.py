from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.actions import execution
from campaigns.actions.editing import edit_campaign
from campaigns.actions.execution import ActionRequest, StaleRevisionError, execute_action
from campaigns.engine.errors import RuleViolation
from tests.support.factories import CampaignFactory, RoomFactory, SiteFactory
from tests.support.game import dump_database

REQUEST_NUMBERS = count()


def send(game, action_name, base_revision, *, client_id="tab", request_id=None, **form):
    request = ActionRequest(action_name, form, request_id or f"r{next(REQUEST_NUMBERS)}", client_id, base_revision)
    return execute_action(game.campaign.owner_id, game.campaign.pk, request)


def test_retry_runs_once_even_after_another_client_has_acted(game):
    revision = game.campaign.revision
    send(game, "party.adjust", revision, request_id="first", field="food", delta="1")
    send(game, "party.adjust", revision + 1, client_id="other", field="light", delta="1")
    for base_revision in (revision, revision + 2):
        assert send(game, "party.adjust", base_revision, request_id="first", field="food", delta="1").is_duplicate
    assert game.party.food == 7


def test_double_click_runs_once_but_the_same_choice_on_a_later_view_runs_again(game):
    game.act("explore.roll", dice={"explore": "1 1"})
    revision = game.campaign.revision
    results = [
        send(game, "complication.choose", base, complication_id="food") for base in (revision, revision, revision + 1)
    ]
    assert ([result.is_duplicate for result in results], game.party.food) == ([False, True, False], 4)


def test_counter_counts_every_request_from_one_view(game):
    revision = game.campaign.revision
    for _ in range(5):
        send(game, "party.adjust", revision, field="light", delta="1")
    assert game.party.light == 11


@pytest.mark.parametrize("offset", [-1, 5])
def test_stale_client_changes_nothing(game, offset):
    before = dump_database()
    with pytest.raises(StaleRevisionError):
        send(game, "explore.waive", game.campaign.revision + offset)
    assert dump_database() == before


def test_prep_does_not_make_a_client_stale(tomb, game):
    revision = game.campaign.revision
    with edit_campaign(tomb.campaign, "the name") as context:
        context.update(context.area, name="Great Hall")
    assert send(game, "explore.waive", revision).context.area.name == "Great Hall"


@pytest.mark.parametrize(
    ("action_name", "parameters", "message"),
    [
        ("no.such", {}, "no such action"),
        ("party.adjust", {"field": "light"}, "Fill in “delta”"),
        ("party.adjust", {"field": "light", "delta": "ten"}, "whole number from -9999 to 9999, got “ten”"),
        ("party.adjust", {"field": "gold", "delta": "1"}, "cannot be “gold”"),
        ("note.write", {"text": "x" * 50_001}, "at most 50,000 characters, got 50,001"),
        ("note.write", {"text": "a\x00b"}, "null character"),
        ("room.go", {"room_id": "nowhere"}, "no such room"),
        ("explore.roll", {"dice": {"explore": "7 7"}}, "1 to 6, not 7"),
        ("map.point", {"x": "nan", "y": "1"}, "The x"),
    ],
)
def test_invalid_request_names_the_cause_and_changes_nothing(game, action_name, parameters, message):
    before = dump_database()
    with pytest.raises(RuleViolation, match=message):
        game.act(action_name, **parameters)
    assert dump_database() == before


def test_row_of_another_campaign_is_not_found(game):
    room = RoomFactory(site=SiteFactory(campaign=CampaignFactory()))
    with pytest.raises(RuleViolation, match="no such room"):
        game.act("room.go", room_id=room.id, override=True)


def test_failure_halfway_stores_nothing_and_leaves_the_cache_valid(game, monkeypatch):
    before = dump_database()
    monkeypatch.setattr(execution, "append_entries", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.act("party.adjust", field="food", delta=1)
    assert (dump_database(), game.party.food) == (before, 6)


def test_explore_move_takes_a_fixed_small_number_of_queries(tomb, game):
    game.act("explore.waive")
    counts = []
    for index in range(40):
        room_id, revision = (tomb.hall if index % 2 else tomb.crypt).id, game.context and game.campaign.revision
        with CaptureQueriesContext(connection) as queries:
            send(game, "room.go", revision, room_id=room_id, **{"dice.explore": "6 6"})
        counts.append(sum("SAVEPOINT" not in query["sql"] for query in queries))
    assert set(counts[2:]) == {8}
