from campaigns.actions.editing import edit_campaign
from campaigns.engine.events.exploration import RulesChanged
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.models import Character, DelveLayer, LogEntry
from tests.house_rules.editor import Editor, load_ruleset, set_rules
from tests.support.factories import DelveLayerFactory, SiteFactory

REVERT_LABEL = "Take back the last save"


def list_values(model, field_name):
    return list(model.objects.order_by("id").values_list(field_name, flat=True))


def test_reverting_steps_through_the_history_and_each_step_is_logged(campaign):
    assert REVERT_LABEL not in Editor(campaign, "file").text
    for chance in "124":
        set_rules(campaign, "hexes", {"travel/lost_chance": chance})
    editor, chances = Editor(campaign, "file"), []
    for label in [REVERT_LABEL] * 3 + ["Apply it again"] * 2:
        editor.click_button(label)
        chances.append(load_ruleset(campaign).lost_chance)
    assert chances == [2, 1, 3, 1, 2]
    entries = [entry for entry in LogEntry.objects.order_by("number") if isinstance(entry.event, RulesChanged)]
    assert [entry.event.is_reverted for entry in entries] == [False] * 3 + [True] * 3 + [False] * 2
    assert entries[3].event.changes == ("Lost drifts on a d6 of at most: 2 → 4",)
    set_rules(campaign, "hexes", {"travel/lost_chance": "6"})
    assert "Apply it again" not in Editor(campaign, "file").text


def test_double_click_reverts_once(campaign):
    for chance in "12":
        set_rules(campaign, "hexes", {"travel/lost_chance": chance})
    for editor in [Editor(campaign, "file"), Editor(campaign, "file")]:
        editor.click_button(REVERT_LABEL)
    assert "nothing was taken back" in editor.text
    assert load_ruleset(campaign).lost_chance == 1


def test_characters_keep_a_renamed_skill_even_in_a_swap(campaign):
    Character.objects.update(skills=["Stealth"])
    editor = set_rules(campaign, "checks", {"skills/Stealth/name": "Lore", "skills/Lore/name": "Stealth"})
    assert list_values(Character, "skills") == [["Lore"], ["Lore"]]
    assert (campaign.ruleset.check_skills["hide"], campaign.ruleset.opposed) == ("Lore", ("Lore", "Awareness"))
    editor.send_command("open file").click_button(REVERT_LABEL)
    assert list_values(Character, "skills") == [["Stealth"], ["Stealth"]]


def test_reset_lists_its_losses_and_reverting_restores_unedited_rows(campaign):
    editor = Editor(campaign, "tags")
    editor.add_row("tags", name="Bard")
    custom_ruleset = editor.save_rules().campaign.ruleset
    first, second = Character.objects.order_by("id")
    set_tags(campaign, {first.id: ["bard", "holy"], second.id: ["bard"]})
    assert f"{first.name} loses the class tag “bard”." in editor.send_command("open file").send_command("reset").text
    assert load_ruleset(campaign) == custom_ruleset
    assert editor.save_rules().campaign.ruleset == load_default_ruleset()
    assert list_values(Character, "tags") == [["holy"], []]
    set_tags(campaign, {second.id: ["thief"]})
    editor.click_button(REVERT_LABEL)
    assert load_ruleset(campaign) == custom_ruleset
    assert list_values(Character, "tags") == [["bard", "holy"], ["thief"]]


def set_tags(campaign, tags_by_id):
    with edit_campaign(campaign):
        for character_id, tags in tags_by_id.items():
            Character.objects.filter(pk=character_id).update(tags=tags)


def test_layers_follow_the_tables_unless_they_have_their_own(campaign):
    default_table = campaign.ruleset.success_table
    for table in (default_table, ("hard",) * 6):
        DelveLayerFactory(site=SiteFactory(campaign=campaign, kind="delve"), success_table=table)
    editor = set_rules(campaign, "delves", {"success_table/face_1": "treasure"})
    assert [table[0] for table in list_values(DelveLayer, "success_table")] == ["treasure", "hard"]
    editor.send_command("open file").click_button(REVERT_LABEL)
    assert list_values(DelveLayer, "success_table") == [default_table, ("hard",) * 6]
