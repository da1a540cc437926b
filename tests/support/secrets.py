"""Builds campaigns that differ only in secrets, and records everything that the players receive from them."""

from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count, zip_longest
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from django.db import transaction
from django.test import Client

from campaigns.actions.editing import edit_campaign
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site
from campaigns.models import Disclosure, LogEntry, repository
from campaigns.models.snapshot import get_row_models
from campaigns.realtime.broadcast import broadcast_state
from campaigns.sample import create_sample_campaign
from tests.support.factories import UserFactory
from tests.support.game import Game
from tests.support.random_actions import add_variants
from tests.support.url_crawler import crawl_player_pages

PLAYER_CODE = "samecode23"
NOW = datetime(2030, 5, 17, 19, 30, tzinfo=UTC)
TEXT_FIELDS = ("name", "key", "description", "notes", "hazard", "inhabitants", "guardian", "reward")
ID_PREFIX_LENGTH = 8


@contextmanager
def create_game(id_prefix="a"):
    """Yield the sample in an empty database. Time and dice are fixed, and ids differ by `id_prefix`."""
    numbers = count()

    def create_id():
        return SimpleNamespace(hex=f"{id_prefix * ID_PREFIX_LENGTH}{next(numbers):024}")

    with (
        transaction.atomic(),
        patch("django.utils.timezone.now", lambda: NOW),
        patch("campaigns.engine.rows.uuid7", create_id),
        patch.object(repository, "RANDOM", Random(0)),
        patch.dict(repository._snapshots, clear=True),
    ):
        campaign = create_sample_campaign(UserFactory())
        add_variants(campaign)
        with edit_campaign(campaign):
            campaign.player_code = PLAYER_CODE
        yield Game(campaign)
        transaction.set_rollback(True)


def record_outputs(game, actions, connect_socket):
    """Return the socket frames that each of `actions` causes, and then every player page."""
    socket = connect_socket(f"/p/{PLAYER_CODE}/live")
    outputs = {"connection": socket.read_frames()}
    for index, (action_name, _) in enumerate(actions):
        broadcast_state(game.campaign)
        outputs[index, action_name] = socket.read_frames()
        # Secret rolls would otherwise shift the later public ones.
        repository.RANDOM.seed(index)
    socket.disconnect()
    return outputs | crawl_player_pages(Client(), PLAYER_CODE)


def describe_difference(actual, expected):
    first_index = next(index for index, (left, right) in enumerate(zip_longest(actual, expected)) if left != right)
    start_index = max(0, first_index - 150)
    return f"\nactual:   {actual[start_index:][:400]}\nexpected: {expected[start_index:][:400]}"


def assert_same_outputs(actual, expected):
    for key, value in expected.items():
        assert actual.get(key) == value, f"{key} differs: {describe_difference(str(actual.get(key)), str(value))}"
    assert actual.keys() == expected.keys()


class PublishedData:
    """The text and rows that the players of the current game were ever told about."""

    def __init__(self):
        self.text, self.id_suffixes = "", set()

    def collect_during(self, actions):
        """Pass `actions` through, collecting after each, because a later one may retract what it published."""
        for action in actions:
            keys = Disclosure.objects.values_list("key", flat=True)
            self.id_suffixes |= {key.partition(":")[2][ID_PREFIX_LENGTH:] for key in keys}
            yield action
        self.text = repr(list(LogEntry.objects.values_list("public_event", flat=True))).replace("\\'", "'")

    def has_row(self, row_id):
        return row_id is not None and row_id[ID_PREFIX_LENGTH:] in self.id_suffixes

    def replace_if_secret(self, text):
        return f"Secret {text[:9]}" if text and text[:25] not in self.text else text


def change_secret_text(game, published):
    for name, model in get_row_models().items():
        if name in ("Party", "Character"):
            continue
        fields = [field.name for field in model._meta.fields if field.name in (*TEXT_FIELDS, "answers")]
        for row in model.objects.values("pk", *fields):
            values = {key: published.replace_if_secret(row[key]) for key in fields if key != "answers"}
            if "answers" in row:
                values["answers"] = {key: published.replace_if_secret(text) for key, text in row["answers"].items()}
            if any(row[key] != value for key, value in values.items()):
                model.objects.filter(pk=row["pk"]).update(**values)
    repository._snapshots.clear()
    game.campaign.refresh_from_db()


def change_unknown_geometry(game, published):
    """Move and reshape what the players never saw, and put a secret room behind a new secret door in each room."""
    with edit_campaign(game.campaign) as context:
        for room in context.find(Room):
            if not published.has_row(room.id):
                outline = tuple(tuple((x + 300, y * 2) for x, y in polygon) for polygon in room.outline)
                context.update(room, outline=outline, shape="cave", decorations=())
                continue
            x, y = room.outline[0][0]
            outline = create_rectangle(x - 40, y - 2, 4, 4)
            vault = context.add(
                Room(name="Secret vault", site_id=room.site_id, level_id=room.level_id, outline=outline)
            )
            route = ((x, y), (x - 36, y))
            context.add(
                Exit(site_id=room.site_id, from_room_id=room.id, to_room_id=vault.id, is_secret=True, route=route)
            )
        for row in context.find(Hex):
            # A drift may be about to enter a hex, so each keeps whether it is passable.
            if not published.has_row(row.id):
                is_impassable = row.is_impassable(context.ruleset)
                features = {"landmark": "castle", "rivers": ("north",), "roads": ("south",)}
                context.update(row, terrain="swamp", impassable_override=is_impassable, **features)
        context.add(Site(name="Secret dungeon"))
