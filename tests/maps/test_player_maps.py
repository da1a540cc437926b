"""The players' maps hold what they know and nothing else. Each leak test keeps the known geometry fixed."""

import re
from itertools import product

import pytest

from campaigns import models
from campaigns.engine.dungeon.geometry import Bounds, create_rectangle
from campaigns.engine.party.state import DriftState
from campaigns.maps.rendering import render_document, render_map
from campaigns.models import repository
from campaigns.projections.gm.maps import build_gm_map
from campaigns.projections.player.maps import build_player_map, find_area_id
from tests.support.factories import (
    CampaignFactory,
    CharacterFactory,
    DelveLayerFactory,
    DelveLocationFactory,
    ExitFactory,
    HexFactory,
    LevelFactory,
    RoomFactory,
    SiteFactory,
)
from tests.support.game import Game

WINDOWS = [
    "focus",
    "whole",
    *(Bounds(x, y, x + size, y + size) for x, y in product((-60, 0, 70, 140), repeat=2) for size in (30, 400)),
]


def render_all_maps(game):
    """Return the players' map in every window and on every level that they could ask for."""
    repository._snapshots.clear()
    context = game.context
    views = [
        build_player_map(context, window=window, level_index=level_index)
        for window, level_index in product(WINDOWS, (None, 1, 7))
    ]
    return [render_map(view, "map") for view in views] + [render_document(views[0])]


def update_row(row, **fields):
    type(row).objects.filter(pk=row.pk).update(**fields)


def start_region(is_pointy=False, size=7):
    campaign = CampaignFactory()
    CharacterFactory(campaign=campaign)
    site = SiteFactory(campaign=campaign, kind="region", name="The Moor", is_pointy=is_pointy)
    terrains = ("plains", "forest", "hills")
    hexes = {
        (column, row): HexFactory(site=site, column=column, row=row, terrain=terrains[(column + 2 * row) % 3])
        for column, row in product(range(1, size + 1), repeat=2)
    }
    update_row(site, start_area_id=hexes[4, 4].id)
    game = Game(campaign)
    game.act("site.enter", site_id=site.id)
    return game, hexes


def test_unfound_secret_door_is_plain_wall(game, tomb):
    expected = render_all_maps(game)
    tomb.chute.delete()
    tomb.well.delete()
    assert render_all_maps(game) == expected


def test_found_secret_door_appears_and_undo_removes_it(game, tomb):
    expected = render_all_maps(game)
    game.act("exit.reveal", exit_id=tomb.chute.id)
    assert "#map-secret" in render_all_maps(game)[0]
    game.act("history.undo")
    assert render_all_maps(game) == expected


@pytest.mark.parametrize(
    ("outline", "route"),
    [
        (create_rectangle(6, 0, 9, 9), ((5, 1.5), (6, 1.5))),
        (create_rectangle(5, 0, 3, 3), ((5, 1.5), (5, 1.5))),
        (create_rectangle(14, 14, 3, 3), ((5, 1.5), (5.5, 1.5), (5.5, 15), (14, 15))),
        (create_rectangle(900, -700, 3, 3), ((5, 1.5), (900, -699))),
    ],
)
def test_exit_to_unvisited_room_is_the_same_stub_in_every_window(game, tomb, outline, route):
    expected = render_all_maps(game)
    assert "#map-unexplored" in expected[0]
    update_row(tomb.crypt, outline=outline, name="Vault", shape="ellipse", is_safe=True)
    update_row(tomb.arch, route=route)
    assert render_all_maps(game) == expected
    update_row(tomb.arch, route=route[::-1], from_room=tomb.crypt, to_room=tomb.hall)
    assert render_all_maps(game) == expected


def test_prep_and_unknown_levels_change_nothing(game, tomb):
    update_row(tomb.arch, kind="door")
    expected = render_all_maps(game)
    update_row(tomb.hall, name="Renamed", key="1a", notes="A trap.", is_entrance=False)
    update_row(tomb.hall.level, name="The lich's floor", index=3)
    update_row(tomb.arch, kind="locked", name="Trapped")
    update_row(tomb.site, name="Renamed")
    attic = RoomFactory(site=tomb.site, level=LevelFactory(site=tomb.site, index=0))
    ExitFactory(from_room=tomb.hall, to_room=attic, is_secret=True, route=((1, 1), (25, 1)))
    assert render_all_maps(game) == expected


