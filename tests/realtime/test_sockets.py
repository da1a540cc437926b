import json

import pytest
from django.urls import reverse

from campaigns.actions.editing import edit_campaign
from campaigns.engine.dungeon.state import Room
from campaigns.models import Campaign
from campaigns.projections.player.rendering import PART_NAMES
from campaigns.realtime import screen_consumer, subscriber
from campaigns.realtime.broadcast import broadcast_state
from campaigns.realtime.screen_consumer import ScreenConsumer
from campaigns.realtime.subscriber import CloseCode
from crawl.server import rate_limit
from tests.support.console import Console
from tests.support.factories import CampaignFactory
from tests.support.game import dump_database
from tests.support.html import parse_html


@pytest.fixture
def console(game):
    return Console(game.campaign)


@pytest.fixture
def connect_screen(console, connect_socket):
    path = f"/p/{console.campaign.player_code}/live"
    return lambda query="", **options: connect_socket(path + query, **options)


@pytest.fixture
def connect_console(console, connect_socket):
    def connect(client=console.client, client_id="other", **headers):
        return connect_socket(f"/c/{console.campaign.pk}/live?client_id={client_id}", client, **headers)

    return connect


def read_parts(socket):
    """Return the latest HTML of each part in the unread frames."""
    return {part["data-part"]: str(part) for part in parse_html("".join(socket.read_frames())).select("template")}


def read_values(socket, name):
    return [message[name] for message in map(json.loads, socket.read_frames()) if name in message]


def roll_dice(console):
    console.act("explore.roll", dice={"explore": "4 3"})


def test_screen_gets_every_part_on_connecting_and_then_the_parts_that_change(console, connect_screen):
    sockets = [connect_screen(), connect_screen()]
    first_parts, _ = map(read_parts, sockets)
    assert first_parts.keys() == {"curtain", *PART_NAMES}
    roll_dice(console)
    changed_parts, other_changed_parts = map(read_parts, sockets)
    assert "4 + 3 = 7" in changed_parts["roll"]
    assert "map" not in changed_parts
    assert changed_parts == other_changed_parts
    assert first_parts | changed_parts == read_parts(connect_screen())


def test_action_during_the_connection_is_not_missed(console, connect_screen, monkeypatch):
    def load_then_act(consumer, load_message=ScreenConsumer.load_screen_message):
        message = load_message(consumer)
        roll_dice(console)
        return message

    monkeypatch.setattr(ScreenConsumer, "load_screen_message", load_then_act)
    assert "4 + 3 = 7" in connect_screen().read_frames()[-1]


def test_secret_action_prep_and_another_campaign_send_no_frame(tomb, console, connect_screen):
    console.act("map.point", x=10, y=10)
    socket = connect_screen()
    socket.read_frames()
    console.act("note.write", text="The Reeve lies.")
    with edit_campaign(console.campaign) as context:
        context.update(context.get(Room, tomb.hall.id), notes="Haunted.", description="Dust everywhere.")
    broadcast_state(console.campaign)
    Console(CampaignFactory()).act("party.adjust", field="food", delta=1)
    assert socket.read_frames() == []


def test_broadcast_of_an_older_revision_is_ignored(console, connect_screen, connect_console):
    stale_campaign = Campaign.objects.get()
    roll_dice(console)
    sockets = [connect_screen(), connect_console()]
    assert all(socket.read_frames() for socket in sockets)
    stale_campaign.is_blanked = True
    broadcast_state(stale_campaign)
    assert [socket.read_frames() for socket in sockets] == [[], []]


@pytest.mark.parametrize("frame", [{"text": json.dumps({"type": "show_screen", "revision": 99})}, {"bytes": b"\xff"}])
def test_frame_from_a_player_changes_nothing_and_closes_the_socket(connect_screen, frame):
    socket, database_before = connect_screen(), dump_database()
    socket.send_frame(**frame)
    assert (socket.close_code, dump_database()) == (CloseCode.UNEXPECTED_FRAME, database_before)


