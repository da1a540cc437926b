import pytest

from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.state import Site
from tests.support.prep import get_text


@pytest.fixture
def pit(prep):
    prep.post("new_delve", name="The Pit")
    return prep.context.find(Site, kind="delve")[0]


def add_layer(prep, pit):
    prep.run_operation(pit, "layer.add")
    return prep.context.find(DelveLayer)[-1]


def test_new_layers_need_no_typing_and_deepen_in_danger(prep, pit):
    layers = [add_layer(prep, pit) for _ in range(4)]
    assert [(layer.name, layer.danger) for layer in layers] == [
        ("Layer 1", 1),
        ("Layer 2", 2),
        ("Layer 3", 3),
        ("Layer 4", 3),
    ]
    assert all(f"DC {dc}" in get_text(prep.get("site", pit.id)) for dc in (10, 20, 30))
    assert prep.get("layer", layers[1].id)["Location"] == f"{prep.get_url('site', pit.id)}?area={layers[1].id}"


def test_the_list_says_what_a_layer_lacks_until_it_is_there(prep, pit):
    layers = [add_layer(prep, pit), add_layer(prep, pit)]
    assert "needs a guardian, a reward, a Place of Respite and a way down" in get_text(prep.get("site", pit.id))
    for layer in layers:
        prep.save("layer", layer, guardian="A worm", reward="A key")
        for role in ("respite", "way_down"):
            prep.run_operation(pit, "location.add", layer_id=layer.id, name="A nook", role=role)
    assert "still needs" not in get_text(prep.get("site", pit.id))


def test_editing_a_layer_stores_its_tables_and_entries_and_leaves_its_play_state(prep, pit):
    layer = add_layer(prep, pit)
    tab = prep.open_editor("layer", layer)
    prep.act("site.enter", site_id=pit.id)
    prep.act("guardian.adjust_stage_count", delta=2)
    tab.save(**{"dc": 3, "success_table.1": "treasure", "prepared_entries.treasure": "A bell\r\n\r\n A comb "})
    layer = prep.context.layer
    assert (layer.dc, layer.stage_count, layer.success_table[:2]) == (3, 2, ("treasure", "neutral"))
    assert layer.prepared_entries == {"treasure": ("A bell", "A comb")}


def test_a_location_can_be_deleted_and_restored_but_not_while_the_party_is_there(prep, pit):
    layer = add_layer(prep, pit)
    assert "is required" in prep.run_operation(pit, "location.add", layer_id=layer.id, role="respite").text
    prep.run_operation(pit, "location.add", layer_id=layer.id, name="A nook", role="respite")
    [nook] = prep.context.find(DelveLocation)
    assert "A nook (deleted)" in get_text(prep.run_operation(pit, "row.delete", row_id=nook.id, current_area=layer.id))
    prep.run_operation(pit, "row.restore", row_id=nook.id)
    assert prep.context.find(DelveLocation) == [nook]
    prep.act("site.enter", site_id=pit.id)
    for row_id in (prep.party.area_id, layer.id):
        assert "Move them out" in prep.run_operation(pit, "row.delete", row_id=row_id).text


def test_a_deleted_layer_is_passed_over(prep, pit):
    top_layer, lower_layer = add_layer(prep, pit), add_layer(prep, pit)
    prep.run_operation(pit, "row.delete", row_id=top_layer.id)
    prep.act("site.enter", site_id=pit.id)
    assert prep.party.layer_id == lower_layer.id
