"""From a dropped PDF to play, in a browser with a real worker."""

from playwright.sync_api import expect

from tests.importers.documents import build_adventure_pdf
from tests.support.browser import PHONE_VIEWPORT

JOB_TIMEOUT_MILLISECONDS = 20_000


def assert_page_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_pdf_is_corrected_and_imported_once_on_a_phone(console_page, browser_session):
    page, console_url = console_page, console_page.url
    browser_session.allow_errors("422")
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(f"{console_url}import/")
    page.get_by_label("Or paste text").fill('{"rects": [1, 2')
    assert_page_fits(page)
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was imported", timeout=JOB_TIMEOUT_MILLISECONDS)
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_label("Or paste text")).to_have_value('{"rects": [1, 2')

    page.locator("#id_file").set_input_files({"name": "ferry.pdf", "mimeType": "", "buffer": build_adventure_pdf()})
    expect(page.get_by_text("3 rooms and 1 secret door")).to_be_visible(timeout=JOB_TIMEOUT_MILLISECONDS)
    assert_page_fits(page)
    page.get_by_label("Show names and descriptions").check()
    read_aloud_button = page.locator(".review-block", has_text="Green steps").get_by_role("button", name="Read aloud")
    page.get_by_role("button", name="Not secret").click()
    read_aloud_button.click()
    expect(read_aloud_button).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_text("3 rooms", exact=True)).to_be_visible()
    expect(page.get_by_label("Show names and descriptions")).to_be_checked()
    page.get_by_role("button", name="a party").click()
    expect(page.get_by_role("alert")).to_contain_text("Not changed.")
    page.reload()
    expect(read_aloud_button).to_have_attribute("aria-pressed", "true")

    page.get_by_role("button", name="Import it").dblclick()
    expect(page.get_by_text("Boathouse").last).to_be_visible()
    page.wait_for_url(lambda url: "/import/" not in url)
    page.goto(f"{console_url}prep/")
    expect(page.get_by_role("link", name="The Ferry House")).to_have_count(1)
