"""Time an Explore action from its POST to the last of 8 screens, beside a bare relay."""

import argparse
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.support.sample_game import ROOM_NAMES, start_games
from benchmarks.support.timing import SCREEN_COUNT, RelayTimer, open_screens, time_push

WARM_UP_COUNT = 20
ACTION_COUNT = 300
# A slow machine measures fewer actions instead of taking longer.
MAX_DURATION_SECONDS = 15


def run_benchmark(baseline_command: Path | None) -> None:
    samples: dict[str, list[float]] = defaultdict(list)
    roll_counts: Counter[str] = Counter()
    with ExitStack() as stack:
        relay, games = RelayTimer(stack), start_games(stack, baseline_command)
        screens = [open_screens(stack, game.server.host, f"{game.player_path}live") for game in games]
        deadline = time.monotonic() + MAX_DURATION_SECONDS
        for index, room_name in enumerate(islice(cycle(ROOM_NAMES), WARM_UP_COUNT + ACTION_COUNT)):
            for game, game_screens in zip(games, screens, strict=True):
                milliseconds, frame = time_push(game.client, game.build_move(room_name), game_screens)
                game.read_response()
                if room_name not in frame:
                    raise RuntimeError(f"The screens of {game.name} did not get {room_name}:\n{frame}")
                roll_counts[game.name] += 'class="die' in frame
                samples[game.name].append(milliseconds)
                if game is games[0]:
                    samples["Relay"].append(relay.time_frame(frame))
                    samples["size"].append(len(frame.encode()) / 1000)
            if time.monotonic() > deadline and index > 2 * WARM_UP_COUNT:
                break
        memory_by_name = {game.name: game.server.measure_memory_megabytes() for game in games}

    # A frame omits dice that fell as they did before, so not every frame has them.
    if min(roll_counts.values()) < len(samples["Relay"]) / 2:
        raise RuntimeError(f"Most moves must show a roll, got {dict(roll_counts)} of {len(samples['Relay'])}.")
    medians = {name: median(values[WARM_UP_COUNT:]) for name, values in samples.items()}
    move_count = len(samples["Relay"]) - WARM_UP_COUNT
    print(f"{move_count} moves that roll, each to {SCREEN_COUNT} screens, with a frame of {medians['size']:.1f} kB")
    for name, megabytes in memory_by_name.items():
        print(f"{name}:  {medians[name]:.2f} ms (median), {megabytes:.0f} MB resident")
    print(f"Relay:  {medians['Relay']:.2f} ms (median)")
    print(f"{medians['Crawl'] / medians['Relay']:.1f} times the relay")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--baseline", type=Path, help="the `crawl` executable of release 0.1.0, to time in the same run"
    )
    run_benchmark(parser.parse_args().baseline)
