"""Renders a piece of a map image. Covered pixels are zeroed first, so no later step can depend on them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from campaigns.engine.dungeon.geometry import Outline
from campaigns.engine.dungeon.state import Point
from campaigns.engine.images.state import Stroke
from campaigns.maps.pieces import SECRET_DOOR_RADIUS, Mask, Piece, Placement, compute_stroke_bounds
from campaigns.maps.raster.decoding import Pixels, encode_webp

MAX_OUTPUT_SIZE = 4096
# In map units.
FADE_WIDTH = 1.5
SAMPLE_WIDTH = 1.5
WALL_SAMPLE_LENGTH = 20
SECRET_DOOR_DEPTH = 3.5  # how far the symbol of a door reaches over the floor


def orient_pixels(pixels: Pixels, placement: Placement) -> Pixels:
    """Return a turned and cropped view, which copies nothing."""
    pixels = np.rot90(pixels, -placement.quarter_turn_count)
    left, top, right, bottom = np.rint(np.array(placement.crop) * (pixels.shape[1::-1] * 2)).astype(int)
    left, top = min(left, pixels.shape[1] - 1), min(top, pixels.shape[0] - 1)
    return pixels[top : max(bottom, top + 1), left : max(right, left + 1)]


def measure_distances(mask: Pixels) -> Pixels:
    """Return the distance from each pixel of `mask` to the nearest one outside it."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


@dataclass(frozen=True)
class Canvas:
    """Rasterises shapes in map units onto a window of the image."""

    shape: tuple[int, ...]
    origin: Pixels
    density: Pixels  # pixels per map unit, in x and y

    def to_length(self, length: float) -> float:
        return float(length * self.density.min())

    def to_pixels(self, points: Iterable[Point]) -> Pixels:
        return np.asarray(np.rint((np.array(list(points)) - self.origin) * self.density - 0.5), np.int32)

    def crop_to_stroke(self, stroke: Stroke, margin: float) -> tuple[tuple[slice, slice], Canvas]:
        """Return the index of the pixels round `stroke`, and their canvas. It has at least one pixel."""
        box = compute_stroke_bounds(stroke).add_margin(margin)
        corners = self.to_pixels([box[:2], box[2:]])
        (left, top), (right, bottom) = np.clip(corners, 0, np.array(self.shape[::-1]) - 1)
        canvas = Canvas((bottom + 1 - top, right + 1 - left), self.origin + (left, top) / self.density, self.density)
        return (slice(top, bottom + 1), slice(left, right + 1)), canvas

    def fill_outline(self, outline: Outline) -> Pixels:
        mask = np.zeros(self.shape, np.uint8)
        for polygon in outline:
            cv2.fillPoly(mask, [self.to_pixels(polygon)], (1,))
        return mask.view(bool)

    def fill_strokes(self, strokes: Iterable[Stroke], margin: float = 0) -> Pixels:
        mask = np.zeros(self.shape, np.uint8)
        for stroke in strokes:
            thickness = min(32_000, max(1, round(2 * self.to_length(stroke.radius + margin))))
            cv2.polylines(mask, [self.to_pixels((stroke.points[0], *stroke.points))], False, (1,), thickness)
        return mask.view(bool)


def paint_wall(pixels: Pixels, canvas: Canvas, doors: Sequence[Stroke], floor: Pixels, is_visible: Pixels) -> None:
    """Paint `doors` with the colours that the wall beside them has at the same distance from the floor."""
    depths = np.rint(measure_distances(floor) - measure_distances(~floor))
    is_edge = is_visible & (depths <= canvas.to_length(SECRET_DOOR_DEPTH))
    edge_pixels, edge_depths, is_door = pixels[is_edge], depths[is_edge], canvas.fill_strokes(doors)[is_edge]
    for depth in np.unique(edge_depths[is_door]):
        samples = edge_pixels[(edge_depths == depth) & ~is_door]
        edge_pixels[(edge_depths == depth) & is_door] = np.median(samples, axis=0) if len(samples) else 0
    pixels[is_edge] = edge_pixels


