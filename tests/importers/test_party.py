import pytest

from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import ImportedCharacter, build_summary
from tests.importers import files
from tests.importers.files import parse_input


def test_party_has_what_its_sheet_gives_and_no_more():
    result = parse_input(files.PARTY, "Dry_Boots.csv")
    assert result.characters == [
        ImportedCharacter("Oda", "Sam", "Ranger", 2, 7, 5, 3, ["Survival", "Lore"], False, 4),
        ImportedCharacter("Pell", "", "Rogue", None, 4, 7, 4, ["Stealth"], True, None),
    ]
    assert build_summary(result) == {"kind": "party", "name": "Dry Boots", "warnings": [], "characters": 2}


@pytest.mark.parametrize(
    "text",
    [
        "Our lot\t\t\n\t\t\nLVL \tCHARACTER NAME\tclass\n2\tOda\tRanger\n\t\t\n",
        "| Name | Class | Level |\n|---|---|---|\n| Oda | Ranger | 2nd |",
        "Name; Class; Level\nOda; Ranger; 2,0",
    ],
)
def test_columns_are_found_by_name_in_any_order(text):
    assert parse_input(text).characters == [ImportedCharacter("Oda", character_class="Ranger", level=2)]


def test_what_cannot_be_used_is_reported():
    result = parse_input("Name,Level,HP\nOda,high,9\n,3,4")
    assert result.characters == [ImportedCharacter("Oda")]
    assert [word in warning for word, warning in zip(("HP", "high", "3 4"), result.warnings, strict=True)] == [True] * 3


def test_number_that_a_characters_form_would_refuse_is_left_out():
    result = parse_input("Name,Level,Rations\nOda,100,100")
    assert result.characters == [ImportedCharacter("Oda", rations=100)]
    assert "from 0 to 99." in result.warnings[0]


def test_rows_with_no_column_names_are_rejected_with_advice():
    with pytest.raises(ImportFormatError, match="must name the columns"):
        parse_input("Oda\tRanger\nPell\tRogue", kind="party")


def test_level_is_split_from_the_class_and_a_second_table_is_not_characters():
    text = "| Name | Class |\n|-|-|\n| Oda | Ranger 2 |\n\n## Loot\n\n| Item | Worth |\n|-|-|\n| Rope | 1 |"
    assert parse_input(text).characters == [ImportedCharacter("Oda", character_class="Ranger", level=2)]
