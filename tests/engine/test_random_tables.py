import pytest

from campaigns.engine.exploration.random_tables import load_ideas
from campaigns.engine.exploration.threads import get_open_threads
from campaigns.engine.state import RandomTable, TableRow
from tests.support.scenarios import RULESET, Scenario, enter_tomb


def create_table(table_id="table", rows=((1, 2, "Rats"), (3, 4, "Bats")), **fields):
    return RandomTable(
        id=table_id, name="Traitor clues", die="1d4", rows=tuple(TableRow(*row) for row in rows), **fields
    )


def draw(game, *faces, **keywords):
    return game.act("table.roll", "table", faces=faces, **keywords).entries[-1].event.text


def test_gap_is_rerolled_and_overlap_gives_every_row():
    assert draw(Scenario(create_table(rows=[(1, 2, "Rats"), (2, 3, "Bats")])), 4, 2) == "Rats\nBats"


def test_each_row_comes_up_once_until_all_have():
    game = Scenario(create_table(is_drawn_once=True))
    assert [draw(game, 1), draw(game, 2, 3), draw(game, 1)] == ["Rats", "Bats", "Rats"]
    assert draw(game.update("table", is_drawn_once=False), 1) == "Rats"


def test_row_beyond_the_die_does_not_keep_a_table_from_restarting():
    game = Scenario(create_table(rows=[(1, 4, "Rats"), (9, 9, "Never")], is_drawn_once=True))
    assert [draw(game, 1), draw(game, *[1] * 2001)] == ["Rats", "Rats"]


def test_real_die_can_be_typed():
    game = Scenario(create_table())
    assert draw(game, typed={"table": "3"}) == "Bats"
    assert "no unused row for 9" in game.get_violation("table.roll", "table", typed={"table": "9"})
    assert "whole number" in game.get_violation("table.roll", "table", typed={"table": "x"})


def test_secret_roll_publishes_nothing_and_a_public_one_withholds_the_name():
    game = (
        Scenario(create_table())
        .act("table.roll", "table", faces=[1])
        .act("table.roll", "table", public=True, faces=[3])
    )
    assert game.player_log == ["A roll on a table: 3 | Bats"]


def choose(complication_id, *tables, hazard="", **keywords):
    game = enter_tomb().roll(1, 1).update("hall", hazard=hazard)
    game.add_rows(*tables)
    return game.act("complication.choose", complication_id, **keywords)


def test_encounter_is_suggested_from_the_closest_table_and_stays_secret():
    tables = (
        create_table("any", purpose="encounter"),
        create_table("own", [(1, 4, "Ghouls")], purpose="encounter", site_id="tomb"),
    )
    game = choose("encounter", *tables, faces=[1])
    assert list(game.party.suggestions.values()) == ["Ghouls"]
    assert get_open_threads(game.context)[0].notes == "Ghouls"
    assert "Ghouls" not in " ".join(game.player_log)


def test_with_real_dice_an_encounter_table_waits_for_the_typed_roll():
    game = choose("encounter", create_table(purpose="encounter"), real_dice=True)
    assert game.party.suggestions == {}
    game.act("idea.suggest", game.turn.complications[0].id, typed={"table": "4"})
    assert list(game.party.suggestions.values()) == ["Bats"]


def test_prepared_hazard_comes_before_a_table():
    assert choose("hazard", create_table(purpose="hazard"), hazard="A pit").party.suggestions == {}
    assert list(choose("hazard", create_table(purpose="hazard"), faces=[1]).party.suggestions.values()) == ["Rats"]


@pytest.mark.parametrize("question_id", RULESET.questions)
def test_every_question_has_ideas(question_id):
    assert len(load_ideas()[f"question:{question_id}"]) > 1


def test_idea_needs_a_waiting_box():
    assert "Nothing is waiting" in enter_tomb().roll(6, 6).get_violation("idea.suggest", "danger")
