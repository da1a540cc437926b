import json

import pytest

from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import build_summary
from tests.importers import files
from tests.importers.files import parse_input


def get_rooms(result):
    return {room.key: room for room in result.rooms}


def get_exits(result):
    keys = {index: room.key for index, room in enumerate(result.rooms)}
    return {(keys[exit_.from_index], keys.get(exit_.to_index), exit_.is_secret) for exit_ in result.exits}


def test_one_page_dungeon_keeps_its_shapes_doors_and_printed_numbers():
    result = parse_input(json.dumps(files.build_watabou()))
    rooms = get_rooms(result)
    counts = {"rooms": 3, "passages": 1, "secret_doors": 1}
    assert build_summary(result) == {"kind": "dungeon", "name": "Owl Barrow", "warnings": [], **counts}
    assert (rooms["3"].outline, rooms["3"].is_entrance) == (create_rectangle(-1, 1, 3, 3), True)
    assert get_exits(result) >= {("3", "P1", False), ("3", "2", True), ("P1", "1", False)}
    assert (rooms["1"].shape, rooms["1"].is_entrance) == ("ellipse", False)
    assert rooms["1"].inhabitants == rooms["1"].answers["danger"] == "A goblin, sleeping by the wall."
    assert rooms["2"].answers["hidden"] == "A ring hidden under a flagstone.\nA secret door is in the north wall."


def test_two_doors_on_one_cell_are_one_exit_and_the_secret_one_wins():
    file = files.build_watabou()
    file["doors"].append(files.build_door(2, 2, -1, 0, 6))
    result = parse_input(json.dumps(file))
    assert (len(result.exits), build_summary(result)["secret_doors"]) == (
        len(parse_input(json.dumps(files.build_watabou())).exits),
        2,
    )


def test_secret_way_out_stays_secret():
    file = files.build_watabou()
    file["doors"].append(files.build_door(0, 7, 0, 1, 6))
    result = parse_input(json.dumps(file))
    assert ("2", None, True) in get_exits(result)
    assert not get_rooms(result)["2"].is_entrance


@pytest.mark.parametrize("pad", [0, 4])
def test_donjon_dungeon_is_joined_through_its_corridors_and_entered_by_the_stairs(pad):
    result = parse_input(json.dumps(files.build_donjon(pad=pad)))
    assert get_exits(result) >= {("1", "P1", False), ("2", "3", True), ("2", "P1", False)}
    assert {exit_.name for exit_ in result.exits} >= {"Iron door", "Stone door", "Archway"}
    assert [room.key for room in result.rooms if room.is_entrance] == ["P1"]
    assert build_summary(result)["tables"] == [{"name": "Wandering monsters", "rows": 6, "die": "1d6"}]
    assert result.warnings == []


def test_donjon_text_goes_where_it_belongs():
    rooms = get_rooms(parse_input(json.dumps(files.build_donjon())))
    assert (rooms["1"].description, rooms["1"].inhabitants) == ("A dry well", "2 x Ghoul")
    assert rooms["1"].answers["subtle"] == "The east door is trapped. Darts: 1d4"
    assert "Treasure: 9 cp" in rooms["1"].notes and "Locked" in rooms["1"].notes
    assert rooms["3"].answers["hidden"] == "A secret door to the north. Behind a rug"
    assert "Net: DC 10" in rooms["P1"].hazard and "Darts" in rooms["P1"].hazard


def test_donjon_caverns_are_joined_by_touch():
    rooms = [None, *({"id": n, "north": 0, "south": 1, "west": x, "east": x + 1} for n, x in ((1, 0), (2, 4)))]
    result = parse_input(
        json.dumps(files.build_donjon(("rrccrr", "r....r"), rooms=rooms, stairs=[], corridor_features={}))
    )
    assert get_exits(result) == {("1", "P1", False), ("2", "P1", False)}


def test_wrong_value_in_a_dungeon_is_named():
    with pytest.raises(ImportFormatError, match=r"rects\[0\]\.w"):
        parse_input(json.dumps(files.build_watabou(rects=[{"x": 0, "y": 0, "w": "wide", "h": 1}])))


def test_room_key_gives_rooms_exits_and_its_wandering_monsters():
    result = parse_input(files.ROOM_KEY)
    rooms = get_rooms(result)
    assert (result.name, result.notes) == ("Moth House", "A shut-up silk farm.")
    assert {key: room.name for key, room in rooms.items()} == {
        "1": "Porch",
        "2": "Loom room",
        "3-4": "Sheds",
        "4a": "Cellar",
    }
    assert get_exits(result) == {("1", "2", False), ("1", "4a", True), ("1", "3-4", False)}
    assert build_summary(result)["tables"] == [{"name": "Wandering monsters", "rows": 2, "die": "1d4"}]
    assert rooms["1"].description == "Dust lies thick."
    assert (rooms["2"].hazard, rooms["2"].inhabitants) == ("A falling beam.", "3 Ghouls: They wait under the loom.")
    assert (rooms["3-4"].is_lit, rooms["4a"].hazard) == (True, "")
    assert rooms["4a"].answers["hidden"].startswith("A purse is hidden in the wall.")


