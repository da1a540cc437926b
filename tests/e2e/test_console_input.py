"""Each click and key acts once, on the intended control, and typed text is never lost."""

import re

from playwright.sync_api import expect

from tests.support.console_page import expect_texts, get_button, press_keys, type_dice, wait_until_idle

DISPATCH_KEY = """([key, code, shiftKey]) =>
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code, shiftKey, bubbles: true, cancelable: true }))"""
# For each layout, the (key, code, shiftKey) of "l", "-", "+" and "1".
LAYOUT_KEYS = {
    "AZERTY": [("l", "KeyL", False), ("-", "Digit6", False), ("+", "Equal", True), ("1", "Digit1", True)],
    "Czech": [("l", "KeyL", False), ("-", "Slash", False), ("+", "Digit1", False), ("1", "Digit1", True)],
    "Swiss": [("l", "KeyL", False), ("-", "Slash", False), ("+", "Digit1", True), ("1", "Digit1", False)],
    "German": [("l", "KeyL", False), ("-", "Slash", False), ("=", "Digit0", True), ("1", "Digit1", False)],
    "Russian": [("д", "KeyL", False), ("-", "Minus", False), ("+", "Equal", True), ("1", "Digit1", False)],
}


def get_revision(page):
    wait_until_idle(page)
    return int(page.locator("#console-state").get_attribute("data-revision"))


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_each_click_acts_once_and_a_second_tab_follows(console_page):
    page, turn = console_page, console_page.locator("#turn")
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    revision = get_revision(page)
    page.locator("[name='dice.explore']").fill("6 6")
    get_button(turn, "Explore").dblclick()
    assert get_revision(page) == revision + 1
    expect_texts(second_tab.locator("#turn"), "6 + 6 = 12")

    # A click on the backdrop closes the dialog, and does not reach the button under it.
    for covered_button in (page.locator("#exits button").first, get_button(page, "Blank the screen")):
        x, y = get_center(covered_button)
        press_keys(page, "j")
        page.mouse.dblclick(x, y)
        expect(page.locator("dialog[open]")).to_have_count(0)
        assert get_revision(page) == revision + 1

    # The response arrives between the two clicks, so the second is on another room's exit.
    page.locator("#exits button").first.click()
    assert get_revision(page) == revision + 2
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert get_revision(page) == revision + 2
    expect(page.locator("#notice")).to_be_hidden()

    press_keys(page, "l", "l")
    get_button(page, "Raise Food").click(click_count=5)
    expect_texts(second_tab.locator("#status"), "Food 11")
    press_keys(second_tab, "z")
    expect_texts(page.locator("#status"), "Food 10")
    second_tab.close()


def test_typed_text_is_kept(console_page, player_page):
    page, answer = console_page, console_page.locator("#turn textarea").first
    press_keys(page, "j")
    page.keyboard.type("A draft note")
    press_keys(page, "Escape", "Shift+E")
    notes = page.locator("#key-editor [name=notes]")
    notes.fill("Typed in the editor")
    press_keys(page, "Escape")
    expect_texts(page.locator("#key"), "Typed in the editor")

    press_keys(page, "Shift+I", "Shift+R", "n")
    page.keyboard.type("6 6")
    press_keys(page, "Enter", "Shift+I", "1")
    page.keyboard.type("My answer.")
    press_keys(page, "Control+i")
    expect(answer).to_have_value(re.compile(r"^My answer\. \w"))
    typed_answer = answer.input_value()
    press_keys(page, "Escape")
    page.reload()
    expect(answer).to_have_value(typed_answer)

    get_button(page, "Rest").click()
    wait_until_idle(page)
    if page.locator("#notice").is_visible():
        press_keys(page, "Enter")
    expect_texts(page.locator("#unsent-text"), "Not sent", "My answer.")
    get_button(page, "Send it now").click()
    expect_texts(player_page, "My answer.")
    expect(page.locator("#unsent-text")).to_be_empty()

    new_tab = page.context.new_page()
    new_tab.goto(page.url)
    page.close()
    press_keys(new_tab, "j")
    expect(new_tab.locator("#note-dialog-text")).to_have_value("A draft note")


def test_typed_dice_do_not_outlive_their_roll(console_page):
    page = console_page
    press_keys(page, "Shift+I")
    page.locator("[name='dice.explore']").fill("1 1")
    press_keys(page, "Escape", "Shift+R", "q")
    expect(page.locator("[name='dice.explore']")).to_have_value("")
    page.locator("[name='dice.explore']").fill("1 1")
    press_keys(page, "Escape", "Shift+A")
    page.locator("[name='dice.pool']").fill("2 2")
    press_keys(page, "Escape", "Backspace", "Shift+A")
    expect(page.locator("[name='dice.pool']")).to_have_value("")


def test_shortcuts_work_on_other_keyboard_layouts(console_page):
    page = console_page
    type_dice(page, "4 3")

    def dispatch_keys(*events):
        for event in events:
            page.evaluate(DISPATCH_KEY, event)
            wait_until_idle(page)

    for layout, (letter, minus, plus, digit) in LAYOUT_KEYS.items():
        revision = get_revision(page)
        dispatch_keys(minus, plus)
        assert get_revision(page) == revision, layout
        dispatch_keys(letter, minus)
        expect_texts(page.locator("#status"), "Light 5")
        dispatch_keys(plus, digit)
        expect_texts(page.locator("#status"), "Light 6")
        expect(page.locator("#turn textarea")).to_be_focused()
        press_keys(page, "Escape", "z")
        expect_texts(page.locator("#turn"), "1 question left", "1 complication left")

    dispatch_keys(("C", "KeyC", True), LAYOUT_KEYS["AZERTY"][-1])
    expect_texts(page.locator("#status"), "Light 5")


def test_console_holds_a_wake_lock(console_page):
    page = console_page
    page.add_init_script("navigator.wakeLock.request = async (type) => { window.wakeLockType = type; }")
    page.reload()
    assert page.evaluate("window.wakeLockType") == "screen"
