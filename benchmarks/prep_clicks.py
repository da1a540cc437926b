"""Count the clicks and page loads that keying a dungeon takes: `python -m benchmarks.prep_clicks`.

Each room gets a name, a description, notes and an exit to the previous one. A drag counts as one click.
"""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, expect, sync_playwright

from tests.support.server import create_server

ROOM_COUNT = 15
GRID_COLUMN_COUNT = 5
MAX_CLICK_COUNT = 45
COUNT_CLICKS_SCRIPT = (
    "addEventListener('pointerdown', () => { window.clickCount = (window.clickCount ?? 0) + 1 }, true)"
)


class Effort(NamedTuple):
    click_count: int
    page_load_count: int


def type_room(page: Page, number: int) -> None:
    """Fill in the room that has just been added, whose name has the focus."""
    expect(page.get_by_placeholder(f"Room {number}", exact=True)).to_be_focused()
    page.keyboard.insert_text(f"Chamber {number}")
    page.keyboard.press("Tab")
    for text in ("Dust lies on everything.", "Nothing lives here."):
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)


def add_room_by_keyboard(page: Page, number: int) -> None:
    page.keyboard.press("n" if number == 1 else "Control+Enter")


def add_room_by_mouse(page: Page, number: int) -> None:
    """Draw a rectangle at the next position of a grid, whose rows alternate in direction."""
    frame = page.locator("#site-map").bounding_box()
    assert frame
    row, column = divmod(number - 1, GRID_COLUMN_COUNT)
    column = GRID_COLUMN_COUNT - 1 - column if row % 2 else column
    x, y = frame["x"] + 40 + column * 160, frame["y"] + 80 + row * 170
    drag_pointer(page, (x, y), (x + 100, y + 100))


def drag_pointer(page: Page, start: tuple[float, float], end: tuple[float, float]) -> None:
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def get_centre(page: Page, selector: str, index: int = 0) -> tuple[float, float]:
    # One script finds and measures the element, since the map can be redrawn between two calls.
    box = page.evaluate(f"document.querySelectorAll('{selector}')[{index}].getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def get_room_centre(page: Page, index: int) -> tuple[float, float]:
    return get_centre(page, "[data-room-id]", index)


def key_dungeon(page: Page, add_room: Callable[[Page, int], None], room_count: int = ROOM_COUNT) -> Effort:
    """Create a dungeon from the "New dungeon" form that `page` shows, and key its rooms."""
    loaded_pages: list[Page] = []
    page.on("load", lambda loaded_page: loaded_pages.append(loaded_page))
    page.add_init_script(COUNT_CLICKS_SCRIPT)
    page.get_by_role("textbox", name="Name").fill("The Barrow")
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    for number in range(1, room_count + 1):
        add_room(page, number)
        type_room(page, number)
        expect(page.locator("[data-room-id]")).to_have_count(number)
        if add_room is add_room_by_mouse and number > 1:
            drag_pointer(page, get_room_centre(page, number - 2), get_room_centre(page, number - 1))
            expect(page.locator("#panel-content")).to_have_attribute("data-kind", "exit")
    expect(page.locator("[data-exit-id]")).to_have_count(room_count - 1)
    expect(page.locator(".top-bar [data-save-status]")).to_have_text("Saved")
    return Effort(page.evaluate("window.clickCount ?? 0"), len(loaded_pages))


def run_benchmark() -> None:
    with (
        tempfile.TemporaryDirectory() as data_directory,
        create_server(Path(data_directory)) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        page = context.new_page()
        page.goto(server.sign_in_url)
        page.get_by_role("button", name="Try the sample adventure").click()
        page.wait_for_url("**/c/*/")
        for label, add_room in (("Mouse", add_room_by_mouse), ("Keyboard", add_room_by_keyboard)):
            form_page = context.new_page()
            form_page.goto(f"{page.url}new-dungeon/")
            effort = key_dungeon(form_page, add_room)
            print(f"{label}: {ROOM_COUNT} rooms, {effort.click_count} clicks, {effort.page_load_count} page load")
            if effort.click_count > MAX_CLICK_COUNT or effort.page_load_count > 1:
                raise SystemExit(f"The limit is {MAX_CLICK_COUNT} clicks and 1 page load.")


if __name__ == "__main__":
    run_benchmark()
