import re

import pytest
from playwright.sync_api import expect

from benchmarks.prep_clicks import (
    add_room_by_keyboard,
    add_room_by_mouse,
    drag_pointer,
    get_centre,
    get_room_centre,
    key_dungeon,
)
from tests.support.browser import NETWORK_ERROR_PATTERN, PHONE_VIEWPORT
from tests.support.server import wait_until


def get_field(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def expect_status(page, text="Saved"):
    expect(page.locator(".top-bar [data-save-status]")).to_have_text(text)


def expect_selection(page, kind):
    expect(page.locator("#panel-content")).to_have_attribute("data-kind", kind)


def open_site(page, campaign_url, site_name, area_name=""):
    page.goto(f"{campaign_url}prep/")
    page.get_by_role("link", name=site_name).click()
    if area_name:
        page.get_by_role("link", name=area_name).click()
        expect(get_field(page, "Name")).to_have_value(area_name)
    return page


def drag_touch_points(page, *paths):
    """Drag one touch point along each of `paths`, a pair of start and end points."""
    devtools = page.context.new_cdp_session(page)
    for event_type, fraction in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
        points = [{"x": x1 + (x2 - x1) * fraction, "y": y1 + (y2 - y1) * fraction} for (x1, y1), (x2, y2) in paths]
        devtools.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    # A moving release starts a fling, and Chromium then spends the next tap on stopping it.
    page.wait_for_timeout(200)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.fixture
def campaign_url(console_page):
    return console_page.url


@pytest.mark.full
def test_keying_rooms_takes_no_click_by_keyboard_and_two_a_room_by_mouse(console_page, campaign_url):
    for add_room, expected_effort in [(add_room_by_keyboard, (0, 1)), (add_room_by_mouse, (5, 1))]:
        page = console_page.context.new_page()
        page.goto(f"{campaign_url}new-dungeon/")
        assert key_dungeon(page, add_room, room_count=3) == expected_effort
        page.reload()
        expect(page.locator("#site-map")).to_contain_text("Chamber 3")
        page.close()


def test_typed_text_survives_two_tabs_escape_a_failed_request_and_a_reload(browser_session, console_page, campaign_url):
    first_tab = open_site(console_page, campaign_url, "The Tide Office", "The Long Counter")
    second_tab = first_tab.context.new_page()
    second_tab.goto(first_tab.url)
    get_field(first_tab, "GM notes").fill("First.")
    expect_status(first_tab)
    get_field(second_tab, "GM notes").fill("Second.")
    expect(second_tab.locator(".rejection blockquote")).to_have_text("First.")
    second_tab.reload()
    expect(get_field(second_tab, "GM notes")).to_have_value("Second.")
    second_tab.get_by_role("button", name="Keep both").click()
    expect_status(second_tab)
    second_tab.close()

    page = first_tab
    get_field(page, "Hazard").fill("A pit.")
    expect(get_field(page, "GM notes")).to_have_value("First.\n\nSecond.")
    get_field(page, "Inhabitants").fill("Crabs.")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="The Long Counter").click()
    expect(get_field(page, "Inhabitants")).to_have_value("Crabs.")

    browser_session.allow_errors(NETWORK_ERROR_PATTERN)
    page.route("**/edit/room/**", lambda route: route.abort())
    get_field(page, "Hazard").fill("A deep pit.")
    expect_status(page, re.compile("Not saved yet"))
    page.reload()
    expect(get_field(page, "Hazard")).to_have_value("A deep pit.")
    page.unroute("**/edit/room/**")
    expect_status(page)
    page.get_by_role("button", name="Undo editing “Hazard”").click()
    expect(get_field(page, "Hazard")).to_have_value("A pit.")

    get_field(page, "Name").fill("x" * 121)
    expect(page.locator(".rejection")).to_contain_text("at most 120 characters, got 121")
    page.get_by_role("button", name="Next room").click()
    page.get_by_role("link", name="Open it").click()
    page.get_by_role("button", name="Put back what is saved").click()
    expect(get_field(page, "Name")).to_have_value("The Long Counter")


def test_typed_text_survives_a_sign_out_and_the_console_edits_in_place(browser_session, console_page, campaign_url):
    page = console_page
    page.keyboard.press("Shift+E")
    get_field(page, "What the players see").fill("Wet boots.")
    page.get_by_label("New exit to").fill("Cellar")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Exit to Cellar")).to_be_visible()
    expect(get_field(page, "What the players see")).to_have_value("Wet boots.")

    page.goto(f"{campaign_url}prep/")
    expect(page.get_by_role("button", name="Undo adding an exit")).to_be_visible()
    browser_session.allow_errors("status of 403")
    cookies = page.context.cookies()
    page.context.clear_cookies()
    get_field(page, "Campaign name").fill("Salt")
    expect_status(page, re.compile("Signed out"))
    page.reload()
    page.context.add_cookies(cookies)
    page.goto(f"{campaign_url}prep/")
    expect(get_field(page, "Campaign name")).to_have_value("Salt")
    expect_status(page)
    page.reload()
    expect(page).to_have_title("Salt · Crawl")


