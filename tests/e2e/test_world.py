from playwright.sync_api import expect

from tests.support.console_page import count_controls, press_keys, type_dice, wait_until_idle

MAX_CONTROL_COUNT = 40


def test_gm_marks_a_room_returns_a_year_later_and_edits_a_record(console_page):
    page = console_page
    key, dialog = page.locator("#key"), page.locator("#world-dialog")
    type_dice(page, "6 6")
    press_keys(page, "Shift+F", "a")
    expect(key).to_contain_text("Since disarmed.")

    press_keys(page, "Shift+F", "f")
    dialog.get_by_label("Title of a new thread").fill("The tide returns")
    dialog.get_by_label("Secret text").fill("Ask the [[Clerks]].")
    dialog.get_by_label("Due on day").fill("9")
    dialog.get_by_role("button", name="Open the thread").click()
    expect(dialog).to_contain_text("Due Day 9")
    expect(dialog.get_by_label("Title of a new thread")).to_be_empty()
    press_keys(page, "Escape", "o", ".", "d")
    page.locator("[name=days]").fill("365")
    press_keys(page, "Enter")
    press_keys(page, "n", "1")

    meanwhile = key.get_by_role("region", name="Meanwhile")
    expect(meanwhile).to_be_visible()
    expect(key).to_contain_text("Due: The tide returns")
    expect(page.locator("#map .map-proposal")).to_have_count(1)
    assert count_controls(page) <= MAX_CONTROL_COUNT
    press_keys(page, "Shift+F", "f")
    dialog.get_by_label("Change 1", exact=True).fill("Somebody has swept the floor.")
    dialog.get_by_role("button", name="Accept", exact=True).first.click()
    wait_until_idle(page)
    press_keys(page, "Escape", "Shift+Y")
    expect(meanwhile).to_be_hidden()

    page.goto(f"{page.url}before-next-session/")
    expect(page.get_by_text("Somebody has swept the floor.")).to_be_visible()
    page.goto(page.get_by_role("link", name="Clerks", exact=True).evaluate("link => link.href"))
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("textbox", name="Wants").fill("their forms back")
    page.reload()
    expect(page.get_by_role("textbox", name="Wants")).to_have_value("their forms back")
