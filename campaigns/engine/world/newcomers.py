"""Who can come into a site from outside: the rows of its encounter tables, or the built-in newcomers."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec.structs import replace

from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Area, RandomTable
from campaigns.engine.world.quoting import quote_creature
from campaigns.engine.world.state import Creature
from campaigns.engine.world.topology import Topology

MAX_ROW_COUNT = 100  # read from each table


@cache
def load_newcomers() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("newcomers.toml").read_text(encoding="utf-8"))


def create_newcomer(site_id: str, name: str, text: str) -> Creature:
    """Return a creature that quotes `text`, or without `text` the built-in newcomer `name`."""
    if creature := quote_creature(site_id, text):
        return replace(creature, notes=text)
    return Creature(site_id=site_id, name=name, **load_newcomers().get(name, {}))


def list_newcomers(topology: Topology, area: Area) -> dict[str, str]:
    """Return the `text` of each possible newcomer by name. None has been in the site before, so the dead stay dead."""
    context, texts, newcomers = topology.context, [], {}
    terrain = area.terrain if isinstance(area, Hex) else ""
    layer_id = area.layer_id if isinstance(area, DelveLocation) else None
    for table in context.find(RandomTable, purpose=("encounter",), site_id=(None, area.site_id)):
        # A generated dungeon's table lists the creatures that are already in it.
        if isinstance(area, Room) and table.site_id and table.origins.get("name") == "generator":
            newcomers = dict.fromkeys(load_newcomers(), "")
        elif table.terrain in ("", terrain) and table.layer_id in (None, layer_id):
            texts += [row.text for row in table.rows[:MAX_ROW_COUNT]]
    if layer_id:
        for outcome_id, entries in context.get(DelveLayer, layer_id).prepared_entries.items():
            outcome = context.ruleset.outcomes.get(outcome_id)
            texts += entries if outcome and outcome.kind == "encounter" and not outcome.horror else ()
    newcomers |= {creature.name: text for text in texts if (creature := quote_creature(area.site_id, text))}
    known_names = {creature.name.casefold() for creature in topology.facts.creatures.values()}
    return {name: text for name, text in newcomers.items() if name.casefold() not in known_names}
