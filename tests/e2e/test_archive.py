"""The house-rules editor and the campaign file, in a browser with a real worker."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.data.files import FROZEN_DIRECTORY

JOB_TIMEOUT_MILLISECONDS = 20_000


def import_campaign_file(page, origin, path):
    """Import `path` on the home page, and return the URL of the new campaign's console."""
    page.goto(origin)
    page.get_by_label("Campaign file").set_input_files(path)
    page.get_by_role("button", name="Import", exact=True).dblclick()
    expect(page.get_by_text("It has a player link of its own.")).to_be_visible(timeout=JOB_TIMEOUT_MILLISECONDS)
    return re.match(r".*/c/\d+/", page.url)[0]


def test_house_rules_survive_a_reload_merge_and_revert(gm_page, server):
    page = gm_page
    editor_url = import_campaign_file(page, server.origin, FROZEN_DIRECTORY / "0001-camp.json") + "rules/edit/"
    other_page = page.context.new_page()
    for tab in (page, other_page):
        tab.goto(editor_url)
        tab.get_by_role("button", name="Hex maps").click()
    page.get_by_label("Lost drifts on a d6 of at most").fill("1")
    expect(page.locator("#preview")).to_contain_text("at most: 3 → 1")
    expect(page.locator("#draft-status")).to_have_text("1 unsaved change")
    page.reload()
    expect(page.get_by_label("Lost drifts on a d6 of at most")).to_have_value("1")

    other_page.get_by_label("Lost drifts on a d6 of at most").fill("5")
    other_page.get_by_label("The party sees the neighbouring hexes").uncheck()
    other_page.get_by_role("button", name="Save the rules").click()
    expect(other_page.get_by_text("The rules are saved")).to_be_visible()

    page.get_by_role("button", name="Add a terrain").click()
    expect(page.locator(".rule").last.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Jungle")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not saved. Another window")).to_be_visible()
    expect(page.get_by_role("button", name="Use the saved one: 5")).to_be_visible()
    page.get_by_role("button", name="Keep mine: 1").click()
    expect(page.locator(".conflict")).to_have_count(0)
    page.get_by_role("button", name="Save the rules").click()
    expect(page.get_by_text("The rules are saved")).to_be_visible()
    expect(page.get_by_label("The party sees the neighbouring hexes")).not_to_be_checked()

    page.get_by_role("button", name="Share or reset").click()
    page.get_by_role("button", name="Take back the last save").click()
    expect(page.get_by_role("button", name="Apply it again")).to_be_visible()
    page.get_by_label("A TOML file").set_input_files(FROZEN_DIRECTORY / "0001-rules.toml")
    page.get_by_role("button", name="Read these rules").click()
    expect(page.locator("#preview")).to_contain_text("at most: 5 → 3")


def test_version1_file_imports_and_exports_with_the_local_date(browser_session, server, tmp_path):
    # At any time, one of these zones has a date other than UTC's.
    time_zone = "Pacific/Kiritimati" if datetime.now(ZoneInfo("UTC")).hour > 10 else "Pacific/Pago_Pago"
    page = browser_session.open_signed_in_page(timezone_id=time_zone)
    import_campaign_file(page, server.origin, FROZEN_DIRECTORY / "0001-astray.json")
    local_dates = {datetime.now(ZoneInfo(time_zone)).date()}
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the campaign").click()
    local_dates.add(datetime.now(ZoneInfo(time_zone)).date())
    assert download.value.suggested_filename in {f"astray-{local_date}.crawl.zip" for local_date in local_dates}
    download.value.save_as(tmp_path / "astray.zip")
    console_url = import_campaign_file(page, server.origin, tmp_path / "astray.zip")
    page.goto(console_url)
    expect(page.get_by_text("What's the greatest danger here?").first).to_be_visible()
    player_page = browser_session.open_player_page(page)
    expect(player_page.locator("body")).to_contain_text("Hoofprints, *fresh* ones.")
    page.goto(console_url + "prep/")
    page.get_by_role("button", name="Duplicate it").dblclick()
    expect(page.get_by_text("Astray (copy) is ready.")).to_be_visible(timeout=JOB_TIMEOUT_MILLISECONDS)
    page.goto(server.origin)
    expect(page.get_by_role("link", name="Astray (copy)")).to_have_count(1)
