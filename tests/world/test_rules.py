"""Marks, encounters and proposals, by cases in the hand-made tomb."""

import pytest

from campaigns.engine.clock import MINUTES_PER_DAY as DAY
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.prepared_text import get_area_description, get_prepared_answer
from campaigns.engine.state import RandomTable, TableRow
from campaigns.engine.world.changes import get_proposals
from campaigns.engine.world.descriptions import render_hazard, render_inhabitants
from campaigns.engine.world.facts import load_area_facts
from campaigns.engine.world.quoting import quote_creature
from campaigns.engine.world.state import Creature, Faction, FactionRelation, Feature, Secret
from campaigns.generation.rerolling import reroll_creature
from tests.support.scenarios import enter_tomb
from tests.support.world import get_library


def create_ghouls(area_id, **fields):
    return Creature(**{"id": "ghouls", "site_id": "tomb", "name": "ghoul", "count": 3, "area_id": area_id} | fields)


def get_answer(scenario, area_id, question_id):
    return get_prepared_answer(scenario.context, scenario[area_id], question_id)


def render_text(scenario, area_id, render):
    return render(load_area_facts(scenario.context, scenario[area_id]))


def return_after(scenario, days):
    """Return the proposals."""
    scenario.act("site.leave", override=True)
    scenario.update("party", game_time_minutes=scenario.party.game_time_minutes + days * DAY)
    return get_proposals(scenario.act("site.enter", "tomb").context, scenario["tomb"])


@pytest.mark.parametrize(
    ("outcome", "verb", "stance"),
    [("killed", "killed", "hostile"), ("driven_off", "drove off", "wary"), ("befriended", "befriended", "friendly")],
)
def test_mark_leaves_a_trace_changes_the_answers_and_shifts_the_stance(outcome, verb, stance):
    scenario = enter_tomb()
    scenario.add_rows(
        Faction(id="pack", site_id="tomb", name="the Pack", stance="neutral"),
        create_ghouls("hall", faction_id="pack"),
        Feature(site_id="tomb", area_id="hall", description="A bare hall.", purpose="A hall."),
    )
    player_log = scenario.player_log
    assert get_answer(scenario, "hall", "danger") == "Three ghouls."

    scenario.act("creature.mark", outcome)
    assert get_answer(scenario, "hall", "recent") == f"The party {verb} three ghouls here. That was within the hour."
    assert get_answer(scenario, "hall", "danger") == "Nothing here can harm you."
    assert ("The remains of three ghouls" in get_area_description(scenario.context, scenario["hall"])) == (
        outcome == "killed"
    )
    assert (scenario["pack"].effective_stance, scenario["pack"].stance) == (stance, "neutral")
    assert scenario.player_log == player_log


def test_written_text_stays_and_is_shown_with_what_changed():
    scenario = enter_tomb().update(
        "hall", inhabitants="A **lich**, asleep.", hazard="A pit.", answers={"recent": "Rain."}
    )
    scenario.act("creature.mark", "killed").act("hazard.disarm")
    assert render_text(scenario, "hall", render_inhabitants) == "A **lich**, asleep.\n\n**Since killed.**"
    assert render_text(scenario, "hall", render_hazard) == "A pit.\n\n**Since disarmed.**"
    assert get_answer(scenario, "hall", "recent").endswith(
        "“A lich” here. That was within the hour. Before that: Rain."
    )
    assert scenario.get_violation("creature.mark", "killed") == "There is no such creature in Hall."
    assert scenario.get_violation("hazard.disarm") == "There is no hazard to disarm in Hall."


def test_looting_takes_what_is_in_sight_before_what_is_hidden():
    scenario = enter_tomb()
    scenario.add_rows(
        Feature(id="altar", site_id="tomb", area_id="hall", treasure="A cup.", purpose="A hall."),
        Secret(site_id="tomb", area_id="hall", clue="One slab rings hollow."),
    )
    scenario.act("area.loot")
    assert (scenario["altar"].is_looted, get_answer(scenario, "hall", "hidden")) == (True, "One slab rings hollow.")
    assert "slab" not in get_answer(scenario.act("area.loot"), "hall", "hidden")


def test_locked_exit_holds_creatures_back_until_it_is_unlocked():
    scenario = enter_tomb().update("arch", kind="locked")
    scenario.add_rows(create_ghouls("crypt"))
    assert "hall" not in [row.area_id for row in return_after(scenario, 999)]
    scenario.act("proposal.drop").act("exit.unlock", "arch")
    assert scenario.get_violation("exit.unlock", "arch") == "There is no such locked exit in Hall."
    assert [row.text for row in return_after(scenario, 999)] == ["Three ghouls left Crypt for Hall, by the door."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Six goblins, playing dice.", ("goblins", 6)),
        ("- 2d4 **giant rats** (AC 12)", ("giant rats", 5)),
        ("Keeper Rudd, seventy.", ("Keeper Rudd", 1)),
        ("Three axe-beaks are stalking the grass.", ("axe-beaks", 3)),
        ("None.", None),
        ("—", None),
    ],
)
def test_free_text_is_quoted_as_a_creature(text, expected):
    creature = quote_creature("tomb", text)
    assert (creature and (creature.name, creature.count)) == expected


