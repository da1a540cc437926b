import pytest

from tests.support.prep import PrepClient


@pytest.fixture
def prep(tomb, dice):
    return PrepClient(tomb.campaign)
