"""Links a page's lines into flows, and puts the flows in reading order.

A flow is text that is read without interruption. Layout programs draw a text frame's lines in order, even round a map,
so the drawing order is trusted where geometry agrees with it. Geometry links the remainder.
"""

import re
from collections import Counter
from itertools import pairwise

from campaigns.importers.document import Box
from campaigns.importers.extractors.pdf.lines import CELL_SEPARATOR, Line, Page

type Flow = list[Line]

LABEL_PATTERN = re.compile(r"(?:[(#]?(?:[A-Za-z]?\d{1,3}[A-Za-z]?|[^\W\d]|[^\w\s]+)[.):]?(?:\s+|$))+")
BARE_KEY_PATTERN = re.compile(r"[(#]?(?:[A-Z]?\d{1,3}[a-zA-Z]?(?:[-–]\d{1,3})?|[A-Za-z]|•)[.):]?")
MARKED_KEY_PATTERN = re.compile(r"\d+[.):\t]")
SENTENCE_END_PATTERN = re.compile(r"[.!?:…][)\]”\"’']*$")
# Linking by geometry is quadratic. A page with more flows than this is a map or a chart.
MAX_LINKED_FLOW_COUNT = 1_000


def compute_box(lines: Flow) -> Box:
    return (
        min(line.left for line in lines),
        min(line.top for line in lines),
        max(line.right for line in lines),
        max(line.baseline + 0.25 * line.size for line in lines),
    )


def is_label(line: Line) -> bool:
    return len(line.text) < 200 and bool(LABEL_PATTERN.fullmatch(line.text))


def is_below(upper: Line, lower: Line, max_pitch: float) -> bool:
    """Return whether `lower` is under `upper`, by at most `max_pitch` times the font size."""
    size = max(upper.size, lower.size)
    return (
        0.4 * min(upper.size, lower.size) < lower.baseline - upper.baseline <= max_pitch * size
        and min(upper.right, lower.right) - max(upper.left, lower.left) > -size
        and upper.font.quarter_turns == lower.font.quarter_turns
    )


def has_line_above(line: Line, lines: list[Line], ignored_line: Line) -> bool:
    """Return whether `line` directly continues one of `lines`, so that the drawing order is misleading."""
    return any(
        abs(other.left - line.left) < 1 and other.size == line.size and is_below(other, line, 1.6)
        for other in lines[:MAX_LINKED_FLOW_COUNT]
        if other is not ignored_line and not is_label(other)
    )


def remove_running_lines(pages: list[Page]) -> None:
    """Remove headers, footers and page numbers: text that recurs at one height in a margin."""

    def get_identity(page: Page, line: Line) -> tuple[str, int] | None:
        is_in_margin = not 0.09 < line.baseline / page.height < 0.9
        return (re.sub(r"[\d\s]+", "", line.text), round(line.baseline / 4)) if is_in_margin else None

    counts = Counter(identity for page in pages for identity in {get_identity(page, line) for line in page.lines})
    texts = Counter((line.text, get_identity(page, line)) for page in pages for line in page.lines)
    for page in pages:
        edges = [extreme((line.baseline for line in page.lines), default=0) for extreme in (min, max)]
        kept_lines = []
        for line in page.lines:
            identity = get_identity(page, line)
            is_repeated = identity and counts[identity] >= min(3, max(2, len(pages)))
            # "Room 4" and "Room 9" can each start a page, but then a number does not follow the page's.
            is_numbered_by_page = line.baseline > page.height / 2 or str(page.number) in line.text or is_label(line)
            is_outermost = min(abs(line.baseline - edge) for edge in edges) < 1.5 * line.size
            if not (is_repeated and is_outermost and (texts[line.text, identity] > 1 or is_numbered_by_page)):
                kept_lines.append(line)
        page.lines = kept_lines


