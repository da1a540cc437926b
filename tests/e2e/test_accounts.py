import re

from playwright.sync_api import expect

from tests.support.browser import open_sample_adventure


def test_invited_gm_loses_an_open_console_on_sign_out_and_when_disabled(browser_session, gm_page):
    password = "the torch burns low"
    gm_page.goto("/gms/")
    gm_page.get_by_role("button", name="Make an invitation").click()
    page = browser_session.open_page()
    page.goto(gm_page.locator("#link").inner_text())
    page.get_by_label("Name").fill("Mira")
    page.get_by_label("New password").fill(password)
    page.get_by_label("The same again").fill(password)
    page.get_by_role("button", name="Make my account").click()
    console_url = open_sample_adventure(page).url
    expect(page.locator("body")).to_contain_text("The Boot Hall")

    def sign_in(signed_out_page):
        signed_out_page.get_by_label("Name").fill("mira")
        signed_out_page.get_by_label("Password").fill(password)
        signed_out_page.get_by_role("button", name="Sign in").click()
        expect(signed_out_page).not_to_have_url(re.compile("/sign-in/"))

    def expect_console_cleared():
        expect(page.get_by_role("heading", name="Sign in to Crawl")).to_be_visible()
        assert "The Boot Hall" not in page.content()

    other_device = browser_session.open_page()
    other_device.goto("/sign-in/")
    sign_in(other_device)
    other_device.goto("/account/")
    other_device.get_by_role("button", name="Sign out everywhere").click()
    expect_console_cleared()

    sign_in(page)
    page.goto(console_url)
    gm_page.goto("/gms/")
    gm_page.get_by_role("button", name="Disable mira").click()
    expect_console_cleared()
