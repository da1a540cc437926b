import networkx as nx
import pytest

from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import RandomTable, Site, Thread
from campaigns.engine.world.bearings import format_bearing
from campaigns.engine.world.state import Creature, Faction, Feature, SiteHistory
from campaigns.engine.world.wording import format_creature
from campaigns.generation.randomness import RandomSource
from campaigns.generation.sites import complete_site
from campaigns.generation.terrain import Landscape
from tests.generation.support import (
    LIBRARY,
    RULESET,
    assert_area_is_complete,
    assert_well_formed,
    generate,
    parametrize_seeds,
    render_areas,
    select_rows,
)

QUESTION_IDS = ["tracks", "shelter", "help", "danger", "subtle", "where", "magic"]


@parametrize_seeds(4, 300)
def test_rivers_run_downhill_into_water(seeds):
    for seed in seeds:
        land = Landscape(RandomSource(seed, "terrain"), 5 + seed * 7 % 26)
        assert land.outflows
        for index, downstream_index in land.outflows.items():
            assert land.heights[downstream_index] < land.heights[index]
            assert downstream_index in land.outflows or land.terrains[downstream_index] == "water"
            assert land.directions[index][downstream_index] in land.rivers[index]


@parametrize_seeds(4, 200)
def test_region_holds_together(seeds):
    for seed in seeds:
        size = 5 + seed * 5 % 16
        region = generate("region", seed, size)
        hexes = {hex_.coordinate: hex_ for hex_ in render_areas(region)}
        assert len(hexes) == size * size
        roads = nx.Graph()
        for hex_ in hexes.values():
            assert_area_is_complete(hex_, QUESTION_IDS)
            assert hex_.terrain != "water" or not (hex_.roads or hex_.entrance_site_id)
            roads.add_edges_from((hex_.coordinate, hex_.coordinate.get_neighbours(False)[name]) for name in hex_.roads)
        settlements = {hex_.id: hex_ for hex_ in hexes.values() if hex_.landmark in ("village", "town")}
        start = settlements[region.site.start_area_id]
        assert all(
            hex_ is start or nx.has_path(roads, start.coordinate, hex_.coordinate) for hex_ in settlements.values()
        )
        assert {table.terrain for table in select_rows(region, RandomTable)} == {row.terrain for row in hexes.values()}
        assert_well_formed(
            region.site.notes, *(row.text for table in select_rows(region, RandomTable) for row in table.rows)
        )
        for thread in select_rows(region, Thread):
            assert sum(thread.text in hex_.notes for hex_ in settlements.values()) == 1


@parametrize_seeds(2, 200)
def test_every_rumour_is_true(seeds):
    for seed in seeds:
        region = generate("region", seed, 12)
        hexes = {hex_.id: hex_ for hex_ in select_rows(region, Hex)}
        sites = {site.id: site for site in select_rows(region, Site)}
        histories = {history.site_id: history for history in select_rows(region, SiteHistory)}
        lairs = {creature.area_id: creature for creature in select_rows(region, Creature)}
        threads = select_rows(region, Thread)
        assert {hexes[thread.area_id].entrance_site_id for thread in threads} >= sites.keys() - {region.site.id}
        for thread in threads:
            assert_well_formed(thread.text)
            target = hexes[thread.area_id]
            settlement = next(row for row in hexes.values() if row.name and f" in {row.name} says" in thread.text)
            assert format_bearing(settlement.coordinate, target.coordinate) in thread.text
            if not target.entrance_site_id:
                assert format_creature(lairs[target.id]) in thread.text
                continue
            site = complete_site(
                sites[target.entrance_site_id], histories[target.entrance_site_id], LIBRARY, RULESET, 0
            )
            assert site.site.name in thread.text
            assert site.history.prize in thread.text
            if site.site.kind == "dungeon":
                assert site.history.prize in [feature.name for feature in select_rows(site, Feature)]
                assert select_rows(site, Faction)[0].name in thread.text
            else:
                assert site.history.prize.casefold() in select_rows(site, DelveLayer)[-1].reward.casefold()


@pytest.mark.parametrize("is_pointy", [False, True])
@pytest.mark.parametrize("origin", [HexCoordinate(4, 4), HexCoordinate(5, 5), HexCoordinate(4, 5)])
def test_bearing_follows_the_grid(origin, is_pointy):
    for direction in origin.get_neighbours(is_pointy):
        target = origin
        for distance in ("one hex", "two hexes", "three hexes"):
            target = target.get_neighbours(is_pointy)[direction]
            assert format_bearing(origin, target, is_pointy) == f"{distance} to the {direction}"


@parametrize_seeds(6, 300)
def test_each_delve_layer_can_be_played(seeds):
    for seed in seeds:
        delve = generate("delve", seed, seed % 6 + 1)
        layers = select_rows(delve, DelveLayer)
        assert len({layer.name for layer in layers}) == seed % 6 + 1
        assert delve.history.prize in delve.site.quest
        assert [layer.danger for layer in layers] == sorted(layer.danger for layer in layers)
        for layer in layers:
            assert (layer.success_table, layer.failure_table) == (RULESET.success_table, RULESET.failure_table)
            roles = {row.role for row in select_rows(delve, DelveLocation) if row.layer_id == layer.id}
            assert roles == {"way_in", "exit", "respite"} | (set() if layer is layers[-1] else {"way_down"})
            assert {key for key, entries in layer.prepared_entries.items() if entries} == RULESET.outcomes.keys() - {
                "respite"
            }
            entries = [entry for entries in layer.prepared_entries.values() for entry in entries]
            assert_well_formed(delve.site.quest, layer.guardian, layer.reward, layer.notes, *entries)
