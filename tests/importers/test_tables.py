import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.importers.errors import ImportFormatError
from tests.importers import files
from tests.importers.files import parse_input

WEATHER = [(1, 3, "Rain, then sleet"), (4, 5, "Fog"), (6, 6, "Sun")]


def get_rows(table):
    return [(row.low, row.high, row.text) for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        files.TABLE_SHEET,
        files.TABLE_LIST,
        files.TABLE_MARKDOWN,
        "sep=;\nWeather;;\n;;\nD6;Result;\n1-3;Rain, then sleet;\n;;\n4-5;Fog;\n6;Sun;\n;;",
        "Weather\tRoll\nRain, then sleet\t1–3\nFog\t4—5\nSun\t6",
        "Saved: 2024-01-05\nWeather\nRain, then sleet|1-3\nFog|4-5\nSun|6",
        "Min;Max;Weather\n1;3;Rain, then sleet\n4;5;Fog\n6;;Sun",
        "d6\tWeather\n1-3\tRain, then\nsleet\n4-5\tFog\n6\tSun",
        "d6,Weather\n03-Jan,Rain, then sleet\n4/5/2024,Fog\n6.0,Sun",
        "Weather\nd6 Result\n01–03 Rain, then\nsleet\n04–05 Fog\n06 Sun\n\nRoll each dawn.",
        "Weather (1d6)\n\n1-3. Rain, then sleet\n\n4 - 5) Fog\n\n6+: Sun",
        "Weather\nd6\n1-3\nRain, then sleet\n4-5\nFog\n6\nSun",
        "**Weather**\n- **1-3** Rain, then sleet\n- **4-5** Fog\n- **6** Sun",
        "---\ntags: x\n---\n| `dice: 1d6` | |\n|-|-|\n|1-3|Rain, then sleet|\n|4-5|[Fog](http://x)|\n|6|[[Sky\\|Sun]]|\n^weather",
        "# d6 Weather\n## 1-3. Rain, then sleet\n## 4-5. Fog\n## 6. Sun",
        "```\n" + files.TABLE_SHEET + "```",
    ],
)
def test_one_table_parses_alike_in_every_notation(text):
    [table] = parse_input(text).tables
    assert (table.name, table.die, get_rows(table)) == ("Weather", "1d6", WEATHER)


@pytest.mark.parametrize(
    ("text", "die", "bounds"),
    [
        ("01-50 A\n51-97 B\n98-00 C", "1d100", (1, 100)),
        ("d%\n01-99 A\n00 B", "1d100", (1, 100)),
        ("2-6 A\n7 B\n8-12 C", "2d6", (2, 12)),
        ("11-16 A\n21-36 B\n41-66 C", "d66", (11, 66)),
        ("d66\n1-30 A\n31-66 B", "1d66", (1, 66)),
        ("111-366 A\n411-666 B", "d666", (111, 666)),
        ("d10\n1-9 A\n0 B", "1d10", (1, 10)),
        ("Roll 1d4+1 when they knock.\n\n2-3 A\n4-5 B", "1d4+1", (2, 5)),
        ("Each deals 2d6 damage.\n\n1-3 A\n4-8 B", "1d8", (1, 8)),
        ("d20\n1-15 A\n16+ B", "1d20", (1, 20)),
        ("1. A\n1. B\n1. C\n1. D", "1d4", (1, 4)),
        ("d4 Smells\n- A\n- B\n- C\n- D", "1d4", (1, 4)),
    ],
)
def test_die_is_read_or_inferred(text, die, bounds):
    result = parse_input(text)
    [table] = result.tables
    assert (table.die, (table.rows[0].low, table.rows[-1].high), result.warnings) == (die, bounds, [])


def test_wrapped_line_that_starts_with_a_number_stays_in_its_row():
    [table] = parse_input(
        "d4 Pits\n1 A pit that is\n20 feet deep\n2 A cage with\n3 rats in it\n"
        "3 A net for\n1 hour\n4 Holds\n2d4 bats and\n10 eggs"
    ).tables
    assert [row.text for row in table.rows] == [
        "A pit that is 20 feet deep",
        "A cage with 3 rats in it",
        "A net for 1 hour",
        "Holds 2d4 bats and 10 eggs",
    ]


