from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.models import Campaign
from campaigns.views.house_rules.document import build_document, parse_document
from campaigns.views.house_rules.sections import CHAPTERS
from tests.house_rules.editor import Editor, load_ruleset, set_rules


def test_document_round_trips_the_default_ruleset():
    assert parse_document(build_document(load_default_ruleset())) == (load_default_ruleset(), [])


def test_opening_every_chapter_changes_nothing(campaign):
    editor, revision = Editor(campaign), campaign.revision
    for chapter_id in CHAPTERS:
        assert "None yet" in editor.send_command(f"open {chapter_id}").text
    assert "already in play" in editor.send_command("save").text
    assert Campaign.objects.get().revision == revision


def test_changes_in_several_chapters_wait_for_one_save(campaign):
    editor = Editor(campaign).fill_fields({"bands/3/question_count": "4"}).send_command("open hexes")
    editor.fill_fields({"travel/lost_chance": "5", "travel/see_neighbours": ""}).send_command("open time")
    assert "Band 3 · Questions: 1 → 4" in editor.text
    assert "The party sees the neighbouring hexes: yes → no" in editor.text
    assert load_ruleset(campaign) == load_default_ruleset()
    editor.save_rules()
    ruleset = load_ruleset(campaign)
    assert (ruleset.bands[2].question_count, ruleset.lost_chance, ruleset.see_neighbours) == (4, 5, False)


def test_draft_survives_a_reload_until_it_is_discarded(campaign):
    Editor(campaign).send_command("remove bands 1").fill_fields({"bands/3/question_count": "four"}).fetch_preview()
    editor = Editor(campaign)
    assert "Your unsaved changes are restored." in editor.text
    assert (editor.get_value("bands/3/question_count"), editor.get_row_ids("bands")) == ("four", ["2", "3", "4", "5"])
    editor.send_command("discard")
    assert (editor.get_value("bands/3/question_count"), editor.get_value("bands/1/low")) == ("1", "2")
    assert "None yet" in Editor(campaign).text


@pytest.mark.parametrize("draft", ["", "[" * 5000, '{"base": {}, "document": {}}'])
def test_malformed_draft_falls_back_to_the_saved_rules(campaign, draft):
    editor = Editor(campaign, "hexes").fill_fields({"draft": draft, "travel/lost_chance": "1"}).save_rules()
    assert editor.campaign.ruleset == replace(load_default_ruleset(), lost_chance=1)


def test_odds_follow_the_input_and_match_enumeration(campaign):
    preview = Editor(campaign).fill_fields({"bands/3/high": "7", "bands/4/low": "8"}).fetch_preview()
    chances = [
        Fraction(sum(6 <= sum(faces) - exhaustion <= 7 for faces in product(range(1, 7), repeat=2)), 36)
        for exhaustion in (0, 1, 2, 3, 5)
    ]
    assert "6–7 " + " ".join(f"{round(chance * 100)}% {chance}" for chance in chances) in preview
    assert "Questions 1.33 was 1.19" in preview
    assert load_ruleset(campaign) == load_default_ruleset()


@pytest.mark.parametrize(
    ("chapter", "values", "expected"),
    [
        ("roll", {"roll/explorer_bonus": "on"}, "20% 43/216"),
        ("time", {"rests/ambush_dc": "3"}, "In the open 50% was 67% 33% was 50% 17% was 33%"),
        ("hexes", {"travel/lost_chance": "1"}, "Drifts 17% was 50%"),
        ("checks", {"checks/danger_scaling": "gentle"}, "Hard 15 · 5d6 20 · 6d6 was 30 · 9d6"),
        ("delves", {"success_table/face_1": "treasure"}, "Treasure 33% was 17%"),
        ("complications", {"complications/light/in_dungeon": ""}, "Food 20% was 17%"),
    ],
)
def test_each_chapter_shows_its_own_odds(campaign, chapter, values, expected):
    assert expected in Editor(campaign, chapter).fill_fields(values).fetch_preview()