def test_heartbeat_recovers_a_lost_broadcast(game, connect_screen, monkeypatch):
    monkeypatch.setattr(subscriber, "HEARTBEAT_INTERVAL_SECONDS", 0.01)
    subscriber._get_stored_revision.func.cache_clear()
    socket = connect_screen()
    socket.read_frames()
    game.act("explore.roll", dice={"explore": "4 3"})
    for _ in range(200):
        socket.wait_for_output()
        if socket.unread_frames and socket.heartbeat_count:
            break
    assert "4 + 3 = 7" in socket.read_frames()[0]
    assert socket.heartbeat_count


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.test"},
        {"origin": "http://localhost:9999"},
        {"origin": "null"},
        {"host": "elsewhere.test", "origin": "http://elsewhere.test"},
        {"host": None, "origin": None},
    ],
)
def test_socket_from_another_origin_or_to_another_host_is_refused(connect_screen, connect_console, headers):
    for socket in (connect_screen(**headers), connect_console(**headers)):
        assert (socket.is_accepted, socket.read_frames()) == (False, [])


def test_wrong_code_is_told_to_stop_retrying(connect_socket):
    socket = connect_socket("/p/wrongcode2/live")
    assert (socket.close_code, socket.read_frames()) == (CloseCode.GONE, [])


def test_full_link_refuses_new_screens_but_keeps_the_tv_and_admits_the_gms_preview(
    console, connect_screen, monkeypatch
):
    monkeypatch.setattr(screen_consumer, "MAX_SOCKETS_PER_LINK", 3)
    tv, phone, _ = (connect_screen() for _ in range(3))
    for client in (None, Console(CampaignFactory()).client):
        socket = connect_screen("?preview=1", client=client)
        assert (socket.close_code, socket.read_frames()) == (CloseCode.FULL, [])
    preview = connect_screen("?preview=1", client=console.client)
    roll_dice(console)
    assert all("4 + 3 = 7" in socket.read_frames()[-1] for socket in (tv, preview))
    phone.disconnect()
    assert connect_screen().close_code is None


def test_one_address_cannot_take_every_slot(connect_screen, monkeypatch):
    monkeypatch.setattr(screen_consumer, "MAX_SOCKETS_PER_ADDRESS", 2)
    # The rate limiter queries from a thread that cannot see this test's transaction.
    monkeypatch.setattr(rate_limit, "query_code_status", lambda address, code: rate_limit.CodeStatus.VALID)
    addresses = ["192.0.2.1", "192.0.2.1", "192.0.2.1", "192.0.2.2"]
    assert [connect_screen(address=address).close_code for address in addresses] == [None, None, CloseCode.FULL, None]


def test_stranger_and_another_gm_get_nothing_from_the_console_socket(console, connect_screen, connect_console):
    sockets = [connect_console(None), connect_console(Console(CampaignFactory()).client)]
    connect_screen()
    roll_dice(console)
    expected = [(CloseCode.SIGNED_OUT, []), (CloseCode.GONE, [])]
    assert [(socket.close_code, socket.read_frames()) for socket in sockets] == expected


def test_signing_out_closes_only_the_consoles_of_that_session(console, connect_console):
    sockets = [connect_console(), connect_console(Console(console.campaign).client)]
    console.client.post(reverse("sign_out"))
    sockets[0].wait_for_output()
    assert [socket.close_code for socket in sockets] == [CloseCode.SIGNED_OUT, None]


@pytest.mark.parametrize("url_name", ["player_link", "archive_campaign"])
def test_replacing_the_link_or_archiving_drops_the_screens(
    console, connect_screen, url_name, django_capture_on_commit_callbacks
):
    socket = connect_screen()
    socket.read_frames()
    with django_capture_on_commit_callbacks(execute=True):
        console.client.post(reverse(url_name, args=[console.campaign.pk]))
    assert (socket.read_frames(), socket.close_code) == ([], CloseCode.GONE)
    assert connect_screen().close_code == CloseCode.GONE


def test_other_consoles_are_notified_and_the_acting_one_is_not(console, connect_console):
    sockets = [connect_console(client_id=console.client_id), connect_console()]
    assert [read_values(socket, "revision") for socket in sockets] == [[console.campaign.revision]] * 2
    console.act("note.write", text="The Reeve lies.")
    assert [read_values(socket, "revision") for socket in sockets] == [[], [console.campaign.revision]]


def test_console_counts_screens_but_not_its_own_preview(connect_screen, connect_console):
    early_screen, socket = connect_screen(), connect_console()
    assert read_values(socket, "screen_count")[-1] == 1
    connect_screen("?preview=1")
    connect_screen()
    assert read_values(socket, "screen_count") == [2]
    early_screen.disconnect()
    assert read_values(socket, "screen_count") == [1]
