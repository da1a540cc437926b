from random import Random

import pytest

from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.options import ImportOptions
from campaigns.importers.page_maps import find_page_map
from campaigns.importers.pipeline import extract_source, parse_source
from tests.importers.documents import build_adventure_pdf, build_pdf, draw_box, draw_column, draw_text
from tests.importers.files import parse_input

NAMES = ["Mill race", "Grain loft", "Tally room", "Wheel pit", "Bakery", "Dovecote"]
BODY = "Flour lies over everything here, and the rats have left their tracks in it from wall to wall, as in room {}."


def test_text_is_read_in_column_order_with_its_emphasis_and_without_map_labels():
    result = parse_input(build_adventure_pdf())
    assert (result.name, [room.name for room in result.rooms]) == ("The Ferry House", ["Landing", "Store", "Boathouse"])
    assert result.notes == "Smugglers have used the old ferry house since the flood, and keep a boat in it."
    assert "holds a *potion of healing* in straw" in result.rooms[1].notes
    assert "and then they play dice until dawn." in result.rooms[1].notes
    assert [(exit_.to_index, exit_.is_secret) for exit_ in result.exits] == [(1, False), (2, True)]


def test_map_is_found_by_its_labels():
    source = extract_source(build_adventure_pdf())
    page_map = find_page_map(source.document, parse_source(source, ImportOptions()).rooms)
    left, top, right, bottom = page_map.box
    positions = [
        ((left + x * (right - left)) * 600, (top + y * (bottom - top)) * 800) for x, y in page_map.positions.values()
    ]
    assert positions == [pytest.approx((158 + 120 * index, 449), abs=2) for index in range(3)]


@pytest.mark.parametrize("drawing_order", ["by column", "by line", "shuffled"])
@pytest.mark.parametrize(
    ("key_format", "keys"),
    [
        ("^{}. {}:^", "1 2 3 4 5 6"),
        ("{}) {}.", "1 2 2a 3 4 5"),
        ("^Room {}^ - {}.", "1 2 3 4 5 6"),
        ("^{}: {}.^", "A B C D E F"),
        ("^{}^ {}.", "1 2,3 4 5 6 7"),
        ("^{}. {}.^", "One Two Three Four Five Six"),
        ("^{1} ({0})^", "1 2 3 4 5 6"),
        ("[{}] {}:", "1 2 3 4 5 6"),
        ("^{} – {}^:", "I II III IV V VI"),
        ("^({}) {}^.", "C1 C2 C3 C4 C5 C6"),
    ],
)
def test_each_key_gets_its_own_text_in_any_style_and_drawing_order(key_format, keys, drawing_order):
    keys = keys.split()
    paragraphs = [
        f"{key_format.format(key, name)} {BODY.format(index)}"
        for index, (key, name) in enumerate(zip(keys, NAMES, strict=True))
    ]
    operations = [*draw_column(40, 90, paragraphs[:3]), *draw_column(320, 90, paragraphs[3:])]
    if drawing_order == "by line":
        operations.sort(key=lambda operation: -int(operation.split()[2]))
    if drawing_order == "shuffled":
        Random(1).shuffle(operations)
    assert [(room.key, room.name, room.notes) for room in parse_input(build_pdf(operations)).rooms] == [
        (key, name, BODY.format(index)) for index, (key, name) in enumerate(zip(keys, NAMES, strict=True))
    ]


def test_bold_counts_are_not_keys_and_keys_can_share_a_paragraph():
    paragraphs = [f"^{number} {name}^ {BODY.format(1)}" for number, name in enumerate(NAMES, 1)]
    paragraphs.insert(2, "^3 millers^ sleep on the sacks in the corner, and will not be glad to be woken.")
    for text in (paragraphs, [" ".join(f"{number}) {name}: {BODY.format(1)}" for number, name in enumerate(NAMES, 1))]):
        assert [room.name for room in parse_input(build_pdf(draw_column(40, 90, text))).rooms] == NAMES


def test_unnumbered_rooms_are_found_by_their_style():
    paragraphs = [f"{name.upper()}: {BODY.format(1)}" for name in NAMES * 2]
    assert len(parse_input(build_pdf(draw_column(40, 90, paragraphs, 100))).rooms) == 12


def test_running_lines_are_left_out_and_a_page_range_selects_rooms():
    pages = [
        [
            draw_text(40, 30, "The Long Mill"),
            *draw_column(
                40, 100, [*["over the page."] * (number > 1), f"^{number}. {name}.^ {BODY.format(1)} It goes on"]
            ),
            draw_text(300, 780, f"Page {number}"),
        ]
        for number, name in enumerate(NAMES, 1)
    ]
    result = parse_input(build_pdf(*pages))
    assert ([room.notes for room in result.rooms[:5]], result.notes) == (
        [f"{BODY.format(1)} It goes on over the page."] * 5,
        "",
    )
    selection = parse_source(extract_source(build_pdf(*pages), page_range=(2, 4)), ImportOptions())
    assert [room.key for room in selection.rooms] == ["2", "3", "4"]


def test_hyphens_overprints_boxes_and_tables():
    lines = [
        "^1. Hall.^ The tapestries on all four of the long walls are moth-",
        "eaten, as is the carpet. A moth-eaten bear guards the main en-",
        "trance to the house.",
    ]
    operations = [
        *(draw_text(40, 100 + 12 * index, line) for index, line in enumerate(lines)),
        draw_box(35, 135, 330, 22),
        draw_text(40, 150, "Cold air and the smell of tallow come from the dark."),
        *draw_column(40, 175, [f"^2. Crypt.^ {BODY.format(1)}", f"^3. Well.^ {BODY.format(1)}"], 70),
        draw_text(40, 400, "Wandering monsters (d4)"),
        *(
            draw_text(x, 412 + 12 * index, text)
            for index, row in enumerate([("1-3", "Rats"), ("4", "Bats")])
            for x, text in zip((40, 80), row, strict=True)
        ),
        draw_text(40.3, 400, "Wandering monsters (d4)"),
    ]
    result = parse_input(build_pdf(operations))
    assert "are moth-eaten, as" in result.rooms[0].notes
    assert "main entrance to" in result.rooms[0].notes
    assert result.rooms[0].description == "Cold air and the smell of tallow come from the dark."
    assert [(table.name, table.purpose, table.rows) for table in result.tables] == [
        ("Wandering monsters", "encounter", [(1, 3, "Rats"), (4, 4, "Bats")])
    ]


def test_unreadable_pdf_gets_a_message_that_names_the_cause(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGE_COUNT", 2)
    encryption = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'01' * 32}>/U<{'02' * 32}>>>"
    for data, page_range, expected_error in [
        (build_pdf([draw_box(9, 9, 99, 99)]), None, "it is a scan"),
        (build_pdf([], trailer=encryption), None, "password"),
        (build_adventure_pdf()[:60], None, "damaged"),
        (build_pdf([], [], []), None, "at most 2 pages, got 3"),
        (build_adventure_pdf(), (5, 6), "ends at page 1"),
    ]:
        with pytest.raises(ImportFormatError, match=expected_error):
            extract_source(data, page_range=page_range)
