"""Every page and console dialog meets WCAG 2.2 AA by axe in both themes, and fits the width of a phone."""

from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from django.urls import resolve
from playwright.sync_api import expect

from tests.support.browser import LAPTOP_VIEWPORT, PHONE_VIEWPORT, get_player_path
from tests.support.console_page import measure_horizontal_overflow, play_turn_kinds, press_keys

# Only contrast depends on the theme.
RUN_AXE = """async () => {
  const failures = [], tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  for (const [theme, runOnly] of [["dark", tags], ["light", ["color-contrast", "link-in-text-block"]]]) {
    document.documentElement.dataset.theme = theme;
    for (const animation of document.getAnimations()) animation.cancel();
    const { violations } = await axe.run(document.querySelector("dialog[open]") ?? document,
      { runOnly, iframes: false, preload: false, resultTypes: ["violations"] });
    failures.push(...violations.map(({ id, nodes: [node] }) => `${theme} ${id}: ${node.html} ${node.failureSummary}`));
  }
  return failures;
}"""
LIST_LINKS = """[...document.querySelectorAll("a[href]:not([download])")].map((link) => link.href).filter(Boolean)"""
# The key sequence that opens each dialog.
DIALOG_KEYS = [".", "?", "/", "j", "p p", "l l", "Shift+H", "Shift+U", "Shift+L", "Shift+F f", "Shift+P 1"]


def find_failures(page, label=""):
    page.emulate_media(reduced_motion="reduce")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    failures = page.evaluate(RUN_AXE)
    page.set_viewport_size(PHONE_VIEWPORT)
    if overflow := measure_horizontal_overflow(page):
        failures.append(f"{overflow} px wider than a phone")
    page.set_viewport_size(LAPTOP_VIEWPORT)
    return [f"{label or page.url}: {failure}" for failure in failures]


def test_console_turns_and_dialogs(console_page):
    page, failures = console_page, []
    for keys in DIALOG_KEYS:
        press_keys(page, *keys.split())
        expect(page.locator("dialog[open]")).to_be_visible()
        failures += find_failures(page, f"Dialog {keys}")
        press_keys(page, "Escape")
    for turn_kind in play_turn_kinds(page):
        failures += find_failures(page, turn_kind)
    assert not failures, "\n".join(failures)


def test_linked_pages(console_page, server):
    page, failures, visited_views = console_page, [], set()
    press_keys(page, "r")
    pending_urls = [page.url, get_player_path(page), "/"]
    while pending_urls:
        url = pending_urls.pop(0)
        match = resolve(urlsplit(url).path)
        # The "site" view has a different page for each kind of site.
        view = match.url_name, match.kwargs.get("site_id") if match.url_name == "site" else None
        if view in visited_views or any(word in match.url_name for word in ("export", "download")):
            continue
        visited_views.add(view)
        assert page.goto(url).ok, url
        failures += find_failures(page)
        links = [link for link in page.evaluate(LIST_LINKS) if isinstance(link, str)]
        pending_urls += [link.partition("#")[0] for link in links if link.startswith(server.origin)]
    assert not failures, "\n".join(failures)
    expected_names = {"import", "house_rules", "log", "site", "party", "account", "player_atlas", "player_log"}
    assert expected_names <= {name for name, _ in visited_views}


def test_signed_out_pages(browser_session):
    page, failures = browser_session.open_page(), []
    browser_session.allow_errors("status of 404")
    for path in ("/", "/nowhere/", "/p/wrongcode2/"):
        page.goto(path)
        failures += find_failures(page)
    assert not failures, "\n".join(failures)
