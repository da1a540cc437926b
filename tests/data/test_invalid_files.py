from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from campaigns.archive import reading
from campaigns.archive.transfer import check_campaign_file, discard_unfinished_imports
from campaigns.importers.errors import ImportFormatError
from campaigns.models import Campaign
from campaigns.views.access import get_owned_campaigns
from tests.data.files import count_all_rows, export_bytes, import_bytes, pack_members, unpack_members
from tests.support.factories import CampaignFactory, RoomFactory, SiteFactory

REMOVED = object()
UNKNOWN_ID = "f" * 32
PARTY, CHARACTER, LOG = "rows/Party.jsonl", "rows/Character.jsonl", "log.jsonl"
EDITS = [
    (("manifest.json", 0, "version"), 3, "from a newer Crawl"),
    (("manifest.json", 0, "version"), "2", "does not say which version"),
    (("rows/Monster.jsonl",), [], "a part “rows/Monster.jsonl”"),
    (("campaign.json", 0, "owner_id"), 1, 'unknown field "owner_id"'),
    (("campaign.json", 0, "name"), "x" * 121, "length <= 120"),
    (("campaign.json", 0, "ruleset", "bands", 1, "low"), 5, "no band holds a total of 4"),
    (("campaign.json", 0, "current_session_id"), 0, "names no game session of this file"),
    ((PARTY, 0, "light"), "six", 'row 1: Expected "int", got "str" - at "light"'),
    ((PARTY, 0, "food"), -1, ">= 0"),
    ((PARTY, 0, "game_time_minutes"), 2**40, "<= 2147483647"),
    ((PARTY, 0, "is_in_play"), False, "exactly one party must be in play, got 0"),
    ((PARTY, 0, "area_id"), UNKNOWN_ID, "its area_id names no area of this file"),
    ((PARTY, 0, "area_id"), None, "needs a layer in a delve or an area elsewhere"),
    ((PARTY, 0, "turn", "explorer_id"), UNKNOWN_ID, "names a character or an area that is not in this file"),
    ((PARTY, 0, "turn", "procedure_id"), "sea", "unknown procedure “sea”"),
    ((PARTY,), b'{"id": "' + b"a" * 32 + b'", "turn": ' + b"[" * 200_000, "nested more than 100 levels deep"),
    ((CHARACTER, 1, "id"), "a/b", "matching regex"),
    ((CHARACTER, 0, "status"), "asleep", "Invalid enum value 'asleep'"),
    ((CHARACTER, 0, "name"), "\ud800", "“rows/Character.jsonl”, row 1"),
    (("rows/Site.jsonl", 0, "kind"), "region", "its site must be a dungeon"),
    (("rows/RandomTable.jsonl",), [{"id": UNKNOWN_ID, "die": "9999d6"}], "is not a die"),
    ((LOG, 0), REMOVED, "an entry is missing or out of order"),
    ((LOG, -1), REMOVED, "it should hold"),
    ((LOG, -1, "public_number"), 1, "The database rejected the file"),
    ((LOG, 0, "event", "type"), "Poem", "Invalid value 'Poem'"),
    ((LOG, 0, "created_at"), "0001-01-01T00:00:00+05:00", "year"),
    ((LOG, 0, "created_at"), "2026-01-01T00:00:00", "timezone"),
]


def edit_file(content, path, value):
    members = container = unpack_members(content)
    for key in path[:-1]:
        container = container[key]
    if value is REMOVED:
        del container[path[-1]]
    else:
        container[path[-1]] = value
    return pack_members(members)


def get_import_error(owner, content):
    row_counts = count_all_rows()
    with pytest.raises(ImportFormatError) as error:
        import_bytes(owner, content)
    assert count_all_rows() == row_counts
    return str(error.value)


def test_edit_that_breaks_the_campaign_is_rejected_with_its_cause(game, owner):
    game.act("explore.roll", dice={"explore": "3 4"})
    content = export_bytes(game.campaign)
    for path, value, expected_error in EDITS:
        assert expected_error in get_import_error(owner, edit_file(content, path, value)), path
    assert import_bytes(owner, edit_file(content, ("campaign.json", 0, "name"), "Edited")).name == "Edited"


def test_file_cannot_refer_to_another_campaign(game, owner):
    content, foreign_room = export_bytes(game.campaign), RoomFactory(site=SiteFactory(campaign=CampaignFactory()))
    invalid_content = edit_file(content, ("rows/Exit.jsonl", 0, "to_room_id"), foreign_room.id)
    assert "its to_room_id names no room of this file" in get_import_error(owner, invalid_content)
    event = {"type": "KnowledgeChanged", "facts": [[foreign_room.site_id, foreign_room.id, "name", "Planted"]]}
    invalid_content = edit_file(content, (LOG, 0, "public_event"), event)
    assert "its event names a row that is not in this file" in get_import_error(owner, invalid_content)


def test_truncated_or_corrupted_file_is_rejected(game):
    content = export_bytes(game.campaign)
    for length in [*range(64, len(content), 97), len(content) - 1]:
        with pytest.raises(ImportFormatError, match=f"cut off or damaged after {length:,} bytes"):
            check_campaign_file(BytesIO(content[:length]))
    expected = list(reading.read_campaign_file(BytesIO(content)).rows["Character"])
    for offset in range(0, len(content), 11):
        corrupted_content = content[:offset] + bytes([content[offset] ^ 0x55]) + content[offset + 1 :]
        try:
            data = reading.read_campaign_file(BytesIO(corrupted_content))
            rows = {name: list(rows) for name, rows in data.rows.items()}
        except ImportFormatError:
            continue
        # The damage was in metadata that reading does not use.
        assert [row["name"] for row in rows["Character"]] == [row["name"] for row in expected]
        assert len(rows["Exit"]) == 2


def test_other_files_and_oversized_ones_are_rejected(game, owner, monkeypatch):
    assert "is empty" in get_import_error(owner, b"")
    assert "not a Crawl campaign file" in get_import_error(owner, b'{"rects": [], "doors": []}')
    assert "not a Crawl campaign file" in get_import_error(owner, pack_members({"word/document.xml": b"<w/>"}))
    monkeypatch.setattr(reading, "MAX_ROW_SIZE", 1000)
    assert "larger than the limit of 1,000 bytes" in get_import_error(owner, export_bytes(game.campaign))
    monkeypatch.setattr(reading, "MAX_UNCOMPRESSED_SIZE", 1000)
    assert "and the limit is 1,000" in get_import_error(owner, export_bytes(game.campaign))


def test_import_is_invisible_until_complete_and_leaves_nothing_if_interrupted(game, owner):
    content, row_counts = export_bytes(game.campaign), count_all_rows()

    def interrupt_at_the_end(stage, completed_count, total_count):
        assert not get_owned_campaigns(owner).exists()
        if completed_count == total_count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_bytes(owner, content, interrupt_at_the_end)
    assert count_all_rows() == row_counts


def test_later_import_discards_abandoned_ones_and_start_up_discards_all(tomb, owner):
    for name, age in [("abandoned", timedelta(hours=1)), ("running", timedelta())]:
        CampaignFactory(owner=None, name=name, updated_at=timezone.now() - age)
    import_bytes(owner, export_bytes(tomb.campaign))
    assert list(Campaign.objects.filter(owner=None).values_list("name", flat=True)) == ["running"]
    discard_unfinished_imports()
    assert Campaign.objects.count() == 2