def is_near(key: Line, line: Line) -> bool:
    """Return whether `key` is above `line`, or centred vertically beside the paragraph that `line` starts."""
    drop = (key.baseline - line.baseline) / line.size
    is_above = -3.5 < drop < -0.5 and line.left - line.size < key.left < line.left + max(line.width, 300)
    return (is_above and key.font != line.font) or (-1 < drop < 6 and 0 < line.left - key.right < 6 * line.size)


def attach_hanging_keys(lines: list[Line]) -> list[Line]:
    """Join each key, roll or bullet that was drawn by itself to the text that starts directly to its right."""
    keys = [index for index, line in enumerate(lines) if BARE_KEY_PATTERN.fullmatch(line.text)]
    targets = [line for line in lines if not is_label(line) and not MARKED_KEY_PATTERN.match(line.text)]
    merged: dict[Line, Line | None] = {}
    for index in keys[:MAX_LINKED_FLOW_COUNT]:
        key = lines[index]
        # Map labels are drawn together. A number that is drawn between two paragraphs belongs to the second.
        is_isolated = not (index and is_label(lines[index - 1]))
        matches = [
            line for line in lines[index + 1 : index + 2] if is_isolated and line in targets and is_near(key, line)
        ]
        matches = [line for line in matches if line not in merged] or [
            line
            for line in targets
            if -0.3 * key.size < line.left - key.right < 2.2 * line.size
            and key.top - 0.7 * line.size < line.baseline - 0.3 * line.size < key.baseline + 0.2 * line.size
            and line not in merged
        ]
        if not matches:
            continue
        line = min(matches, key=lambda line: line.baseline)
        is_drop_capital = key.text.isalpha() and key.size > 1.7 * line.size and line.text[0].islower()
        if is_drop_capital or not line.text[0].islower():
            separator = [] if is_drop_capital else [(" ", key.font)]
            characters = [*key.characters, *separator, *line.characters]
            merged |= {
                key: None,
                line: Line(min(key.left, line.left), line.right, line.baseline, characters, line.page),
            }
    return [result for line in lines if (result := merged.get(line, line))]


