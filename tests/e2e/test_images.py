from playwright.sync_api import expect

from tests.support.console_page import press_keys, wait_until_idle
from tests.support.images import CRYPT, HALL, MAP_SIZE, draw_plan, encode_image, get_centre

LOAD_PICTURES = """() => Promise.all([...document.querySelectorAll("#map image")].map(async (element) => {
  const image = Object.assign(new Image(), { src: element.getAttribute("href") });
  await image.decode();
  return image.naturalWidth;
}))"""


def to_screen(page, pixel):
    box = page.locator("#site-map image").bounding_box()
    return box["x"] + pixel[0] * box["width"] / MAP_SIZE[0], box["y"] + pixel[1] * box["height"] / MAP_SIZE[1]


def choose_file(page, selector):
    file = {"name": "Map.png", "mimeType": "image/png", "buffer": encode_image(draw_plan())}
    page.locator(selector).set_input_files(file)


def test_gm_outlines_rooms_and_the_screen_shows_those_entered_and_a_handout(console_page, player_page):
    page, console_url = console_page, console_page.url
    page.goto(f"{console_url}prep/")
    page.get_by_role("link", name="The Tide Office").first.click()
    page.get_by_role("link", name="Map image").click()
    choose_file(page, "[data-upload=gm]")
    page.locator("#site-map image[href]").wait_for()
    for name, box in (("1. The Boot Hall", HALL), ("2. The Long Counter", CRYPT)):
        page.get_by_role("heading", name=f"Click {name}").wait_for()
        page.mouse.click(*to_screen(page, get_centre(box)))
        wait_until_idle(page)
    press_keys(page, "r")
    page.mouse.move(*to_screen(page, (90, 290)))
    page.mouse.down()
    page.mouse.move(*to_screen(page, (290, 470)), steps=3)
    page.mouse.up()
    expect(page.locator(".map-traced")).to_have_count(3)
    press_keys(page, "z")
    expect(page.locator(".map-traced")).to_have_count(2)

    page.goto(f"{console_url}handouts/")
    choose_file(page, "[data-upload]")
    page.get_by_role("img", name="Map").wait_for()

    page.goto(console_url)
    expect(player_page.locator("#map image")).to_have_count(1)
    press_keys(page, "Shift+R", "q")
    expect(player_page.locator("#map image[href]")).to_have_count(2)
    assert min(player_page.evaluate(LOAD_PICTURES)) > 100
    expect(page.locator("#map image[href]")).to_have_count(1)

    page.get_by_text("The campaign’s handouts").click()
    page.get_by_title("Show this handout to the players").click()
    expect(player_page.get_by_role("img", name="A handout")).to_be_visible()
    press_keys(page, "y")
    expect(player_page.get_by_role("img", name="A handout")).to_have_count(0)
