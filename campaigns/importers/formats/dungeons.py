"""What the dungeon formats share: suggested answers, door geometry and connectivity."""

from collections import defaultdict

from campaigns.engine.dungeon.state import Point
from campaigns.engine.formatting import format_count
from campaigns.importers.result import Cell, ImportedArea, ImportResult
from campaigns.importers.suggestions import (
    QUESTION_PATTERNS,
    TRAP_PATTERN,
    filter_sentences,
    redact_sentence,
    split_plain_sentences,
)
from campaigns.importers.text import escape_markdown, join_unique

DIRECTION_STEPS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


def get_direction(step: Cell) -> str:
    dx, dy = step
    return ("east" if dx > 0 else "west") if dx else ("south" if dy > 0 else "north")


def compute_door_route(cell: Cell, step: Cell) -> tuple[Point, Point]:
    """Return the route straight through `cell` in the direction `step`."""
    (x, y), (dx, dy) = cell, step
    return (x + 0.5 - dx / 2, y + 0.5 - dy / 2), (x + 0.5 + dx / 2, y + 0.5 + dy / 2)


def find_trap_text(markdown: str) -> str:
    return escape_markdown(join_unique(filter_sentences(TRAP_PATTERN, split_plain_sentences(markdown))))


def fill_answers(area: ImportedArea) -> None:
    """Prepare the answers that the notes, hazard and inhabitants of `area` give."""
    sentences = split_plain_sentences(area.notes)
    sentences_by_question = {
        "hidden": filter_sentences(QUESTION_PATTERNS["hidden"], sentences),
        "danger": (area.inhabitants or area.hazard).split("\n"),
        "subtle": area.hazard.split("\n"),
        "magic": filter_sentences(QUESTION_PATTERNS["magic"], sentences),
    }
    for question_id, texts in sentences_by_question.items():
        if answer := area.answers.get(question_id) or join_unique(texts):
            area.answers[question_id] = join_unique(map(redact_sentence, answer.split("\n")))


def find_reachable_indexes(result: ImportResult, start_index: int) -> list[int]:
    """Return room indexes in breadth-first order from `start_index`."""
    neighbours = defaultdict(list)
    for exit_ in result.exits:
        if exit_.to_index is not None:
            neighbours[exit_.from_index].append(exit_.to_index)
            neighbours[exit_.to_index].append(exit_.from_index)
    order, visited = [start_index], {start_index}
    for index in order:
        for neighbour in neighbours[index]:
            if neighbour not in visited:
                visited.add(neighbour)
                order.append(neighbour)
    return order


def set_entrance(result: ImportResult, index: int) -> None:
    """Make the room at `index` the main entrance, and warn of the rooms that cannot be reached from it."""
    result.start_index = index
    result.rooms[index].is_entrance = True
    reachable = set(find_reachable_indexes(result, index))
    keys = [
        room.key or room.name
        for index, room in enumerate(result.rooms)
        if index not in reachable and not room.is_passage
    ]
    if keys and not result.exits:
        result.warnings.append("No exits were found between the rooms. Add them in prep or as you play.")
    elif keys:
        key_list = ", ".join(keys[:20]) + ("…" if len(keys) > 20 else "")
        result.warnings.append(f"No way was found from the entrance to {format_count(len(keys), 'room')}: {key_list}.")