@pytest.mark.parametrize(
    "text",
    [
        "**Room 1**: Hall. Bare.\n**Room 2**: Crypt. Cold.",
        "**1. Hall.** Bare.\n\n**2. Crypt.** Cold.",
        "ROOM 1: Hall\nBare.\nROOM 2: Crypt\nCold.",
        "1. Hall\nBare.\n\n2. Crypt\nCold.",
        "A tomb, 1d6 hours away.\n\n1. Hall. Bare.\n\n2. Crypt. Cold.",
        "1) Hall: Bare.\n2) Crypt: Cold.",
        "## 1 Hall\nBare.\n## 2 Crypt\nCold.",
        "## Area 01 - Hall\nBare.\n## Area 02 - Crypt\nCold.",
        "1. Hall\n-------\nBare.\n\n2. Crypt\n--------\nCold.",
        "## Start\nGo.\n## Locations\n### Hall\nBare.\n### Crypt\nCold.\n## The end\nHome.",
        "Wandering monsters (d2)\n1. Rats\n2. Bats\n\n1. Hall\nBare.\n\n2. Crypt\nCold.",
    ],
)
def test_common_shapes_of_a_room_key_are_recognised(text):
    assert [(room.name, room.notes) for room in parse_input(text).rooms] == [("Hall", "Bare."), ("Crypt", "Cold.")]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Doors lead to rooms 2 and 3.", {("1", "2", False), ("1", "3", False)}),
        ("A door leads to 2 and a concealed one to 3.", {("1", "2", False), ("1", "3", True)}),
        ("A secret door is behind the altar. It leads to 3.", {("1", "3", True)}),
        ("Exits:\n- 2\n- 3 (secret)", {("1", "2", False), ("1", "3", True)}),
        ("Stairs go down\nto the Deep Well.", {("1", "3", False)}),
        ("A passage behind the tapestry leads to 2.", {("1", "2", True)}),
        ("An illusory wall opens into room 3.", {("1", "3", True)}),
        ("The jar holds the key to 3.", set()),
        ("The door takes 2 turns to force, and the guards in room 3 hear it.", set()),
    ],
)
def test_exits_are_found_in_prose(phrase, expected):
    assert get_exits(parse_input(f"## 1. Hall\n{phrase}\n## 2. Crypt\n## 3. Deep Well")) == expected


def test_list_inside_a_plain_room_is_not_rooms():
    result = parse_input("1. Hall\nA shelf:\n1. Cup\n2. Jug\n\n2. Crypt\nCold.")
    assert [room.name for room in result.rooms] == ["Hall", "Crypt"]


def test_gm_can_say_that_a_list_is_a_room_key():
    text = "# Pits\n1. A dog.\n2. A log.\n3. A frog."
    assert parse_input(text).kind == "tables"
    assert [room.name for room in parse_input(text, kind="dungeon").rooms] == ["A dog", "A log", "A frog"]


def test_rooms_that_nothing_leads_to_and_repeated_keys_are_reported():
    result = parse_input("## 1. Hall\nA door leads to 2.\n## 2. Crypt\n## 2. Well")
    assert [room.key for room in result.rooms] == ["1", "2", "2"]
    assert "More than one room has the key 2" in result.warnings[0]
    assert "No way was found from the entrance to 1 room" in result.warnings[-1]


@pytest.mark.parametrize(
    ("text", "expected_keys"),
    [
        (
            "## 1. Background\nOld.\n## 2. Hooks\nGold.\n### C1. Porch\nA door leads to C2.\n### C2. Hall\nBare.",
            ["C1", "C2"],
        ),
        ("## Scene 1 – Quay\nSteps lead to 2.\n## Scene 2 – Hold\nWet.", ["1", "2"]),
        ("## K1. Gate\nA door leads to K2.\n## K2-K3. Cells\nBare.\n## K4. Well\nDeep.", ["K1", "K2-K3", "K4"]),
        ("## Room One: Gate\nShut.\n## Room Two: Hall\nBare.", ["One", "Two"]),
        ("## Gatehouse\nA door leads to the Dairy.\n## Dairy\nSour.", ["", ""]),
    ],
)
def test_keys_stay_as_printed(text, expected_keys):
    assert [room.key for room in parse_input(text).rooms] == expected_keys


def test_levels_that_restart_their_numbering_stay_apart():
    level = "## Level {}\n### 1. Stair\nA door leads to 2.\n### 2. Cell\nBare.\n"
    result = parse_input(level.format(1) + level.format(2))
    assert [room.level_name for room in result.rooms] == ["Level 1", "Level 1", "Level 2", "Level 2"]
    assert [(exit_.from_index, exit_.to_index) for exit_ in result.exits] == [(0, 1), (2, 3)]


def test_only_read_aloud_text_is_the_description():
    text = "## 1. Hall\n{{descriptive\nSoot falls.\n}}\n\\page\nBare.\n\n> Spotting the wire is DC 12.\n## 2. Crypt"
    hall = parse_input(text).rooms[0]
    assert (hall.description, hall.notes) == ("Soot falls.", "Bare.\n\n> Spotting the wire is DC 12.")


def test_rows_in_one_paragraph_are_a_table():
    [table] = parse_input(
        "**Wandering monsters:** (1-3) rats, (4) a ghoul, (5-6) 2 bats\n## 1. Hall\n## 2. Crypt"
    ).tables
    assert (table.purpose, table.rows) == ("encounter", [(1, 3, "rats"), (4, 4, "a ghoul"), (5, 6, "2 bats")])
