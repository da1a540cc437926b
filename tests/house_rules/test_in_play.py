"""Each setting, changed in the editor, changes play."""

import pytest
from django.test import Client

from campaigns.actions.execution import ActionRequest, StaleRevisionError, execute_action
from campaigns.engine.delve.layers import compute_guardian_stage_count
from campaigns.engine.errors import RuleViolation
from campaigns.engine.party.checks import compute_check_terms, get_check
from campaigns.models import Campaign, Character, LogEntry
from tests.data.files import export_bytes, import_bytes
from tests.house_rules.editor import Editor, extract_text, load_ruleset, set_rules
from tests.support.factories import DelveLayerFactory, HexFactory, SiteFactory
from tests.support.game import Game


def get_rules_page(game):
    return extract_text(Client().get(f"/p/{game.campaign.player_code}/rules/").text)


@pytest.fixture
def idle_game(game):
    game.act("explore.waive")
    return game


@pytest.fixture
def delve_game(tomb):
    layer = DelveLayerFactory(site=SiteFactory(campaign=tomb.campaign, kind="delve"), danger=3)
    game = Game(tomb.campaign)
    game.act("site.enter", site_id=layer.site_id)
    return game


@pytest.fixture
def region_game(tomb, dice):
    site = SiteFactory(campaign=tomb.campaign, kind="region")
    for row in range(1, 5):
        HexFactory(site=site, column=1, row=row)
    game = Game(tomb.campaign)
    game.act("dice.toggle_real")
    game.act("site.enter", site_id=site.id)
    return game


def test_rules_change_only_between_turns(game):
    game.act("explore.roll", dice={"explore": "3 4"})
    editor = Editor(game.campaign, "hexes").fill_fields({"travel/lost_chance": "1"}).send_command("save")
    assert "Rules change between turns, and a complication is still to be chosen." in editor.text
    assert load_ruleset(game.campaign).lost_chance == 3
    game.act("complication.choose", complication_id="light")
    assert editor.save_rules().campaign.ruleset.lost_chance == 1


def test_change_ends_undo_and_keeps_earlier_entries(game):
    game.act("explore.roll", dice={"explore": "3 4"})
    game.act("complication.choose", complication_id="hazard")
    messages, base_revision = game.render_gm_messages(), game.campaign.revision
    Editor(game.campaign, "complications").send_command("remove complications hazard").save_rules()
    assert game.render_gm_messages()[:-1] == messages
    assert "Removed complication: Hazard" in game.render_gm_messages()[-1].detail
    assert LogEntry.objects.latest("number").public_event is None
    with pytest.raises(RuleViolation, match="nothing to undo"):
        game.act("history.undo")
    with pytest.raises(StaleRevisionError):
        execute_action(
            game.campaign.owner_id, game.campaign.pk, ActionRequest("explore.call", {}, "old", "tab", base_revision)
        )


def test_change_reaches_the_player_screen(game, connect_socket):
    game.act("explore.roll", dice={"explore": "6 6"})
    screen = connect_socket(f"/p/{game.campaign.player_code}/live")
    screen.read_frames()
    set_rules(game.campaign, "questions", {"questions/safe/text": "Can we bar the door?"})
    assert "Can we bar the door?" in str(screen.read_frames()[-1])


def test_bands(game):
    set_rules(game.campaign, "roll", {"bands/3/question_count": "3", "bands/3/complication_count": "0"})
    game.act("explore.roll", dice={"explore": "3 4"})
    assert (game.turn.question_count, game.turn.complication_count) == (3, 0)
    assert "Questions 0 1 3 2 2 Complications 2 2 0 1 0" in get_rules_page(game)


def test_explorer_bonus_and_boon(game):
    Character.objects.update(bonus=2)
    Campaign.objects.update(revision=100)
    set_rules(game.campaign, "roll", {"roll/explorer_bonus": "on"})
    game.act("explore.boon")
    set_rules(game.campaign, "roll", {"roll/explorer_bonus": ""})
    assert not game.turn.has_boon
    set_rules(game.campaign, "roll", {"roll/explorer_bonus": "on"})
    game.act("explore.roll", dice={"explore": "3 4"})
    assert game.entries.last().event.total == 9


