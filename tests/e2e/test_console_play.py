"""Whole sessions in the sample adventure, played on the console and observed on the players' screen."""

import re

from playwright.sync_api import expect

from tests.support.console_page import expect_texts, get_button, press_keys, search_and_choose, type_dice

PREPARED_ANSWER = "stuffed into a wader"
TYPED_ANSWER = "Kettles with claws, <b>twenty</b> of them."
SECRET_NOTE = "Garle is an hour behind them."


def test_dungeon_session_by_keyboard_survives_a_server_crash(browser_session, console_page, player_page):
    page, tv, turn = console_page, player_page, console_page.locator("#turn")
    loaded_pages = []
    for observed_page in (page, tv):
        observed_page.on("load", lambda loaded_page: loaded_pages.append(loaded_page))
    expect_texts(tv, "The Boot Hall", "Maud Ketter")
    press_keys(page, "Shift+I")

    type_dice(page, "5 4")
    expect_texts(tv, "5 + 4 = 9")
    press_keys(page, "t", "1")
    expect(turn.locator("textarea")).to_have_value(re.compile(PREPARED_ANSWER))
    expect_texts(tv, "The GM considers")
    assert PREPARED_ANSWER not in tv.content()
    press_keys(page, "Enter")
    expect_texts(tv, PREPARED_ANSWER)

    search_and_choose(page, "Long Counter", "g")
    page.keyboard.type("1 3")
    press_keys(page, "Enter")
    expect_texts(tv, "The Long Counter", "1 + 3 = 4")
    search_and_choose(page, "Encounter")
    assert "Encounter" not in tv.content()
    press_keys(page, "1", "Control+a")
    page.keyboard.type(TYPED_ANSWER)
    with browser_session.simulate_outage():
        expect_texts(tv, "Not live")
        page.keyboard.press("Enter")
        expect_texts(page.locator("#connection-status"), "1 change is waiting")
        expect(turn.locator("textarea").first).to_have_value(TYPED_ANSWER)
    expect_texts(tv, TYPED_ANSWER)
    expect_texts(turn, TYPED_ANSWER, "1 complication left")

    press_keys(page, "Shift+Digit1")
    expect_texts(page.locator("#status"), "Light 5")
    press_keys(page, "z")
    expect_texts(page.locator("#status"), "Light 6")
    press_keys(page, "Shift+Z", "j")
    page.keyboard.type(SECRET_NOTE)
    press_keys(page, "Enter")
    expect_texts(turn, SECRET_NOTE)
    press_keys(page, "k")
    expect_texts(tv, "A short rest", "Light 5")
    assert [secret for secret in (SECRET_NOTE, "Encounter") if secret in tv.content()] == []
    assert loaded_pages == []


def test_hexcrawl_with_a_drift_then_a_delve(console_page, player_page):
    page, tv, turn, key = console_page, player_page, console_page.locator("#turn"), console_page.locator("#key")
    press_keys(page, "Shift+R", "o", "Shift+I")
    expect_texts(tv, "Out of The Tide Office", "0605")

    press_keys(page, "s")
    page.keyboard.type("4 3")
    press_keys(page, "Enter")
    search_and_choose(page, "Explorer leaves")
    get_button(turn, "Lost").click()
    page.locator("[name='dice.lost']").fill("1")
    press_keys(page, "Enter", "w")
    page.keyboard.type("6 6")
    press_keys(page, "Enter")
    expect_texts(key, "they believe 0605")
    expect_texts(tv, "6 + 6 = 12", "0605")
    assert not re.search(r"astray|drift|\bLost\b", tv.locator("main").inner_text(), re.IGNORECASE)
    true_label = re.search(r"Truly in (\d{4})", key.inner_text())[1]
    press_keys(page, "Shift+W")
    expect_texts(tv, true_label)

    search_and_choose(page, "Long Ebb", "g")
    expect_texts(tv, "The Drains")
    press_keys(page, "n", "1", "1", "2")
    expect_texts(tv, "80%")
    page.locator("[name='dice.outcome']").fill("3")
    page.locator("[name='dice.pool']").fill("5 4 3")
    press_keys(page, "Enter")
    expect_texts(tv, "Easy encounter")
    finding_start = turn.locator("textarea").input_value()[:20]
    assert finding_start not in tv.content()
    press_keys(page, "Shift+T", "Enter")
    expect_texts(tv, finding_start)
    press_keys(page, "1")
    expect_texts(tv, "Won in a fight")

    press_keys(page, "k")
    page.keyboard.type("2")
    press_keys(page, "Enter")
    expect_texts(tv, "The party is found")
    press_keys(page, "v", "5", "r")
    expect_texts(turn, "Foes")
    expect(turn.locator(".pool-dice")).to_be_visible()
