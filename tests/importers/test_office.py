import pytest

from campaigns.importers import limits
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.options import ImportOptions
from campaigns.importers.pipeline import extract_path, parse_source
from tests.importers.documents import build_docx, build_ods, build_open_document, build_xlsx, build_zip
from tests.importers.files import parse_input

DOCX = build_docx(
    [
        ("Title", "Salt House"),
        ("Key", "^Porch.^ A door leads to 2."),
        ("BoxedText", "Salt crunches."),
        ("Key", "^Cellar.^ It has ^two^ vats."),
    ]
)
ODT = build_open_document(
    "text",
    '<text:p text:style-name="Title">Salt House</text:p>'
    '<text:list text:style-name="L"><text:list-item><text:p><text:span text:style-name="B">Por</text:span>'
    '<text:span text:style-name="B">ch.</text:span> A door leads to 2.</text:p></text:list-item></text:list>'
    '<text:p text:style-name="Quotations">Salt<text:s/>crunches.</text:p>'
    '<text:list text:style-name="L" text:continue-numbering="true"><text:list-item><text:p>'
    '<text:span text:style-name="B">Cellar.</text:span> It has <text:span text:style-name="B">two</text:span> vats.'
    "</text:p></text:list-item></text:list>",
    '<style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>'
    '<text:list-style style:name="L"><text:list-level-style-number text:level="1"/></text:list-style>',
)
HTML = """<h1>Salt House</h1><script>alert(1)</script><h2>1. Porch</h2><p>A door leads to 2.</p>
<div class="read-aloud">Salt crunches.</div><h2>2. Cellar</h2><p>It has <b>two</b> vats.<img src="//x.invalid"></p>"""
NOTES = {
    "Salt House/.obsidian/app.md": "## 9. Settings",
    "Salt House/02 Cellar.md": "---\ntags: room\n---\n# Cellar\nIt has **two** vats.",
    "Salt House/1. Porch.md": "A door leads to [[02 Cellar|2]].\n\n> Salt crunches.",
    "Salt House/map.png": "not a note",
}


def assert_salt_house(result):
    assert (result.name, len(result.exits)) == ("Salt House", 1)
    assert [(room.key, room.name, room.description, room.notes) for room in result.rooms] == [
        ("1", "Porch", "Salt crunches.", "A door leads to 2."),
        ("2", "Cellar", "", "It has **two** vats."),
    ]


@pytest.mark.parametrize("data", [DOCX, ODT, HTML, build_zip(NOTES), build_zip({"a.docx": DOCX})], ids=range(5))
def test_every_kind_of_document_gives_the_same_dungeon(data):
    assert_salt_house(parse_input(data))


def test_directory_is_read_like_a_zip_and_reports_what_it_leaves_out(tmp_path):
    for name, text in NOTES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    result = parse_source(extract_path(tmp_path / "Salt House"), ImportOptions())
    assert_salt_house(result)
    assert result.warnings[0] == "“map.png” was left out. It is not a note."


@pytest.mark.parametrize(
    "data",
    [
        build_ods({"Sky": [["d4", "Result"], ["1-3", "Rain"], ["4", "Fog"]], "Sea": [["1", "Calm"], ["2", "Swell"]]}),
        build_xlsx(
            "Sheet1", [["Sky", ""], ["1-3", "Rain"], [4, "Fog"], ["", ""], ["Sea", ""], [1, "Calm"], [2, "Swell"]]
        ),
        build_zip({"Air/Sky.csv": "1-3,Rain\n4,Fog\n", "Water/Sea.md": "1. Calm\n2. Swell"}),
    ],
    ids=["ods", "xlsx", "zip"],
)
def test_every_table_of_a_collection_is_read(data):
    assert [(table.name, table.rows) for table in parse_input(data).tables] == [
        ("Sky", [(1, 3, "Rain"), (4, 4, "Fog")]),
        ("Sea", [(1, 1, "Calm"), (2, 2, "Swell")]),
    ]


def test_workbook_can_hold_a_party_or_hexes():
    [character] = parse_input(build_xlsx("Party", [["Name", "Class", "Level"], ["Oda", "Ranger", 2]])).characters
    assert (character.name, character.level) == ("Oda", 2)
    [hex_] = parse_input(build_xlsx("Map", [["Hex", "Terrain"], [203, "Woods"]])).hexes
    assert (hex_.column, hex_.row, hex_.terrain) == (2, 3, "forest")


def test_unreadable_package_gets_a_message_that_names_the_cause(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ZIP_ENTRY_COUNT", 5)
    monkeypatch.setattr(limits, "MAX_EXPANDED_BYTES", 9_000)
    for data, expected_error in [
        (DOCX[:200], "damaged"),
        (build_zip({"[Content_Types].xml": "<a/>", "word/document.xml": "<"}), "damaged"),
        (build_zip({"mimetype": "opendocument.text", "content.xml": "<"}), "damaged"),
        (build_zip({"xl/workbook.xml": "<"}), "damaged"),
        (build_zip({"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        (build_zip({"a.png": ""}), "no notes"),
        (build_zip(dict.fromkeys("abcdef", "")), "at most 5 files"),
        (build_zip({"a.md": "x" * 9_001}), "at most 9,000 expanded bytes"),
    ]:
        with pytest.raises(ImportFormatError, match=expected_error):
            parse_input(data)
