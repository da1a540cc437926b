"""Attaches an image to a level or a region, and positions it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import CELL_SIZE, Bounds, compute_bounds
from campaigns.engine.dungeon.state import Exit, Level, Point, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.lookup import find_map_image, get_anchors, list_traced_rooms
from campaigns.engine.images.state import NO_CROP, ImageSource, MapImage, RoomAnchor, Stroke
from campaigns.engine.rows import create_id
from campaigns.maps.dungeon import scale_point
from campaigns.maps.pieces import get_placement
from campaigns.maps.tracing import MapUpload, TracedRoom
from campaigns.models import Campaign
from campaigns.services.images import jobs, rooms
from campaigns.services.images.files import IMAGE_LIMITS, store_file, validate_file_size
from campaigns.services.jobs import run_job
from campaigns.services.prep.edits import edit_prep

ASSUMED_CELL_COUNT = 42  # each way, for a square image whose grid is unknown
GAP_CELL_COUNT = 4
MAX_ASPECT_RATIO_DIFFERENCE = 0.02
MIN_CROP_SIZE = 20  # map units


class MapTarget(NamedTuple):
    site_id: str
    level_id: str | None  # None for a region


def have_same_shape(first: ImageSource, second: ImageSource) -> bool:
    return math.isclose(first.width / first.height, second.width / second.height, rel_tol=MAX_ASPECT_RATIO_DIFFERENCE)


def store_version(context: GameContext, image: MapImage) -> MapImage:
    """Add `image` as a new row, so that no version number is used twice, even after an undo."""
    rows = context.find_including_archived(MapImage, site_id=image.site_id)
    earlier_rows = [context.update(row, is_archived=True) for row in rows if row.level_id == image.level_id]
    return context.add(replace(image, id=create_id(), is_archived=False, version=len(earlier_rows)))


def create_image(context: GameContext, target: MapTarget, upload: MapUpload) -> MapImage:
    """The image goes beside the rooms that are already drawn, which stay playable until each is outlined on it."""
    source = upload.source
    pixel_size = ASSUMED_CELL_COUNT * CELL_SIZE / math.sqrt(source.width * source.height)
    width, height = upload.size or (round(source.width * pixel_size, 2), round(source.height * pixel_size, 2))
    level_rooms = [room for room in context.find(Room, site_id=target.site_id) if room.level_id == target.level_id]
    left = top = 0
    if polygons := [polygon for room in level_rooms for polygon in room.outline]:
        bounds = compute_bounds(polygons)
        left, top = (math.ceil(bounds.right) + GAP_CELL_COUNT) * CELL_SIZE, math.floor(bounds.top) * CELL_SIZE
    box = (left, top, left + width, top + height)
    return MapImage(**target._asdict(), source=source, box=box, is_aligned=target.level_id is not None)


def set_source(context: GameContext, target: MapTarget, upload: MapUpload) -> MapImage:
    """A replacement keeps the rooms. One of the same shape also keeps the crop, the turn and the players' version."""
    source, image = upload.source, find_map_image(context, *target)
    if image is None:
        image = create_image(context, target, upload)
    elif not have_same_shape(image.source, source):
        left, top, right, _ = image.box
        box = (left, top, right, top + (right - left) * source.height / source.width)
        image = replace(image, box=box, crop=NO_CROP, quarter_turn_count=0, player_source=None, walls=(), doors=())
        image = replace(image, is_aligned=target.level_id is not None)
    if upload.size and (image.crop, image.quarter_turn_count) == (NO_CROP, 0):
        box = Bounds(*image.box)

        def place_point(point: Point) -> Point:
            return round(box.left + point[0] * box.width, 2), round(box.top + point[1] * box.height, 2)

        walls = tuple(tuple(map(place_point, wall)) for wall in upload.walls)
        image = replace(image, walls=walls, doors=tuple(map(place_point, upload.doors)))
    return store_version(context, replace(image, source=source))


def set_player_source(context: GameContext, image: MapImage, source: ImageSource | None) -> None:
    if source and not have_same_shape(image.source, source):
        raise RuleViolation(
            f"The players’ version must have the shape of the map, {image.source.width} by {image.source.height} "
            f"pixels, got {source.width} by {source.height}."
        )
    store_version(context, replace(image, player_source=source))