def test_written_group_spreads_and_a_written_person_stays():
    scenario = (
        enter_tomb().update("crypt", inhabitants="Six goblins, playing dice.").update("well", inhabitants="Rudd.")
    )
    scenario.add_rows(RandomTable(purpose="encounter", rows=(TableRow(1, 6, "Nothing."),)))
    (proposal,) = return_after(scenario, 999)
    assert proposal.text == "Three goblins split from those in Crypt and took Hall, by the door."
    scenario.act("proposal.accept", proposal.id, "They hold a market here.")
    assert render_text(scenario, "hall", render_inhabitants) == "Three goblins."
    assert render_text(scenario, "crypt", render_inhabitants).endswith("dice.\n\n**Since reduced to three.**")
    assert get_answer(scenario, "hall", "recent").startswith("They hold a market here. That was about")


def test_newcomer_from_the_encounter_table_comes_only_once():
    scenario = enter_tomb()
    scenario.add_rows(RandomTable(purpose="encounter", rows=(TableRow(1, 6, "Four bandits, lost."),)))
    assert [row.text for row in return_after(scenario, 999)] == ["Four bandits came in and settled in Hall."]
    scenario.act("proposal.accept").act("creature.mark", "killed")
    assert return_after(scenario, 999) == []


def test_hostile_faction_takes_ground_from_a_weaker_one():
    scenario = enter_tomb()
    scenario.add_rows(
        Faction(id="pack", site_id="tomb", name="the Pack", lair_area_id="crypt"),
        Faction(id="guild", site_id="tomb", name="the Guild"),
        FactionRelation(site_id="tomb", faction_id="pack", other_faction_id="guild", stance="hostile"),
        create_ghouls("crypt", faction_id="pack", count=3),
        create_ghouls("well", faction_id="guild", id="thieves", name="thug", count=2),
    )
    (proposal,) = return_after(scenario, 999)
    assert (
        proposal.text
        == "Two ghouls of the Pack came from Crypt, by the door, and drove two thugs of the Guild out of Well."
    )
    scenario.act("proposal.accept")
    assert (scenario["thieves"].status, scenario["ghouls"].effective_count) == ("driven_off", 1)


def test_proposal_lapses_once_the_party_has_seen_the_room_without_it():
    scenario = enter_tomb()
    scenario.add_rows(create_ghouls("crypt"))
    assert [row.area_id for row in return_after(scenario, 999)] == ["hall"]
    scenario.go_to("crypt", 6, 6)
    assert scenario.get_violation("proposal.accept").startswith("No such change is waiting.")


def test_players_learn_of_a_breach_when_they_enter_the_room():
    scenario = enter_tomb().go_to("crypt", 6, 6).act("area.make_safe")
    scenario.add_rows(create_ghouls("well"))
    (proposal,) = return_after(scenario, 999)
    scenario.act("proposal.accept", proposal.id)
    assert scenario.get_knowledge("tomb").has("safe", "crypt")
    assert not scenario.go_to("crypt", 6, 6).get_knowledge("tomb").has("safe", "crypt")


@pytest.mark.parametrize(("text", "area_id"), [("Three ghouls come in!", "hall"), ("A bat.", "crypt")])
def test_encounter_is_a_neighbour_who_moves_if_the_gm_takes_it(text, area_id):
    scenario = enter_tomb()
    scenario.add_rows(create_ghouls("crypt", desire="bones"))
    applied_id = scenario.roll(3, 4).act("complication.choose", "encounter").turn.complications[0].id
    assert scenario.party.suggestions[applied_id] == "Three ghouls come by the door. They want bones."
    assert scenario["ghouls"].effective_area_id == "crypt"
    assert scenario.act("complication.describe", applied_id, text)["ghouls"].effective_area_id == area_id


def test_encounter_has_no_neighbour_with_the_house_rule_off():
    scenario = enter_tomb().set_house_rules(world_pace="off")
    scenario.add_rows(create_ghouls("crypt"))
    assert scenario.roll(3, 4).act("complication.choose", "encounter").party.suggestions == {}


def test_creature_that_has_moved_cannot_be_rerolled():
    scenario = enter_tomb()
    with pytest.raises(RuleViolation, match="has moved or changed in play"):
        reroll_creature(scenario.context, create_ghouls(None, current_area_id="well"), get_library(), seed=1)
