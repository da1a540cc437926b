"""One whole turn, on the console and the players' screen, in Firefox and WebKit."""

import json

import pytest

from tests.support.console_page import WAIT_UNTIL_IDLE
from tests.support.gm_client import GmClient
from tests.support.server import wait_until
from tests.support.webdriver import ENTER_KEY, FirefoxDriver, WebKitDriver, start_browser

ANSWER = "The ceiling is about to fall."
RECORD_ERRORS = """void (window.errors = [], ["error", "unhandledrejection"].forEach(
  (type) => addEventListener(type, (event) => errors.push(String(event.message ?? event.reason)))))"""


def wait_for_text(browser, selector, expected_text):
    expression = f"document.querySelector({json.dumps(selector)})?.innerText ?? ''"
    wait_until(lambda: expected_text in " ".join(browser.evaluate_script(expression).split()))


def send_keys(console, *texts):
    for text in texts:
        console.type_text(text)
        console.evaluate_script(f"({WAIT_UNTIL_IDLE})()")


@pytest.mark.full
@pytest.mark.parametrize("driver_class", [FirefoxDriver, WebKitDriver])
def test_turn_played_by_keyboard_appears_on_the_screen(server, tmp_path, driver_class):
    with GmClient(server.sign_in_url) as gm:
        gm.open_sample()
    with (
        start_browser(driver_class, tmp_path / "console") as console,
        start_browser(driver_class, tmp_path / "screen") as screen,
    ):
        console.open_url(server.sign_in_url)
        wait_for_text(console, "body", "Try the sample adventure")
        console.open_url(server.origin + gm.console_path)
        screen.open_url(server.origin + gm.player_path)
        for browser in (console, screen):
            browser.evaluate_script(RECORD_ERRORS)
        wait_for_text(console, "body", "1 screen")

        send_keys(console, "i", "4 3", ENTER_KEY)
        wait_for_text(screen, "#roll", "4 + 3 = 7")
        send_keys(console, "4")
        console.evaluate_script("document.activeElement.select()")
        send_keys(console, ANSWER, ENTER_KEY)
        wait_for_text(screen, "#story", ANSWER)
        console.evaluate_script(
            """document.querySelector("#turn [hx-vals*='light'][hx-post*='complication']").click()"""
        )
        wait_for_text(screen, "#party", "Light 5")
        send_keys(console, "z")
        wait_for_text(screen, "#party", "Light 6")

        for browser in (console, screen):
            assert browser.evaluate_script(
                "document.querySelector('.map-frame [data-party]').getBoundingClientRect().width"
            )
            assert browser.evaluate_script("errors.join()") == ""
        assert screen.evaluate_script("document.getElementById('connection-status').hidden")