def test_reworded_question_keeps_its_prepared_answer(game):
    values = {"questions/danger/text": "What could kill us?", "questions/safe/in_dungeon": ""}
    set_rules(game.campaign, "questions", values)
    game.act("explore.roll", dice={"explore": "6 6"})
    with pytest.raises(RuleViolation):
        game.act("question.ask", question_id="safe")
    game.act("question.ask", question_id="danger")
    [question] = game.turn.questions
    assert (question.text, game.context.area.answers[question.question_id]) == ("What could kill us?", "The roof sags.")


def test_new_complication(game):
    editor = Editor(game.campaign, "complications")
    editor.add_row("complications", name="Rats", effect="food", text="Rats rob {explorer}.", is_repeatable="on")
    editor.save_rules()
    game.act("explore.roll", dice={"explore": "1 1"})
    for _ in range(2):
        game.act("complication.choose", complication_id="rats")
    assert (game.party.food, game.turn.complications[0].text) == (4, "Rats rob Ada.")
    assert "Rats rob the Explorer." in get_rules_page(game)


def test_new_class_tag(game):
    editor = Editor(game.campaign, "tags")
    effect = {"dungeon_text": "is liked", "dungeon_barred_complication": "hostile", "dungeon_free_question": "magic"}
    editor.add_row("tags", name="Bard", classes="Skald,  Minstrel,", **effect)
    Character.objects.update(tags=editor.save_rules().campaign.ruleset.suggest_tags("Elf minstrel"))
    Campaign.objects.update(revision=100)
    game.act("explore.roll", dice={"explore": "1 1"})
    with pytest.raises(RuleViolation, match="Not for a Bard"):
        game.act("complication.choose", complication_id="hostile")
    game.act("question.ask", question_id="magic")
    assert "Bard (Skald, Minstrel)" in get_rules_page(game)


def test_times_and_night_complications(game):
    values = {
        "time/rest_minutes": "45",
        "time/night_begins": "9",
        "time/night_ends": "10",
        "time/night_rest_hours": "3",
    }
    procedure = {
        "minutes": "25",
        "night_complications": "2",
        "night_suggestion_1": "light",
        "night_suggestion_3": "food",
    }
    set_rules(game.campaign, "time", values | {f"procedures/dungeon/{name}": text for name, text in procedure.items()})
    start_minutes, durations = game.party.game_time_minutes, []
    for action_name, parameters in [
        ("explore.waive", {}),
        ("rest.start", {}),
        ("rest.start", {"night": True, "override": 1}),
    ]:
        game.act(action_name, **parameters)
        durations.append(game.party.game_time_minutes - start_minutes)
    assert durations == [25, 70, 250]
    game.act("complication.take_suggestion")
    assert (game.party.light, game.party.food) == (5, 5)


def test_rests_everywhere_and_the_ambush_dc(idle_game):
    set_rules(idle_game.campaign, "time", {"rests/rests": "everywhere", "rests/ambush_dc": "4"})
    set_rules(idle_game.campaign, "checks", {"check_skills/alert": "Lore"})
    idle_game.act("rest.start")
    idle_game.act("camp.roll_ambush", dice={"ambush": "4"})
    assert (idle_game.turn.phase, idle_game.turn.check.skill) == ("found", "Lore")


@pytest.mark.parametrize(("chance", "face", "is_astray"), [("0", "1", False), ("6", "6", True)])
def test_chance_of_drifting(region_game, chance, face, is_astray):
    set_rules(region_game.campaign, "hexes", {"travel/lost_chance": chance})
    region_game.act("explore.roll", dice={"explore": "3 4"})
    region_game.act("complication.choose", complication_id="lost")
    region_game.act("hex.move", direction="south", dice={"lost": face})
    assert bool(region_game.party.drift) == is_astray


