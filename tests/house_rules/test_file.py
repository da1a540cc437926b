from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from campaigns.archive import ruleset_file
from campaigns.engine.errors import RuleViolation
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.models import Campaign
from tests.house_rules.editor import Editor, load_ruleset, set_rules

QUESTION = "Où est le café, s’il vous plaît?"
# The published rules, as format version 1 exported them.
RELEASED_FILE = (Path(__file__).parents[1] / "data" / "frozen" / "0001-rules.toml").read_text("utf-8")


def upload_file(editor, content):
    return editor.send_command("open file").send_command("import", file=SimpleUploadedFile("rules.toml", content))


def test_file_format_is_unchanged():
    released_ruleset = replace(load_default_ruleset(), world_pace="off")
    assert ruleset_file.parse_ruleset(RELEASED_FILE) == released_ruleset
    assert ruleset_file.encode_ruleset(released_ruleset).decode().partition("\n")[2] == RELEASED_FILE.partition("\n")[2]


def test_file_keeps_the_world_pace():
    assert (
        ruleset_file.parse_ruleset(ruleset_file.encode_ruleset(load_default_ruleset()).decode()).world_pace == "normal"
    )


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"), ("cp1252", "\r\n")],
)
def test_exported_rules_import_in_any_encoding(campaign, encoding, line_end):
    Campaign.objects.update(name='Ærø "Hill"\\')
    editor = set_rules(campaign, "questions", {"questions/safe/text": QUESTION})
    export_url = reverse("export_house_rules", args=[campaign.pk])
    export = editor.client.get(export_url)
    assert export["Content-Disposition"] == "attachment; filename*=utf-8''%C3%A6r%C3%B8-hill-rules.toml"
    editor.send_command("reset").save_rules()
    text = "\ufeff" * (encoding == "utf-16-be") + export.text.replace("\n", line_end)
    assert f"→ {QUESTION}" in upload_file(editor, text.encode(encoding)).text
    assert load_ruleset(campaign) == load_default_ruleset()
    editor.save_rules()
    assert editor.client.get(export_url).content == export.content


def test_omitted_settings_take_their_published_values(campaign):
    set_rules(campaign, "time", {"rests/ambush_dc": "4"})
    editor = Editor(campaign, "file").fill_fields({"toml": "\ufefflost_chance = 2\r\n[time]\r\nnight_ends = 5"})
    editor.send_command("open roll")
    assert "at most: 3 → 2" in editor.send_command("save").text, "Saving reads pasted text first."
    ruleset = editor.save_rules().campaign.ruleset
    assert (ruleset.lost_chance, ruleset.time.night_ends, ruleset.time.night_begins, ruleset.ambush_dc) == (2, 5, 20, 2)


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("# nothing", "There are no rules in that."),
        ("foes = 2\nlost_chance 2", "(at line 2, column 13). The line reads “lost_chance 2”."),
        ("rests = “delves”", "Use straight quotation marks"),
        ("lost_chanse = 2", "no setting “lost_chanse”. Is it “lost_chance”?"),
        ('lost_chance = "2"', "lost_chance must be a whole number, with no quotation marks"),
        ("lost_chance = true", "lost_chance must be a whole number"),
        ("lost_chance = 99999999999999999999999", "from 0 to 6"),
        ('rests = "never"', "rests must be one of “delves”, “everywhere”, got “never”."),
        ("[questions.odd]\non_return = true", "questions.odd lacks “text”."),
        (RELEASED_FILE.replace("high = 8", "high = 7"), "There is a gap: no band holds a total of 8."),
        (RELEASED_FILE.replace("high = 8", "high = 9"), "overlap: both hold a total of 9."),
        (RELEASED_FILE.replace('question = "magic"', 'question = "mgic"'), "names “mgic”, and the rules have no such"),
        ("foes = " + "[\n" * 2000, "nested far deeper"),
        ("foes = " + "1" * 5000, "Line 1 is longer than 2,000 characters"),
        (("a." * 900 + "b = 1\n") * 12, "more than 10,000 full stops"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_file_is_rejected_with_the_cause(text, expected_error):
    with pytest.raises(RuleViolation) as error:
        ruleset_file.parse_ruleset(text)
    assert expected_error in str(error.value)


def test_rejected_file_stays_in_the_box_and_keeps_other_edits(campaign):
    editor = Editor(campaign, "hexes").fill_fields({"travel/lost_chance": "1"})
    assert "Save it as UTF-8 text" in upload_file(editor, b"PK\x03\x04\x14\x00\x00\x00word/document.xml").text
    assert "larger than 500 kB" in upload_file(editor, b"#" * (ruleset_file.MAX_FILE_SIZE + 1)).text
    assert "Is it “foes”?" in upload_file(editor, b"fooes = 2\n").text
    assert editor.values["toml"] == "fooes = 2\n"
    assert "at most: 3 → 1" in editor.text
    assert load_ruleset(campaign) == load_default_ruleset()


@given(st.binary(max_size=40), st.integers(0, len(RELEASED_FILE)), st.integers(0, 40))
def test_any_bytes_give_a_ruleset_that_round_trips_or_an_error(noise, offset, removed_length):
    content = RELEASED_FILE.encode()
    content = content[:offset] + noise + content[offset + removed_length :]
    try:
        ruleset = ruleset_file.parse_ruleset(ruleset_file.decode_ruleset_file(content))
    except RuleViolation:
        return
    assert ruleset_file.parse_ruleset(ruleset_file.encode_ruleset(ruleset).decode()) == ruleset
