from datetime import timedelta

from django.utils import timezone

from tests.support.game import update_row


def expire_session(game):
    update_row(game.campaign, session_ends_at=timezone.now() - timedelta(minutes=1))


def test_long_pause_starts_a_session_that_secrets_do_not_publish(game, log):
    expire_session(game)
    game.act("note.write", text="A midweek thought")
    assert "Session 2" in log.read_gm("sessions/")
    assert "Session 2" not in log.read_player("sessions/")
    assert log.get_player_page("sessions/2/").status_code == 404
    game.act("explore.waive")
    assert "Session 2" in log.read_player("sessions/")
    assert "waived" not in log.read_player(session="1")


def test_gm_ends_starts_and_names_a_session(game, log):
    log.post("sessions/start-or-end/", end="1")
    assert "In play" not in log.read_player("sessions/")
    log.post("sessions/start-or-end/")
    log.post("sessions/start-or-end/")
    assert "Session 3" not in log.read_gm("sessions/")
    path = "sessions/1/edit/"
    assert (
        log.post(path, **log.get_form_values(path) | {"name": "The flood", "summary": "All got wet."}).status_code
        == 302
    )
    assert "Session 1: The flood All got wet." in log.read_player("sessions/")


def test_open_threads_are_those_at_the_start_of_the_next_session(rolled_game, log):
    rolled_game.act("complication.choose", complication_id="hostile")
    thread_id = rolled_game.turn.complications[0].id
    expire_session(rolled_game)
    rolled_game.act("thread.resolve", thread_id=thread_id)
    assert "Threads left open" in log.read_gm("sessions/1/")
    assert "Threads left open" not in log.read_gm("sessions/2/")


def test_recap_stays_on_the_screen_until_something_new_is_shown(game, log):
    game.act("screen.toggle_blanking")
    game.act("explore.waive")
    game.act("screen.toggle_recap")
    assert (game.campaign.recap_session.number, game.campaign.is_blanked) == (1, False)
    game.act("note.write", text="Secret")
    assert game.campaign.recap_session
    game.act("note.write", text="Public", public=True)
    assert not game.campaign.recap_session


def test_session_that_players_have_not_seen_has_no_recap(game, log):
    log.post("sessions/start-or-end/")
    log.post("sessions/2/show/")
    assert "has no recap" in log.read_gm("sessions/2/")