def test_rooms_are_drawn_moved_resized_joined_and_deleted_on_the_map(browser_session, console_page, campaign_url):
    page = console_page
    page.goto(f"{campaign_url}new-dungeon/")
    get_field(page, "Name").fill("The Barrow")
    page.get_by_role("button", name="Create the dungeon").dblclick()
    rooms, panel = page.locator("[data-room-id]"), page.locator("#panel-content")
    page.get_by_role("radio", name="Circle").check()
    drag_pointer(page, (100, 150), (220, 270))
    expect(rooms).to_have_count(1)
    page.get_by_role("radio", name="Cave").check()
    drag_pointer(page, (400, 150), (600, 300))
    expect(rooms).to_have_count(2)
    page.get_by_role("radio", name="Polygon").check()
    for point in [(100, 450), (260, 450), (180, 600), (100, 450)]:
        page.mouse.click(*point)
    expect(rooms).to_have_count(3)

    page.get_by_role("radio", name="Select").check()
    for selector, index in [("[data-room-id]", 2), ("[data-handle=se]", 0)]:
        bounds, start = panel.get_attribute("data-bounds"), get_centre(page, selector, index)
        drag_pointer(page, start, (start[0] + 70, start[1]))
        expect(panel).not_to_have_attribute("data-bounds", bounds)
        expect(page.locator(".editor-preview > *")).to_have_count(0)
    drag_pointer(page, get_room_centre(page, 0), get_room_centre(page, 1))
    expect_selection(page, "exit")
    page.get_by_label("Secret", exact=True).check()
    expect(page.locator("#site-map [href='#map-secret']").first).to_be_attached()

    page.mouse.click(*get_room_centre(page, 2))
    page.get_by_role("button", name="Duplicate").dblclick()
    expect(rooms).to_have_count(4)
    page.get_by_role("button", name="Delete this room").click()
    expect(rooms).to_have_count(3)
    page.keyboard.press("Control+z")
    expect(rooms).to_have_count(4)
    page.get_by_role("link", name="Room 1").click()
    page.get_by_label("New exit to").fill("Pit")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Exit to Pit")).to_be_visible()
    page.get_by_role("button", name="Stairs down to a new room").click()
    expect(page.get_by_role("button", name="Level 2", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(rooms).to_have_count(1)
    page.goto(f"{campaign_url}prep/")
    expect(page.get_by_role("link", name="The Barrow")).to_have_count(1)


def test_a_region_is_painted_and_undone_by_touch_on_a_phone(browser_session, campaign_url):
    page = browser_session.open_signed_in_page(PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    open_site(page, campaign_url, "The Merrin Bed")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_VIEWPORT["width"]
    box = page.locator("#site-map").bounding_box()
    x, y = box["x"] + box["width"] / 2 + 8, box["y"] + box["height"] / 2 + 4
    page.touchscreen.tap(x, y)
    expect_selection(page, "hex")
    terrain = page.get_by_role("combobox", name="Terrain")
    original_terrain = terrain.input_value()

    page.get_by_role("radio", name="Water").tap()
    drag_touch_points(page, [(x - 50, y), (x + 50, y)])
    expect(terrain).to_have_value("water")
    page.get_by_role("button", name="Undo painting the map").tap()
    expect(terrain).to_have_value(original_terrain)


def test_a_dungeon_is_edited_by_touch_and_its_map_is_pinched_and_panned(browser_session, campaign_url):
    page = browser_session.open_signed_in_page(has_touch=True)
    page.goto(f"{campaign_url}new-dungeon/")
    get_field(page, "Name").fill("The Cistern")
    page.get_by_role("button", name="Create the dungeon").tap()
    rooms, panel = page.locator("[data-room-id]"), page.locator("#panel-content")
    page.get_by_role("radio", name="Rectangle").tap()
    for room_count, path in enumerate([[(100, 200), (220, 320)], [(450, 200), (570, 320)]], start=1):
        drag_touch_points(page, path)
        expect(rooms).to_have_count(room_count)

    page.get_by_role("radio", name="Select").tap()
    page.touchscreen.tap(*get_room_centre(page, 0))
    expect(panel).to_have_attribute("data-area", rooms.first.get_attribute("data-room-id"))
    for selector in ["[data-room-id]", "[data-handle=se]"]:
        bounds, (x, y) = panel.get_attribute("data-bounds"), get_centre(page, selector)
        drag_touch_points(page, [(x, y), (x, y + 70)])
        expect(panel).not_to_have_attribute("data-bounds", bounds)
        expect(page.locator(".editor-preview > *")).to_have_count(0)
    drag_touch_points(page, [get_room_centre(page, 0), get_room_centre(page, 1)])
    expect_selection(page, "exit")

    # With a drawing tool, the first touch point starts a room, which the second one must cancel.
    room_box = "document.querySelector('[data-room-id]').getBoundingClientRect()"
    for tool_name in ["Select", "Rectangle"]:
        page.get_by_role("radio", name=tool_name).tap()
        width = page.evaluate(f"{room_box}.width")
        drag_touch_points(page, [(300, 600), (360, 600)], [(600, 600), (540, 600)])
        expect(page.locator(".editor-preview > *")).to_have_count(0)
        expected_width = pytest.approx(width * 0.6, rel=0.1)
        wait_until(lambda expected_width=expected_width: page.evaluate(f"{room_box}.width") == expected_width)
    expect(rooms).to_have_count(2)

    left = page.evaluate(f"{room_box}.left")
    page.locator(".map-frame").press("ArrowRight")
    wait_until(lambda: page.evaluate(f"{room_box}.left") < left - 30)


def test_an_unsent_house_rule_survives_a_reload(console_page, campaign_url):
    page = console_page
    page.goto(f"{campaign_url}rules/edit/")
    field = page.locator("[name=bands-0-low]")
    field.fill("-99")
    page.reload()
    expect(field).to_have_value("-99")
