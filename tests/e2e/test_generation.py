from playwright.sync_api import expect


def test_gm_generates_a_region_then_a_dungeon_and_rerolls_a_room(gm_page):
    page = gm_page
    page.get_by_role("button", name="Generate a region and play").click()
    page.wait_for_url("**/c/*/")
    console_url = page.url
    expect(page.get_by_text("Rumour:").first).to_be_visible()

    page.goto(f"{console_url}generate/?seed=1&size=20&theme=tomb")
    expect(page.get_by_role("heading", name="The Tomb of Rook")).to_be_visible()
    page.get_by_label("Theme", exact=True).select_option("mine")
    page.get_by_role("button", name="Roll again").click()
    expect(page.get_by_text("Mine · Seed 1")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("k")

    page.wait_for_url("**/site/**")
    page.get_by_role("link", name="Tally Room").click()
    records = page.get_by_role("region", name="Generated text")
    expect(records).to_contain_text("Brass tags hang on a board")
    description = records.locator(".read-aloud").inner_text()
    records.get_by_role("button", name="Reroll room").click()
    expect(records.locator(".read-aloud")).not_to_have_text(description)
