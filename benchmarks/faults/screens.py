"""The players' page in Chromium, so that recovery is done by the script that a TV runs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from benchmarks.faults.harness import Console, measure_wait
from campaigns.engine.clock import format_time_of_day

OFFLINE_SELECTOR = "#connection-status"
IS_CURRENT_SCRIPT = f"""texts => document.querySelector("{OFFLINE_SELECTOR}").hidden
    && texts.every((text) => document.body.textContent.includes(text))"""


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        yield browser


class PlayerScreen:
    def __init__(self, browser: Browser, console: Console, host: str, has_mock_clock: bool = False) -> None:
        self.ledger = console.ledger
        context = self.ledger.installation.stack.enter_context(browser.new_context(reduced_motion="reduce"))
        if has_mock_clock:
            context.clock.install()
        self.page = context.new_page()
        self.page.goto(f"http://{host}{console.gm.player_path}")
        console.perform_actions(2)  # These can arrive only by socket.
        self.wait_until_current(10)

    def wait_until_current(self, timeout_seconds: float) -> float:
        """Return the seconds until the page is live and shows the stored note and game time."""
        state = self.ledger.load_state()
        texts = [state.notes[-1], format_time_of_day(state.game_time_minutes)]
        message = f"a screen does not show {texts}."
        return measure_wait(lambda: self.page.evaluate(IS_CURRENT_SCRIPT, texts), timeout_seconds, message)

    def wait_until_offline(self, timeout_seconds: float) -> float:
        """Return the seconds until the page says that it is not live."""
        is_offline = self.page.locator(OFFLINE_SELECTOR).is_visible
        return measure_wait(is_offline, timeout_seconds, "a disconnected screen looks live.")
