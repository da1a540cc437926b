"""Builds SVG path data and text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from textwrap import wrap
from zlib import crc32

from markupsafe import escape

from campaigns.engine.dungeon.state import Point

type Edge = tuple[Point, Point]


def format_number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def format_point(point: Point) -> str:
    return f"{format_number(point[0])} {format_number(point[1])}"


def format_position(x: float, y: float) -> str:
    return f'x="{format_number(x)}" y="{format_number(y)}"'


def format_polyline(points: Iterable[Point]) -> str:
    return "M" + " ".join(map(format_point, points))


def compute_noise(x: float, y: float, channel: int = 0) -> float:
    """Return a value in [-1, 1) that depends only on the arguments, so a map is the same on every render."""
    value = (round(x * 8) * 374_761_393 + round(y * 8) * 668_265_263 + channel * 1_274_126_177) & 0xFFFFFFFF
    value = ((value ^ (value >> 13)) * 1_274_126_177) & 0xFFFFFFFF
    return ((value ^ (value >> 16)) & 0xFFFF) / 0x8000 - 1


def create_element_id(content: str) -> str:
    """Return an id derived from `content`, so that two maps on one page never refer to each other's shapes."""
    return f"m{crc32(content.encode()):x}"


def find_boundary_edges(polygons: Iterable[Sequence[Point]]) -> dict[Edge, None]:
    """Return the directed edges of `polygons`, less those that two of them share. All must wind the same way."""
    edges: dict[Edge, None] = {}
    for polygon in polygons:
        start = polygon[-1]
        for end in polygon:
            if (end, start) in edges:
                del edges[end, start]
            else:
                edges[start, end] = None
            start = end
    return edges


def trace_loops(edges: Iterable[Edge]) -> list[list[Point]]:
    successors: defaultdict[Point, list[Point]] = defaultdict(list)
    for start, end in edges:
        successors[start].append(end)
    loops = []
    for start, remaining in list(successors.items()):
        while remaining:
            loop, point = [start], remaining.pop()
            while point != start:
                loop.append(point)
                point = successors[point].pop()
            loops.append(loop)
    return loops


def format_smooth_loop(loop: Sequence[Point]) -> str:
    """Return a closed curve through the midpoints of the edges of `loop`, in whole units."""
    x, y = round((loop[-1][0] + loop[0][0]) / 2), round((loop[-1][1] + loop[0][1]) / 2)
    parts = [f"M{x} {y}q"]
    for (control_x, control_y), (next_x, next_y) in zip(loop, (*loop[1:], loop[0]), strict=True):
        end_x, end_y = round((control_x + next_x) / 2), round((control_y + next_y) / 2)
        parts.append(f"{round(control_x) - x} {round(control_y) - y} {end_x - x} {end_y - y} ")
        x, y = end_x, end_y
    return "".join(parts).replace(" -", "-").rstrip() + "z"


def wrap_label(text: str, line_length: int, max_line_count: int) -> list[str]:
    """Wrap `text` at spaces. A word is broken only if it is more than twice `line_length`."""
    longest_word = max(map(len, text.split()), default=0)
    width = max(line_length, min(longest_word, 2 * line_length))
    return wrap(text, width, max_lines=max_line_count, placeholder="…")


def draw_text(lines: Iterable[str], x: float, y: float, class_name: str, line_height: float = 7) -> str:
    return "".join(
        f'<text class="{class_name}" {format_position(x, y + index * line_height)}>{escape(line)}</text>'
        for index, line in enumerate(lines)
    )


def draw_symbol(name: str, x: float, y: float, angle: float = 0) -> str:
    if angle:
        return f'<use href="#map-{name}" transform="translate({format_point((x, y))})rotate({format_number(angle)})"/>'
    return f'<use href="#map-{name}" {format_position(x, y)}/>'
