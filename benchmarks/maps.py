"""Render time, size and frame intervals of the GM's map of a 200-room level and a 100×100 region."""

import os
import shutil
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path
from random import Random

import django
from playwright.sync_api import sync_playwright

from campaigns.engine.dungeon.layout import lay_out_dungeon
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.rows import Row
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.engine.state import Site

STATIC_DIRECTORY = Path(__file__).parent.parent / "static"
MEASURE_FRAMES = """async () => {
  const map = (await import("/js/map/index.js")).getMap(document.getElementById("map"));
  const times = [];
  for (let index = 0; index < 40; index++) {
    times.push(await new Promise(requestAnimationFrame));
    if (index < 20) map.zoomBy(1.06); else map.panBy(8, 3);
  }
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def create_sites() -> dict[str, list[Row]]:
    random, terrains = Random(1), list(load_default_ruleset().terrains)
    rooms = [Room(site_id="site", level_id="level", name=f"Room {index}") for index in range(200)]
    exits = [
        Exit(site_id="site", from_room_id=random.choice(rooms[:index][-4:]).id, to_room_id=rooms[index].id)
        for index in range(1, 200)
    ]
    rooms, exits = lay_out_dungeon(rooms, exits)
    hexes = [
        Hex(site_id="site", column=column, row=row, terrain=Random(column // 3 * 100 + row // 3).choice(terrains))
        for column, row in product(range(100), repeat=2)
    ]
    return {
        "200 rooms": [Site(id="site"), Level(id="level", site_id="site"), *rooms, *exits],
        "100×100 hexes": [Site(id="site", kind="region"), *hexes],
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as data_directory, sync_playwright() as playwright:
        os.environ.update(DJANGO_SETTINGS_MODULE="crawl.settings", CRAWL_DATA=data_directory)
        django.setup()
        from campaigns.maps.rendering import render_map, render_map_definitions
        from campaigns.projections.gm.maps import build_preview_map

        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/js/**", lambda route: route.fulfill(path=STATIC_DIRECTORY / route.request.url.split("/", 3)[3]))
        page.route("http://127.0.0.1/", lambda route: route.fulfill(content_type="text/html", body=""))
        for name, rows in create_sites().items():
            start_time = time.perf_counter()
            markup = render_map(build_preview_map(rows, load_default_ruleset()), "map")
            render_ms = (time.perf_counter() - start_time) * 1000
            page.goto("http://127.0.0.1/")
            page.set_content(f'<body style="margin:0;height:100vh">{render_map_definitions()}{markup}')
            page.add_style_tag(path=STATIC_DIRECTORY / "css/map.css")
            intervals = page.evaluate(MEASURE_FRAMES)
            print(
                f"{name}: whole map in {render_ms:.0f} ms, {len(markup) / 1000:.0f} kB; frame interval while zooming"
                f" and panning: median {statistics.median(intervals):.0f} ms, mean {statistics.mean(intervals):.0f} ms"
            )


if __name__ == "__main__":
    main()
