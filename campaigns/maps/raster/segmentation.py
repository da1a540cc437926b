"""Finds the outline of the room at a point of a drawn map.

A room is the free space that a disc can sweep from that point, where the disc is too wide for doors and corridors,
plus the corners and alcoves that lead nowhere else.
"""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from campaigns.engine.dungeon.geometry import Outline
from campaigns.engine.dungeon.state import Point
from campaigns.maps.raster.decoding import Pixels
from campaigns.maps.raster.ink import (
    InkAnalysis,
    analyse_ink,
    find_label_box,
    get_neighbourhood,
    is_floor_dark,
    label_components,
    reduce_to_grey,
)
from campaigns.maps.tracing import TracedRoom

ROOM_TO_CORRIDOR_RATIO = 1.5  # a crossing of two corridors has a clearance of 1.41 times their radius
DOOR_TO_ROOM_RATIO = 0.66
NECK_TO_CHAMBER_RATIO = 0.5
MAX_FILLED_HOLE_SHARE = 0.2
MAX_FURNISHING_LINE_WIDTH = 5
MAX_FURNISHING_DEPTH = 3  # such as the steps of a dais
MIN_PART_AREA = 40
SIMPLIFICATION_TOLERANCE = 1.3
SPLIT_STEP = 3

type Pixel = tuple[int, int]


def select_component(mask: Pixels, seed: Pixel) -> Pixels:
    filled = mask.astype(np.uint8)
    if filled[seed[1], seed[0]]:
        cv2.floodFill(filled, None, seed, (2,))
    return np.asarray(filled == 2)


def grow_mask(mask: Pixels, radius: float) -> Pixels:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    reach, grown = int(radius) + 2, np.zeros_like(mask)
    window = np.s_[max(0, y - reach) : y + height + reach, max(0, x - reach) : x + width + reach]
    grown[window] = cv2.distanceTransform((~mask[window]).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5) <= radius
    return grown


def touches_border(mask: Pixels) -> bool:
    return bool(mask[0].any() or mask[-1].any() or mask[:, 0].any() or mask[:, -1].any())


def climb_to_peak(clearance: Pixels, x: int, y: int) -> Pixel:
    """Move away from the walls while that is steep, so that a point in a corridor stays in it."""
    while True:
        step = max(3, int(clearance[y, x] / 2)) if clearance[y, x] else 8
        left, top = max(0, x - step), max(0, y - step)
        _, peak, _, (dx, dy) = cv2.minMaxLoc(clearance[top : y + step + 1, left : x + step + 1])
        if peak <= clearance[y, x]:
            return x, y
        is_steep = peak - clearance[y, x] >= 0.45 * step
        x, y = left + dx, top + dy
        if not is_steep:
            return x, y


def choose_disc_radius(clearance: Pixels, peak: Pixel, min_radius: float) -> float:
    """Widen the disc until it cannot leave the map, or pass a neck into another chamber."""
    peak_clearance, radius = float(clearance[peak[1], peak[0]]), min_radius
    core = select_component(clearance > radius, peak)
    candidate = radius
    while (candidate := candidate * 1.2 + 0.5) < 0.9 * peak_clearance:
        narrower_core = select_component(clearance > candidate, peak)
        is_neck = candidate < 0.7 * peak_clearance and bool(
            (core & ~narrower_core & (clearance > candidate / NECK_TO_CHAMBER_RATIO)).any()
        )
        if is_neck or (touches_border(core) and not touches_border(narrower_core)):
            radius, core = candidate, narrower_core
    return radius


def add_alcoves(clearance: Pixels, floor: Pixels, radius: float, max_area: float) -> Pixels:
    """Add the adjoining pieces of free space that are small and lead to no other room."""
    labels, statistics = label_components((clearance > 1.5) & ~floor)
    is_alcove = np.zeros(len(statistics), bool)
    is_alcove[labels[grow_mask(floor, 1.5)]] = True
    is_alcove[labels[clearance > radius]] = False
    is_alcove &= statistics[:, 4] < max_area
    is_alcove[0] = False
    return np.asarray(floor | (grow_mask(is_alcove[labels], 2) & (clearance > 0)))


