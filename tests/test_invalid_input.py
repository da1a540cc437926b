"""Invalid values, sent to every URL and with every action, cause no server error, and a rejection changes nothing."""

from contextlib import contextmanager
from copy import deepcopy
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.http import QueryDict
from django.test import Client

from campaigns.models import User, repository
from tests.support.console import Console
from tests.support.game import Game
from tests.support.html import get_form_values, parse_html
from tests.support.random_actions import ALL_ACTION_NAMES, RandomGm, get_action_parameters
from tests.support.url_crawler import build_paths, find_paths, get_argument_values, get_routes

INVALID_VALUES = [
    *["", " ", "\x00", "a\x00b", "\r\n\t", "x" * 70_000, "\u202e\U0001f3b2\ufeff", "İß\u0301"],
    *["-1", "0", "1.5", "1e999", "nan", "²", "٣", "2147483648", "9" * 19, "-" + "9" * 30, "9" * 5000, "1_0"],
    *["1,1", "nan,nan", "1e308,1e308", "9" * 20 + ",0", "0,0,1e30,1e30", "0,0,0,0", "9,9,-9,-9", "1 2 3 4 5"],
    *["0d0", "9999d9999", "1d6/0", "1-0", "9999-99-99", "0001-01-01"],
    *["'\"><b>", "%s{0}{{ 1 }}", "\\", "%_", "(*[", "../..", "null", "[]", '{"a": [', "__class__"],
]
# A rejected request may still write to these.
BOOKKEEPING_TABLES = ("django_session", "campaigns_attempt", "campaigns_job", "campaigns_submission")


@pytest.fixture
def requested_names(monkeypatch):
    """The parameter names that views have read, which include those that only a script sends."""
    names = set()

    def record_calls(method):
        return lambda self, name, *args, **kwargs: names.add(name) or method(self, name, *args, **kwargs)

    for method_name in ("__getitem__", "__contains__", "_getlist"):
        monkeypatch.setattr(QueryDict, method_name, record_calls(getattr(QueryDict, method_name)))
    return names


@contextmanager
def record_writes():
    """Yield the statements that would have been committed, and roll them back."""
    writes, savepoint_indexes = [], {}

    def record_statement(execute, sql, *args):
        result = execute(sql, *args)
        if sql.startswith("SAVEPOINT"):
            savepoint_indexes[sql.split()[-1]] = len(writes)
        elif sql.startswith("ROLLBACK TO"):
            del writes[savepoint_indexes[sql.split()[-1]] :]
        elif sql.startswith(("INSERT", "UPDATE", "DELETE")) and not any(name in sql for name in BOOKKEEPING_TABLES):
            writes.append(sql[:80])
        return result

    with transaction.atomic():
        with connection.execute_wrapper(record_statement):
            yield writes
        transaction.set_rollback(True)
    if writes:
        repository._snapshots.clear()


def choose_invalid_values(random, names):
    """Mostly one field, so that its value gets past the validation of the others."""
    names = sorted(set(names) - {"csrfmiddlewaretoken"}) or ["unknown"]
    chosen_names = random.sample(names, min(len(names), random.choice([1, 1, 2, 4])))
    return {name: random.choice(INVALID_VALUES) for name in chosen_names}


def read_form(random, form):
    """Return the values of a parsed `form`, with one of its buttons and the versions that autosave would send."""
    values = get_form_values(form)
    if buttons := form.select("button[name]"):
        button = random.choice(buttons)
        values[button["name"]] = button.get("value", "")
    versions = {field["data-field"]: field["data-version"] for field in form.select("[data-version]")}
    return values | {"field": list(versions)} | {f"version.{name}": version for name, version in versions.items()}


def find_faults(console, path, random, requested_names, attempt_count):
    def send_request(method, valid_values, invalid_values, file_names=()):
        client = Client(raise_request_exception=False, headers={"HX-Request": random.choice(["true", ""])})
        # A request may sign out.
        client.cookies = deepcopy(console.client.cookies)
        values = valid_values | invalid_values
        values |= {name: SimpleUploadedFile("a.json", values[name].encode()) for name in file_names}
        with record_writes() as writes:
            response = getattr(client, method)(path, values)
        if response.status_code >= 500 or (writes and (method == "get" or response.status_code >= 400)):
            summary = {name: value[:30] for name, value in invalid_values.items()}
            faults.append(f"{method} {path} {summary}: {response.status_code} {response.exc_info or writes[:2]}")
        return response

    faults = []
    requested_names.clear()
    page = send_request("get", {}, {})
    for _ in range(attempt_count if requested_names else 0):
        send_request("get", {}, choose_invalid_values(random, requested_names))
    is_html = page.status_code == 200 and page["Content-Type"].startswith("text/html")
    html = console.client.get(path).text if is_html and not page.streaming else ""
    forms = [
        form
        for form in (parse_html(html).select("form") if "<form" in html else ())
        if (form.get("data-autosave") or form.get("hx-post") or form.get("action", path)) == path
    ]
    for _ in range(attempt_count * 2):
        form = random.choice(forms) if forms else None
        values = read_form(random, form) if form else {}
        file_names = [field["name"] for field in form.select("input[type=file][name]")] if form else []
        response = send_request("post", values, choose_invalid_values(random, {*requested_names, *values}), file_names)
        if response.status_code == 405 or not requested_names - {"csrfmiddlewaretoken"}:
            break
    return faults


@pytest.mark.parametrize("attempt_count", [1, pytest.param(12, marks=pytest.mark.full)])
def test_invalid_value_in_any_form_or_query_is_no_server_error(sample_campaign, requested_names, attempt_count):
    sample_campaign.owner = User.get_host()
    sample_campaign.save()
    Game(sample_campaign).act("explore.roll")
    console, faults = Console(sample_campaign), []
    for index, (_, path) in enumerate(list(find_paths(console.client, sample_campaign))):
        faults += find_faults(console, path, Random(index), requested_names, attempt_count)
    assert not faults, "\n".join(faults)


def test_invalid_value_in_any_action_is_accepted_or_rejected_with_a_message(game):
    console, random, gm = Console(game.campaign), Random(0), RandomGm(game, 0)
    for action_name in ALL_ACTION_NAMES:
        for parameter in get_action_parameters(action_name):
            parameters = gm.create_parameters(game.context, action_name)
            with record_writes() as writes:
                response = console.post_action(
                    action_name, **parameters | {parameter.name: random.choice(INVALID_VALUES)}
                )
            if response.status_code != 200:
                assert (response.status_code, writes) == (422, []), (action_name, parameter.name)
                assert console.get_notice()


@pytest.mark.parametrize("value", ["9" * 30, "0", "a\x00b", "²"])
def test_invalid_value_in_any_path_is_not_found(game, value):
    console, values = Console(game.campaign), get_argument_values(game.campaign)
    for route in get_routes():
        for name in route.parameter_names:
            if path := next(build_paths(route, values | {name: [value]}), None):
                statuses = {console.client.get(path).status_code, console.client.post(path).status_code}
                assert statuses <= {400, 403, 404, 405}, path
