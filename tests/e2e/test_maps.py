from playwright.sync_api import expect


def test_console_map_pans_zooms_and_recentres(console_page):
    frame = console_page.locator(".map-frame")
    drawing, party = frame.locator(".map-live"), frame.locator("[data-party]")
    expect(party).to_be_in_viewport()
    frame.get_by_role("button", name="Centre the map").click()
    home_view_box = drawing.get_attribute("viewBox")

    box = frame.bounding_box()
    console_page.mouse.move(box["x"] + 100, box["y"] + 100)
    console_page.mouse.down()
    console_page.mouse.move(box["x"] + 160, box["y"] + 140, steps=3)
    console_page.mouse.up()
    expect(drawing).not_to_have_attribute("viewBox", home_view_box)
    panned_view_box = drawing.get_attribute("viewBox")

    console_page.mouse.wheel(0, -200)
    expect(drawing).not_to_have_attribute("viewBox", panned_view_box)
    frame.get_by_role("button", name="Centre the map").click()
    expect(drawing).to_have_attribute("viewBox", home_view_box)