def erase_marks(pixels: Pixels, canvas: Canvas, strokes: Sequence[Stroke], is_visible: Pixels) -> None:
    """Fill each stroke with the median of the visible pixels round it."""
    is_sample = is_visible & ~canvas.fill_strokes(strokes)
    for stroke in strokes:
        window, part = canvas.crop_to_stroke(stroke, SAMPLE_WIDTH)
        samples = pixels[window][part.fill_strokes([stroke], SAMPLE_WIDTH) & is_sample[window]]
        colour = np.median(samples, axis=0) if len(samples) else 0
        pixels[window][part.fill_strokes([stroke]) & is_visible[window]] = colour


def compute_alpha(canvas: Canvas, mask: Mask, floor: Pixels) -> Pixels:
    """Return the opacity of the floor and its margin, or else of the revealing stroke. It fades on the inside."""
    if mask.floor:
        depths = canvas.to_length(mask.margin) - measure_distances(~floor)
    else:
        depths = measure_distances(canvas.fill_strokes(stroke for stroke in mask.strokes if stroke.kind == "reveal"))
    fade_width = canvas.to_length(min(FADE_WIDTH, mask.margin / 2 or FADE_WIDTH))
    return np.asarray(cv2.convertScaleAbs(np.clip(depths, 0, fade_width), alpha=255 / fade_width))


def apply_mask(source: Pixels, canvas: Canvas, mask: Mask) -> Pixels:
    """Return RGBA pixels, which are all zero where they are covered."""
    floor = canvas.fill_outline(mask.floor)
    alpha = compute_alpha(canvas, mask, floor)
    is_covered = canvas.fill_outline(mask.inner_floors) | (canvas.fill_outline(mask.outer_floors) & ~floor)
    alpha *= ~(is_covered | canvas.fill_strokes(stroke for stroke in mask.strokes if stroke.kind == "cover"))
    is_visible, pixels = alpha > 0, np.zeros(source.shape, np.uint8)
    cv2.copyTo(np.ascontiguousarray(source), alpha, pixels)
    erase_marks(pixels, canvas, [stroke for stroke in mask.strokes if stroke.kind == "erase"], is_visible)
    doors = [Stroke("erase", SECRET_DOOR_RADIUS, (door,)) for door in mask.secret_doors]
    for door in doors:
        window, part = canvas.crop_to_stroke(door, WALL_SAMPLE_LENGTH)
        paint_wall(pixels[window], part, doors, floor[window], is_visible[window])
    return cv2.merge([pixels, alpha])


def render_piece(source_pixels: Pixels, piece: Piece, scale: float) -> bytes:
    """Return a WebP file of `piece.box` at `scale` pixels per map unit, or at the image's own scale if that is less."""
    pixels, image_box = orient_pixels(source_pixels, piece.placement), piece.placement.box
    image_size = np.array(pixels.shape[1::-1])
    density = image_size / np.maximum((image_box.width, image_box.height), 1)
    start, end = (np.reshape(piece.box, (2, 2)) - image_box[:2]) * density
    scale = min(scale, density.max(), MAX_OUTPUT_SIZE / max(piece.box.width, piece.box.height, 1))
    size = np.maximum(1, np.rint(np.array((piece.box.width, piece.box.height)) * scale)).astype(int)
    (left, top), (right, bottom) = np.clip([np.floor(start), np.ceil(end)], 0, image_size).astype(int)
    if right <= left or bottom <= top:
        return encode_webp(Image.new("RGBA", (1, 1)))
    window = pixels[top:bottom, left:right]
    if piece.mask:
        window = apply_mask(
            window, Canvas(window.shape[:2], (left, top) / density + image_box[:2], density), piece.mask
        )
    image = Image.fromarray(np.ascontiguousarray(window))
    if piece.mask:
        image = image.convert("RGBa")
    # Reduced first, so that the padding of a piece that overhangs the image stays small.
    factor = max(1, int(density.min() / scale / 1.5))
    box = (np.array([*start, *end]) - (left, top, left, top)) / factor
    x, y = math.floor(box[0]), math.floor(box[1])
    image = image.reduce(factor).crop((x, y, math.ceil(box[2]), math.ceil(box[3])))
    image = image.resize(size.tolist(), Image.Resampling.HAMMING, tuple(box - (x, y, x, y)))
    return encode_webp(image.convert("RGBA") if piece.mask else image)
