"""The Import page, the review screen and `crawl import`."""

import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.images.state import MapImage
from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import RandomTable, Site
from campaigns.importers.suggestions import find_suggestions
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.services.prep.edits import edit_prep, replay_prep_edit, update_prep_fields
from tests.importers import files
from tests.importers.documents import build_adventure_pdf
from tests.support.factories import CampaignFactory, CharacterFactory, UserFactory
from tests.support.game import Game, dump_database
from tests.support.html import get_text, parse_html

LAIR = """# Mimic Keep

## 1. Mimic lair
> A mimic-shaped chest.

The chest is a mimic. A secret door leads to room 2.

## 2. Mimic nest
More of them.
"""
MOOR = (
    "Mimic Moor,,,\nHex,Terrain,Name,Description\n0101,Mimic bog,Mimic lair,A mimic grins\n0102,Mimic fen,Mimic nest,\n"
)


class ImportPage:
    def __init__(self, campaign):
        self.campaign, self.client = campaign, Client()
        self.client.force_login(campaign.owner)

    def get_url(self, name):
        return f"{reverse(name, args=[self.campaign.pk])}?{self.query}"

    def upload_file(self, data, **fields):
        upload = SimpleUploadedFile("prep.txt", data.encode() if isinstance(data, str) else data)
        response = self.client.post(reverse("import", args=[self.campaign.pk]), {"file": upload, **fields}, follow=True)
        self.query = response.request["QUERY_STRING"]
        return response

    def send_correction(self, field, key, value):
        return self.client.post(self.get_url("correct_import"), {"field": field, "key": key, "value": value})

    def accept_import(self, **fields):
        response = self.client.post(self.get_url("accept_import"), fields)
        return get_text(self.client.get(response["Location"]).text)

    def import_site(self, data, **fields):
        self.upload_file(data)
        self.accept_import(**fields)
        return self.find_rows(Site)[-1]

    def find_rows(self, row_type):
        return load_context(Campaign.objects.get(pk=self.campaign.pk)).find(row_type)

    def read_player_pages(self):
        return "".join(Client().get(f"/p/{self.campaign.player_code}/{path}").text for path in ("", "log/", "map/"))


@pytest.fixture
def import_page(transactional_db):
    return ImportPage(CampaignFactory())


def dump_campaign_tables():
    return {name: rows for name, rows in dump_database().items() if name != "Job"}


def test_each_format_is_reviewed_without_storing_and_imported_once(import_page):
    for text in files.TEXTS_BY_FORMAT.values():
        tables_before = dump_campaign_tables()
        assert "Import it" in import_page.upload_file(text).text
        assert dump_campaign_tables() == tables_before
        assert "Imported “" in import_page.accept_import(request_id=import_page.query)
        tables_after = dump_campaign_tables()
        import_page.accept_import(request_id=import_page.query)
        assert tables_before != tables_after == dump_campaign_tables()


def test_bad_input_is_explained_and_stores_nothing(import_page):
    tables_before = dump_campaign_tables()
    assert "JSON is broken" in import_page.upload_file('{"rects": [1, 2').text
    assert "a range such as 12-30, got “9-2”" in import_page.upload_file(LAIR, pages="9-2").text
    assert "Choose a file" in import_page.client.post(import_page.get_url("import"), {"file-clear": "on"}).text
    import_page.upload_file(files.TABLE_LIST)
    assert import_page.send_correction("dropped", "first", "true").status_code == 400
    assert "Not changed. Crawl found no characters" in import_page.send_correction("kind", "", "party").text
    assert dump_campaign_tables() == tables_before
    other_page = ImportPage(CampaignFactory(owner=UserFactory(username="ines")))
    other_page.query = import_page.query
    assert other_page.client.get(other_page.get_url("review_import")).status_code == 404


@pytest.mark.parametrize(
    ("text", "expected_text"), [(LAIR, "A mimic-shaped chest."), (MOOR, "Mimic Moor")], ids=["dungeon", "region"]
)
def test_imported_text_is_secret_unless_the_gm_says_otherwise(import_page, text, expected_text):
    CharacterFactory(campaign=import_page.campaign)
    game = Game(import_page.campaign)
    game.act("site.enter", site_id=import_page.import_site(text).id)
    assert "mimic" not in import_page.read_player_pages().lower()
    game.act("site.leave", override=1)
    game.act("site.enter", site_id=import_page.import_site(text, is_public="on").id)
    assert expected_text in import_page.read_player_pages()
    assert "The chest is a mimic" not in import_page.read_player_pages()


def test_corrections_change_what_is_stored(import_page):
    response = import_page.upload_file(
        "# Mill\n## Wandering monsters\n1. Rats\n2. Bats\n## 1. Porch\nDust hangs.\n\nBuy our other book!\n\n"
        "A door leads to 2.\n## 2. Loft\nSacks.\n\n**Hoist.** A rope.\n## 3. Rafters\nOwls."
    )
    for text, label in [
        ("Dust hangs", "Read aloud"),
        ("Buy our", "Drop"),
        ("Hoist", "Start a room"),
        ("3. Rafters", "Merge with the above"),
        ("1. Porch – 2. Loft", "Secret"),
    ]:
        items = parse_html(response.text).select(
            "section.review-section" if "Merge" in label else ".review-block, .review-exit"
        )
        [item] = [item for item in items if text in get_text(item)]
        response = import_page.send_correction(**json.loads(item.find("button", string=label)["hx-vals"]))
    table_id = parse_html(response.text).select_one(".review-table [name=key]")["value"]
    assert import_page.send_correction("dice", table_id, "lots").status_code == 422
    import_page.send_correction("dice", table_id, "d4")
    import_page.accept_import()
    porch, loft, hoist = import_page.find_rows(Room)
    assert (porch.description, porch.notes, loft.notes) == ("Dust hangs.", "A door leads to 2.", "Sacks.")
    assert (hoist.name, hoist.notes) == ("Hoist", "A rope.\n### 3. Rafters\nOwls.")
    assert [exit_.is_secret for exit_ in import_page.find_rows(Exit)] == [True]
    [table] = import_page.find_rows(RandomTable)
    assert (table.die, table.purpose, table.site_id) == ("d4", "encounter", porch.site_id)


