import pytest


@pytest.fixture
def campaign(tomb):
    return tomb.campaign