@pytest.mark.parametrize(
    ("chapter", "values", "expected_error"),
    [
        ("roll", {"bands/3/high": "7"}, "There is a gap: no band holds a total of 8."),
        ("roll", {"bands/3/high": "10"}, "The bands 6–10 and 9–10 overlap: both hold totals of 9 to 10."),
        (
            "roll",
            {"bands/2/question_count": "two"},
            "Band 2: The number of questions must be a whole number from 0 to 9, got “two”.",
        ),
        ("roll", {"bands/2/low": "9" * 5000}, "must be a whole number from −20 to 40"),
        ("hexes", {"travel/lost_chance": "7"}, "from 0 to 6, got “7”."),
        ("time", {"time/night_ends": "20"}, "Night cannot begin and end at the same hour."),
        ("time", {"procedures/hex/night_complications": "1"}, "holds 2, but a night there brings 1 complication"),
        ("questions", {"questions/safe/text": " "}, "Question 3 is empty."),
        ("questions", {"questions/safe/text": "a\x01b"}, "must be one line"),
        ("complications", {"complications/food/is_held": "on"}, "Food changes a number that the players see"),
        ("complications", {"complications/lost/in_dungeon": "on"}, "needs a hex map"),
        ("tags", {"tags/warrior/hex_can_pray": "on"}, "What the tag Warrior does on a hex map is empty."),
        ("checks", {"skills/Lore/name": "Stealth"}, "“Stealth” comes twice among the skills."),
        ("checks", {"skills/Lore/name": ""}, "Skill 5 needs a name."),
        ("checks", {"check_skills/stage": ""}, "Exploring a delve needs a skill."),
        ("delves", {"failure_table/face_4": ""}, "needs a row for each face of a d6"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_invalid_rules_are_rejected_with_the_cause_and_stay_as_typed(campaign, chapter, values, expected_error):
    editor = Editor(campaign, chapter).fill_fields(values).send_command("save")
    assert "Not saved." in editor.text
    assert expected_error in editor.text
    assert {path: editor.get_value(path) for path in values} == values
    assert load_ruleset(campaign) == load_default_ruleset()


def test_longest_lists_fit_in_one_post(campaign):
    ruleset = load_default_ruleset()
    for list_name, length in {
        "terrains": 100,
        "questions": 40,
        "complications": 40,
        "tags": 20,
        "outcomes": 40,
    }.items():
        rows, field_name = getattr(ruleset, list_name), "text" if list_name == "questions" else "name"
        for number in range(len(rows), length):
            rows[f"row{number}"] = replace(next(iter(rows.values())), **{field_name: f"{number:語>120}"})
    Campaign.objects.update(ruleset=ruleset)
    editor = Editor(campaign, "hexes")
    assert "None yet" in editor.fetch_preview()
    assert "from 1 to 100 terrains, got 101" in editor.send_command("add terrains").text


def test_new_band_is_sorted_into_position(campaign):
    editor = Editor(campaign)
    editor.add_row("bands", low="−2", high="2")
    editor.fill_fields({"bands/1/low": "3"}).save_rules()
    assert [(band.low, band.high) for band in campaign.ruleset.bands[:2]] == [(-2, 2), (3, 3)]


def test_new_rows_can_be_referenced_before_they_are_saved(campaign):
    editor = Editor(campaign, "questions")
    first_id, second_id = editor.add_row("questions", text="Hidden!"), editor.add_row("questions", text="誰がいる?")
    editor.send_command(f"up questions {second_id}").send_command("open tags")
    editor.fill_fields({"tags/warrior/dungeon_free_question": first_id}).save_rules()
    ruleset = campaign.ruleset
    assert [ruleset.questions[key].text for key in ruleset.procedures["hex"].questions[-2:]] == ["誰がいる?", "Hidden!"]
    assert ruleset.tags["warrior"].effects["dungeon"].free_question == "hidden_2"
    assert ruleset.questions["hidden"] == load_default_ruleset().questions["hidden"]


def test_removing_a_row_lists_what_referred_to_it(campaign):
    editor = Editor(campaign, "complications").send_command("remove complications encounter")
    assert "Removed complication: Encounter" in editor.text
    assert "Thief · In a dungeon · Never suffers: Encounter → Nothing" in editor.text
    editor.save_rules()
    assert "encounter" not in campaign.ruleset.procedures["hex"].complications


def test_custom_question_order_survives_other_edits(campaign):
    ruleset = load_default_ruleset()
    ruleset.procedures["dungeon"] = replace(ruleset.procedures["dungeon"], questions=("where", "hidden"))
    Campaign.objects.update(ruleset=ruleset)
    set_rules(campaign, "questions", {"questions/safe/text": "Can we bar the door?"})
    assert campaign.ruleset.procedures["dungeon"].questions == ("where", "hidden")


def test_edits_to_different_fields_merge(campaign):
    first_editor, second_editor = Editor(campaign, "complications"), Editor(campaign, "complications")
    first_editor.add_row("complications", name="Rats", text="Rats.")
    first_editor.fill_fields({"complications/hazard/name": "Trap"}).save_rules()
    second_editor.add_row("complications", name="Bats", text="Bats.")
    second_editor.fill_fields({"complications/hazard/text": "Snap."}).send_command("remove complications hostile")
    complications = second_editor.save_rules().campaign.ruleset.complications
    assert (complications["hazard"].name, complications["hazard"].text) == ("Trap", "Snap.")
    assert list(complications)[-4:] == ["lost", "hazard", "rats", "bats"]
    assert "hostile" not in complications


@pytest.mark.parametrize(("button_label", "expected_chance"), [("Keep mine: 1", 1), ("Use the saved one: 5", 5)])
def test_conflict_shows_both_values_and_blocks_saving_until_one_is_chosen(campaign, button_label, expected_chance):
    editor = Editor(campaign, "hexes").fill_fields({"travel/lost_chance": "1", "travel/see_neighbours": ""})
    set_rules(campaign, "hexes", {"travel/lost_chance": "5"})
    for _ in range(2):
        assert "Not saved. Another window" in editor.send_command("save").text
    assert load_ruleset(campaign).lost_chance == 5
    editor.click_button(button_label).save_rules()
    assert (campaign.ruleset.lost_chance, campaign.ruleset.see_neighbours) == (expected_chance, False)


def test_editing_a_row_that_another_window_removed_is_a_conflict(campaign):
    editor = Editor(campaign, "questions").fill_fields({"questions/recent/text": "Who was here?"})
    Editor(campaign, "questions").send_command("remove questions recent").save_rules()
    assert "Keep mine: edited Use the saved one: removed" in editor.send_command("save").text
    editor.click_button("Keep mine").save_rules()
    assert campaign.ruleset.questions["recent"].text == "Who was here?"


def test_repeated_save_adds_a_row_once(campaign):
    editor = Editor(campaign, "tags")
    editor.add_row("tags", name="Bard")
    values = dict(editor.values)
    editor.save_rules()
    editor.values = values
    assert "already in play" in editor.send_command("save").text


def test_markup_in_any_text_stays_text(campaign):
    markup, editor = "\"'><script>alert(1)</script>", Editor(campaign)
    for chapter_id in CHAPTERS:
        fields = editor.send_command(f"open {chapter_id}").form.select("input[type=text], textarea")
        names = [field["name"] for field in fields if not field["name"].startswith(("difficulties", "sanity", "toml"))]
        editor.fill_fields({name: f"{markup}{index}" for index, name in enumerate(names)})
        assert "<script>alert" not in editor.send_command(f"open {chapter_id}").html
    editor.save_rules()
    for path in (f"/c/{campaign.pk}/rules/", f"/p/{campaign.player_code}/rules/"):
        html = editor.client.get(path).text
        assert "&lt;script&gt;alert" in html
        assert "<script>alert" not in html
