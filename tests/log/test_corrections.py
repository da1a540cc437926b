import pytest

from campaigns.models import Site
from tests.support.factories import RandomTableFactory, RoomFactory
from tests.support.game import update_row
from tests.support.html import get_text


def test_hide_correct_reveal_gives_the_corrected_text(game, log):
    game.act("question.follow_up", text="A locked door. Garle has the key.")
    entry = game.entries.last()
    log.mark(entry, "hide")
    log.correct(entry, detail="A locked door.")
    assert "A locked door" not in log.read_all_player_pages()
    log.mark(entry, "reveal")
    pages = log.read_all_player_pages()
    assert "A locked door." in pages
    assert "Garle" not in pages
    assert "No entry matches" in log.read_player(q="Garle")


def test_hiding_a_name_retracts_it_from_every_page(tomb, game, log):
    game.act("explore.waive")
    game.act("site.leave")
    site = Site.objects.create(campaign=tomb.campaign, name="Vault of Xyzzy", is_private=True)
    RoomFactory(site=site, name="Plugh Chapel", description="Frotz everywhere.", is_private=True)
    game.act("site.enter", site_id=site.id)
    game.act("text.show", subject="site")
    game.act("text.show", subject="area")
    shown_entries = list(game.entries.filter(category="answer"))
    game.act("area.make_safe")
    game.act("site.leave")
    game.act("site.enter", site_id=site.id)
    secrets = ["Xyzzy", "Plugh", "Frotz"]
    assert all(secret in log.read_all_player_pages() for secret in secrets)
    assert "is made safe" in log.read_player(q="plugh")

    for entry in shown_entries:
        log.mark(entry, "hide")
    pages = log.read_all_player_pages()
    assert [secret for secret in secrets if secret in pages] == []
    assert "Room 1 is made safe" in pages
    assert "No entry matches" in log.read_player(q="plugh")


def test_correcting_a_name_changes_it_on_the_players_map(tomb, game, log):
    update_row(tomb.hall, name="Hall of Garle")
    game.act("explore.waive")
    game.act("text.show", subject="name")
    log.correct(game.entries.last(), detail="Great Hall")
    assert game.context.get_knowledge(tomb.site.id).get("name", tomb.hall.id) == "Great Hall"
    assert "Garle" not in log.read_all_player_pages()


def test_revealing_a_secret_table_roll_withholds_the_name_as_previewed(tomb, game, log):
    table = RandomTableFactory(campaign=tomb.campaign, name="Traitor clues")
    game.act("table.roll", table_id=table.id, dice={"table": "3"})
    entry = game.entries.last()
    preview = log.gm.get(f"/c/{tomb.campaign.pk}/log/{entry.number}/reveal/", headers={"HX-Request": "true"})
    assert "A roll on a table: 3 Bats" in get_text(preview.text)
    assert "Traitor" not in preview.text
    log.mark(entry, "reveal")
    assert "A roll on a table: 3 Bats" in log.read_player()
    assert "Traitor" not in log.read_all_player_pages()


def test_spoken_answer_can_be_written_in(rolled_game, log):
    rolled_game.act("question.ask", question_id="danger")
    rolled_game.act("question.answer", question_id="danger", text="The roof sags.", aloud=True)
    assert "sags" not in log.read_all_player_pages()
    assert "Write it in" in log.read_gm()
    log.correct(rolled_game.entries.last(), "?spoken")
    assert "The roof sags." in log.read_player()
    assert "Write it in" not in log.read_gm()


@pytest.mark.parametrize(
    "changes", [{}, {"detail": "The roof sags badly."}, {"player_choice": "nothing", "detail": "It sags!"}]
)
def test_correcting_a_spoken_answer_does_not_publish_its_text(rolled_game, log, changes):
    rolled_game.act("question.ask", question_id="danger")
    rolled_game.act("question.answer", question_id="danger", text="The roof sags.", aloud=True)
    entry = rolled_game.entries.last()
    log.correct(entry, **changes)
    log.mark(entry, "reveal")
    assert "sags" not in log.read_all_player_pages()


def test_players_can_get_other_words(game, log):
    game.act("note.write", text="The priest is the traitor.")
    log.correct(game.entries.last(), player_choice="own", player_title="A rumour", player_detail="Someone lies.")
    assert "A rumour Someone lies." in log.read_player()
    assert "traitor" not in log.read_all_player_pages()
    assert "The priest is the traitor. The players get: A rumour" in log.read_gm()


def test_held_complication_is_told_by_the_same_words(rolled_game, log):
    rolled_game.act("complication.choose", complication_id="encounter")
    assert "Encounter" not in log.read_player()
    log.correct(rolled_game.entries.last(), player_choice="same")
    assert "Something learns of Ada" in log.read_player()


def test_invalid_correction_keeps_the_text_and_changes_nothing(game, log):
    game.act("note.write", text="Original", public=True)
    response = log.correct(game.entries.last(), title="", detail="Typed with care")
    assert response.status_code == 422
    assert "Headline is required." in response.text
    assert "Typed with care" in response.text
    assert "Original" in log.read_player()


def test_corrections_from_two_tabs_merge_or_conflict(game, log):
    game.act("note.write", text="Original", public=True)
    entry = game.entries.last()
    path = f"log/{entry.number}/correct/"
    stale_values = log.get_form_values(path)
    log.correct(entry, detail="First tab")
    assert log.post(path, **stale_values | {"title": "Heading"}).status_code == 200
    assert "Heading First tab" in log.read_player()
    response = log.post(path, **stale_values | {"detail": "Second tab"})
    assert response.status_code == 422
    assert "First tab" in response.text
    assert "Second tab" in response.text


def test_undo_and_redo_leave_a_correction_alone(game, log):
    game.act("note.write", text="Tpyo", public=True)
    log.correct(game.entries.last(), detail="Typo")
    game.act("history.undo")
    assert "Typo" not in log.read_player()
    assert "Typo" in log.read_gm(undone="1")
    game.act("history.redo")
    assert "Typo" in log.read_player()


def test_blanking_freezes_the_log_until_it_ends(game, log):
    game.act("note.write", text="Before", public=True)
    entry = game.entries.last()
    paths = ["log/", "sessions/", "sessions/1/", "about/", "log.md", "log.html", "log.csv"]
    game.act("screen.toggle_blanking")
    pages = [log.get_player_page(path).getvalue() for path in paths]
    assert "Before" in log.read_player()
    game.act("explore.roll", dice={"explore": "6 6"})
    log.correct(entry, detail="Edited")
    assert [log.get_player_page(path).getvalue() for path in paths] == pages
    game.act("screen.toggle_blanking")
    assert "Edited" in log.read_player()
    assert "6 + 6" in log.read_player()


def test_unknown_mark_or_entry_is_rejected(game, log):
    assert log.post("log/1/mark/", mark="burn").status_code == 400
    assert log.post("log/999/mark/", mark="hide").status_code == 404
