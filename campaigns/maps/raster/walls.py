"""Outlines rooms from the walls of a Universal VTT file, whose painted image has no ink to follow."""

from collections.abc import Sequence

import cv2
import numpy as np

from campaigns.engine.dungeon.geometry import Outline
from campaigns.maps.raster.decoding import Pixels
from campaigns.maps.raster.ink import InkAnalysis, estimate_corridor_radius, label_components
from campaigns.maps.raster.segmentation import Pixel, Segmenter, select_component, trace_contours

WALL_WIDTH = 3  # pixels; closes the gaps that editors leave between a wall and its door
MIN_ROOM_CLEARANCE = 8
MAX_BORDER_SHARE = 0.25
MAX_ROOM_COUNT = 300


def is_enclosed(floor: Pixels) -> bool:
    """A room may open onto the edge of the image, but the ground outside a building lies along much of it."""
    _, _, width, height = cv2.boundingRect(floor.astype(np.uint8))
    border_length = sum(int(edge.sum()) for edge in (floor[0], floor[-1], floor[:, 0], floor[:, -1]))
    return border_length < MAX_BORDER_SHARE * 2 * (width + height)


class WallSegmenter(Segmenter):
    def __init__(self, pixels: Pixels, box: Sequence[float], walls: Outline) -> None:
        super().__init__(pixels, box)
        free = np.ones(self.grey.shape, np.uint8)
        lines = [((np.array(wall) - self.origin) / self.pixel_size).astype(np.int32) for wall in walls]
        cv2.polylines(free, lines, False, (0,), WALL_WIDTH)
        clearance: Pixels = np.minimum(cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_5), max(free.shape))
        self.analysis = InkAnalysis(clearance, estimate_corridor_radius(clearance), [])

    def get_analysis(self, pixel: Pixel) -> InkAnalysis:
        return self.analysis

    def find_floor(self, pixel: Pixel) -> tuple[Pixels, bool]:
        floor = select_component(self.analysis.clearance > 0, pixel)
        return (floor, False) if is_enclosed(floor) else super().find_floor(pixel)

    def list_enclosed_floors(self) -> Outline:
        clearance = self.analysis.clearance
        labels = label_components(clearance > 0)[0]
        floors = (labels == label for label in np.unique(labels[clearance >= MIN_ROOM_CLEARANCE])[:MAX_ROOM_COUNT])
        contours = (trace_contours(floor) for floor in floors if is_enclosed(floor))
        return tuple(self.to_points(parts[0]) for parts in contours if parts)
