"""Stores image files, and renders pieces of them for a response."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256

import msgspec
from django.core.files.uploadedfile import UploadedFile

from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.state import MAX_IMAGE_MEGABYTES, ImageSource
from campaigns.maps.pieces import Piece
from campaigns.models.images import ImageFile
from campaigns.services.images import jobs
from campaigns.services.images.cache import get_cache_path
from campaigns.services.jobs import JobLimits, run_job

# Minutes pass between two rooms, and a new worker takes longer to start than a room's picture may.
IMAGE_LIMITS = JobLimits(timeout_seconds=120, idle_timeout_seconds=3600)


def validate_file_size(byte_count: int) -> None:
    if byte_count > MAX_IMAGE_MEGABYTES * 2**20:
        raise RuleViolation(f"An image can have at most {MAX_IMAGE_MEGABYTES} MB, got {byte_count / 2**20:,.1f} MB.")


def validate_upload(file: UploadedFile[bytes] | None) -> UploadedFile[bytes]:
    if file is None:
        raise RuleViolation("Choose an image file first.")
    validate_file_size(file.size or 0)
    return file


def store_file(campaign_id: int, source: ImageSource, content: bytes) -> None:
    """Call this under the campaign's lock."""
    if not ImageFile.objects.filter(campaign_id=campaign_id, digest=source.digest).exists():
        ImageFile.objects.create(campaign_id=campaign_id, digest=source.digest, content=content)


@dataclass
class RenderQueue:
    lock: threading.Lock = field(default_factory=threading.Lock)
    warm_until: float = 0  # the monotonic time until which a worker is known to be running


@lru_cache(maxsize=256)
def get_render_queue(campaign_id: int, is_masked: bool) -> RenderQueue:
    """Screens ask for a new room at the same moment. In turn they share one warm worker, and often one result."""
    return RenderQueue()


def load_piece(campaign_id: int, piece: Piece, scale: int) -> bytes:
    """Return a WebP file. Raises `JobError`."""
    path = get_cache_path(campaign_id, f"{sha256(msgspec.json.encode((piece, scale))).hexdigest()}.webp")
    queue = get_render_queue(campaign_id, piece.mask is not None)
    with queue.lock:
        # The first picture of an evening skips the cache, which starts the worker before the party moves.
        if time.monotonic() < queue.warm_until:
            with suppress(OSError):
                return path.read_bytes()
        content = run_job(jobs.render_piece, campaign_id, piece, scale, path, limits=IMAGE_LIMITS)
        queue.warm_until = time.monotonic() + IMAGE_LIMITS.idle_timeout_seconds
        return content
