"""In Chromium: the time from the GM's click to each page's change, and the weight of the players' page."""

import argparse
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.support.relay import create_relay
from benchmarks.support.sample_game import ROOM_NAMES, start_games

CLICK_COUNT = 20
# Longer than the players' screen animates, so that one measurement does not overlap the next.
SETTLE_MILLISECONDS = 700
NOW = "performance.timeOrigin + performance.now()"
# The time is read afterwards, so that the benchmark's own traffic is not part of it.
OBSERVE_SCRIPT = f"""() => new MutationObserver(() => (window.changeTime ??= {NOW}))
    .observe(document.body, {{ childList: true, subtree: true }})"""
CLICK_SCRIPT = (
    f"selector => {{ const button = document.querySelector(selector), time = {NOW}; button.click(); return time; }}"
)
POST_SCRIPT = f"body => {{ const time = {NOW}; fetch('/', {{ method: 'POST', body }}); return time; }}"
FOLLOW_SCRIPT = (
    "() => { new WebSocket(`ws://${location.host}/`).onmessage = ({ data }) => (document.body.innerHTML = data); }"
)
WEIGHT_SCRIPT = """() => [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
    .reduce((byteCount, entry) => byteCount + entry.transferSize, 0) / 1000"""


def open_page(browser: Browser, *urls: str) -> Page:
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    for url in urls:
        page.goto(url)
    page.wait_for_timeout(SETTLE_MILLISECONDS)
    return page


def time_changes(actor: Page, script: str, argument: str, pages: Sequence[Page]) -> list[float]:
    for page in pages:
        page.evaluate("window.changeTime = null")
    start_time = actor.evaluate(script, argument)
    actor.wait_for_timeout(SETTLE_MILLISECONDS)
    return [page.evaluate("window.changeTime") - start_time for page in pages]


def run_benchmark(baseline_command: Path | None) -> None:
    samples: dict[str, list[float]] = defaultdict(list)
    with ExitStack() as stack:
        relay, games = stack.enter_context(create_relay()), start_games(stack, baseline_command)
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        poster, follower = open_page(browser, relay.origin), open_page(browser, relay.origin)
        follower.evaluate(FOLLOW_SCRIPT)
        follower.evaluate(OBSERVE_SCRIPT)
        for game in games:
            screen_url = game.server.origin + game.player_path
            screen = open_page(browser, screen_url)
            first_weight = screen.evaluate(WEIGHT_SCRIPT)
            screen.goto(screen_url)
            later_weight = screen.evaluate(WEIGHT_SCRIPT)
            console = open_page(browser, game.server.sign_in_url, game.server.origin + game.console_path)
            print(f"{game.name}, players' page: {first_weight:.0f} kB first, {later_weight:.1f} kB later")
            pages, selector = [screen, console], game.get_move_selector(ROOM_NAMES[0])
            for page in pages:
                page.evaluate(OBSERVE_SCRIPT)
            for _ in range(CLICK_COUNT):
                screen_time, console_time = time_changes(console, CLICK_SCRIPT, selector, pages)
                samples[f"{game.name}, click to the players' page"].append(screen_time)
                samples[f"{game.name}, click to the console"].append(console_time)
                samples["Relay, fetch to the page"] += time_changes(
                    poster, POST_SCRIPT, screen.inner_html("main"), [follower]
                )
                time_changes(console, CLICK_SCRIPT, game.undo_selector, pages)
            for page in pages:
                page.context.close()
    for name, values in sorted(samples.items()):
        print(f"{name}: {median(values):.1f} ms (median)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--baseline", type=Path, help="the `crawl` executable of release 0.1.0, to time in the same run"
    )
    run_benchmark(parser.parse_args().baseline)
