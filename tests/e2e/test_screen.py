"""The players' screen and atlas in a browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import FULL_HD_VIEWPORT, HD_VIEWPORT, PHONE_VIEWPORT
from tests.support.console_page import measure_viewport_share, press_keys, type_dice
from tests.support.gm_client import GmClient
from tests.support.html import get_form_values, parse_html

ANSWER = ("The floorboards under the great gauge are soft with rot, and something turns below. " * 4)[:299] + "."
LONG_NAMES = [f"Ser Bartholomew of the Marsh the {ordinal}" for ordinal in ("Elder", "Younger", *"ABCDEF")]
AXE_OPTIONS = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
COUNT_BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
RECORD_DICE_ANIMATIONS = """() => {
  window.animationCount = 0;
  addEventListener("animationstart", (event) => (window.animationCount += event.target.matches(".die")));
}"""
COUNT_DICE_ANIMATIONS = """async () => {
  const animations = [...document.querySelectorAll(".die")].flatMap((die) => die.getAnimations());
  await Promise.all(animations.map((animation) => animation.finished));
  await new Promise(requestAnimationFrame);
  return window.animationCount;
}"""
REMOVE_NEWER_APIS = """
for (const type of [Element, Document, DocumentFragment]) delete type.prototype.replaceChildren;
delete Array.prototype.at;
delete Object.hasOwn;
delete window.structuredClone;
delete Crypto.prototype.randomUUID;
"""


@pytest.fixture
def gm(server):
    with GmClient(server.sign_in_url) as gm:
        gm.open_sample()
        yield gm


@pytest.fixture
def tv(browser_session, gm):
    """The screen of `gm` in a browser that lacks the script APIs that came after Chromium 85."""
    page = browser_session.open_page(FULL_HD_VIEWPORT)
    page.add_init_script(REMOVE_NEWER_APIS)
    page.goto(gm.player_path)
    expect(page.locator("#connection-status")).to_have_attribute("hidden", "")
    return page


def assert_accessible(page):
    page.emulate_media(reduced_motion="reduce")
    for theme in ("light", "dark"):
        page.evaluate("theme => { document.documentElement.dataset.theme = theme; }", theme)
        results = Axe().run(page, options=AXE_OPTIONS)
        assert results.violations_count == 0, f"{theme} theme: {results.generate_report()}"


def assert_fits_every_tv(page):
    for viewport in (HD_VIEWPORT, FULL_HD_VIEWPORT):
        page.set_viewport_size(viewport)
        assert measure_viewport_share(page, "#map") >= 0.5
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(page.locator("#map [data-party]")).to_be_in_viewport(ratio=0.99)


def test_turn_fits_the_tv_and_a_phone_and_is_kept_in_the_atlas(gm, tv):
    tv.evaluate("document.fonts.ready")
    assert tv.evaluate(COUNT_BYTES) < 200_000
    gm.send_action("explore.roll", **{"dice.explore": "5 4"})
    for question_id in ("danger", "hidden"):
        gm.send_action("question.ask", question_id=question_id)
        gm.send_action("question.answer", question_id=question_id, text=ANSWER)
    expect(tv.locator(".answer .markdown")).to_have_text([ANSWER, ANSWER])
    assert_fits_every_tv(tv)
    map_box = tv.locator("#map").bounding_box()
    for answer in tv.locator(".answer .markdown").all():
        expect(answer).to_be_in_viewport(ratio=0.99)
        assert answer.evaluate("element => parseFloat(getComputedStyle(element).fontSize)") >= 28
        assert answer.bounding_box()["x"] >= map_box["x"] + map_box["width"]
    assert_accessible(tv)

    gm.send_action("note.write", text=f"{ANSWER} The end.", public="true")
    expect(tv.locator(".notice")).to_be_in_viewport(ratio=0.99)
    tv.get_by_role("button", name="2 of 2").click()
    expect(tv.locator(".answer").first).to_be_in_viewport(ratio=0.99)

    tv.set_viewport_size(PHONE_VIEWPORT)
    assert tv.evaluate("document.documentElement.scrollWidth <= innerWidth")
    # The map takes clicks only once its script has loaded.
    with tv.expect_navigation():
        tv.get_by_role("link", name="Atlas").click()
    tv.locator("[data-area]").first.click(force=True)
    expect(tv.locator("#area")).to_contain_text(ANSWER)
    assert_accessible(tv)


def test_eight_long_names_are_shown_whole_beside_half_a_screen_of_map(gm, tv):
    def assert_names_are_whole():
        expect(tv.locator("#party bdi")).to_have_text(LONG_NAMES)
        assert_fits_every_tv(tv)
        for name in tv.locator("#party bdi").all():
            expect(name).to_be_in_viewport(ratio=0.99)

    path = f"{gm.console_path}new-party/"
    values = get_form_values(parse_html(gm.get(path).text).select_one("main form"))
    values |= {f"characters-{index}-name": name for index, name in enumerate(LONG_NAMES)}
    gm.post(path, **values | {"name": "The Bartholomews", "characters-TOTAL_FORMS": len(LONG_NAMES)})
    gm.open_console(gm.console_path)
    party_link = parse_html(gm.get(f"{gm.console_path}prep/").text).select("a[href*='/party/']")[-1]
    gm.send_action("party.switch", party_id=party_link["href"].split("/")[-2])
    gm.send_action("site.create", kind="dungeon")
    assert_names_are_whole()
    gm.send_action("check.call", override=1)
    expect(tv.locator("#roll")).to_contain_text("A group check")
    assert_names_are_whole()
    assert_accessible(tv)


def test_dice_land_once_and_keep_still_under_reduced_motion(gm, tv):
    tv.evaluate(RECORD_DICE_ANIMATIONS)
    gm.send_action("explore.roll", **{"dice.explore": "5 4"})
    expect(tv.locator("#roll")).to_contain_text("5 + 4 = 9")
    assert tv.evaluate(COUNT_DICE_ANIMATIONS) == 2
    gm.send_action("explore.trade")
    gm.send_action("party.adjust", field="light", delta=1)
    expect(tv.locator("#party")).to_contain_text("Light 7")
    assert tv.evaluate(COUNT_DICE_ANIMATIONS) == 2

    tv.emulate_media(reduced_motion="reduce")
    gm.send_action("explore.call", override=1)
    gm.send_action("explore.roll", **{"dice.explore": "6 6"})
    expect(tv.locator("#roll")).to_contain_text("6 + 6 = 12")
    assert tv.evaluate(COUNT_DICE_ANIMATIONS) == 2


def test_screen_says_not_live_after_an_outage_or_a_script_error_and_recovers(browser_session, gm, tv):
    banner = tv.locator("#connection-status")
    with browser_session.simulate_outage():
        expect(banner).to_have_text("Not live. Reconnecting…")
        expect(banner).to_be_visible()
    gm.close()
    gm.send_action("explore.roll", **{"dice.explore": "5 4"})
    expect(tv.locator("#roll")).to_contain_text("5 + 4 = 9")
    expect(banner).to_be_hidden()

    browser_session.allow_errors("Simulated")
    tv.clock.install()
    tv.evaluate("() => { document.getElementById = () => { throw new Error('Simulated'); }; }")
    gm.send_action("party.adjust", field="light", delta=1)
    expect(banner).to_contain_text("Not live: this page has an error")
    expect(banner).to_be_visible()
    tv.clock.fast_forward("00:15")
    expect(tv.locator("#party")).to_contain_text("Light 7")
    expect(banner).to_be_hidden()


def test_console_counts_blanks_and_drops_screens(browser_session, console_page):
    preview = console_page.frame_locator("iframe").get_by_role("main")
    expect(preview).to_contain_text("The Boot Hall")
    expect(console_page.get_by_role("button", name="0 screens")).to_be_visible()
    tv = browser_session.open_player_page(console_page)
    expect(console_page.get_by_role("button", name="1 screen")).to_be_visible()

    press_keys(console_page, "b")
    for screen in (tv.get_by_role("main"), preview):
        expect(screen).to_contain_text("The GM has drawn the curtain")
    type_dice(console_page, "5 4")
    assert "The Boot Hall" not in tv.content()
    press_keys(console_page, "b")
    expect(tv.locator("#roll")).to_contain_text("5 + 4 = 9")

    console_page.get_by_role("button", name="1 screen").click()
    dialog = console_page.get_by_role("dialog")
    expect(dialog).to_contain_text(tv.url.rstrip("/"))
    console_page.once("dialog", lambda confirmation: confirmation.accept())
    dialog.get_by_role("button", name="Replace the link").click()
    expect(dialog).to_contain_text("The link is replaced")
    expect(tv.get_by_text("This link no longer works")).to_be_visible()
    assert "The Boot Hall" not in tv.content()

    tv.goto(dialog.get_by_role("link", name="Open in a new window").get_attribute("href"))
    press_keys(console_page, "Escape", "t")
    for screen in (tv.get_by_role("main"), preview):
        expect(screen).to_contain_text("Choose 1 question")
    expect(console_page.get_by_role("button", name="1 screen")).to_be_visible()
    tv.close()
    expect(console_page.get_by_role("button", name="0 screens")).to_be_visible()