def add_furnishings(is_free: Pixels, floor: Pixels) -> Pixels:
    """Add the pools and daises that thin lines cut off. A closet is rectangular or has real walls, and stays out."""
    x, y, width, height = cv2.boundingRect(floor.astype(np.uint8))
    margin = 12 + max(width, height) // 2
    window = np.s_[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]
    room, is_wall = floor[window].copy(), ~is_free[window]
    thickness = cv2.dilate(cv2.distanceTransform(is_wall.astype(np.uint8), cv2.DIST_L2, 3), np.ones((7, 7)))
    edge = grow_mask(room, 2) & is_wall
    if not edge.any():
        return floor
    wall_thickness = np.percentile(thickness[edge], 70)
    labels, statistics = label_components(~is_wall & ~room)
    max_area = room.sum() * 0.3
    for _ in range(MAX_FURNISHING_DEPTH):
        reach = grow_mask(room, MAX_FURNISHING_LINE_WIDTH)
        for label in np.setdiff1d(labels[reach & ~room], 0):
            *_, part_width, part_height, area = statistics[label]
            if not MIN_PART_AREA < area < min(max_area, 0.85 * part_width * part_height):
                continue
            part = labels == label
            grown_part = grow_mask(part, MAX_FURNISHING_LINE_WIDTH)
            line = grown_part & reach & is_wall
            if not touches_border(part) and line.any() and np.median(thickness[line]) < 0.75 * wall_thickness:
                room |= part | line
    result = floor.copy()
    result[window] = room
    return result


def find_floor(analysis: InkAnalysis, x: int, y: int) -> tuple[Pixels, bool]:
    """Return the mask of the room at (`x`, `y`), and whether it is as narrow as a corridor."""
    clearance, room_radius = analysis.clearance, analysis.corridor_radius * ROOM_TO_CORRIDOR_RATIO
    peak = climb_to_peak(clearance, x, y)
    peak_clearance = float(clearance[peak[1], peak[0]])
    is_free = clearance > 0
    if peak_clearance <= room_radius:
        radius = min(peak_clearance, analysis.corridor_radius) * DOOR_TO_ROOM_RATIO
        rooms = grow_mask(clearance > room_radius, room_radius)
        core = select_component((clearance > radius) & ~rooms, peak)
        if core.any():
            floor = select_component(grow_mask(core, radius * 1.42) & is_free & ~rooms, peak)
            return floor, bool(floor.sum() > 14 * analysis.corridor_radius**2)
    radius = choose_disc_radius(clearance, peak, min(room_radius, peak_clearance * 0.8))
    core = select_component(clearance > radius, peak)
    # A square of this size reaches into right-angled corners, and still does not fit a corridor.
    square = np.ones((2 * int(radius * 0.8) + 1,) * 2, np.uint8)
    corners = cv2.morphologyEx(is_free.astype(np.uint8), cv2.MORPH_OPEN, square).astype(bool)
    floor = select_component((grow_mask(core, radius) & is_free) | (corners & grow_mask(core, radius * 1.45)), peak)
    floor = add_alcoves(clearance, floor, radius, min(floor.sum() * 0.3, 6 * radius**2))
    return add_furnishings(is_free, floor), False


