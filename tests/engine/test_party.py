import pytest

from campaigns.engine.clock import is_night
from campaigns.engine.party.checks import compute_party_madness
from campaigns.engine.party.state import Party
from tests.support.scenarios import RULESET, Scenario, create_character, create_trio, enter_tomb, to_minutes


@pytest.mark.parametrize(
    ("character_class", "expected"),
    [
        ("wizard", ["magical"]),
        ("Elf RANGER", ["warrior", "survivalist"]),
        ("Cleric/Rogue", ["holy", "thief"]),
        ("Stranger", []),
    ],
)
def test_class_suggests_its_tags_in_any_letter_case(character_class, expected):
    assert RULESET.suggest_tags(character_class) == expected


def test_new_party_and_character_have_the_default_numbers():
    party, character = Party(), create_character()
    assert (party.light, party.food, party.exhaustion, party.game_time_minutes) == (6, 6, 0, to_minutes(1, 8))
    assert (character.level, character.fort, character.ref, character.will, character.rations) == (1, 4, 4, 4, 6)


def test_night_runs_from_eight_to_six():
    times = [(19, 59), (20, 0), (5, 59), (6, 0)]
    assert [is_night(to_minutes(2, *time), RULESET.time) for time in times] == [False, True, True, False]


def test_supply_change_is_logged_and_never_goes_below_zero():
    game = Scenario(light=1).act("party.adjust", "light", -1)
    assert (game.player_log, game.entries[-1].light) == (["Light 1 → 0 | "], 0)
    assert "below 0" in game.get_violation("party.adjust", "light", -1)


@pytest.mark.parametrize("field", ["fort", "ref", "will", "rations", "valor", "madness", "sanity_damage"])
def test_each_character_number_goes_down_and_up(field):
    game = Scenario(create_character(valor=1, madness=1, sanity_damage=1))
    original = game["ada"]
    assert game.act("character.adjust", "ada", field, -1)["ada"] != original
    assert game.act("character.adjust", "ada", field, 1)["ada"] == original


def test_points_cannot_exceed_their_maximum_and_the_clock_starts_on_day_one():
    game = Scenario(create_character())
    assert "above 4" in game.get_violation("character.adjust", "ada", "fort", 1)
    assert game.act("party.adjust_clock", -480).party.game_time_minutes == 0
    assert "from day 1" in game.get_violation("party.adjust_clock", -1)


def test_only_an_active_character_explores():
    game = enter_tomb(create_character(status="away"), create_character(name="Bo"))
    assert "only active" in game.get_violation("party.choose_explorer", "ada")
    assert game.context.explorer.id == "bo"
    assert "Nobody can explore" in game.act("character.set_status", "bo", "fallen").get_violation("explore.roll")


def test_reordering_keeps_the_explorer_and_a_new_character_walks_last():
    game = Scenario(*create_trio()).act("party.reorder", "cy", -2)
    game.add_rows(create_character(name="Abe"))
    assert (game.get_character_values("id"), game.context.explorer.id) == (["cy", "ada", "bo", "abe"], "ada")
    assert "already at the front" in game.get_violation("party.reorder", "cy", -1)


def test_parties_keep_their_own_clock_and_turn():
    game = enter_tomb().roll(3, 4)
    game.add_rows(Party(id="rivals", name="The rivals"))
    assert (game.act("party.switch", "rivals").turn, game.party.game_time_minutes) == (None, to_minutes(1, 8))
    assert game.act("party.switch", "party").remaining_counts == (1, 1)


def test_note_is_secret_unless_public():
    assert Scenario().act("note.write", "Secret").act("note.write", "Open", public=True).player_log == ["Note | Open"]


def test_won_fight_gives_each_active_character_one_valor():
    assert Scenario(*create_trio()).update("cy", status="away").act("fight.win").get_character_values("valor") == [
        1,
        1,
        0,
    ]


def test_death_in_battle_costs_all_valor_and_sanity_per_level():
    game = Scenario(*create_trio(valor=2, madness=1)).update("cy", level=4).act("character.fall", "cy")
    assert (game.get_character_values("valor"), game.get_character_values("sanity_damage")) == ([0, 0, 0], [4, 4, 0])
    assert compute_party_madness(game.context) == 2


def test_valor_lowers_the_sanity_dc_to_at_least_two_and_a_miss_adds_no_madness():
    game = (
        Scenario(*create_trio())
        .update("bo", valor=1)
        .update("cy", valor=9)
        .act("sanity.check", "strong", faces=(5, 5, 1))
    )
    assert (game.get_character_values("sanity_damage"), game.get_character_values("madness")) == ([2, 0, 2], [0, 0, 0])
    assert "not a total" in game.get_violation("sanity.check", "weak", typed={"sanity": "9"})


def test_downtime_passes_days_restocks_and_refills_the_living():
    game = Scenario(*create_trio(fort_spent=2), exhaustion=3).update("cy", status="fallen")
    game.act("party.downtime", 7, 9, 8, {"ada": 10, "cy": 10}, {}, {}, {})
    assert (game.party.game_time_minutes, game.party.light, game.party.food, game.party.exhaustion) == (
        to_minutes(8, 8),
        9,
        8,
        0,
    )
    assert (game.get_points("fort"), game.get_character_values("rations")) == ([4, 4, 2], [10, 6, 6])
