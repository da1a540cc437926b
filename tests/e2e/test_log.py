import re

from playwright.sync_api import expect


def test_gm_corrects_hides_reveals_and_searches_while_the_screen_follows(console_page, player_page):
    page = console_page
    expect(player_page.locator("body")).to_contain_text("salt-crusted dome")
    page.get_by_role("link", name="Log", exact=True).click()

    page.get_by_title("Correct").click()
    page.get_by_label("Text", exact=True).fill("A dome of green glass.")
    page.keyboard.press("Escape")
    expect(page.locator(".entry-editor")).to_have_count(0)
    page.reload()
    page.get_by_title("Correct").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("A dome of green glass.")
    page.get_by_label("Text", exact=True).press("Control+Enter")
    expect(player_page.locator("body")).to_contain_text("A dome of green glass.")

    page.get_by_title("Hide from the players").click()
    expect(player_page.locator("body")).not_to_contain_text("Boot Hall")
    page.get_by_title("Reveal to the players").click()
    expect(page.locator(".reveal-preview")).to_have_text("The Boot Hall A dome of green glass.")
    page.get_by_role("button", name="Reveal", exact=True).click()
    expect(player_page.locator("body")).to_contain_text("Boot Hall")

    player_page.get_by_role("link", name="Log", exact=True).click()
    for reader in (page, player_page):
        reader.get_by_label("Search the log").fill("GREEN")
        expect(reader.locator("#log-results mark")).to_have_text("green")
        expect(reader).to_have_url(re.compile(r"/log/\?q=GREEN$"))
