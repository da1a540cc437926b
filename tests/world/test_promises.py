"""Seeded properties of the simulation, over generated sites."""

from itertools import pairwise

import pytest

from campaigns.engine.clock import MINUTES_PER_DAY as DAY
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character, Party
from campaigns.engine.world.changes import get_site_clock
from campaigns.engine.world.state import Creature, Lock, SiteClock, Trace
from tests.generation.support import assert_well_formed, parametrize_seeds
from tests.support.world import WorldScenario


def create_cleared_dungeon(seed):
    scenario = WorldScenario(seed, 14)
    scenario.room_ids = scenario.clear_nearest_half()
    return scenario


def get_population(scenario):
    return {row.id: row for row in scenario.find(Creature) if row.is_present}


def list_passable_pairs(scenario):
    unlocked_ids = {lock.exit_id for lock in scenario.find(Lock, is_unlocked=True)}
    return [
        {row.from_room_id, row.to_room_id}
        for row in scenario.find(Exit)
        if row.is_usable and (row.kind not in ("locked", "barred", "portcullis") or row.id in unlocked_ids)
    ]


@parametrize_seeds(8, 150)
def test_creatures_have_a_source_and_use_passable_exits_and_the_dead_stay_dead(seeds):
    proposal_count = 0
    for seed in seeds:
        scenario = create_cleared_dungeon(seed)
        dead_ids = {row.id for row in scenario.find(Creature, status="killed")}
        passable_pairs = list_passable_pairs(scenario)
        for days in (1, 7, 30, 30):
            proposals, before = scenario.return_after(days * DAY).proposals, get_population(scenario)
            for proposal in proposals:
                assert all(set(pair) in passable_pairs for pair in pairwise(proposal.route))
                assert 0 <= scenario.party.game_time_minutes - proposal.game_time_minutes <= days * DAY + 600
                assert_well_formed(proposal.text, proposal.trace_text, proposal.origin_trace_text)
                if proposal.kind in ("arrive", "return"):
                    assert scenario[proposal.route[0]].is_entrance
                else:
                    assert before[proposal.creature_id].effective_area_id == proposal.route[0]
            after = get_population(scenario.accept_all())
            moved = [
                row
                for key, row in after.items()
                if getattr(before.get(key), "effective_area_id", 0) != row.effective_area_id
            ]
            assert {row.effective_area_id for row in moved} <= {proposal.area_id for proposal in proposals}
            traces = {(row.area_id, row.text) for row in scenario.find(Trace)}
            assert {(proposal.area_id, proposal.trace_text) for proposal in proposals} <= traces
            assert {row.id for row in scenario.find(Creature, status="killed")} == dead_ids
            proposal_count += len(proposals)
    assert proposal_count > 4 * len(seeds)


@parametrize_seeds(2, 40)
def test_population_is_bounded_over_ten_years(seeds):
    for seed in seeds:
        scenario = WorldScenario(seed, 14)
        initial = get_population(scenario).values()
        largest_count = max(8, *(row.count for row in initial))
        scenario.clear_nearest_half()
        for _ in range(60):
            population = get_population(scenario.return_after(61 * DAY).accept_all()).values()
            assert 0 < len(population) <= len(initial) + 1 + len(scenario.find(Room)) // 10
            assert all(0 < row.effective_count <= largest_count for row in population)


@parametrize_seeds(4, 60)
def test_proposals_are_seeded_and_any_one_can_be_accepted_alone(seeds):
    for seed in seeds:
        scenario, twin = (create_cleared_dungeon(seed).return_after(30 * DAY) for _ in range(2))
        assert [row.text for row in scenario.proposals] == [row.text for row in twin.proposals]
        rows = scenario.rows
        for proposal in scenario.proposals:
            scenario.rows = dict(rows)
            scenario.act("proposal.accept", proposal.id)
            assert scenario.gm_log[-1].endswith(proposal.text)
            assert proposal not in scenario.proposals


@parametrize_seeds(6, 100)
def test_safe_room_is_breached_only_after_a_week_and_never_by_accept_all(seeds):
    breach_count = 0
    for seed in seeds:
        scenario = create_cleared_dungeon(seed)
        safe_ids = set(scenario.room_ids[-3:])
        for room_id in safe_ids:
            scenario.update(room_id, is_safe=True)
        assert not any(safe_ids & set(row.route) for row in scenario.return_after(6 * DAY).proposals)
        for proposal in scenario.return_after(300 * DAY).proposals:
            assert not safe_ids & set(proposal.route[:-1])
            assert proposal.is_breach == (proposal.area_id in safe_ids)
            breach_count += proposal.is_breach
        scenario.accept_all()
        assert all(scenario[room_id].is_safe for room_id in safe_ids)
        assert not safe_ids & {row.effective_area_id for row in get_population(scenario).values()}
    assert breach_count


@parametrize_seeds(3, 50)
def test_two_parties_never_turn_the_clock_back_or_repeat_a_change(seeds):
    for seed in seeds:
        scenario = create_cleared_dungeon(seed)
        scenario.add_rows(Party(id="rivals", name="The rivals"), Character(id="rival", party_id="rivals", name="Rival"))
        scenario.return_after(30 * DAY).accept_all().act("site.leave", override=True)
        site_minutes = get_site_clock(scenario.context, scenario.site.id).game_time_minutes
        traces = scenario.find(Trace)

        scenario.act("party.switch", "rivals").act("site.enter", scenario.site.id)
        assert scenario.party.game_time_minutes >= site_minutes
        assert get_site_clock(scenario.context, scenario.site.id).game_time_minutes == site_minutes
        assert (scenario.proposals, scenario.find(Trace)) == ([], traces)
        assert any(line.startswith("The party catches up") for line in scenario.gm_log)
        assert not any("catches up" in line for line in scenario.player_log)


@parametrize_seeds(2, 30)
def test_nothing_happens_with_the_house_rule_off(seeds):
    for seed in seeds:
        scenario = create_cleared_dungeon(seed).set_house_rules(world_pace="off")
        rows = scenario.find(SiteClock), scenario.find(Creature)
        scenario.return_after(365 * DAY).act("rest.start", night=True, override=True)
        assert (scenario.find(SiteClock), scenario.find(Creature)) == rows
        assert scenario.proposals == []


@parametrize_seeds(3, 40)
def test_bands_roam_a_region_by_adjacent_passable_hexes(seeds):
    proposal_count = 0
    for seed in seeds:
        scenario = WorldScenario(seed, 10, "region")
        for proposal in scenario.return_after(30 * DAY).proposals:
            hexes = [scenario.context.get(Hex, hex_id) for hex_id in proposal.route]
            assert all(
                end.coordinate in start.coordinate.get_neighbours(False).values() for start, end in pairwise(hexes)
            )
            assert not any(row.is_impassable(scenario.ruleset) or row.landmark == "town" for row in hexes)
            proposal_count += 1
        scenario.accept_all()
    assert proposal_count > len(seeds)


@pytest.mark.parametrize("seed", range(2))
def test_known_location_of_a_delve_is_occupied_from_its_layer(seed):
    scenario = WorldScenario(seed, 1, "delve").act("location.create", name="The eel pool")
    (proposal,) = scenario.return_after(365 * DAY).proposals
    assert scenario[proposal.area_id].name == "The eel pool"
    entries = scenario.context.layer.prepared_entries.values()
    assert any(proposal.newcomer_text in texts for texts in entries)
    assert [row.effective_area_id for row in get_population(scenario.accept_all()).values()] == [proposal.area_id]
