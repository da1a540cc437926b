"""The console on a laptop, a tablet and a phone."""

from playwright.sync_api import expect

from tests.support.browser import PHONE_VIEWPORT, open_sample_adventure
from tests.support.console_page import (
    MAX_CONTROL_COUNT,
    TABLET_LANDSCAPE_VIEWPORT,
    TABLET_PORTRAIT_VIEWPORT,
    add_characters,
    count_controls,
    expect_texts,
    get_button,
    measure_horizontal_overflow,
    measure_viewport_share,
    play_turn_kinds,
    wait_until_idle,
)

LONG_NAMES = [f"Ser Bartholomew of the Marsh the {suffix}" for suffix in ("Elder", "Younger", *"ABCDEF")]
# The texts of the displayed elements whose content is wider than their box.
FIND_CLIPPED_TEXTS = """() =>
  [...document.querySelectorAll(".column, .scroll-area, dialog, .character *, .contributor *")]
    .filter((element) => element.clientWidth && element.scrollWidth > element.clientWidth + 1)
    .map((element) => `${element.className}: ${element.textContent.trim().slice(0, 40)}`)"""


def test_every_turn_kind_has_few_controls_and_a_large_map(console_page):
    for turn_kind in play_turn_kinds(console_page):
        assert count_controls(console_page) <= MAX_CONTROL_COUNT, turn_kind
        assert measure_viewport_share(console_page, ".map-frame") >= 0.25, turn_kind
        assert console_page.evaluate(FIND_CLIPPED_TEXTS) == [], turn_kind


def test_turn_is_played_by_touch_with_eight_long_names(browser_session):
    page = open_sample_adventure(browser_session.open_signed_in_page(TABLET_LANDSCAPE_VIEWPORT, has_touch=True))
    turn, dialog = page.locator("#turn"), page.locator("dialog[open]")
    for names in (LONG_NAMES[:4], LONG_NAMES[4:]):
        add_characters(page, names)
        page.reload()

    clipped_texts = set()

    def tap(locator):
        locator.tap()
        wait_until_idle(page)
        assert measure_horizontal_overflow(page) == 0
        clipped_texts.update(page.evaluate(FIND_CLIPPED_TEXTS))

    for viewport in (TABLET_LANDSCAPE_VIEWPORT, TABLET_PORTRAIT_VIEWPORT, PHONE_VIEWPORT):
        page.set_viewport_size(viewport)
        tap(page.locator(".party-button"))
        expect_texts(dialog, *LONG_NAMES)
        tap(get_button(dialog, LONG_NAMES[1]))
        expect_texts(turn, f"{LONG_NAMES[1]} is about to explore")
        page.locator("[name='dice.explore']").fill("4 3")
        tap(get_button(turn, "Explore"))
        tap(get_button(turn, "deliberately hidden"))
        tap(get_button(turn, "Send"))
        tap(get_button(turn, "Light"))
        expect_texts(page.locator("#status"), "Light 5")
        tap(get_button(page, "More"))
        tap(get_button(dialog, "Group check"))
        tap(get_button(turn, f"A die more from {LONG_NAMES[-1]}"))
        expect_texts(turn, "1 die")
        for _ in range(7):
            page.keyboard.press("z")
        wait_until_idle(page)
        expect(get_button(turn, "Waive the roll")).to_be_visible()
    assert not clipped_texts, clipped_texts
