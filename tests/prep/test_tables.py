import pytest

from campaigns.models import RandomTable
from tests.support.factories import RandomTableFactory
from tests.support.prep import get_text


@pytest.mark.parametrize(
    ("text", "expected_die", "expected_first_row"),
    [
        ("Rats", "1d1", (1, 1, "Rats")),
        ("Rats\nBats\nCats", "1d3", (1, 1, "Rats")),
        ("2-5 Rats\n6-8 Bats\n9-12 Cats", "2d6", (2, 5, "Rats")),
        ("11-36 Rats\n41-66 Bats", "d66", (11, 36, "Rats")),
        ("1 to 3 Rats\n4 to 6 Bats", "1d6", (1, 3, "Rats")),
    ],
)
def test_both_forms_parse_rows_as_import_does(prep, text, expected_die, expected_first_row):
    prep.save("table", RandomTableFactory(campaign=prep.campaign), rows=text)
    prep.post("new_table", name="Vermin", rows=text, scope="//")
    tables = [(table.die, table.rows[0]) for table in RandomTable.objects.all()]
    assert tables == [(expected_die, expected_first_row)] * 2


def test_added_rows_widen_the_die_and_a_chosen_die_is_otherwise_kept(prep):
    tab = prep.open_editor("table", RandomTableFactory(campaign=prep.campaign))
    assert tab.save(rows="1-2 Rats\n3-4 Bats\n5 Cats\n6 Gnats")["fields"]["die"]["value"] == "1d6"
    tab.save(die="1d8")
    tab.save(rows="1-2 Rats\n3-4 Bats")
    assert RandomTable.objects.get().die == "1d8"
    tab.save(rows="1-2 Rats\n3-8 Bats\n9-10 Cats")
    assert RandomTable.objects.get().die == "1d10"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"rows": "1 Rats\n2 Bats\n\n1 Gold\n2 Gems"}, "holds 2 tables"),
        ({"rows": ""}, "Rows is required."),
        ({"die": "twenty"}, "is not a die"),
        ({"die": "1d2"}, "cannot roll 3"),
    ],
)
def test_both_forms_explain_invalid_rows_and_dice(prep, values, expected):
    table = RandomTableFactory(campaign=prep.campaign)
    [message] = prep.save("table", table, **values).values()
    response = prep.post("new_table", **{"name": "Vermin", "rows": "1-2 Rats\n3-4 Bats", "scope": "//"} | values)
    assert expected in message and expected in get_text(response)
    assert list(RandomTable.objects.values_list("die", "rows")) == [(table.die, table.rows)]


def test_a_table_is_attached_to_a_purpose_and_a_site(prep, tomb):
    table = RandomTableFactory(campaign=prep.campaign)
    prep.save("table", table, purpose="encounter", scope=f"{tomb.site.id}//")
    assert "1d4, 2 rows · Encounters · The Tomb" in get_text(prep.get("tables"))
    assert "Rats" in prep.get("table", table.id).text
