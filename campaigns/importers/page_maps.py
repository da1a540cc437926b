"""Finds the part of a PDF that is probably the dungeon's map."""

from collections import Counter

from msgspec import Struct

from campaigns.importers.document import Box, Document, Label
from campaigns.importers.result import ImportedRoom

LABEL_MARGIN = 0.08  # of the page
MIN_PICTURE_AREA = 0.06


class PageMap(Struct):
    page: int
    box: Box
    positions: dict[int, tuple[float, float]] = {}  # by room index, as fractions of `box`


def contains_point(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def compute_area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def match_labels(document: Document, rooms: list[ImportedRoom]) -> dict[int, Label]:
    """Return by room index the labels of the page that has most keys, if it has half of the first level's."""
    indexes = {room.key: index for index, room in enumerate(rooms) if room.level_name == rooms[0].level_name}
    counts = Counter((label.page, label.text) for label in document.labels)
    labels = [label for label in document.labels if label.text in indexes and counts[label.page, label.text] == 1]
    for page, count in Counter(label.page for label in labels).most_common(1):
        if count > 2 and count * 2 >= len(indexes):
            return {indexes[label.text]: label for label in labels if label.page == page}
    return {}


def find_page_map(document: Document, rooms: list[ImportedRoom]) -> PageMap | None:
    """The map is where the keys are printed as labels, or else the largest picture that has no text on it."""
    if labels := match_labels(document, rooms):
        page = next(iter(labels.values())).page
        xs, ys = zip(*((label.x, label.y) for label in labels.values()), strict=True)
        margin_box = (
            max(0, min(xs) - LABEL_MARGIN),
            max(0, min(ys) - LABEL_MARGIN),
            min(1, max(xs) + LABEL_MARGIN),
            min(1, max(ys) + LABEL_MARGIN),
        )
        boxes = [
            picture.box
            for picture in document.pictures
            if picture.page == page and all(contains_point(picture.box, label.x, label.y) for label in labels.values())
        ]
        left, top, right, bottom = box = min(boxes, key=compute_area, default=margin_box)
        positions = {
            index: ((label.x - left) / (right - left), (label.y - top) / (bottom - top))
            for index, label in labels.items()
        }
        return PageMap(page, box, positions)
    for picture in sorted(document.pictures, key=lambda picture: -compute_area(picture.box)):
        covered_length = sum(
            len(block.text)
            for block in document.blocks
            if block.page == picture.page
            and block.box
            and contains_point(picture.box, (block.box[0] + block.box[2]) / 2, (block.box[1] + block.box[3]) / 2)
        )
        if compute_area(picture.box) >= MIN_PICTURE_AREA and covered_length < 500:
            return PageMap(picture.page, picture.box)
    return None