def split_floor(floor: Pixels, seeds: Sequence[Pixel]) -> list[Pixels]:
    """Give each pixel of `floor` to the seed from which the walk is shortest."""
    x, y, width, height = cv2.boundingRect(floor.astype(np.uint8))
    is_open = floor[y : y + height : SPLIT_STEP, x : x + width : SPLIT_STEP]
    owners = np.zeros(is_open.shape, np.uint8)
    for number, (seed_x, seed_y) in enumerate(seeds, start=1):
        cv2.circle(owners, ((seed_x - x) // SPLIT_STEP, (seed_y - y) // SPLIT_STEP), 2, (number,), -1)
    kernels = [cv2.getStructuringElement(shape, (3, 3)) for shape in (cv2.MORPH_CROSS, cv2.MORPH_RECT)]
    for index in range(owners.size):
        grown = cv2.dilate(owners, kernels[index % 2])
        is_reached = is_open & (owners == 0) & (grown > 0)
        if index % 2 and not is_reached.any():
            break
        owners[is_reached] = grown[is_reached]
    owners = np.where(owners > 0, owners, cv2.dilate(owners, kernels[1]))
    full_owners = np.zeros(floor.shape, np.uint8)
    full_owners[y : y + height, x : x + width] = owners.repeat(SPLIT_STEP, 0).repeat(SPLIT_STEP, 1)[:height, :width]
    return [floor & (full_owners == number) for number in range(1, len(seeds) + 1)]


def trace_contours(floor: Pixels) -> list[Pixels]:
    """Return simple polygons, largest first. Pillars are filled; a slit opens a large hole, which may hide a room."""
    mask = floor.astype(np.uint8)
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    max_hole_area = floor.sum() * MAX_FILLED_HOLE_SHARE
    for index, contour in enumerate(contours):
        if hierarchy[0][index][3] >= 0 and cv2.contourArea(contour) > max_hole_area:
            x, y = contour[contour[:, 0, 1].argmin(), 0]
            while y >= 0 and floor[y, x]:
                mask[y, max(0, x - 1) : x + 2] = 0
                y -= 1
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    polygons = [cv2.approxPolyDP(contour, SIMPLIFICATION_TOLERANCE, closed=True)[:, 0] for contour in contours]
    return sorted((item for item in polygons if cv2.contourArea(item) >= MIN_PART_AREA), key=cv2.contourArea)[::-1]


class Segmenter:
    """Analyses a map once. Points and outlines are in the coordinates in which the map fills `box`."""

    def __init__(self, pixels: Pixels, box: Sequence[float]) -> None:
        self.grey = reduce_to_grey(pixels)
        self.origin = np.array(box[:2], float)
        self.pixel_size = (np.array(box[2:]) - self.origin) / self.grey.shape[::-1]

    @cached_property
    def light_floor_analysis(self) -> InkAnalysis:
        return analyse_ink(self.grey, is_inverted=False)

    @cached_property
    def dark_floor_analysis(self) -> InkAnalysis:
        return analyse_ink(self.grey, is_inverted=True)

    def get_analysis(self, pixel: Pixel) -> InkAnalysis:
        # A key number on a filled disc is dark too, but it is only a mark.
        is_dark = is_floor_dark(self.grey, *pixel) and not np.median(
            get_neighbourhood(self.light_floor_analysis.clearance, *pixel)
        )
        return self.dark_floor_analysis if is_dark else self.light_floor_analysis

    def find_floor(self, pixel: Pixel) -> tuple[Pixels, bool]:
        return find_floor(self.get_analysis(pixel), *pixel)

    def to_pixel(self, point: Point) -> Pixel:
        x, y = np.clip((point - self.origin) / self.pixel_size, 0, np.array(self.grey.shape[::-1]) - 1)
        return int(x), int(y)

    def to_points(self, pixels: Pixels) -> tuple[Point, ...]:
        return tuple((x, y) for x, y in ((pixels + 0.5) * self.pixel_size + self.origin).tolist())

    def create_mask(self, outline: Outline) -> Pixels:
        mask = np.zeros(self.grey.shape, np.uint8)
        for polygon in outline:
            cv2.fillPoly(mask, [np.array([self.to_pixel(point) for point in polygon])], (1,))
        return mask.astype(bool)

    def create_room(self, floor: Pixels, pixel: Pixel, is_passage: bool = False) -> TracedRoom:
        box = find_label_box(self.get_analysis(pixel), *pixel)
        corners = self.to_points(np.array(box).reshape(2, 2) - 0.5) if box else None
        outline = tuple(self.to_points(contour) for contour in trace_contours(floor))
        return TracedRoom(outline, is_passage, (*corners[0], *corners[1]) if corners else None)

    def outline_rooms(self, points: Sequence[Point], occupied: Outline = ()) -> list[TracedRoom]:
        """Return a room for each point, outside `occupied`. Points in one open space share it out."""
        pixels = [self.to_pixel(point) for point in points]
        results = [self.find_floor(pixel) for pixel in pixels]
        is_available, rooms = ~self.create_mask(occupied), []
        for pixel, (floor, is_passage) in zip(pixels, results, strict=True):
            rivals = [other for other in dict.fromkeys(pixels) if other != pixel and floor[other[::-1]]]
            share = split_floor(floor, [pixel, *rivals[:250]])[0] if rivals else floor
            room = self.create_room(share & is_available, pixel, is_passage)
            rooms.append(room._replace(outline=room.outline[:1]))
        return rooms

    def split_room(self, outline: Outline, points: Sequence[Point]) -> list[TracedRoom]:
        pixels = [self.to_pixel(point) for point in points]
        floors = split_floor(self.create_mask(outline), pixels)
        return [self.create_room(floor, pixel) for floor, pixel in zip(floors, pixels, strict=True)]
