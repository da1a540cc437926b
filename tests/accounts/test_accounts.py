import re
import time
from datetime import datetime, timedelta
from html import unescape

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaigns.accounts import rate_limit
from campaigns.accounts.tokens import build_sign_in_path
from campaigns.models import Campaign, Invitation, LogEntry, User
from campaigns.realtime.subscriber import CloseCode
from crawl.storage.database import hold_server_lock
from tests.support.sockets import create_socket_factory

PASSWORD = "a ferryman’s two coins"
NEW_PASSWORD = "the torch burns low"
NEW_PASSWORD_VALUES = {"password": NEW_PASSWORD, "confirmation": NEW_PASSWORD}


@pytest.fixture
def host_client(db):
    return create_client(User.get_host())


@pytest.fixture
def user(db):
    return User.objects.create_user("mira", password=PASSWORD)


def create_client(user):
    client = Client()
    client.force_login(user)
    return client


def get_username(client):
    match = re.search(r"signed in as <b><bdi>(\w+)", client.get(reverse("account")).text)
    return match and match[1]


def extract_link(response):
    assert "<svg" in response.text.partition('class="qr-code"')[2]
    return unescape(re.search(r'id="link">([^<]+)', response.text)[1])


def create_invitation_link(host_client, **values):
    return extract_link(host_client.get(host_client.post(reverse("accounts"), values)["Location"]))


def submit_password(name, password, address="192.0.2.1"):
    client = Client(REMOTE_ADDR=address)
    return client, client.post(reverse("sign_in"), {"name": name, "password": password})


def advance_time(monkeypatch, **duration):
    future = timezone.now() + timedelta(**duration)
    monkeypatch.setattr(timezone, "now", lambda: future)
    monkeypatch.setattr(time, "time", future.timestamp)
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.fromtimestamp(future.timestamp()))  # noqa: DTZ006


def test_sign_in_link_opens_the_home_page_until_sign_out(db, client):
    assert client.get(reverse("home")).url == reverse("sign_in")
    assert "Try the sample adventure" in client.get(build_sign_in_path(User.get_host()), follow=True).text
    client.post(reverse("sign_out"))
    assert get_username(client) is None


@pytest.mark.parametrize(("minutes", "expected_username"), [(9, "mira"), (11, None)])
def test_sign_in_link_expires_after_ten_minutes(user, client, monkeypatch, minutes, expected_username):
    path = build_sign_in_path(user)
    advance_time(monkeypatch, minutes=minutes)
    client.get(path)
    assert get_username(client) == expected_username


@pytest.mark.parametrize("corrupt", [lambda path: path[:-4] + "AAAA", lambda path: path[:-9], lambda path: path + "é"])
def test_corrupt_sign_in_link_explains_how_to_get_another(user, client, corrupt):
    response = client.get(corrupt(build_sign_in_path(user)))
    assert response.status_code == 403
    assert "crawl link" in response.text
    assert get_username(client) is None


def test_password_form_appears_only_after_a_password_is_set(host_client, client):
    assert 'type="password"' not in client.get(reverse("sign_in")).text
    host_client.post(reverse("account"), NEW_PASSWORD_VALUES)
    assert 'autocomplete="current-password"' in client.get(reverse("sign_in")).text
    assert get_username(submit_password(" Gm", NEW_PASSWORD)[0]) == "gm"


@pytest.mark.parametrize(("name", "password"), [("mira", "wrong"), ("nobody", PASSWORD), ("gm", "!")])
def test_wrong_name_and_wrong_password_get_the_same_message(host_client, user, name, password):
    client, response = submit_password(name, password)
    assert "That name and password do not match." in response.text
    assert f'value="{name}"' in response.text
    assert get_username(client) is None


def test_device_link_signs_in_the_same_user(user, client):
    client.get(extract_link(create_client(user).get(reverse("device_link"))))
    assert get_username(client) == "mira"


def test_shared_address_can_be_chosen_only_from_the_servers_own(host_client, settings):
    settings.SHARED_ORIGINS = ["http://192.168.1.5:8420", "http://10.8.0.2:8420"]
    url = reverse("device_link")
    assert "10.8.0.2:8420</a>" in host_client.get(url).text
    assert extract_link(host_client.get(url, {"origin": "http://other.test"})).startswith("http://192.168.1.5:8420/")
    host_client.get(url, {"origin": "http://10.8.0.2:8420"})
    assert extract_link(host_client.get(url)).startswith("http://10.8.0.2:8420/")


