"""The job functions. The server imports this module to name them, so its heavy imports are lazy."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from random import random

lazy import numpy as np

from campaigns.engine.dungeon.geometry import Outline
from campaigns.engine.dungeon.state import Point
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.state import ImageSource
from campaigns.maps.dungeon import scale_point
from campaigns.maps.pieces import Piece, Placement
from campaigns.maps.tracing import MapUpload, TracedRoom
from campaigns.maps.uvtt import is_universal_map, parse_universal_map
from campaigns.models.images import ImageFile
from campaigns.services.images.cache import get_cache_path, prune_cache, write_atomically
from campaigns.services.jobs import JobContext, JobError
lazy from campaigns.maps.raster import decoding, masking, segmentation, terrain
lazy from campaigns.maps.raster.walls import WallSegmenter

UPLOAD_NAME = "source"
PRUNING_PROBABILITY = 0.01  # for each rendered piece; listing the cache takes longer than rendering one


@contextmanager
def report_format_errors() -> Iterator[None]:
    try:
        yield
    except (decoding.ImageFormatError, RuleViolation) as error:
        raise JobError(str(error)) from None


def cache_pixels(campaign_id: int, digest: str, content: bytes) -> decoding.Pixels:
    with report_format_errors():
        pixels = decoding.decode_map(content)
    path = get_cache_path(campaign_id, f"{digest}.npy")
    with write_atomically(path) as partial_path:
        np.save(partial_path, pixels)
    prune_cache(path.parent)
    return pixels


def load_pixels(campaign_id: int, digest: str) -> decoding.Pixels:
    """Map the decoded file into memory, so that a room costs only its own pixels."""
    path = get_cache_path(campaign_id, f"{digest}.npy")
    try:
        os.utime(path)
        return np.asarray(np.load(path, mmap_mode="r"))
    except OSError, ValueError, EOFError:
        if not (file := ImageFile.objects.filter(campaign_id=campaign_id, digest=digest).first()):
            raise JobError("The image is missing from this campaign. Replace it.") from None
        return cache_pixels(campaign_id, digest, bytes(file.content))


def inspect_map(job: JobContext, campaign_id: int, content: bytes) -> MapUpload:
    """Decode the whole of `content`, so that a damaged file is rejected before anything is stored."""
    job.report_progress("Reading the image")
    with report_format_errors():
        universal_map = parse_universal_map(content) if is_universal_map(content) else None
    content = universal_map.image if universal_map else content
    digest = sha256(content).hexdigest()
    pixels = cache_pixels(campaign_id, digest, content)
    source = ImageSource(digest, pixels.shape[1], pixels.shape[0])
    if not universal_map:
        return MapUpload(source, content)
    job.report_progress("Following the walls")
    walls, size = universal_map.get_walls(), universal_map.resolution.map_size
    floors = WallSegmenter(pixels, (0, 0, 1, 1), walls).list_enclosed_floors()
    return MapUpload(source, content, scale_point((size.x, size.y)), walls, universal_map.get_doors(), floors)


def inspect_upload(job: JobContext, campaign_id: int) -> MapUpload:
    path = job.directory / UPLOAD_NAME
    content = path.read_bytes()
    path.unlink()
    return inspect_map(job, campaign_id, content)


def convert_handout(job: JobContext, content: bytes) -> tuple[ImageSource, bytes]:
    with report_format_errors():
        content, size = decoding.encode_handout(content)
    return ImageSource(sha256(content).hexdigest(), *size), content


def render_piece(job: JobContext, campaign_id: int, piece: Piece, scale: int, cache_path: Path) -> bytes:
    content = masking.render_piece(load_pixels(campaign_id, piece.placement.source.digest), piece, scale)
    with write_atomically(cache_path) as partial_path:
        partial_path.write_bytes(content)
    if random() < PRUNING_PROBABILITY:
        prune_cache(cache_path.parent)
    return content


def load_placed_pixels(campaign_id: int, placement: Placement) -> decoding.Pixels:
    return masking.orient_pixels(load_pixels(campaign_id, placement.source.digest), placement)


@lru_cache(maxsize=1)
def get_segmenter(campaign_id: int, placement: Placement, walls: Outline) -> segmentation.Segmenter:
    pixels = load_placed_pixels(campaign_id, placement)
    return WallSegmenter(pixels, placement.box, walls) if walls else segmentation.Segmenter(pixels, placement.box)


def outline_rooms(
    job: JobContext, campaign_id: int, placement: Placement, walls: Outline, points: Sequence[Point], occupied: Outline
) -> list[TracedRoom]:
    return get_segmenter(campaign_id, placement, walls).outline_rooms(points, occupied)


def split_room(
    job: JobContext, campaign_id: int, placement: Placement, walls: Outline, points: Sequence[Point], outline: Outline
) -> list[TracedRoom]:
    return get_segmenter(campaign_id, placement, walls).split_room(outline, points)


def group_hexes(
    job: JobContext, campaign_id: int, placement: Placement, centres: Sequence[Point]
) -> list[tuple[str, list[int]]]:
    return terrain.group_by_colour(load_placed_pixels(campaign_id, placement), placement.box, centres)
