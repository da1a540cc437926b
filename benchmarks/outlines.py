"""Outline the rooms at the given points of a map image. Prints one JSON list of polygons, in the image's pixels."""

import argparse
import json
from pathlib import Path

from campaigns.maps.raster.decoding import ImageFormatError, decode_map
from campaigns.maps.raster.segmentation import Segmenter


def parse_point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError(f"a point must be two numbers, as in 120,45, got {text!r}") from None
    return x, y


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks outlines", description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("points", type=parse_point, nargs="+", metavar="X,Y")
    options = parser.parse_args()
    try:
        pixels = decode_map(options.image.read_bytes())
    except (OSError, ImageFormatError) as error:
        parser.error(str(error))
    height, width = pixels.shape[:2]
    for x, y in options.points:
        if not (0 <= x < width and 0 <= y < height):
            parser.error(f"a point must lie within the image's {width} by {height} pixels, got {x:g},{y:g}")
    rooms = Segmenter(pixels, (0, 0, width, height)).outline_rooms(options.points)
    print(json.dumps([[[round(x), round(y)] for polygon in room.outline for x, y in polygon] for room in rooms]))


if __name__ == "__main__":
    main()
