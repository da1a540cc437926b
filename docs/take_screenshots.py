"""Retakes the documentation's screenshots from the sample adventure: `python -m docs.take_screenshots`."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.support.browser import get_player_path, open_sample_adventure
from tests.support.console_page import press_keys, type_dice
from tests.support.server import create_server

OUTPUT_DIRECTORY = Path(__file__).parent
MAX_FILE_BYTES = 300_000
# Screens receive updates over a WebSocket, after the console's request has finished.
RENDER_DELAY_MILLISECONDS = 1500


def save_screenshot(page: Page, file_name: str) -> None:
    """Save the viewport of `page` as a PNG with a 256-colour palette."""
    page.wait_for_timeout(RENDER_DELAY_MILLISECONDS)
    image = Image.open(BytesIO(page.screenshot())).convert("RGB")
    path = OUTPUT_DIRECTORY / file_name
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(path, optimize=True)
    if (byte_count := path.stat().st_size) > MAX_FILE_BYTES:
        raise SystemExit(f"{path} is {byte_count:,} bytes; the limit is {MAX_FILE_BYTES:,}.")


def capture_dungeon(console_page: Page, player_page: Page) -> None:
    # Shift+I turns on typed dice, so that every run shows the same rolls.
    press_keys(console_page, "Shift+I")
    for complication_key, exit_key in (("Shift+Digit1", "q"), ("Shift+Digit2", "w")):
        type_dice(console_page, "4 3")
        press_keys(console_page, "1", "Enter", complication_key, exit_key)
    type_dice(console_page, "5 4")
    save_screenshot(console_page, "dungeon.png")
    press_keys(console_page, "2", "Enter", "1", "Enter", "Shift+Digit1")
    save_screenshot(player_page, "screen.png")


def capture_hexcrawl(console_page: Page) -> None:
    press_keys(console_page, "o", "w", "s")
    type_dice(console_page, "4 3")
    save_screenshot(console_page, "hexcrawl.png")


def capture_prep(console_page: Page) -> None:
    console_page.get_by_role("link", name="Prep", exact=True).click()
    console_page.get_by_role("link", name="The Tide Office").click()
    console_page.get_by_role("link", name="The Long Counter").click()
    save_screenshot(console_page, "prep.png")


def take_screenshots() -> None:
    with (
        TemporaryDirectory() as data_directory,
        create_server(Path(data_directory)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        console_page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
        console_page.goto(server.sign_in_url)
        open_sample_adventure(console_page)
        player_page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        player_page.goto(server.origin + get_player_path(console_page))
        capture_dungeon(console_page, player_page)
        capture_hexcrawl(console_page)
        capture_prep(console_page)


if __name__ == "__main__":
    take_screenshots()
