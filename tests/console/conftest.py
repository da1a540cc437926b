import pytest

from tests.support.console import Console


@pytest.fixture
def console(game):
    """The console of the tomb, with the party about to roll in the hall."""
    return Console(game.campaign)
