"""Measure map shares, controls per turn kind and inputs per usual room: `python -m benchmarks layout`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.support.console_page import (
    MAX_CONTROL_COUNT,
    count_controls,
    measure_viewport_share,
    play_turn_kinds,
    press_keys,
)
from tests.support.server import create_server

MAX_ATTEMPT_COUNT = 30
COUNT_KEYS_SCRIPT = """() => {
  window.keyCount = 0;
  window.onkeydown = ({ key }) => { window.keyCount += key !== "Shift"; };
}"""


def open_sample(page: Page, sign_in_url: str) -> None:
    page.goto(sign_in_url)
    page.get_by_role("button", name="Try the sample adventure").click()
    page.wait_for_url("**/c/*/")


def count_room_inputs(page: Page) -> int:
    """Count the keys that a room with one question, a prepared answer and one complication takes."""
    turn = page.locator("#turn")
    press_keys(page, "Shift+R")
    for _ in range(MAX_ATTEMPT_COUNT):
        page.evaluate(COUNT_KEYS_SCRIPT)
        press_keys(page, "q")
        if all(text in turn.inner_text().lower() for text in ("1 question left", "1 complication left")):
            press_keys(page, "1", "Enter", "Shift+Digit1")
            expect(turn).not_to_contain_text("1 complication left")
            expect(turn).to_contain_text("0 questions left")
            return int(page.evaluate("window.keyCount"))
        press_keys(page, "z")
    raise SystemExit(f"None of {MAX_ATTEMPT_COUNT} rolls gave 1 question and 1 complication.")


def run_benchmark() -> None:
    with (
        tempfile.TemporaryDirectory() as data_directory,
        create_server(Path(data_directory)) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        console = browser.new_page(viewport={"width": 1366, "height": 768})
        open_sample(console, server.sign_in_url)
        tv = browser.new_page(viewport={"width": 1920, "height": 1080})
        tv.goto(server.origin + str(console.locator("a[data-popup]").get_attribute("href")))
        print(f"{'Turn':<28}Controls (limit {MAX_CONTROL_COUNT})  Map at 1366x768  Map on the TV")
        for turn_kind in play_turn_kinds(console):
            console_share, tv_share = (measure_viewport_share(page, ".map-frame") for page in (console, tv))
            print(f"{turn_kind:<28}{count_controls(console):>19}{console_share:>17.0%}{tv_share:>15.0%}")
        open_sample(console, server.sign_in_url)
        print(f"Inputs per usual room: {count_room_inputs(console)}")


if __name__ == "__main__":
    run_benchmark()
