"""Light, Food and Exhaustion over a session, with one horizontal step for each turn."""

from msgspec import Struct

from campaigns.engine.events.base import HEADING_CATEGORIES
from campaigns.engine.formatting import format_count
from campaigns.log.audience import LoadedEntry
from campaigns.log.recap.topics import is_rest

SUPPLY_NAMES = ("light", "food", "exhaustion")
WIDTH, HEIGHT = 300, 24


class Series(Struct, frozen=True):
    name: str
    path: str
    first: int
    last: int
    minimum: int
    maximum: int

    @property
    def description(self) -> str:
        if self.minimum == self.maximum:
            return f"{self.name.title()} stayed at {self.first}"
        parts = [f"{self.name.title()} went from {self.first} to {self.last}"]
        if self.minimum < min(self.first, self.last):
            parts.append(f"as low as {self.minimum}")
        if self.maximum > max(self.first, self.last):
            parts.append(f"as high as {self.maximum}")
        return ", ".join(parts)


class Chart(Struct, frozen=True):
    party_name: str
    series: list[Series]
    rest_positions: list[int]

    @property
    def description(self) -> str:
        sentences = [*(series.description for series in self.series), format_count(len(self.rest_positions), "rest")]
        return f"{'. '.join(sentences)}."


class ChartBuilder:
    """Takes one party's entries in order, and keeps only the changes."""

    def __init__(self) -> None:
        self.turn_index = 0
        self.changes: list[tuple[float, tuple[int, int, int]]] = []
        self.rest_indexes: list[int] = []

    def add_entry(self, entry: LoadedEntry) -> None:
        is_heading = entry.view.category in HEADING_CATEGORIES
        self.turn_index += is_heading and bool(self.changes)
        if is_rest(entry.event):
            self.rest_indexes.append(self.turn_index)
        if not self.changes or self.changes[-1][1] != entry.supplies:
            self.changes.append((self.turn_index + (0 if is_heading else 0.5), entry.supplies))

    def build_chart(self, party_name: str) -> Chart:
        x_scale, series = WIDTH / (self.turn_index + 1), []
        for index, name in enumerate(SUPPLY_NAMES):
            values = [supplies[index] for _, supplies in self.changes]
            y_scale = HEIGHT / max(*values, 3)
            path = f"M0 {HEIGHT - round(values[0] * y_scale)}"
            for (position, _), previous_value, value in zip(self.changes[1:], values, values[1:], strict=False):
                if value != previous_value:
                    path += f"H{round(position * x_scale)}V{HEIGHT - round(value * y_scale)}"
            series.append(Series(name, f"{path}H{WIDTH}", values[0], values[-1], min(values), max(values)))
        return Chart(party_name, series, [round(index * x_scale) for index in self.rest_indexes])
