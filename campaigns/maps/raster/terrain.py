"""Groups the hexes of a map image by colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from campaigns.engine.dungeon.geometry import Bounds
from campaigns.engine.dungeon.state import Point
from campaigns.maps.raster.decoding import Pixels

SAMPLE_OFFSETS = np.mgrid[-11:11:15j, -11:11:15j].reshape(2, -1).T  # in map units; the square fits inside a hex
MIN_COLOUR_DISTANCE = 11  # in CIELAB
MAX_GROUP_COUNT = 12


def group_by_colour(pixels: Pixels, box: Bounds, centres: Sequence[Point]) -> list[tuple[str, list[int]]]:
    """Return the CSS colour of each group and its indexes into `centres`, largest group first."""
    size = np.array(pixels.shape[1::-1])
    positions = (np.array(centres)[:, None] + SAMPLE_OFFSETS - box[:2]) * size / (box.width, box.height)
    x, y = np.clip(positions.astype(int), 0, size - 1).transpose(2, 0, 1)
    # The median ignores symbols and labels, and the mean tells apart terrains that differ only in their symbols.
    samples = pixels[y, x]
    colours = (np.median(samples, axis=1) + samples.mean(axis=1)) / 2
    lab = cv2.cvtColor((colours[None] / 255).astype(np.float32), cv2.COLOR_RGB2Lab)[0]
    centroids = lab[:1]
    while True:
        distances = np.linalg.norm(lab[:, None] - centroids, axis=2)
        if distances.min(axis=1).max() < MIN_COLOUR_DISTANCE or len(centroids) == MAX_GROUP_COUNT:
            break
        labels = distances.argmin(axis=1)
        means = [lab[labels == index].mean(axis=0) if index in labels else old for index, old in enumerate(centroids)]
        centroids = np.array([*means, lab[distances.min(axis=1).argmax()]])
    labels = distances.argmin(axis=1)
    groups = sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=len, reverse=True)
    return [(f"#{bytes(colours[group].mean(axis=0).astype(np.uint8)).hex()}", group.tolist()) for group in groups]
