from io import BytesIO
from random import Random
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import connection, models
from django.test.utils import isolate_apps
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.archive import reading, storing, tables, writing
from campaigns.engine import limits
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.models import Campaign, RandomTable, Room, repository
from tests.data.files import export_bytes, import_bytes, normalize_campaign
from tests.support.factories import RandomTableFactory
from tests.support.game import Game
from tests.support.html import get_text
from tests.support.random_actions import RandomGm, add_variants, enter_site


def assert_round_trips(campaign, owner):
    copy = import_bytes(owner, export_bytes(campaign))
    assert normalize_campaign(copy) == normalize_campaign(campaign)
    return copy


def test_every_model_with_campaign_data_is_carried():
    """A model that reaches a campaign only through another model would silently be left out of the file."""
    carried_models = {table.model for table in tables.get_tables()}
    carried_models |= {Campaign, *(parent for model in carried_models for parent in model._meta.parents)}
    omitted_names = {
        model.__name__
        for model in set(apps.get_app_config("campaigns").get_models()) - carried_models
        if getattr(model, "IS_EXPORTED", True)
        and any(field.related_model in carried_models for field in model._meta.concrete_fields)
    }
    assert omitted_names == {"JournalRecord", "Disclosure"}
    for table in tables.get_tables():
        assert table.decoder
        assert not table.model._meta.many_to_many
        assert {relation.related_model for relation in table.relations} <= carried_models


def test_copy_of_a_blanked_campaign_publishes_the_same_entries_later(game, owner):
    game.act("screen.toggle_blanking")
    game.act("explore.roll", dice={"explore": "3 4"})
    game.act("complication.choose", complication_id="encounter")
    copy = Game(assert_round_trips(game.campaign, owner))
    assert copy.render_player_messages() == game.render_player_messages()
    for played_game in (game, copy):
        played_game.act("screen.toggle_blanking")
        played_game.act("complication.reveal", applied_id=played_game.turn.complications[0].id)
    assert copy.render_player_messages() == game.render_player_messages()


def test_values_at_every_limit_round_trip(tomb, owner):
    rows = [(number, number, "語" * 200) for number in range(1, limits.MAX_TABLE_ROW_COUNT + 1)]
    RandomTableFactory(campaign=tomb.campaign, die=f"1d{len(rows)}", rows=rows)
    Room.objects.filter(pk=tomb.well.pk).update(
        name="n" * limits.MAX_NAME_LENGTH,
        key="k" * limits.MAX_KEY_LENGTH,
        notes="*" * limits.MAX_NOTES_LENGTH,
        answers={"danger": "[" * limits.MAX_TEXT_LENGTH},
        outline=create_rectangle(-limits.MAX_COORDINATE, limits.MAX_COORDINATE - 3, 3, 3),
    )
    copy = import_bytes(owner, export_bytes(tomb.campaign))
    for model, names in [(RandomTable, ["die", "rows"]), (Room, ["name", "key", "notes", "answers", "outline"])]:
        original_values, copied_values = (
            list(model.objects.filter(campaign=campaign).order_by("id").values_list(*names))
            for campaign in (tomb.campaign, copy)
        )
        assert copied_values == original_values


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1).filter(str.strip))
@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_accepted_text_round_trips(game, owner, text):
    game.act("note.write", text=f"{text} \\u0000 \u2028 {'ab' * 16}", public=True)
    assert_round_trips(game.campaign, owner)


@isolate_apps("campaigns")
def test_unsupported_column_type_is_an_error_instead_of_being_dropped():
    class Handout(models.Model):
        duration = models.DurationField()

        class Meta:
            app_label = "campaigns"

    with pytest.raises(TypeError, match=r"cannot carry campaigns.Handout.duration"):
        _ = tables.Table(Handout).decoder


def test_new_model_with_images_is_carried_without_new_code(tomb, owner, monkeypatch):
    with isolate_apps("campaigns"):

        class Portrait(models.Model):
            campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="+")
            room = models.ForeignKey(Room, models.DO_NOTHING, related_name="+")
            picture = models.BinaryField()

            class Meta:
                app_label = "campaigns"

    # SQLite's schema editor cannot be entered inside the test's transaction.
    schema_editor = connection.schema_editor()
    schema_editor.deferred_sql = []
    schema_editor.create_model(Portrait)
    *row_tables, log_table = tables.get_tables()
    for module in (reading, storing, writing):
        monkeypatch.setattr(module, "get_tables", lambda: [*row_tables, tables.Table(Portrait), log_table])
    monkeypatch.setitem(apps.all_models["campaigns"], "portrait", Portrait)
    for room in (tomb.hall, tomb.crypt):
        Portrait.objects.create(campaign=tomb.campaign, room=room, picture=b"\x89PNG\0")
    content = export_bytes(tomb.campaign)
    assert len([path for path in ZipFile(BytesIO(content)).namelist() if path.startswith("images/")]) == 1
    copy = import_bytes(owner, content)
    portraits = Portrait.objects.filter(campaign=copy).order_by("pk")
    assert [(portrait.room.campaign, portrait.room.name, bytes(portrait.picture)) for portrait in portraits] == [
        (copy, name, b"\x89PNG\0") for name in ("Hall", "Crypt")
    ]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 6))])
def test_any_played_state_round_trips_and_plays_on(sample_campaign, owner, client, monkeypatch, seed):
    monkeypatch.setattr(repository, "RANDOM", Random(seed))
    add_variants(sample_campaign)
    game = Game(sample_campaign)
    gm = RandomGm(game, seed, text_prefix="Wörter “日本” \\u0000 🎲\n")
    for kind in ("dungeon", "delve", "region"):
        list(enter_site(game, kind))
        list(gm.play_actions(20))
        copy = assert_round_trips(game.campaign, owner)
        original_text, copied_text = (
            get_text(client.get(f"/p/{campaign.player_code}/").text) for campaign in (game.campaign, copy)
        )
        assert copied_text == original_text
    assert len(list(RandomGm(Game(copy), seed).play_actions(10))) >= 10
