"""Separates a drawn map into walls, free space and small marks such as key numbers."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from campaigns.maps.raster.decoding import Pixels

# Every map is analysed at about this many pixels each way, which the sizes below assume.
WORKING_SIZE = 1200
MAX_MARK_SIZE = 75
MAX_LABEL_HEIGHT = 50
MIN_GRID_CELL_COUNT = 40
MAX_GRID_LINE_WIDTH = 6
CORRIDOR_RADIUS_RANGE = range(5, 28)

type Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class InkAnalysis:
    clearance: Pixels  # the distance from each pixel to the nearest wall
    corridor_radius: float
    mark_boxes: list[Box]


def reduce_to_grey(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[:2]
    factor = WORKING_SIZE / math.sqrt(width * height)
    step = max(1, int(0.5 / factor))
    grey = cv2.cvtColor(np.ascontiguousarray(pixels[::step, ::step]), cv2.COLOR_RGB2GRAY)
    size = (max(1, round(width * factor)), max(1, round(height * factor)))
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR)


def normalize_lighting(grey: Pixels) -> Pixels:
    """Divide out the shading of a photograph or of parchment. Solid rock is too dark to count as shade."""
    paper = cv2.dilate(cv2.resize(grey, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA), np.ones((15, 15)))
    paper = cv2.blur(np.maximum(paper, int(paper.max() * 0.55) + 1), (15, 15))
    return cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255)


def compute_threshold(grey: Pixels) -> float:
    return cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[0]


def get_neighbourhood(values: Pixels, x: int, y: int) -> Pixels:
    return values[max(0, y - 16) : y + 17, max(0, x - 16) : x + 17]


def is_floor_dark(grey: Pixels, x: int, y: int) -> bool:
    """Return whether the map has light lines on a dark floor at (`x`, `y`)."""
    return bool(np.percentile(get_neighbourhood(grey, x, y), 60) <= min(compute_threshold(grey), 110))


def label_components(mask: Pixels, connectivity: int = 4) -> tuple[Pixels, Pixels]:
    """Return the label of each pixel, 0 outside `mask`, and by label its left, top, width, height and area."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8), connectivity=connectivity)
    return labels, statistics


def count_grid_cells(ink: Pixels) -> int:
    """Return the largest number of enclosed squares of one size."""
    statistics = label_components(1 - ink)[1][1:]
    width, height, area = statistics[:, 2], statistics[:, 3], statistics[:, 4]
    is_square = (abs(width - height) <= 2) & (area > 0.85 * width * height) & (width >= 7)
    return int(np.convolve(np.bincount(width[is_square], minlength=1), np.ones(3, int)).max())


def remove_thin_ink(ink: Pixels, min_width: int) -> Pixels:
    kernel = np.ones((min_width, min_width), np.uint8)
    # The mirrored anchor keeps a kernel of even size from shifting the result.
    return cv2.dilate(cv2.erode(ink, kernel, anchor=(0, 0)), kernel, anchor=(min_width - 1, min_width - 1))


def remove_grid(ink: Pixels) -> Pixels:
    """Remove grid lines that are as dark as the walls, provided that they are thinner."""
    cell_count = count_grid_cells(ink)
    if cell_count < MIN_GRID_CELL_COUNT:
        return ink
    for size in range(2, MAX_GRID_LINE_WIDTH + 2):
        thick_ink = remove_thin_ink(ink, size)
        if count_grid_cells(thick_ink) < cell_count / 10:
            # Resampling makes some grid lines a pixel wider than the rest.
            thicker_ink = remove_thin_ink(ink, size + 1)
            return thicker_ink if thicker_ink.sum() > 0.6 * thick_ink.sum() else thick_ink
    return ink


def estimate_corridor_radius(clearance: Pixels) -> float:
    """Return the commonest clearance along the ridges of the free space."""
    ridge_values = clearance[(clearance >= cv2.dilate(clearance, np.ones((3, 3)))) & (clearance > 0)]
    counts = np.bincount(np.rint(ridge_values).astype(int), minlength=CORRIDOR_RADIUS_RANGE.stop + 1)
    return max(CORRIDOR_RADIUS_RANGE, key=lambda radius: counts[radius - 1 : radius + 2].sum() + counts[radius])


def analyse_ink(grey: Pixels, is_inverted: bool) -> InkAnalysis:
    grey = normalize_lighting(255 - grey if is_inverted else grey)
    ink = remove_grid((grey <= compute_threshold(grey)).astype(np.uint8))
    labels, statistics = label_components(ink, connectivity=8)
    is_wall = statistics[:, 2:4].max(axis=1) > MAX_MARK_SIZE
    is_wall[0] = False
    free = (~is_wall[labels]).astype(np.uint8)
    clearance = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_5), WORKING_SIZE)
    boxes = [(x, y, x + width, y + height) for x, y, width, height, _ in statistics[1:][~is_wall[1:]].tolist()]
    return InkAnalysis(clearance, estimate_corridor_radius(clearance), boxes)


def find_label_box(analysis: InkAnalysis, x: int, y: int) -> Box | None:
    """Return the bounds of the characters at (`x`, `y`): the nearest mark, and marks of its height beside it."""

    def compute_distance(box: Box) -> float:
        return math.hypot(max(box[0] - x, 0, x - box[2]), max(box[1] - y, 0, y - box[3]))

    boxes = sorted((box for box in analysis.mark_boxes if box[3] - box[1] >= 6), key=compute_distance)[:12]
    if not boxes or compute_distance(boxes[0]) > 18:
        return None
    left, top, right, bottom = boxes[0]
    height = min(bottom - top, MAX_LABEL_HEIGHT)
    for box in boxes[1:]:
        overlap = min(bottom, box[3]) - max(top, box[1])
        if (
            overlap > height * 0.7
            and box[3] - box[1] < height * 1.4
            and max(box[0] - right, left - box[2]) < 1.6 * height
        ):
            left, top, right, bottom = min(left, box[0]), min(top, box[1]), max(right, box[2]), max(bottom, box[3])
    return left, top, right, bottom
