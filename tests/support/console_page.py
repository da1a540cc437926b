"""Drives and measures the console in a browser. The layout benchmark uses it too."""

import re
from collections.abc import Iterator

from playwright.sync_api import Locator, Page, expect

MAX_CONTROL_COUNT = 40
TABLET_LANDSCAPE_VIEWPORT = {"width": 1024, "height": 768}
TABLET_PORTRAIT_VIEWPORT = {"width": 768, "height": 1024}
WAIT_UNTIL_IDLE = """async () => {
  const { hasPendingRequests } = await import("/static/js/extensions/requests.js");
  const deadline = Date.now() + 15000;
  // Buffered keys are replayed by a timer after a response, so one idle poll is not enough.
  for (let idleCount = 0; idleCount < 2; ) {
    if (Date.now() > deadline) throw new Error("A request was still pending after 15 seconds.");
    await new Promise((resolve) => setTimeout(resolve, 4));
    idleCount = hasPendingRequests() || document.querySelector(".htmx-request") ? 0 : idleCount + 1;
  }
}"""
COUNT_CONTROLS = """() => [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
  .filter((control) => control.checkVisibility()).length"""


def wait_until_idle(page: Page) -> None:
    page.evaluate(WAIT_UNTIL_IDLE)


def press_keys(page: Page, *keys: str) -> None:
    """Press each key, and wait for its request."""
    for key in keys:
        page.keyboard.press(key)
        wait_until_idle(page)


def type_dice(page: Page, faces: str) -> None:
    press_keys(page, "i")
    page.keyboard.type(faces)
    press_keys(page, "Enter")


def search_and_choose(page: Page, text: str, key: str = "/") -> None:
    """Open the search box with `key`, and activate the first result for `text`."""
    press_keys(page, key)
    page.keyboard.type(text)
    press_keys(page, "Enter")
    page.locator("#search-dialog").wait_for(state="hidden")
    wait_until_idle(page)


def add_characters(page: Page, names: list[str]) -> None:
    press_keys(page, "p", "p")
    page.get_by_role("button", name="Add characters").last.click()
    for index, name in enumerate(names):
        page.locator(f"[name=characters-{index}-name]").fill(name)
    page.get_by_role("button", name="Add the characters").click()
    page.locator("#tools").get_by_text(names[-1]).wait_for(state="attached")


def count_controls(page: Page) -> int:
    """Count the displayed links, buttons and fields, including any that are scrolled out of view."""
    return int(page.evaluate(COUNT_CONTROLS))


def measure_viewport_share(page: Page, selector: str) -> float:
    box, viewport = page.locator(selector).first.bounding_box(), page.viewport_size
    assert box and viewport, f"{selector} is not displayed."
    return box["width"] * box["height"] / (viewport["width"] * viewport["height"])


def get_button(scope: Page | Locator, name: str | re.Pattern[str]) -> Locator:
    return scope.get_by_role("button", name=name).first


def expect_texts(scope: Page | Locator, *texts: str) -> None:
    locator = scope.locator("body") if isinstance(scope, Page) else scope
    for text in texts:
        expect(locator).to_contain_text(text, use_inner_text=True, ignore_case=True)


def measure_horizontal_overflow(page: Page) -> int:
    return int(page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"))


def play_turn_kinds(page: Page) -> Iterator[str]:
    """Play a new sample adventure through each kind of turn, and yield its name while it is displayed."""
    yield "Dungeon, before the roll"
    type_dice(page, "5 4")
    yield "Dungeon, after the roll"
    press_keys(page, "1")
    yield "Dungeon, answering"
    press_keys(page, "Enter", "Shift+Digit1", "Shift+A", "v", "7")
    yield "Group check"
    press_keys(page, "Backspace", "Shift+I", "o", "s")
    yield "Hexcrawl, before the roll"
    page.keyboard.type("5 4")
    press_keys(page, "Enter")
    yield "Hexcrawl, after the roll"
    press_keys(page, "Shift+Digit1")
    search_and_choose(page, "Long Ebb", "g")
    press_keys(page, "n", "1", "1", "2")
    yield "Delve, the pool"
    page.locator("[name='dice.outcome']").fill("3")
    page.locator("[name='dice.pool']").fill("5 4 3")
    press_keys(page, "Enter")
    yield "Delve, an encounter"
    press_keys(page, "Shift+T", "Enter", "1", "k")
    page.get_by_role("button", name="Ambush roll").wait_for()
    yield "Delve, a rest"