def store_upload(campaign: Campaign, target: MapTarget, upload: MapUpload, is_for_players: bool = False) -> MapImage:
    """Store what `jobs.inspect_map` returned. On a level with no rooms, its enclosed floors become rooms."""
    with edit_prep(campaign, "adding a map image") as context:
        store_file(campaign.pk, upload.source, upload.content)
        if is_for_players and (image := find_map_image(context, *target)):
            set_player_source(context, image, upload.source)
            return image
        image = set_source(context, target, upload)
        if image.level_id and not any(room.level_id == image.level_id for room in context.find(Room)):
            left, top, right, bottom = image.box
            for floor in upload.floors:
                polygon = tuple((left + x * (right - left), top + y * (bottom - top)) for x, y in floor)
                rooms.set_outline(context, image, rooms.add_room(context, image), TracedRoom((polygon,)))
    return image


def attach_level_image(
    campaign: Campaign, level: Level, content: bytes, positions: Sequence[tuple[str, Point]] = ()
) -> list[str]:
    """Attach a PNG, JPEG or WebP file to `level`, outline each (room id, pixel), and return the ids that succeeded.

    It waits for the worker, so call it outside a transaction. Raises `RuleViolation` or `JobError`.
    """
    validate_file_size(len(content))
    upload = run_job(jobs.inspect_map, campaign.pk, content, limits=IMAGE_LIMITS)
    image = store_upload(campaign, MapTarget(level.site_id, level.id), upload)
    if not positions:
        return []
    box, source = Bounds(*image.box), image.source
    points = [
        (box.left + x * box.width / source.width, box.top + y * box.height / source.height) for _, (x, y) in positions
    ]
    results = run_job(jobs.outline_rooms, campaign.pk, get_placement(image), (), points, (), limits=IMAGE_LIMITS)
    with edit_prep(campaign, "outlining the rooms") as context:
        return [
            rooms.set_outline(context, image, context.get(Room, room_id), traced, point).id
            for (room_id, _), point, traced in zip(positions, points, results, strict=True)
            if traced.outline
        ]


def remove_image(context: GameContext, image: MapImage) -> None:
    """The rooms keep their outlines, and are drawn again."""
    for anchor in context.find(RoomAnchor, site_id=image.site_id):
        if anchor.level_id == image.level_id:
            context.update(anchor, is_archived=True)
    context.update(image, is_archived=True)


def crop_image(context: GameContext, image: MapImage, selection: Bounds) -> None:
    box = Bounds(*image.box)
    selection = Bounds(*map(max, box[:2], selection[:2], strict=True), *map(min, box[2:], selection[2:], strict=True))
    if min(selection.width, selection.height) < MIN_CROP_SIZE:
        raise RuleViolation(f"The crop must keep at least {MIN_CROP_SIZE // CELL_SIZE} cells of the image each way.")
    left, top, right, bottom = image.crop
    x1, x2 = (min(1, left + (x - box.left) / box.width * (right - left)) for x in selection[::2])
    y1, y2 = (min(1, top + (y - box.top) / box.height * (bottom - top)) for y in selection[1::2])
    context.update(image, crop=(x1, y1, x2, y2), box=tuple(selection))


def turn_image(context: GameContext, image: MapImage) -> None:
    """Turn `image` clockwise with all that is on it, keeping its top left corner."""
    box = Bounds(*image.box)

    def turn_point(point: Point) -> Point:
        return round(box.left + box.bottom - point[1], 2), round(box.top + point[0] - box.left, 2)

    def turn_cell(point: Point) -> Point:
        return rooms.to_cells(turn_point(scale_point(point)))

    def turn_stroke(stroke: Stroke) -> Stroke:
        return replace(stroke, points=tuple(map(turn_point, stroke.points)))

    left, top, right, bottom = image.crop
    context.update(
        image,
        quarter_turn_count=(image.quarter_turn_count + 1) % 4,
        crop=(1 - bottom, left, 1 - top, right),
        box=(box.left, box.top, box.left + box.height, box.top + box.width),
        strokes=tuple(map(turn_stroke, image.strokes)),
        walls=tuple(tuple(map(turn_point, wall)) for wall in image.walls),
        doors=tuple(map(turn_point, image.doors)),
        is_aligned=image.level_id is not None,
    )
    anchors, traced_rooms = get_anchors(context, image), list_traced_rooms(context, image)
    for anchor in anchors.values():
        context.update(anchor, point=turn_point(anchor.point), label=anchor.label and turn_stroke(anchor.label))
    for room in traced_rooms:
        context.update(room, outline=tuple(tuple(map(turn_cell, polygon)) for polygon in room.outline))
    for exit_ in context.find(Exit, site_id=image.site_id):
        if exit_.route and {exit_.from_room_id, exit_.to_room_id} & anchors.keys():
            ends = ((exit_.from_room_id, exit_.route[0]), (exit_.to_room_id or exit_.from_room_id, exit_.route[-1]))
            context.update(exit_, route=tuple(turn_cell(end) if room_id in anchors else end for room_id, end in ends))