def test_references_are_positions_that_resolve_only_to_known_rooms(game, tomb):
    markup = render_all_maps(game)[0]
    assert not re.search(r"[0-9a-f]{32}", markup)
    (reference,) = re.findall(r'data-area="([^"]+)"', markup)
    assert find_area_id(game.context, tomb.site.id, reference) == tomb.hall.id
    assert find_area_id(game.context, tomb.site.id, "0_105_15") is None


def test_peeked_room_is_dim_and_unnamed_until_it_is_entered(game, tomb):
    game.act("room.peek", room_id=tomb.crypt.id)
    view = build_player_map(game.context)
    assert [(room.name, room.is_visited) for room in view.scene.rooms] == [("Hall", True), ("A room", False)]
    assert [exit_.form for exit_ in view.scene.exits] == ["corridor"]


def test_text_alternative_lists_known_exits(game):
    assert build_player_map(game.context).description == (
        "Map of The Tomb, with 1 known room. The party is in Hall. Exits lead east to the unknown."
    )


def test_blanked_map_does_not_follow_the_party(game, tomb, dice):
    game.act("screen.toggle_blanking")
    expected = render_map(build_player_map(game.context, has_party=False), "map")
    game.act("explore.waive")
    dice.queue_faces(4, 4)
    game.act("room.go", room_id=tomb.crypt.id)
    assert render_map(build_player_map(game.context, has_party=False), "map") == expected
    assert "data-party" not in expected


def test_map_follows_the_party_down_stairs(game, tomb, dice):
    cellar = RoomFactory(site=tomb.site, name="Cellar", level=LevelFactory(site=tomb.site, index=5, name="Secret"))
    ExitFactory(from_room=tomb.hall, to_room=cellar, route=((1, 1), (25, 1)))
    assert "down" in [exit_.form for exit_ in build_player_map(game.context).scene.exits]
    game.act("explore.waive")
    dice.queue_faces(4, 4)
    game.act("room.go", room_id=cellar.id)
    view = build_player_map(game.context)
    assert (view.level_index, view.levels) == (1, ((0, "Level 1"), (1, "Level 2")))
    assert [exit_.form for exit_ in view.scene.exits] == ["up"]


@pytest.mark.django_db
@pytest.mark.parametrize("is_pointy", [False, True])
def test_unknown_hexes_and_unpublished_text_change_nothing(is_pointy):
    game, hexes = start_region(is_pointy)
    assert len(build_player_map(game.context).scene.hexes) == 7
    expected = render_all_maps(game)
    models.Hex.objects.update(name="Lair", landmark="castle", has_shelter=True, terrain="water")
    models.Hex.objects.filter(column__gt=5).update(rivers=("north-east",), roads=("south-west",))
    hexes[1, 1].delete()
    assert render_all_maps(game) == expected


@pytest.mark.django_db
def test_drift_changes_no_byte_but_the_gm_sees_both_positions(dice):
    (clean_game, _), (drifting_game, hexes) = start_region(), start_region()
    party = models.Party.objects.get(campaign=drifting_game.campaign)
    drift = DriftState(first_entry_number=1)
    update_row(party, area_id=hexes[6, 5].id, believed_hex_id=hexes[4, 4].id, drift=drift)
    repository._snapshots.clear()
    for game in (clean_game, drifting_game):
        game.act("explore.waive")
        dice.queue_faces(4, 4)
        game.act("hex.move", direction="north")
    assert render_all_maps(drifting_game) == render_all_maps(clean_game)
    markers = build_gm_map(drifting_game.context).markers
    assert markers.believed == build_player_map(drifting_game.context).markers.party != markers.party


def test_delve_shows_only_known_layers_and_locations(tomb):
    site = SiteFactory(campaign=tomb.campaign, kind="delve", name="The Deep")
    layer = DelveLayerFactory(site=site)
    DelveLocationFactory(layer=layer, role="way_in")
    game = Game(tomb.campaign)
    game.act("site.enter", site_id=site.id)
    expected = render_all_maps(game)
    assert "The Landing" in expected[0]
    assert "data-party" in expected[0]
    DelveLocationFactory(layer=layer, role="way_down", name="The Pit")
    DelveLocationFactory(layer=DelveLayerFactory(site=site, name="The Abyss"), role="way_in")
    assert render_all_maps(game) == expected
    assert "The Abyss" in render_map(build_gm_map(game.context), "map")