def continues_in_next_column(flow: Flow, following: Flow) -> bool:
    last, first = flow[-1], following[0]
    left, top, right, _ = compute_box(flow[-4:])
    is_next_column = first.left > (left + right) / 2 and first.baseline < last.baseline + last.size
    if abs(first.size - flow[len(flow) // 2].size) > 0.6 or len(flow) < 2 or is_label(first):
        return False
    if first.text[0].islower():
        return not SENTENCE_END_PATTERN.search(last.text) or is_next_column
    following_left, _, following_right, _ = compute_box(following[:4])
    has_same_width = len(following) < 2 or 0.75 < (following_right - following_left) / max(1, right - left) < 1.33
    return is_next_column and has_same_width and len(flow) > 4 and first.baseline < top and first.left - right < 60


def is_next_cell(run: Flow, line: Line) -> bool:
    """Return whether `line` is beside a narrow table cell that wrapped, and with which `run` ends."""
    for index in range(max(0, len(run) - 4), len(run) - 1):
        if abs(run[index].baseline - line.baseline) < 1 and CELL_SEPARATOR in run[index].text:
            return all(len(other.text) < 25 and 0 < line.left - other.right < 10 * line.size for other in run[index:])
    return False


def link_flows(flows: list[Flow]) -> list[Flow]:
    """Append to each flow the one that starts directly below its end, nearest pairs first."""
    pairs = [
        ((lower[0].baseline - upper[-1].baseline) + abs(lower[0].left - upper[-1].left) / 10, upper_index, lower_index)
        for upper_index, upper in enumerate(flows[:MAX_LINKED_FLOW_COUNT])
        for lower_index, lower in enumerate(flows[:MAX_LINKED_FLOW_COUNT])
        if is_below(upper[-1], lower[0], 2.6) and upper is not lower and can_link(upper, lower)
    ]
    successors: dict[int, int] = {}
    linked_indexes = set()
    for _, upper_index, lower_index in sorted(pairs):
        end = lower_index
        while end in successors:
            end = successors[end]
        if upper_index not in successors and lower_index not in linked_indexes and end != upper_index:
            successors[upper_index] = lower_index
            linked_indexes.add(lower_index)
    linked_flows = []
    for index, flow in enumerate(flows):
        if index not in linked_indexes:
            linked_flows.append(flow)
            while index in successors:
                index = successors[index]
                flow += flows[index]
    return linked_flows


def can_link(upper: Flow, lower: Flow) -> bool:
    """A label joins a flow only as a key that is set directly above its text."""
    if all(map(is_label, lower)):
        return False
    if not all(map(is_label, upper)):
        return True
    key, first = upper[-1], lower[0]
    is_aligned = min(abs(key.left - first.left), abs(key.left + key.right - first.left - first.right)) < first.size
    return len(upper) == 1 and is_aligned and is_below(key, first, 1.8) and first.text[0].isupper() and len(lower) > 1


def order_flows(flows: list[Flow]) -> list[Flow]:
    """Cut at a vertical gutter, or else at the first horizontal one. Flows that interlock keep the drawing order."""
    boxes = {id(flow): compute_box(flow) for flow in flows}
    ordered: list[Flow] = []
    pending = [flows]
    while pending:
        group = pending.pop()
        parts = split_at_gutter(group, boxes, 0) or split_at_gutter(group, boxes, 1)
        if parts:
            pending += reversed(parts)
        else:
            ordered += group
    return ordered


def split_at_gutter(flows: list[Flow], boxes: dict[int, Box], axis: int) -> list[list[Flow]]:
    end = None
    for start, flow_end in sorted((boxes[id(flow)][axis], boxes[id(flow)][axis + 2]) for flow in flows):
        if end is not None and start >= end - 2 and start > min(boxes[id(flow)][axis] for flow in flows):
            return [[flow for flow in flows if (boxes[id(flow)][axis] >= start) == is_after] for is_after in (0, 1)]
        end = flow_end if end is None else max(end, flow_end)
    return []


def build_flows(page: Page) -> tuple[list[Flow], list[Line]]:
    """Return the page's flows in reading order, and its map labels."""
    lines = attach_hanging_keys(page.lines)
    runs: list[Flow] = [[line] for line in lines[:1]]
    for previous, line in pairwise(lines):
        starts_with_label = len(runs[-1]) == 1 and is_label(previous)
        is_stray = is_label(line) and not is_below(previous, line, 1.6) and abs(line.left - previous.left) > line.size
        is_wrapped_cell = CELL_SEPARATOR in previous.text and is_below(runs[-1][0], line, 3 * len(runs[-1]))
        is_next = is_below(previous, line, 3.2) or (is_wrapped_cell and abs(line.baseline - previous.baseline) < 20)
        is_skip = is_next and not is_below(previous, line, 1.6) and has_line_above(line, lines, previous)
        if (is_next and not (starts_with_label or is_stray or is_skip)) or is_next_cell(runs[-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    flows: list[Flow] = []
    for run in runs:
        if flows and continues_in_next_column(flows[-1], run) and not has_line_above(run[0], lines, flows[-1][-1]):
            flows[-1] += run
        else:
            flows.append(run)
    flows = link_flows(flows)
    labels = [line for flow in flows if all(map(is_label, flow)) for line in flow]
    flows = [flow for flow in flows if not all(map(is_label, flow))]
    return join_broken_sentences(order_flows(flows)), labels


def join_broken_sentences(flows: list[Flow]) -> list[Flow]:
    """Append a flow that starts in mid-sentence to the nearest earlier one that ends in mid-sentence."""
    joined: list[Flow] = []
    for flow in flows:
        is_continuation = flow[0].text[0].islower() and sum(len(line.text) for line in flow) > 20
        earlier_flows = reversed(joined[-20:]) if is_continuation else ()
        if earlier := next((earlier for earlier in earlier_flows if continues_in_next_column(earlier, flow)), None):
            earlier += flow
        else:
            joined.append(flow)
    return joined
