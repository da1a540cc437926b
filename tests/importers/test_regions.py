import pytest

from campaigns.importers.errors import ImportFormatError
from tests.importers import files
from tests.importers.files import parse_input


def build_hex(column, row, terrain="", name="", description="", notes=""):
    return column, row, terrain, name, description, notes


def get_hexes(result):
    return [(area.column, area.row, area.terrain, area.name, area.description, area.notes) for area in result.hexes]


def test_text_mapper_map_keeps_terrain_sites_and_paths():
    result = parse_input(files.TEXT_MAPPER)
    assert [(area.terrain, area.name, area.landmark, bool(area.roads)) for area in result.hexes] == [
        ("forest", "Owl Wood", "", True),
        ("forest", "", "tower", False),
        ("crystal-flats", "Glitter", "", True),
        ("marsh", "Sink", "", False),
        ("soil", "", "", True),
    ]
    assert "Old Way" in result.hexes[0].notes
    assert result.warnings == ["The map includes “https://example.invalid/icons.txt”, which was not loaded."]


def find_adjacent_pairs(cells, is_pointy, offset_parity):
    """Return the pairs of names whose hexes are adjacent. Lines with `offset_parity` are shifted by half a hex."""
    lines_by_name = {name: cell[::-1] if is_pointy else cell for name, cell in cells.items()}
    centres = {name: complex(a * 0.75**0.5, b + (a % 2 == offset_parity) / 2) for name, (a, b) in lines_by_name.items()}
    return {(a, b) for a in centres for b in centres if 0.9 < abs(centres[a] - centres[b]) < 1.1}


@pytest.mark.parametrize("first", [1, -3, 350])
@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.parametrize("is_pointy", [False, True])
def test_every_hex_keeps_its_neighbours_and_a_path_is_unbroken(is_pointy, is_swapped, first):
    cells = {f"{x}/{y}": (first + x, first + y) for x in range(6) for y in range(6)}
    lines = [f'{x}.{y} grass "{name}"' for name, (x, y) in cells.items()]
    lines += [f"{first + 1}.{first + 1}-{first + 4}.{first + 3} river"]
    result = parse_input("\n".join(lines + ["option horizontal"] * is_pointy + ["option swap-even-odd"] * is_swapped))
    pairs = find_adjacent_pairs({area.name: (area.column, area.row) for area in result.hexes}, result.is_pointy, 0)
    assert pairs == find_adjacent_pairs(cells, is_pointy, int(is_swapped))
    assert all(min(area.column, area.row) >= 0 and max(area.column, area.row) <= 200 for area in result.hexes)
    river = {area.name for area in result.hexes if area.rivers}
    assert {"1/1", "4/3"} < river
    assert sum(a in river and b in river for a, b in pairs) == 2 * (len(river) - 1)


def test_only_one_level_of_a_map_is_read():
    result = parse_input("010100 forest\n010200 hill\n010101 rock")
    assert (len(result.hexes), result.warnings) == (
        2,
        ["Only level 0 was read, which leaves out 1 hex on other levels."],
    )


def test_square_dungeon_is_not_mistaken_for_hexes():
    with pytest.raises(ImportFormatError, match="squares"):
        parse_input("0101 empty wall-n\n0102 empty door-s")


def test_hex_key_joins_entries_and_is_not_misled_by_a_price():
    result = parse_input(files.HEX_KEY)
    assert result.name == "The Downs"
    assert get_hexes(result) == [
        build_hex(
            1,
            1,
            "forest",
            "Owl Wood",
            notes="Old oaks. The owls are owed\n1200 silver pieces by the miller.\n\nBarrow: A second site.",
        ),
        build_hex(1, 2, "", "Tarn", notes="Deep and cold."),
        build_hex(2, 1, "crystal", "The Flats", notes="Glare."),
        build_hex(2, 2, "crystal", "The Flats", notes="Glare."),
    ]


def test_hex_key_can_be_headings_over_fields():
    result = parse_input(
        "# Fens\n### Hex 0203 - Mill\n- **Terrain:** Swamp\n> Reeds.\n1342 The mill burned.\n### Hex 1204\nMud."
    )
    assert get_hexes(result) == [
        build_hex(2, 3, "marsh", "Mill", "Reeds.", "1342 The mill burned."),
        build_hex(12, 4, notes="Mud."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        files.HEX_SHEET,
        "The Downs;;\n;;\nY;X;TERRAIN;Title;Notes;Owner\n1;1;woods;Owl Wood;Old oaks;Nobody\n2;1;crystal",
        "0101,Woods,Owl Wood,Old oaks,Owner: Nobody\n0102,Crystal",
    ],
)
def test_hex_sheet_is_read_with_or_without_column_names(text):
    assert get_hexes(parse_input(text)) == [
        build_hex(1, 1, "forest", "Owl Wood", notes="Old oaks\nOwner: Nobody"),
        build_hex(1, 2, "crystal"),
    ]


def test_hex_sheet_needs_no_known_column_but_the_hex():
    assert get_hexes(parse_input("Hex,Encounter\n0101,Bears")) == [build_hex(1, 1, notes="Encounter: Bears")]
