from itertools import product

import pytest

from campaigns.engine.events import get_event_types
from campaigns.log.messages.base import build_message
from tests.support.factories import CampaignFactory, CharacterFactory, HexFactory, SiteFactory
from tests.support.game import Game, update_row


@pytest.fixture
def drift(db, dice):
    """A party that meant to go north twice from 0305, drifted south, and was told the name of the hex that it found."""
    campaign = CampaignFactory()
    CharacterFactory(campaign=campaign)
    site = SiteFactory(campaign=campaign, kind="region")
    hexes = {
        (column, row): HexFactory(site=site, column=column, row=row, terrain="plains" if column == 3 else "water")
        for column, row in product(range(2, 5), range(1, 9))
    }
    update_row(site, start_area=hexes[3, 5])
    update_row(hexes[3, 6], name="Office Rock")
    game = Game(campaign)
    game.act("site.enter", site_id=site.id)
    game.act("explore.roll", dice={"explore": "3 4"})
    game.act("complication.choose", complication_id="lost")
    game.act("hex.move", direction="north", dice={"lost": "1", "explore": "6 6"})
    game.act("text.show", subject="name")

    def get_known_rows(attribute):
        known_ids = game.context.get_knowledge(site.id).get_all(attribute)
        return [row for (column, row), item in hexes.items() if column == 3 and item.id in known_ids]

    game.get_known_rows = get_known_rows
    return game


def describe_map(game):
    return {attribute: game.get_known_rows(attribute) for attribute in ("terrain", "visited", "name")}


def test_bearings_move_what_was_learnt_to_the_true_hex_and_undo_moves_it_back(drift):
    believed_map = {"terrain": [3, 4, 5, 6], "visited": [4, 5], "name": [4]}
    true_map = {"terrain": [4, 5, 6, 7], "visited": [5, 6], "name": [6]}
    assert describe_map(drift) == believed_map
    drift.act("hex.reveal_position")
    assert describe_map(drift) == true_map
    drift.act("history.undo")
    assert describe_map(drift) == believed_map
    drift.act("screen.toggle_blanking")
    drift.act("history.redo")
    assert describe_map(drift) == believed_map
    drift.act("screen.toggle_blanking")
    assert describe_map(drift) == true_map


def test_hex_that_was_only_believed_in_is_no_return_after_bearings(drift):
    drift.act("hex.reveal_position")
    for expected_is_return in (True, False):
        drift.act("hex.move", direction="north", dice={"explore": "6 6"})
        assert drift.turn.is_return == expected_is_return


def test_every_event_type_has_a_message():
    assert [event_type for event_type in get_event_types() if event_type not in build_message.registry] == []
