import pytest

from campaigns.engine.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from campaigns.forms.registry import ROW_FORMS
from campaigns.models import Campaign, Party, Room
from tests.support.factories import (
    CampaignFactory,
    DelveLayerFactory,
    DelveLocationFactory,
    HexFactory,
    RandomTableFactory,
    SiteFactory,
)
from tests.support.prep import EditorTab, PrepClient, get_text


@pytest.fixture
def rows(tomb):
    layer = DelveLayerFactory(site=SiteFactory(campaign=tomb.campaign, kind="delve"))
    return {
        "site": tomb.site,
        "room": tomb.hall,
        "exit": tomb.arch,
        "level": tomb.hall.level,
        "hex": HexFactory(site=SiteFactory(campaign=tomb.campaign, kind="region"), column=1, row=1),
        "layer": layer,
        "location": DelveLocationFactory(layer=layer),
        "party": Party.objects.get(),
        "character": tomb.ada,
        "table": RandomTableFactory(campaign=tomb.campaign),
    }


def read_columns(row):
    return type(row).objects.values().get(pk=row.pk)


def test_renaming_any_row_changes_its_name_alone_and_a_long_name_changes_nothing(prep, rows):
    assert rows.keys() <= ROW_FORMS.keys()
    for kind, row in rows.items():
        before = read_columns(row)
        [message] = prep.save(kind, row, name="x" * (MAX_NAME_LENGTH + 1)).values()
        assert message.endswith("must have at most 120 characters, got 121.")
        assert "Null characters" in prep.save(kind, row, name="a\x00b")["name"]
        assert read_columns(row) == before
        assert prep.save(kind, row, name="Ærø 地下") == {}
        assert read_columns(row) == before | {"name": "Ærø 地下"}


def test_edits_to_different_fields_in_two_tabs_merge(prep, rows):
    other_fields = {
        "character": "player",
        **dict.fromkeys(["site", "room", "hex", "layer", "location", "table"], "notes"),
    }
    for kind, field_name in other_fields.items():
        first_tab, second_tab = prep.open_editor(kind, rows[kind]), prep.open_editor(kind, rows[kind])
        first_tab.save(**{field_name: "Damp."})
        result = second_tab.save(name="Renamed")
        assert (result["rejections"], result["fields"][field_name]["value"]) == ({}, "Damp.")
        assert read_columns(rows[kind]).items() >= {(field_name, "Damp."), ("name", "Renamed")}


def test_each_prepared_answer_is_its_own_field(prep, tomb):
    first_tab, second_tab = prep.open_editor("room", tomb.hall), prep.open_editor("room", tomb.hall)
    first_tab.save(**{"answers.hidden": "Gold."})
    second_tab.save(**{"answers.recent": "Tracks.", "answers.danger": ""})
    assert read_columns(tomb.hall)["answers"] == {"hidden": "Gold.", "recent": "Tracks."}


def test_a_conflict_returns_the_stored_value_and_overwriting_it_can_be_undone(prep, tomb):
    first_tab, second_tab = prep.open_editor("room", tomb.hall), prep.open_editor("room", tomb.hall)
    first_tab.save(notes="First.")
    rejection = second_tab.save(notes="Second.", hazard="A pit.")["rejections"]["notes"]
    assert (rejection["is_conflict"], rejection["value"]) == (True, "First.")
    assert read_columns(tomb.hall).items() >= {("notes", "First."), ("hazard", "A pit.")}
    second_tab.versions["notes"] = rejection["version"]
    assert second_tab.save(notes="Second.")["rejections"] == {}
    prep.undo()
    assert read_columns(tomb.hall)["notes"] == "First."


def test_a_repeated_request_is_no_conflict(prep, tomb):
    tab = prep.open_editor("room", tomb.hall)
    versions = dict(tab.versions)
    tab.save(notes="Damp.\r\nCold. ")
    tab.versions = versions
    assert tab.save(notes="Damp.\r\nCold. ")["rejections"] == {}
    assert read_columns(tomb.hall)["notes"] == "Damp.\nCold."