@pytest.mark.parametrize(("value", "expected_hex_count"), [("on", 3), ("", 2)])
def test_seeing_neighbours(region_game, value, expected_hex_count):
    set_rules(region_game.campaign, "hexes", {"travel/see_neighbours": value, "travel/lost_chance": "2"})
    region_game.act("hex.move", direction="south", override=1)
    assert len(region_game.context.get_knowledge(region_game.party.site_id).get_all("terrain")) == expected_hex_count


def test_skills_foes_and_the_dc_to_steady(idle_game, tomb):
    values = {"skills/Lore/name": "Old & New", "skills/Lore/stat": "ref", "skills/Lore/is_opposed": "on"}
    set_rules(idle_game.campaign, "checks", values | {"checks/foes": "5", "checks/steady_dc": "9"})
    idle_game.act("check.call")
    idle_game.act("check.set_skill", skill="Old & New")
    idle_game.act("check.adjust_contribution", character_id=tomb.ada.id, delta=2)
    idle_game.act("check.roll", dice={"pool": "3 3", "foes": "1 1 1 1 1 1"})
    assert Character.objects.get(name="Ada").ref_spent == 2
    idle_game.act("character.adjust", character_id=tomb.ada.id, field="madness", delta=2)
    idle_game.act("check.steady")
    assert compute_check_terms(idle_game.context, get_check(idle_game.context)).dc == 11


def test_rolled_check_is_dropped_with_its_skill(idle_game):
    idle_game.act("check.call")
    idle_game.act("check.roll")
    editor = Editor(idle_game.campaign, "checks").send_command("remove skills Athletics")
    assert "loses the Athletics check that is on show" in editor.text
    editor.save_rules()
    assert get_check(idle_game.context) is None
    assert Game(import_bytes(idle_game.campaign.owner, export_bytes(idle_game.campaign))).turn == idle_game.turn


def test_delve_dc_time_table_and_guardian(delve_game, tomb):
    editor = Editor(delve_game.campaign, "checks")
    editor.fill_fields({"checks/danger_scaling": "gentle", "difficulties/medium/dc": "2"}).send_command("open delves")
    editor.fill_fields({"guardian/guardian_after": "1", "success_table/face_1": "treasure"}).send_command("open time")
    editor.fill_fields({"time/stage_minutes": "5"}).save_rules()
    start_minutes = delve_game.party.game_time_minutes
    delve_game.act("stage.explore")
    delve_game.act("check.adjust_contribution", character_id=tomb.ada.id, delta=2)
    delve_game.act("check.roll", dice={"pool": "6 6", "outcome": "1"})
    context = delve_game.context
    assert delve_game.entries.get(category="check").event.dc == 12
    assert (context.party.turn.finding.kind, context.party.game_time_minutes) == ("treasure", start_minutes + 5)
    assert compute_guardian_stage_count(context.ruleset, context.layer) == 4


def test_new_horror(idle_game):
    editor = Editor(idle_game.campaign, "delves")
    editor.add_row("sanity", name="very old", dc="3", damage="7")
    editor.save_rules()
    idle_game.act("sanity.check", horror_id="very old", dice={"sanity": "2 3"})
    assert list(Character.objects.order_by("id").values_list("sanity_damage", flat=True)) == [7, 0]


def test_rules_page_mentions_nothing_that_was_removed(idle_game):
    editor = Editor(idle_game.campaign)
    for row in [
        "tags holy",
        "tags thief",
        "tags survivalist",
        "complications lost",
        "questions where",
        "sanity weak",
        "sanity strong",
    ]:
        editor.send_command(f"remove {row}")
    editor.save_rules()
    page = get_rules_page(idle_game)
    assert [
        word
        for word in ["Holy", "pray that", "Thief", "notices", "Lost", "Where are we", "Sanity check"]
        if word in page
    ] == []
