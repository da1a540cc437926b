import json
import re
import unicodedata
from random import Random

import msgspec
import pytest

from campaigns.engine.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.result import IMPORT_KINDS
from campaigns.importers.site_export import render_site_markdown
from tests.importers import files
from tests.importers.files import parse_input

ENCODERS = {
    "with a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "by Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "by an old Mac": lambda text: text.replace("\n", "\r").encode(),
    "with no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "with trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "in a code fence": lambda text: f"\n```text\n{text}\n```\n\n".encode(),
}


@pytest.mark.parametrize("format_name", files.TEXTS_BY_FORMAT)
def test_format_is_detected_by_content_in_any_encoding(format_name):
    result = parse_input(files.TEXTS_BY_FORMAT[format_name], "misleading.json")
    assert result.format_name == format_name
    assert [
        name
        for name, encode in ENCODERS.items()
        if parse_input(encode(files.TEXTS_BY_FORMAT[format_name]), "misleading.json") != result
    ] == []


@pytest.mark.parametrize(
    ("phrase", "encoding"),
    [
        ("Café", "cp1252"),
        ("The miller’s “dog” – £5", "cp1252"),
        ("Señor Müller à la forêt", "cp1252"),
        ("Старая мельница у реки", "cp1251"),
        ("古い水車 🐀", "utf-8"),
        ("Tafu 👩\u200d🔧 ✅", "utf-8"),
        ("恫古寇诡", "utf-8"),
        ("古い水車 🐀", "utf-16"),
    ],
)
def test_letters_survive_their_encoding(phrase, encoding):
    assert parse_input(f"d2,Result\n1,{phrase}\n2,Fog\n".encode(encoding)).tables[0].rows[0].text == phrase


def test_accents_have_one_spelling():
    assert parse_input(unicodedata.normalize("NFD", "1 Café\n2 Fog")).tables[0].rows[0].text == "Café"


def test_long_name_moves_to_the_notes_and_long_text_is_kept_or_rejected():
    name = "The very " + "long " * 30 + "hall"
    rooms = parse_input(f"## 1. {name}\nBare.\n## 2. Crypt\n> {'Dust ' * 2000}\n\n{'Word ' * 10100}").rooms
    assert len(rooms[0].name) <= MAX_NAME_LENGTH
    assert rooms[0].notes == f"{name}\n\nBare."
    assert (rooms[1].description.count("Dust"), rooms[1].notes.count("Word")) == (2000, 10100)
    with pytest.raises(ImportFormatError, match=f"description of “1 Hall” must have at most {MAX_TEXT_LENGTH:,}"):
        parse_input("## 1. Hall\n> " + "Word " * (MAX_TEXT_LENGTH // 4))


INVALID_INPUTS = {
    "empty": lambda: b" \r\n",
    "PDF is damaged": lambda: b"%PDF-1.7",
    "broken at line 2": lambda: '{"results": [\n}',
    "not a One Page Dungeon": lambda: '{"a": 1}',
    "500,000 lines": lambda: "x\n" * 500_001,
    "nested more than 32": lambda: '{"a":' * 40 + "1" + "}" * 40,
    "32 deep": lambda: '{"a":' * 100_000,
    "5,000 rooms": lambda: "".join(f"## {number}. Hall\n" for number in range(1, 5002)),
    "1,000,000 map cells": lambda: json.dumps(files.build_watabou(rects=[{"x": 0, "y": 0, "w": 9999, "h": 9999}])),
    "201 by 1 hexes": lambda: "001.001 forest\n201.001 forest",
    "1,000 tables": lambda: "1 A\n2 B\n" * 1001,
    "100 characters": lambda: "Name,Class\n" + "Oda,Ranger\n" * 101,
    "HTML tags": lambda: json.dumps(files.build_foundry(description="<div>" * 2001)),
}


@pytest.mark.parametrize("cause", INVALID_INPUTS)
def test_error_names_its_cause(cause):
    with pytest.raises(ImportFormatError, match=cause):
        parse_input(INVALID_INPUTS[cause]())


def test_kind_that_the_file_cannot_be_is_rejected():
    with pytest.raises(ImportFormatError, match="holds a dungeon, and cannot be read as a party"):
        parse_input(files.TEXTS_BY_FORMAT["donjon"], kind="party")


FRAGMENTS = [
    *'\n\t ,;|"#*-:.>[]{}()0',
    "\n\n",
    "00",
    "-1",
    "99999",
    "1e999",
    "null",
    "d66",
    "²",
    "٣",
    "\\ud800",
    "## ",
    "[]",
    "İ",
]
SEEDS = [
    *files.TEXTS_BY_FORMAT.values(),
    *(render_site_markdown(parse_input(files.TEXTS_BY_FORMAT[format_name])) for format_name in ("donjon", "hex key")),
]


def build_damaged_input(random):
    if random.random() < 0.05:
        return random.randbytes(random.randrange(200))
    parts = re.findall(r"\w+|\W", random.choice(SEEDS))
    numbers = [index for index, part in enumerate(parts) if part.isdigit()]
    for _ in range(random.randint(1, 6)):
        index = random.randrange(len(parts) + 1)
        if random.random() < 0.4 and (index := random.choice(numbers)) < len(parts):
            parts[index] = random.choice(["0", "1", "2", "7", "-1", "66", "100", "99999", "null"])
        else:
            parts[index : index + random.choice([0, 1, 1, 8, 60])] = [random.choice(FRAGMENTS + parts[:30])]
    return "".join(parts).encode()


def check_result(result):
    msgspec.json.encode(result)
    assert all(exit_.from_index != exit_.to_index for exit_ in result.exits)
    assert all((exit_.to_index or 0) < len(result.rooms) > exit_.from_index for exit_ in result.exits)
    assert len({(area.column, area.row) for area in result.hexes}) == len(result.hexes)
    assert all(table.rows and all(row.low <= row.high for row in table.rows) for table in result.tables)
    assert all(0 < len(item.name) <= MAX_NAME_LENGTH for item in (result, *result.tables, *result.characters))


def test_any_bytes_give_a_valid_result_or_an_error():
    random = Random(6)
    kinds = set()
    for _ in range(1000):
        try:
            result = parse_input(build_damaged_input(random), kind=random.choice(["", "", "", "", *IMPORT_KINDS]))
        except ImportFormatError as error:
            assert str(error).endswith(".")
        else:
            check_result(result)
            kinds.add(result.kind)
    assert kinds == set(IMPORT_KINDS)