def test_an_edit_clears_the_origin_of_its_field_only(prep, tomb):
    tomb.hall.origins = {"notes": "import", "answers.danger": "generator", "name": "import"}
    tomb.hall.save()
    prep.save("room", tomb.hall, **{"notes": "Mine.", "answers.danger": "Mine too.", "name": "Hall"})
    assert read_columns(tomb.hall)["origins"] == {"name": "import"}


def test_a_burst_of_typing_is_one_undo_step_and_leaves_play_alone(prep, tomb):
    prep.act("site.enter", site_id=tomb.site.id)
    tab = prep.open_editor("room", tomb.hall)
    for text in ("D", "Da", "Damp."):
        tab.save(notes=text)
    tab.save(hazard="A pit.")
    assert "Undo editing “Hazard” of Hall" in prep.get("prep_history").text
    prep.undo()
    assert read_columns(tomb.hall).items() >= {("notes", "Damp."), ("hazard", "")}
    prep.undo()
    assert read_columns(tomb.hall)["notes"] == ""
    assert "nothing to undo" in get_text(prep.undo())
    assert prep.party.area_id == tomb.hall.id
    prep.redo()
    assert read_columns(tomb.hall)["notes"] == "Damp."


@pytest.mark.parametrize(
    ("kind", "field_name", "value", "expected"),
    [
        ("character", "name", " ", "Name is required."),
        ("character", "level", "-1", "Level must be a whole number from 0 to 99, got “-1”."),
        ("character", "will", "lots", "Full WILL must be a whole number from 0 to 99, got “lots”."),
        ("character", "tags", "royal", "valid choice"),
        ("character", "party_id", "nobody", "valid choice"),
        ("room", "answers.removed", "Text.", "no longer have this field"),
        ("hex", "answers.danger", "x" * (MAX_TEXT_LENGTH + 1), "at most 50,000 characters, got 50001"),
        ("hex", "terrain", "lava", "valid choice"),
        ("hex", "entrance", "nowhere", "valid choice"),
        ("layer", "danger", "10", "from 1 to 9"),
        ("layer", "dc", "9" * 30, "from 1 to 300"),
        ("layer", "failure_table.3", "dragon", "valid choice"),
        ("layer", "prepared_entries.easy", "x" * (MAX_TEXT_LENGTH + 1), "An entry must have at most 50,000"),
    ],
    ids=range(13),
)
def test_an_invalid_value_is_explained_and_not_stored(prep, rows, kind, field_name, value, expected):
    before = read_columns(rows[kind])
    assert expected in prep.save(kind, rows[kind], **{field_name: value})[field_name]
    assert read_columns(rows[kind]) == before


def test_a_class_brings_its_tags_but_a_respelling_keeps_the_chosen_ones(prep, tomb):
    tab = prep.open_editor("character", tomb.ada)
    assert tab.save(character_class="alchemist")["fields"]["tags"]["value"] == ["crafts", "magical"]
    tab.save(tags=["holy"])
    tab.save(character_class="Alchemist")
    assert read_columns(tomb.ada)["tags"] == ["holy"]


def test_the_campaign_name_saves_as_it_is_typed(prep):
    tab = EditorTab(prep.client, prep.get_url("edit_campaign"), prep.get("prep").text)
    assert "required" in tab.save(name="")["rejections"]["name"]["message"]
    tab.save(name="Salt")
    assert Campaign.objects.get().name == "Salt"


def test_a_row_of_another_campaign_is_not_found(prep, tomb):
    other_prep = PrepClient(CampaignFactory())
    assert other_prep.post("edit_row", "room", tomb.hall.id, field="name", name="Mine").status_code == 404
    assert other_prep.run_operation(tomb.site, "room.add").status_code == 404
    assert prep.get("edit_row", "hex", tomb.hall.id).status_code == 404
    assert Room.objects.count() == 3
