"""Renders generated rows without a database."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from campaigns.engine.clock import START_TIME_MINUTES
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.rows import FrozenRow
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Area, Site, Thread
from campaigns.engine.world.answers import render_answer
from campaigns.engine.world.descriptions import render_description, render_hazard, render_inhabitants, render_notes
from campaigns.engine.world.facts import AreaFacts, SiteFacts
from campaigns.generation.story import GeneratedSite


class RowIndex:
    """A `RowLookup` over rows in memory. Each combination of filters is indexed on first use."""

    def __init__(self, rows: Iterable[FrozenRow]) -> None:
        self.rows: dict[str, Any] = {row.id: row for row in rows}
        self.indexes: dict[tuple[type, tuple[str, ...]], defaultdict[tuple[Any, ...], list[Any]]] = {}

    def find[R: FrozenRow](self, row_type: type[R], /, **filters: Any) -> Sequence[R]:
        key = (row_type, tuple(filters))
        if key not in self.indexes:
            self.indexes[key] = defaultdict(list)
            for row in self.rows.values():
                if isinstance(row, row_type):
                    self.indexes[key][tuple(getattr(row, name) for name in filters)].append(row)
        return self.indexes[key][tuple(filters.values())]

    def get[R: FrozenRow](self, row_type: type[R], row_id: str, /) -> R:
        row: R = self.rows[row_id]
        return row


def list_question_ids(ruleset: Ruleset, area: Area) -> list[str]:
    """Return the questions that can be asked in `area`, including the free ones."""
    procedure_id = "hex" if isinstance(area, Hex) else "dungeon"
    effects = [tag.effects.get(procedure_id) for tag in ruleset.tags.values()]
    free_ids = [effect.free_question for effect in effects if effect and effect.free_question]
    return list(dict.fromkeys([*ruleset.procedures[procedure_id].questions, *free_ids]))


def render_area[A: Area](site: SiteFacts, area: A, ruleset: Ruleset, game_time_minutes: int = START_TIME_MINUTES) -> A:
    """Return `area` with its rendered text in its own fields."""
    facts = AreaFacts(site, area)
    answers = {
        question_id: render_answer(facts, question_id, game_time_minutes)
        for question_id in list_question_ids(ruleset, area)
    }
    return replace(
        area,
        description=render_description(facts),
        notes=render_notes(facts),
        hazard=render_hazard(facts),
        inhabitants=render_inhabitants(facts),
        answers={question_id: answer for question_id, answer in answers.items() if answer},
    )


def render_rows(site_id: str, rows: Sequence[FrozenRow], ruleset: Ruleset) -> list[FrozenRow]:
    site = SiteFacts(RowIndex(rows), site_id)
    return [render_area(site, row, ruleset) if isinstance(row, Area) else row for row in rows]


def describe_generated_site(generated: GeneratedSite) -> dict[str, Any]:
    """Return the keys that a generated site's dump has in addition to, or in place of, an imported one's."""
    site, history, rows = generated.site, generated.history, RowIndex(generated.other_rows)
    hex_keys = {hex_.id: hex_.coordinate.label for hex_ in rows.find(Hex)}
    entrance_keys = {hex_.entrance_site_id: hex_keys[hex_.id] for hex_ in rows.find(Hex)}
    layer_fields = ("name", "description", "notes", "danger", "guardian", "reward", "prepared_entries")
    return {
        "seed": history.seed,
        "theme": history.theme,
        "notes": site.notes,
        "quest": site.quest,
        "layers": [{name: getattr(layer, name) for name in layer_fields} for layer in rows.find(DelveLayer)],
        "sites": [
            {"name": row.name, "kind": row.kind, "hex": entrance_keys[row.id], "notes": row.notes}
            for row in rows.find(Site)
        ],
        "rumours": [{"text": thread.text, "hex": hex_keys[thread.area_id or ""]} for thread in rows.find(Thread)],
    }
