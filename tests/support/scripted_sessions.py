"""Scripted play of the sample with its variants, for the states that random play seldom reaches."""

from campaigns.models import Character, DelveLocation, Exit, Hex, Party, RandomTable, Room, Thread
from campaigns.models.images import Handout
from tests.support.random_actions import enter_site
from tests.support.world import generate_world_actions


def find_id(model, **filters):
    return model.objects.filter(**filters).earliest("pk").pk


def generate_dungeon_actions(game):
    cleric_id, table_id = (
        find_id(Character, character_class="Cleric"),
        RandomTable.objects.filter(is_drawn_once=True).latest("pk").pk,
    )
    # By position, because the leak tests change the names.
    hall_id, counter_id, _, _, register_id = Room.objects.order_by("pk").values_list("pk", flat=True)[:5]
    secret_exit = Exit.objects.filter(is_secret=True, from_room_id=register_id).earliest("pk")
    yield "party.choose_explorer", {"character_id": cleric_id}
    yield "explore.pray", {"complication_id": "food"}
    yield "explore.boon", {}
    yield "explore.roll", {"dice": {"explore": "2 3 1"}}
    yield "explore.trade", {}
    yield "turn.adjust", {"field": "questions", "delta": 1}
    yield "question.ask", {"question_id": "hidden"}
    yield "idea.suggest", {"slot_id": "hidden"}
    yield "question.answer", {"question_id": "hidden", "text": "A loose page."}
    yield "complication.choose", {"complication_id": "encounter"}
    thread_id = find_id(Thread, kind="complication")
    yield "complication.reveal", {"applied_id": thread_id}
    yield "complication.describe", {"applied_id": thread_id, "text": "Crabs."}
    yield "thread.resolve", {"thread_id": thread_id}
    yield "question.follow_up", {"text": "The page is wet."}
    yield "table.roll", {"table_id": table_id}
    yield "area.make_safe", {"note": "The bars are down."}
    yield "handout.show", {"handout_id": find_id(Handout)}
    yield "handout.close", {}
    yield "room.peek", {"room_id": counter_id}
    yield "map.point", {"x": 20, "y": 30}
    yield "room.walk", {"room_id": counter_id}
    yield "text.show", {"subject": "area"}
    yield "explore.waive", {}
    yield "room.go", {"room_id": secret_exit.from_room_id}
    yield "explore.roll", {"dice": {"explore": "2 3"}}
    yield "complication.choose", {"complication_id": "hazard", "held": True}
    yield "history.undo", {}
    yield "history.redo", {}
    yield "complication.choose", {"complication_id": "light"}
    yield "exit.reveal", {"exit_id": secret_exit.pk}
    yield "area.make_safe", {}
    yield "area.make_unsafe", {}
    yield "explore.call", {}
    yield "room.walk", {"room_id": hall_id, "override": 1}
    yield "table.roll", {"table_id": table_id, "public": True}
    yield "note.write", {"text": "The Reeve follows them."}
    yield "site.leave", {"roll": True, "override": 1}
    yield "party.switch", {"party_id": find_id(Party, is_in_play=False)}
    yield "site.create", {"kind": "dungeon"}
    yield "room.create", {"override": 1}


def generate_region_actions(game):
    distant_hex_id = find_id(Hex, column=10, row=5)
    yield "site.leave", {"override": 1}
    yield "party.choose_explorer", {"character_id": find_id(Character, character_class="Ranger")}
    yield "hex.move", {"direction": "north"}
    yield "explore.roll", {"dice": {"explore": "4 3"}}
    yield "complication.leave_to_gm", {}
    yield "complication.choose", {"complication_id": "lost"}
    yield "hex.move", {"direction": "north-east", "dice": {"lost": "1"}}
    yield "explore.roll", {"dice": {"explore": "6 6"}}
    yield "hex.toggle_shelter", {}
    yield "hex.reveal", {"hex_id": distant_hex_id, "with_name": True}
    yield "hex.hide", {"hex_id": distant_hex_id}
    yield "hex.reveal_position", {}
    yield "hex.place_party", {"hex_id": find_id(Hex, terrain="hills", has_shelter=False, is_safe=False)}
    yield "rest.start", {"night": True, "override": 1}
    yield "complication.take_suggestion", {}


def generate_check_actions(game):
    ranger_id, rogue_id = (find_id(Character, character_class=name) for name in ("Ranger", "Rogue"))
    yield "check.call", {}
    yield "check.set_skill", {"skill": "Lore"}
    yield "check.set_leader", {"character_id": ranger_id}
    yield "check.set_difficulty", {"difficulty": "hard"}
    yield "check.adjust", {"field": "danger", "delta": 1}
    yield "check.toggle_scaling", {}
    yield "check.adjust_contribution", {"character_id": rogue_id, "delta": 2}
    yield "check.roll", {}
    yield "check.close", {}
    yield "character.adjust", {"character_id": rogue_id, "field": "madness", "delta": 1}
    yield "check.steady", {}
    yield "check.fill_pool", {"percent": 90}
    yield "check.roll", {}
    yield "fight.win", {}
    yield "sanity.check", {"horror_id": "strong"}
    yield "character.set_status", {"character_id": rogue_id, "status": "away"}
    yield "character.fall", {"character_id": ranger_id}
    yield "party.downtime", {"days": 3, "light": 6, "food": 6, f"rations.{rogue_id}": 4, "override": 1}


def generate_delve_actions(game):
    ranger_id, rogue_id = (find_id(Character, character_class=name) for name in ("Ranger", "Rogue"))
    yield "stage.explore", {}
    yield "check.fill_pool", {"percent": 90}
    yield "check.roll", {"dice": {"pool": "20", "outcome": "1"}}
    yield "finding.skip_entry", {}
    yield "finding.describe", {"text": "Eels.", "aloud": True}
    yield "finding.settle", {"result": "won"}
    yield "location.create", {"name": "The eel pool"}
    yield "rest.start", {}
    yield "camp.adjust_danger", {"delta": 1}
    yield "camp.hide", {}
    yield "check.roll", {}
    yield "camp.roll_ambush", {"dice": {"ambush": "6"}}
    yield "camp.pass_ration", {"giver_id": ranger_id, "recipient_id": rogue_id}
    yield "camp.share_food", {}
    yield "camp.eat", {}
    yield "camp.choose_activity", {"character_id": rogue_id, "activity": "check"}
    yield "stage.navigate", {"location_id": find_id(DelveLocation, role="way_in")}
    yield "check.roll", {"dice": {"pool": "20"}}
    yield "guardian.adjust_stage_count", {"delta": 9}
    yield "guardian.face", {}
    yield "finding.settle", {"result": "past"}
    yield "guardian.take_reward", {}
    yield "finding.describe", {"text": "A lamp."}
    yield "treasure.record", {"text": "Nine pearls."}
    yield "delve.complete_quest", {}
    yield "location.reveal", {"location_id": find_id(DelveLocation, role="way_down"), "reached": True}
    yield "delve.go_down", {}
    yield "delve.go_up", {}
    yield "site.leave", {"flee": True}


SCRIPTS = {
    "dungeon": generate_dungeon_actions,
    "world": generate_world_actions,
    "region": generate_region_actions,
    "checks": generate_check_actions,
    "delve": generate_delve_actions,
}


def play_script(game, script_name):
    """Yield the name and parameters of each action after it has run."""
    if script_name == "delve":
        yield from enter_site(game, "delve")
    for action_name, parameters in SCRIPTS[script_name](game):
        game.act(action_name, **parameters)
        yield action_name, parameters