@pytest.mark.parametrize("text", ["1 A\n3 C\n2 B\n4 D", "1 A 3 C\n2 B 4 D", "d4,Thing,d4,Thing\n1,A,3,C\n2,B,4,D"])
def test_two_printed_columns_are_one_table(text):
    assert get_rows(parse_input(text).tables[0]) == [(1, 1, "A"), (2, 2, "B"), (3, 3, "C"), (4, 4, "D")]


@pytest.mark.parametrize(
    "text",
    [
        "Sky\n1 A\n2 B\nd2 Sea\n1 C\n2 D",
        "Sky,\n1,A\n2,B\n,\nSea,\n1,C\n2,D",
        "## Sky\n1. A\n2. B\n\nSome prose.\n\n## Sea\n|d2|Result|\n|-|-|\n|1|C|\n|2|D|",
    ],
)
def test_file_can_hold_several_tables(text):
    assert [(table.name, table.rows[-1].text) for table in parse_input(text).tables] == [("Sky", "B"), ("Sea", "D")]


def test_numbered_headings_over_tables_are_not_rooms():
    assert len(parse_input("## 1. Sky (d2)\n1. A\n2. B\n## 2. Sea (d2)\n1. C\n2. D").tables) == 2


def test_table_of_characters_is_not_a_party():
    assert parse_input("d2,Name,Class\n1,Oda,Ranger\n2,Pell,Rogue").kind == "tables"


def test_result_columns_are_one_result_unless_the_gm_splits_them():
    text = "d2,Mood,Folk\n1,Sly,Elf\n2,Glum,Orc"
    assert get_rows(parse_input(text).tables[0])[0] == (1, 1, "Mood: Sly; Folk: Elf")
    assert [(table.name, table.rows[1].text) for table in parse_input(text, split_columns=True).tables] == [
        ("Mood", "Glum"),
        ("Folk", "Orc"),
    ]


def test_gaps_overlaps_and_rows_beyond_the_die_are_reported():
    assert parse_input("d8 Sky\n1-3 A\n3-4 B\n7-8 C\n9 D").warnings == [
        "The table “Sky” has no row for 5-6 on 1d8. Such a roll is made again.",
        "The table “Sky” has more than one row for 3. Such a roll gives them all.",
        "The table “Sky” has rows that 1d8 cannot roll: 9.",
    ]


def test_multiplication_and_typed_quotation_marks_survive():
    assert parse_input("1. 2d6*10 gp or 3d6*10 sp\n2. None").tables[0].rows[0].text == "2d6*10 gp or 3d6*10 sp"
    assert [row.text for row in parse_input('1,"Help!" she cries\n2,"Open\n3,Shut').tables[0].rows] == [
        '"Help!" she cries',
        '"Open',
        "Shut",
    ]


def test_lines_with_no_numbers_are_a_table_only_if_the_gm_says_so():
    with pytest.raises(ImportFormatError, match="say what kind"):
        parse_input("Rain\nFog")
    assert get_rows(parse_input("Rain\nFog", kind="tables").tables[0]) == [(1, 1, "Rain"), (2, 2, "Fog")]


def test_foundry_table_is_read_row_by_row_in_either_version():
    [table] = parse_input(json.dumps(files.build_foundry(replacement=False))).tables
    assert (table.name, table.die, table.is_drawn_once, get_rows(table)) == (
        "Weather",
        "1d6",
        True,
        [(1, 3, "Rain"), (4, 6, "Fog: Thick")],
    )


@pytest.mark.parametrize(
    ("markup", "phrase"),
    [
        ("[[/r 1d6 + 6]] @UUID[Actor.x]{rats}", "1d6 + 6 rats"),
        ("[[/save constitution dc=15]] or &amp;Reference[poisoned]", "DC 15 constitution or poisoned"),
        ("<p>Salt &amp; ash</p><script>alert(1)</script><p>1 < 2</p>", "Salt & ash\n1 < 2"),
    ],
)
def test_foundry_markup_becomes_plain_text(markup, phrase):
    assert (
        parse_input(json.dumps(files.build_foundry({"range": [1, 6], "text": markup}))).tables[0].rows[0].text == phrase
    )


