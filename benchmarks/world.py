"""The share of cleared rooms that change while a party is away, and the cost of a return to a large dungeon."""

# mypy: allow-untyped-calls

import os
import statistics
import tempfile
import time

import django

DUNGEON_COUNT = 200
ROOM_COUNT = 20
LARGE_ROOM_COUNT = 200
INTERVAL_MINUTES = {"an hour": 60, "a day": 24 * 60, "a week": 7 * 24 * 60}
YEAR_MINUTES = 365 * 24 * 60


def measure_shares() -> dict[str, float]:
    from tests.support.world import WorldScenario

    cleared_count, changed_counts = 0, dict.fromkeys(INTERVAL_MINUTES, 0)
    for seed in range(DUNGEON_COUNT):
        scenario = WorldScenario(seed, ROOM_COUNT)
        room_ids = set(scenario.clear_nearest_half())
        cleared_count += len(room_ids)
        cleared_rows = scenario.rows
        for label, minutes in INTERVAL_MINUTES.items():
            scenario.rows = dict(cleared_rows)
            changed_counts[label] += len(room_ids & {row.area_id for row in scenario.return_after(minutes).proposals})
    return {label: count / cleared_count for label, count in changed_counts.items()}


def measure_return_milliseconds(seed: int) -> float:
    """Time the action `site.enter` on a stored campaign, with none of its rows cached."""
    from campaigns.actions.editing import edit_campaign
    from campaigns.engine.party.state import Character, Party
    from campaigns.models.repository import insert_rows
    from tests.support.factories import CampaignFactory
    from tests.support.game import Game
    from tests.support.world import WorldScenario

    scenario, campaign = WorldScenario(seed, LARGE_ROOM_COUNT), CampaignFactory.create()
    scenario.clear_nearest_half()
    with edit_campaign(campaign) as context:
        context.party.game_time_minutes = scenario.party.game_time_minutes + YEAR_MINUTES
        insert_rows(campaign, scenario.export_rows(context.party.id, excluded_types=(Party, Character)))
    start_time = time.perf_counter()
    Game(campaign).act("site.enter", site_id=scenario.site.id)
    return (time.perf_counter() - start_time) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as data_directory:
        os.environ.update(DJANGO_SETTINGS_MODULE="crawl.settings", CRAWL_DATA=data_directory)
        django.setup()
        from django.core.management import call_command
        from django.db import connection

        call_command("migrate", verbosity=0)
        milliseconds = statistics.median(measure_return_milliseconds(seed) for seed in range(3))
        connection.close()
    print(f"A return after a year to {LARGE_ROOM_COUNT} rooms: {milliseconds:.0f} ms")
    shares = measure_shares()
    for label, share in shares.items():
        print(f"After {label}: {share:.1%}")
    print(f"{shares['a week']:.0%} of cleared rooms changed")


if __name__ == "__main__":
    main()
