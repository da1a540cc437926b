from contextlib import suppress
from random import Random

import pytest

from campaigns.actions.registry import ACTIONS
from campaigns.engine.delve.layers import create_layer, find_missing_requirements
from campaigns.engine.delve.stages import get_offered_entry
from campaigns.engine.errors import RuleViolation
from tests.support.scenarios import RULESET, Scenario, create_character, create_trio, enter_pit, to_minutes

SUCCESS_TITLES = [
    "Medium encounter",
    "Neutral location",
    "Easy encounter",
    "Treasure",
    "Beneficial location",
    "Place of Respite",
]
FAILURE_TITLES = [
    "Hard encounter, from ambush",
    "Strong horror",
    "Hard encounter",
    "Weak horror",
    "Medium encounter",
    "Neutral location",
]


@pytest.mark.parametrize("face", range(1, 7))
@pytest.mark.parametrize("is_success", [True, False])
def test_each_stage_takes_half_an_hour_and_counts_toward_the_guardian(is_success, face):
    game = enter_pit().explore_stage(is_success, face)
    assert game.turn.finding.title.startswith((SUCCESS_TITLES if is_success else FAILURE_TITLES)[face - 1])
    assert (game.party.game_time_minutes, game["layer1"].stage_count) == (to_minutes(1, 8, 30), 1)
    assert game.party.area_id == ("respite" if (is_success, face) == (True, 6) else None)


def test_layer_can_have_its_own_table():
    assert (
        enter_pit().update("layer1", success_table=("treasure",) * 6).explore_stage(True, 1).turn.finding.title
        == "Treasure (Danger 1)"
    )


def test_new_layer_is_medium_with_its_depth_as_danger_up_to_three():
    layers = [create_layer(RULESET, "pit", depth) for depth in (1, 2, 3, 4)]
    assert [(layer.difficulty, layer.danger) for layer in layers] == [
        ("medium", 1),
        ("medium", 2),
        ("medium", 3),
        ("medium", 3),
    ]


def test_delve_created_in_play_has_a_way_out_and_lists_what_it_lacks():
    game = Scenario(create_character()).act("site.create", "delve")
    missing = find_missing_requirements(game.context, game.party.site_id)
    assert list(missing.values()) == [["a guardian", "a legendary prize", "a Place of Respite"]]
    assert game.act("site.leave").party.site_id is None


def test_navigating_arrives_or_rolls_on_the_failure_table_and_does_not_count():
    game = enter_pit().act("location.reveal", "exit").act("stage.navigate", "exit").force_check(False, 6)
    assert (game.turn.finding.title, game.party.area_id) == ("Neutral location", None)
    game.act("stage.navigate", "exit").force_check(True)
    assert (game.turn.finding, game.party.area_id, game["layer1"].stage_count) == (None, "exit", 0)
    assert "already at" in game.get_violation("stage.navigate", "exit")
    assert "only to a known place" in game.get_violation("stage.navigate", "respite")


def test_last_pool_is_offered_again_and_others_make_up_missing_points():
    game = enter_pit().act("stage.explore").set_pool(ada=3).act("check.roll", faces=(6, 6, 6, 2))
    assert game.act("stage.explore").check.pool == {"ada": 1, "bo": 1, "cy": 1}


def test_guardian_comes_after_four_stages_and_locks_its_reward():
    game = enter_pit()
    for _ in range(4):
        assert "after 4 exploring stages" in game.get_violation("guardian.face")
        game.explore_stage(True, 2)
    game.act("guardian.face").act("finding.settle", "fled")
    assert "locked" in game.get_violation("guardian.take_reward")
    game.act("guardian.face").act("finding.settle", "past").act("guardian.take_reward")
    assert get_offered_entry(game.context, game.turn.finding) == "A bell"
    assert "has been taken" in game.get_violation("guardian.take_reward")
    assert "already overcome" in game.get_violation("guardian.face", override=True)


def test_prepared_entry_is_offered_until_it_is_used():
    game = enter_pit().update("layer1", prepared_entries={"neutral": ("A dry fountain.", "A hall of hooks.")})

    def find_entry():
        return get_offered_entry(game.explore_stage(True, 2).context, game.turn.finding)

    assert find_entry() == "A dry fountain."
    game.act("finding.describe", "Something else entirely, written by the GM.")
    assert find_entry() == "A dry fountain."
    game.act("finding.describe", "A dry old fountain.", aloud=True)
    assert find_entry() == "A hall of hooks."
    assert "fountain" not in " ".join(game.player_log)


def test_retreat_needs_an_exit_but_flight_does_not():
    game = enter_pit().explore_stage(True, 1)
    assert "from an exit" in game.get_violation("site.leave", override=True)
    assert game.act("site.leave", flee=True, price="A boot.").player_log[-1] == "The party flees The Pit | A boot."
    assert (game.act("site.enter", "pit").party.area_id, game["layer1"].stage_count) == ("way_in", 1)


def test_only_the_first_entry_to_a_layer_costs_valor():
    game = enter_pit().update("ada", valor=3).update("bo", valor=1).act("location.reveal", "way_down", reached=True)
    assert game.act("delve.go_down").get_character_values("valor") == [1, 0, 0]
    assert game.act("delve.go_up").act("delve.go_down").get_character_values("valor") == [1, 0, 0]


def test_quest_is_completed_once():
    game = enter_pit().act("delve.complete_quest")
    assert game.get_knowledge("pit").has("quest_done", "pit")
    assert "no open quest" in game.get_violation("delve.complete_quest")


RANDOM_ACTIONS = [
    ("stage.explore",), ("check.fill_pool", 60), ("check.roll",), ("check.roll",), ("check.call",), ("check.close",),
    ("rest.start",), ("camp.hide",), ("camp.roll_ambush",), ("camp.eat",), ("camp.choose_activity", "ada", "check"),
    ("finding.settle", "won"), ("finding.settle", "fled"), ("guardian.face",), ("guardian.take_reward",),
    ("stage.navigate", "way_in"), ("sanity.check", "weak"), ("camp.share_food",),
]  # fmt: skip


@pytest.mark.parametrize("seed", range(10))
def test_random_play_keeps_stats_in_range_and_never_traps_the_party(seed):
    game, random = enter_pit(*create_trio(rations=1)), Random(seed)
    for _ in range(150):
        (action_name, *arguments), context = (
            random.choice(RANDOM_ACTIONS),
            game.create_context(random, override=random.random() < 0.3),
        )
        with suppress(RuleViolation):
            ACTIONS[action_name].rule(context, *arguments)
            game.commit(context)
        assert all(0 <= points <= 4 for points in game.get_character_values("fort_spent"))
        assert min(*game.get_character_values("rations"), game.party.food) >= 0
        assert game["layer1"].is_guardian_overcome or not game["layer1"].is_reward_taken
    assert game.act("site.leave", flee=True).party.site_id is None