def test_invitation_survives_a_preview_and_creates_one_account(host_client, client):
    link = create_invitation_link(host_client, note="For Mira", request_id="first")
    assert create_invitation_link(host_client, note="For Mira", request_id="first") == link
    assert host_client.get(reverse("accounts")).text.count("For Mira") == 1
    assert Client().get(link).status_code == 200

    client.post(link, {"name": "Mira", **NEW_PASSWORD_VALUES})

    assert get_username(client) == "mira"
    assert Client().post(link, {"name": "Another", **NEW_PASSWORD_VALUES}).status_code == 403
    assert "For Mira" not in host_client.get(reverse("accounts")).text


def test_joining_requires_the_invitation_key(host_client, client):
    create_invitation_link(host_client)
    for query in ("", "?key=", "?key=guess", f"?key={Invitation.objects.get().digest}"):
        assert client.post(reverse("join") + query, {"name": "mira", **NEW_PASSWORD_VALUES}).status_code == 403
    assert User.objects.count() == 1


@pytest.mark.parametrize(("days", "expected_status"), [(6, 200), (8, 403)])
def test_invitation_expires_after_a_week(host_client, client, monkeypatch, days, expected_status):
    link = create_invitation_link(host_client)
    advance_time(monkeypatch, days=days)
    assert client.get(link).status_code == expected_status


def test_invitation_can_be_withdrawn(host_client, client):
    link = create_invitation_link(host_client)
    host_client.post(reverse("withdraw_invitation", args=[Invitation.objects.get().pk]))
    assert "no longer works" in client.get(link).text


@pytest.mark.parametrize(
    ("values", "expected_message"),
    [
        ({"name": "MIRA"}, "Another GM has that name"),
        ({"name": "ＧＭ"}, "Another GM has that name"),
        ({"name": "two words"}, "only letters"),
        ({"name": "x" * 41}, "at most 40 characters, got 41"),
        ({"password": "short", "confirmation": "short"}, "at least 10 characters"),
        ({"password": "1234567890", "confirmation": "1234567890"}, "too common"),
        ({"confirmation": "something else"}, "The two passwords differ"),
    ],
)
def test_invalid_account_is_rejected_and_keeps_the_invitation(host_client, user, client, values, expected_message):
    link = create_invitation_link(host_client)
    assert expected_message in client.post(link, {"name": "tam", **NEW_PASSWORD_VALUES, **values}).text
    assert User.objects.count() == 2
    assert client.get(link).status_code == 200


def test_only_the_host_manages_accounts(host_client, user):
    create_invitation_link(host_client)
    client, invitation_id = create_client(user), Invitation.objects.get().pk
    assert reverse("accounts") not in client.get(reverse("home")).text + client.get(reverse("account")).text
    responses = [
        client.post(reverse("accounts")),
        client.get(reverse("invitation", args=[invitation_id])),
        client.post(reverse("withdraw_invitation", args=[invitation_id])),
        client.get(reverse("reset_link", args=[User.get_host().pk])),
        *(client.post(reverse(f"{verb}_account", args=[user.pk])) for verb in ("disable", "enable", "remove")),
    ]
    assert {response.status_code for response in responses} == {404}
    assert Invitation.objects.count() == 1


def test_password_change_requires_the_current_password_and_signs_out_other_devices(user):
    client, other_client = create_client(user), create_client(user)
    unused_link = extract_link(other_client.get(reverse("device_link")))
    assert "do not match" in client.post(reverse("account"), {"current_password": "wrong", **NEW_PASSWORD_VALUES}).text
    assert get_username(other_client) == "mira"

    client.post(reverse("account"), {"current_password": PASSWORD, **NEW_PASSWORD_VALUES})

    assert (get_username(client), get_username(other_client)) == ("mira", None)
    assert Client().get(unused_link).status_code == 403
    assert get_username(submit_password("mira", PASSWORD)[0]) is None
    assert get_username(submit_password("mira", NEW_PASSWORD)[0]) == "mira"


def test_reset_link_sets_a_password_once(host_client, user, client):
    old_client = create_client(user)
    link = extract_link(host_client.get(reverse("reset_link", args=[user.pk])))
    assert Client().get(link.replace(f"key={user.pk}.", f"key={User.get_host().pk}.")).status_code == 403

    client.post(link, NEW_PASSWORD_VALUES)

    assert (get_username(client), get_username(old_client)) == ("mira", None)
    assert get_username(submit_password("mira", NEW_PASSWORD)[0]) == "mira"
    assert Client().get(link).status_code == 403