def test_compendium_holds_one_table_a_line_and_may_have_raw_control_characters():
    lines = [json.dumps(files.build_foundry(formula=formula)).replace("Rain", "Ra\tin") for formula in ("1d7", 6)]
    result = parse_input("\n".join(lines))
    assert [table.die for table in result.tables] == ["1d7", "1d6"]
    assert "no row for 7" in result.warnings[0]


@settings(derandomize=True, database=None, deadline=None, max_examples=120)
@given(
    st.lists(
        st.tuples(st.integers(1, 9), st.sampled_from(["Rats", "2d4 bats", "3 cats", "a hat, worn", "Épée; bent"])),
        min_size=2,
        max_size=25,
    ),
    st.sampled_from(["{} {}", "{}. {}", "{}) {}", "{}\t{}", '{},"{}"', '{};"{}"', "| {} | {} |"]),
    st.sampled_from("-–—"),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_any_table_parses_to_its_rows(widths, row_format, dash, line_end):
    expected, high = [], 0
    for width, text in widths:
        expected.append((high + 1, high := high + width, text))
    lines = [row_format.format(low if low == high else f"{low}{dash}{high}", text) for low, high, text in expected]
    [table] = parse_input(line_end.join(lines)).tables
    assert get_rows(table) == expected


def test_first_row_with_a_mistyped_roll_is_reported():
    assert "“1 3” is not a roll" in parse_input("1 3,Rain\n4,Fog\n5,Hail\n6,Sun").warnings[0]


def test_rows_with_no_text_are_reported():
    [warning] = parse_input("d6,Result\n1-2,Rats\n3-4,\n5-6,Bats").warnings
    assert "has no text for 3-4" in warning


@pytest.mark.parametrize(
    ("text", "expected_tables"),
    [
        ("2-5 Rats\n6-8 Bats\n9-12 Cats", [("2d6", ["Rats", "Bats", "Cats"])]),
        ("1 to 3 Rats\n4 to 6 Bats", [("1d6", ["Rats", "Bats"])]),
        (
            "1. Rats\n2. Bats\n3. Cats\n2d6 Loot\n2-5 Gold\n6-12 Tin",
            [("1d3", ["Rats", "Bats", "Cats"]), ("2d6", ["Gold", "Tin"])],
        ),
        ("d2 Sky\n1 Rain\n2 Fog\n\nSmells\n- Tar\n- Hay", [("1d2", ["Rain", "Fog"]), ("1d2", ["Tar", "Hay"])]),
        ("d3 Foes\n3 goblins\n2 wolves\n6 rats", [("1d3", ["3 goblins", "2 wolves", "6 rats"])]),
        ("\n".join(f"{roll},Coin" for roll in range(1, 1201)), [("1d1200", ["Coin"] * 1200)]),
        ("Weight,Find\n3,Bone\n1,Key\n2,Rag", [("1d6", ["Bone", "Key", "Rag"])]),
        ("Mood\n-1 Cross\n0 Calm\n1 Glad\n2 Merry", [("1d4-2", ["Cross", "Calm", "Glad", "Merry"])]),
        ("| 1 | Ash |\n|-|-|\n| 2 | Elm |\n| 3 | Oak |", [("1d3", ["Ash", "Elm", "Oak"])]),
        ("## Boats (d3)\n| Name |\n|-|\n| Gull |\n| Tern |\n| Auk |", [("1d3", ["Gull", "Tern", "Auk"])]),
        (
            "|d3|Size|d3|Hue|\n|-|-|-|-|\n|1-2|Big|1|Red|\n|3|Wee|2-3|Tan|",
            [("1d3", ["Big", "Wee"]), ("1d3", ["Red", "Tan"])],
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_no_row_or_table_is_lost(text, expected_tables):
    assert [(table.die, [row.text for row in table.rows]) for table in parse_input(text).tables] == expected_tables


def test_bare_counts_are_rows_of_their_own():
    [table] = parse_input("3 goblins\n2 wolves\n6 rats", kind="tables").tables
    assert [row.text for row in table.rows] == ["3 goblins", "2 wolves", "6 rats"]