def test_rooms_can_be_marked_where_none_were_found(import_page):
    assert "Start a room" in import_page.upload_file("A wet cave.\n\nIt drips.").text
    assert "Import it" in import_page.send_correction("room_starts", 0, "true").text


def test_import_is_one_step_of_undo(import_page):
    import_page.import_site(files.ROOM_KEY)
    replay_prep_edit(import_page.campaign, is_undo=True)
    assert [import_page.find_rows(row_type) for row_type in (Site, Room, Exit, RandomTable)] == [[]] * 4


def test_update_spares_the_gms_text_and_the_partys_progress(import_page):
    site = import_page.import_site(LAIR + "## 3. Sump\nWet.")
    Game(import_page.campaign).act("site.enter", site_id=site.id)
    lair, nest, sump = import_page.find_rows(Room)
    with edit_prep(import_page.campaign) as context:
        update_prep_fields(context, lair, {"description": "", "answers.hidden": "My own."})
        context.update(sump, is_archived=True)
    revision = LAIR.replace("is a mimic", "is asleep").replace(
        "## 2. Mimic nest", "## 2. Larder\nA door leads to 3.\n## 3. Mimic nest"
    )
    import_page.upload_file(revision + "## 4. Sump\nDry.")
    assert "Left out 1 that you had deleted" in import_page.accept_import(update="", site_id=site.id)
    new_lair, new_nest, larder = import_page.find_rows(Room)
    assert (new_lair.description, new_lair.answers["hidden"], new_lair.notes[:20]) == (
        "",
        "My own.",
        "The chest is asleep.",
    )
    assert (new_lair.outline, new_lair.visit_number) == (lair.outline, 1)
    assert (new_nest.id, new_nest.key, larder.key, bool(larder.outline)) == (nest.id, "3", "2", True)
    assert (len(import_page.find_rows(Site)), len(import_page.find_rows(Exit))) == (1, 3)
    replay_prep_edit(import_page.campaign, is_undo=True)
    assert [room.key for room in import_page.find_rows(Room)] == ["1", "2"]


def test_party_fills_an_empty_party_in_play_and_otherwise_is_a_new_one(import_page):
    for expected_party_count in (1, 2):
        import_page.upload_file(files.PARTY)
        import_page.accept_import()
        party_ids = {character.party_id for character in import_page.find_rows(Character)}
        assert len(party_ids) == len(import_page.find_rows(Party)) == expected_party_count
    assert any(character.tags for character in import_page.find_rows(Character))


@pytest.mark.parametrize("format_name", ["donjon", "room key", "Text Mapper"])
def test_exported_markdown_imports_as_the_same_site(import_page, format_name):
    def export_markdown(site):
        return b"".join(import_page.client.get(reverse("export_site", args=[import_page.campaign.pk, site.id])))

    markdown = export_markdown(import_page.import_site(files.TEXTS_BY_FORMAT[format_name]))
    assert export_markdown(import_page.import_site(markdown)) == markdown


def test_pdf_map_becomes_the_map_image(import_page):
    import_page.upload_file(build_adventure_pdf())
    assert import_page.client.get(import_page.get_url("import_page_image") + "&part=1")["Content-Type"] == "image/jpeg"
    assert import_page.client.get(import_page.get_url("import_page_image") + "&part=2").status_code == 404
    assert (
        "ends at page 1"
        in import_page.client.post(import_page.get_url("select_import_pages"), {"pages": "2"}, follow=True).text
    )
    assert "with 3 rooms outlined" in import_page.accept_import(use_map="on")
    assert len(import_page.find_rows(MapImage)) == 1


def test_command_checks_dumps_imports_and_updates(db, tmp_path):
    def run_import(*arguments):
        output = StringIO()
        call_command("import", str(path), *arguments, stdout=output, stderr=StringIO())
        return output.getvalue()

    path = tmp_path / "lair.md"
    with pytest.raises(CommandError, match="Cannot read"):
        run_import()
    path.write_text(LAIR)
    assert json.loads(run_import("--check"))["secret_doors"] == 1
    dump = json.loads(run_import("--dump"))
    assert (dump["areas"][0]["description"], dump["exits"][0]["secret"]) == ("A mimic-shaped chest.", True)
    assert not Campaign.objects.exists()
    assert run_import() == "Imported “Mimic Keep” (2 rooms and 1 secret door) into a new campaign, “My campaign”.\n"
    path.write_text(LAIR + "Asleep.")
    assert run_import("--update", "mimic keep") == "Updated “Mimic Keep”: 1 changed, 0 added.\n"
    with pytest.raises(CommandError, match="one site called “Mill”, found 0"):
        run_import("--update", "Mill")


def test_suggested_answer_leaves_out_the_dc():
    suggestions = find_suggestions("A purse is hidden in the wall (DC 15). There are no traps.")
    assert [suggestion.answer for suggestion in suggestions["hidden"]] == ["A purse is hidden in the wall."]
    assert "subtle" not in suggestions