@pytest.mark.parametrize(("hours", "expected_status"), [(23, 200), (25, 403)])
def test_reset_link_expires_after_a_day(host_client, user, client, monkeypatch, hours, expected_status):
    link = extract_link(host_client.get(reverse("reset_link", args=[user.pk])))
    advance_time(monkeypatch, hours=hours)
    assert client.get(link).status_code == expected_status


def test_commands_print_valid_links(user, client, capsys):
    def get_output(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out.strip()

    with pytest.raises(CommandError, match="Crawl is not running"):
        get_output("link")
    with hold_server_lock():
        assert "You are invited" in client.get(get_output("invite")).text
        assert "Choose a new password" in client.get(get_output("link", "--gm=Mira", "--reset")).text
        client.get(get_output("link", "--gm=Mira"))
        assert get_username(client) == "mira"
        with pytest.raises(CommandError, match="No GM is called tam"):
            get_output("link", "--gm=tam")


def test_sign_out_everywhere_ends_sessions_links_and_consoles_but_not_screens(host_client, user):
    client, other_client = create_client(user), create_client(user)
    client.post(reverse("sample"))
    campaign, link = Campaign.objects.get(), extract_link(client.get(reverse("device_link")))
    with create_socket_factory() as connect_socket:
        console = connect_socket(f"/c/{campaign.pk}/live", other_client)
        screen = connect_socket(f"/p/{campaign.player_code}/live")

        client.post(reverse("sign_out_everywhere"))

        while not console.close_code:
            console.wait_for_output()
        assert (console.close_code, screen.close_code) == (CloseCode.SIGNED_OUT, None)
    assert [get_username(browser) for browser in (client, other_client, host_client)] == [None, None, "gm"]
    assert Client().get(link).status_code == 403
    assert Client().get(link.replace("key=0.", "key=1.")).status_code == 403


def test_disabled_account_cannot_sign_in_and_its_sessions_stay_ended(host_client, user):
    client = create_client(user)
    links = [build_sign_in_path(user), extract_link(host_client.get(reverse("reset_link", args=[user.pk])))]

    host_client.post(reverse("disable_account", args=[user.pk]))

    assert get_username(submit_password("mira", PASSWORD)[0]) is None
    assert [Client().get(link).status_code for link in links] == [403, 403]
    host_client.post(reverse("enable_account", args=[user.pk]))
    assert get_username(client) is None
    assert get_username(submit_password("mira", PASSWORD)[0]) == "mira"


def test_removing_an_account_requires_its_name_and_deletes_only_its_campaigns(host_client, user):
    for client in (host_client, create_client(user)):
        client.post(reverse("sample"))
    url = reverse("remove_account", args=[user.pk])
    assert "Name must be" in host_client.post(url, {"name": "tam"}).text
    assert Campaign.objects.count() == 2

    host_client.post(url, {"name": "mira"})

    assert list(User.objects.all()) == [Campaign.objects.get().owner] == [User.get_host()]
    assert not LogEntry.objects.exclude(campaign=Campaign.objects.get()).exists()


@pytest.mark.parametrize("url_name", ["disable_account", "remove_account"])
def test_host_account_cannot_be_disabled_or_removed(host_client, url_name):
    assert host_client.post(reverse(url_name, args=[User.get_host().pk]), {"name": "gm"}).status_code == 404


def test_password_guesses_block_one_username_at_one_address_for_ten_minutes(user, monkeypatch):
    User.objects.create_user("tam", password=PASSWORD)
    for index in range(rate_limit.MAX_FAILURES_PER_USERNAME):
        assert submit_password("mira", f"guess {index}")[1].status_code == 200

    client, response = submit_password("mira", PASSWORD)

    assert (response.status_code, get_username(client)) == (429, None)
    assert "Wait ten minutes" in response.text
    assert get_username(submit_password("tam", PASSWORD)[0]) == "tam"
    assert get_username(submit_password("mira", PASSWORD, "192.0.2.2")[0]) == "mira"
    advance_time(monkeypatch, minutes=11)
    assert get_username(submit_password("mira", PASSWORD)[0]) == "mira"


@pytest.mark.parametrize("address", ["192.0.2.1", "2001:db8::{}"])
def test_address_limit_exempts_users_who_have_signed_in_from_that_address(user, address):
    User.objects.create_user("tam", password=PASSWORD)
    submit_password("mira", PASSWORD, address.format(1))
    for index in range(rate_limit.MAX_FAILURES_PER_ADDRESS):
        submit_password(f"name{index}", PASSWORD, address.format(index))
    assert submit_password("tam", PASSWORD, address.format(99))[1].status_code == 429
    assert get_username(submit_password("mira", PASSWORD, address.format(99))[0]) == "mira"
