from types import SimpleNamespace

import pytest
from django.db.models.signals import post_save
from hypothesis import settings

from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.models import RowModel, repository
from campaigns.sample import create_sample_campaign
from tests.support.dice import ScriptedDice
from tests.support.factories import (
    CampaignFactory,
    CharacterFactory,
    ExitFactory,
    RoomFactory,
    SiteFactory,
    UserFactory,
)
from tests.support.game import Game
from tests.support.sockets import create_socket_factory

settings.register_profile("crawl", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("crawl")


@pytest.fixture(autouse=True)
def clear_snapshots_after_direct_writes():
    """Factories write rows without raising the revision, which would leave a cached snapshot out of date."""

    def clear_snapshots(instance, **_):
        if isinstance(instance, RowModel):
            repository._snapshots.clear()

    post_save.connect(clear_snapshots)
    yield
    post_save.disconnect(clear_snapshots)


@pytest.fixture
def dice(monkeypatch):
    monkeypatch.setattr(repository, "RANDOM", ScriptedDice())
    return repository.RANDOM


@pytest.fixture
def tomb(db):
    """A campaign with Ada and Bo, and a dungeon whose hall leads to a crypt and, by a secret chute, to a well."""
    campaign = CampaignFactory()
    ada, bo = CharacterFactory(campaign=campaign), CharacterFactory(campaign=campaign, name="Bo")
    site = SiteFactory(campaign=campaign)
    hall = RoomFactory(site=site, name="Hall", is_entrance=True, answers={"danger": "The roof sags."})
    crypt = RoomFactory(site=site, name="Crypt")
    well = RoomFactory(site=site, name="Well", outline=create_rectangle(0, 6, 5, 3))
    arch = ExitFactory(from_room=hall, to_room=crypt, name="An arch", kind="arch")
    chute = ExitFactory(from_room=hall, to_room=well, name="A chute", is_secret=True, route=((2.5, 3), (2.5, 6)))
    return SimpleNamespace(
        campaign=campaign, ada=ada, bo=bo, site=site, hall=hall, crypt=crypt, well=well, arch=arch, chute=chute
    )


@pytest.fixture
def game(tomb, dice):
    """The tomb in play, with the party about to roll in the hall."""
    game = Game(tomb.campaign)
    game.act("site.enter", site_id=tomb.site.id)
    return game


@pytest.fixture
def sample_campaign(db):
    return create_sample_campaign(UserFactory())


@pytest.fixture
def connect_socket(db):
    with create_socket_factory() as connect:
        yield connect
