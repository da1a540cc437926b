"""Text is rendered from the records, so a change to a record changes it."""

import pytest
from msgspec.structs import replace

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.world.answers import render_answer
from campaigns.engine.world.descriptions import render_description, render_notes
from campaigns.engine.world.facts import load_area_facts
from campaigns.engine.world.state import Creature, Faction, Feature, Hazard, Lock, Secret, Trace
from campaigns.generation.export import RowIndex

HALL = Room(site_id="site", level_id="level", name="Hall", is_entrance=True)
CRYPT = Room(site_id="site", level_id="level", name="Crypt")
DOOR = Exit(site_id="site", from_room_id=HALL.id, to_room_id=CRYPT.id, route=((5, 1), (8, 1)))
PURPOSE = Feature(site_id="site", area_id=HALL.id, description="A bare hall.", purpose="Guests waited here.")
GHOUL = Creature(site_id="site", area_id=HALL.id, name="ghoul", count=3, threat="They bite.", sign="split bones")


def load_facts(*rows, room=HALL):
    return load_area_facts(RowIndex([room, CRYPT, DOOR, PURPOSE, *rows]), room)


def ask_question(question_id, *rows, room=HALL, game_time_minutes=0):
    return render_answer(load_facts(*rows, room=room), question_id, game_time_minutes)


@pytest.mark.parametrize(
    ("changes", "description", "danger"),
    [
        ({}, "A bare hall. Three ghouls are here.", "Three ghouls. They bite."),
        ({"name": "ogre", "count": 1}, "A bare hall. An ogre is here.", "An ogre. They bite."),
        ({"current_count": 2}, "A bare hall. Two ghouls are here.", "Two ghouls. They bite."),
        ({"tell": "A lid moves."}, "A bare hall.", "Three ghouls. They bite."),
        ({"current_area_id": CRYPT.id}, "A bare hall.", "Three ghouls, just beyond the east door. They bite."),
        ({"status": "killed"}, "A bare hall.", "Nothing here can harm you."),
        ({"status": "befriended"}, "A bare hall. Three ghouls are here.", "Nothing here can harm you."),
    ],
)
def test_changing_a_creature_changes_the_text(changes, description, danger):
    creature = replace(GHOUL, **changes)
    assert render_description(load_facts(creature)) == description
    assert ask_question("danger", creature) == danger


def test_text_that_the_gm_wrote_takes_precedence():
    room = replace(HALL, description="Mine.", answers={"danger": "The roof."})
    assert render_description(load_facts(GHOUL, room=room)) == "Mine."
    assert ask_question("danger", GHOUL, room=room) == "The roof."


def test_records_do_not_deny_a_hazard_that_the_gm_wrote():
    room = replace(HALL, hazard="A pit.")
    assert ask_question("danger", room=room) == ask_question("subtle", room=room) == ""


@pytest.mark.parametrize("question_id", ["hidden", "recent", "safe", "danger", "subtle", "where", "magic"])
def test_room_without_records_has_no_answer(question_id):
    assert ask_question(question_id, room=CRYPT) == ""


def test_safe_answer_covers_the_occupants_and_every_exit():
    arches = [replace(DOOR, id=str(number), kind="arch") for number in range(3)]
    answer = ask_question("safe", replace(GHOUL, remedy="Feed them."), *arches)
    assert answer == "Feed them. Wedge the east door; block all three arches."


def test_danger_mentions_inhabitants_that_the_gm_wrote_next_door():
    answer = ask_question("danger", replace(CRYPT, inhabitants="A troll."))
    assert answer == "Nothing in this room, but something lives just beyond the east door."


def test_negative_answers_do_not_deny_a_feature():
    feature = Feature(site_id="site", area_id=HALL.id, use="A file is in the crack.", risk="The moss has ticks.")
    assert ask_question("hidden", feature) == "There is no cache or secret door. A file is in the crack."
    assert ask_question("danger", feature) == "Nothing here can do you serious harm."


def test_faction_does_not_hold_the_room_of_an_adjacent_monster():
    faction = Faction(site_id="site", name="the Guild")
    members = Creature(site_id="site", area_id=CRYPT.id, name="thief", faction_id=faction.id)
    assert "This ground is held by the Guild." in ask_question("where", faction, members)
    assert "the Guild stops short of this room." in ask_question("where", faction, members, GHOUL)


def test_house_rule_question_has_no_answer():
    assert ask_question("smell", GHOUL) == ""


def test_trace_ages_with_the_clock():
    trace = Trace(site_id="site", area_id=HALL.id, creature_id=GHOUL.id, text="A grave was dug.")
    answer = ask_question("recent", GHOUL, trace, game_time_minutes=3 * MINUTES_PER_DAY)
    assert answer == "A grave was dug. That was about three days ago, and whatever did it left split bones."


def test_disarmed_hazard_is_no_longer_an_answer():
    hazard = Hazard(site_id="site", area_id=HALL.id, tell="A wire glints.", effect="A bolt flies.")
    assert ask_question("subtle", hazard) == "A wire glints."
    assert ask_question("subtle", replace(hazard, is_disarmed=True)).startswith("There is no trap")


def test_hidden_answer_gives_the_clue_and_only_the_gm_sees_the_contents():
    cache = Secret(site_id="site", area_id=HALL.id, clue="A slab rocks.", contents="Ten gold.")
    lock = Lock(site_id="site", exit_id=DOOR.id, name="a tin key", key_area_id=HALL.id, key_location="in a boot")
    assert ask_question("hidden", cache, lock) == "A slab rocks. A tin key is in a boot."
    assert "Ten gold." in render_notes(load_facts(cache, lock))
    emptied = replace(cache, is_looted=True), replace(lock, is_key_taken=True)
    assert ask_question("hidden", *emptied) == "Nothing has been hidden here."
