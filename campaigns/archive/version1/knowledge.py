"""Derives what the players know from the flags that version 1 kept on its rows."""

from collections.abc import Iterator

from msgspec.structs import asdict, replace

from campaigns.archive.version1 import schema
from campaigns.archive.version1.log import LogSummary
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.events.base import KnowledgeChanged
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.knowledge import Attribute, Fact
from campaigns.engine.party.state import Party
from campaigns.engine.state import Area, Site

type Values = dict[Attribute, str]


class KnowledgeBuilder:
    def __init__(self, conversion: Conversion, summary: LogSummary) -> None:
        self.conversion = conversion
        self.summary = summary
        self.reached_keys = {key for _, key in summary.visit_times} | {party.area for party in conversion.source.party}
        self.areas = {area.key: area for area in conversion.source.area}

    def create_event(self, party_in_play: Party) -> KnowledgeChanged:
        """Return what is known apart from drifts. A hex that was crossed astray stays as it was mapped before."""
        source, conversion = self.conversion.source, self.conversion
        marks = {key: marks for party in source.party if party.astray for key, marks in party.astray.walked.items()}
        facts = []
        for area in source.area:
            if row := conversion.get_row(Area, area.key):
                mapped_area = replace(area, **asdict(marks[area.key])) if area.key in marks else area
                facts += _create_facts(row.site_id, row.id, self._get_area_values(mapped_area, row))
        for layer in source.delve_layer:
            if layer.entered and (layer_row := conversion.get_row(DelveLayer, layer.key)):
                values: Values = {"visited": "", "name": layer.name, "danger": str(layer.danger)}
                values["description"] = layer_row.description
                if layer.overcome:
                    values["overcome"] = ""
                facts += _create_facts(layer_row.site_id, layer_row.id, values)
        facts += self._iterate_exit_facts()
        visited_site_ids = {fact.site_id for fact in facts if fact.attribute == "visited"} | {party_in_play.site_id}
        for place in source.place:
            if (site := conversion.get_row(Site, place.key)) and site.id in visited_site_ids:
                facts += _create_facts(site.id, site.id, _get_site_values(place, site))
        return KnowledgeChanged(facts=tuple(facts))

    def create_drift_event(self, astray: schema.Astray) -> KnowledgeChanged:
        """Return what a party has mapped while astray, and where that belongs once it finds its bearings."""
        facts, relocated_facts = [], []
        for key, sighting in astray.overlay.items():
            believed_hex, true_hex = self.conversion.get_row(Hex, key), self.conversion.get_row(Hex, sighting.key)
            if not believed_hex or not true_hex or sighting.key not in self.areas:
                continue
            if sighting.visited:
                values = self._get_area_values(replace(self.areas[sighting.key], visited=True, seen=True), true_hex)
                facts += _create_facts(believed_hex.site_id, believed_hex.id, values)
            elif key not in self.areas or not self.areas[key].seen:
                terrain = self._get_public_terrain(self.areas[sighting.key])
                facts.append(Fact(believed_hex.site_id, believed_hex.id, "terrain", terrain))
        for key in astray.walked:
            if key in self.areas and (true_hex := self.conversion.get_row(Hex, key)):
                values = self._get_area_values(replace(self.areas[key], visited=True, seen=True), true_hex)
                relocated_facts += _create_facts(true_hex.site_id, true_hex.id, values)
        return KnowledgeChanged(facts=tuple(facts), relocated_facts=tuple(relocated_facts))

    def _get_area_values(self, area: schema.Area, row: Area) -> Values:
        is_visited = area.seen if isinstance(row, DelveLocation) else area.visited
        if not (area.visited if isinstance(row, Room) else area.seen):
            return {}
        values: Values = {}
        if area.name and (area.named or (is_visited and not area.private) or isinstance(row, DelveLocation)):
            values["name"] = area.name
        if isinstance(row, Hex):
            values["terrain"] = self._get_public_terrain(area)
        if isinstance(row, DelveLocation):
            values["role"] = area.role
            # A location could be known from afar, and its description was shown only on arrival.
            is_visited = area.key in self.reached_keys
        if not is_visited:
            return values
        values["visited"] = str(area.visit_number or "") if isinstance(row, Room) else ""
        if row.description and (area.described or not area.private):
            values["description"] = row.description
        if area.safe:
            values["safe"] = escape_markdown(
                self.summary.corrected_safety_notes.get((area.key, area.safe_how), area.safe_how)
            )
        if area.sheltered:
            values["shelter"] = ""
        if area.entrance_known:
            values["entrance"] = ""
        return values

    def _get_public_terrain(self, area: schema.Area) -> str:
        """A terrain that the ruleset lacks is a word from an imported file, and as secret as its other text."""
        is_public = area.terrain in self.conversion.ruleset.terrains or area.described or not area.private
        return area.terrain if is_public else ""

    def _iterate_exit_facts(self) -> Iterator[Fact]:
        for old_exit in self.conversion.source.exit:
            if old_exit.secret and old_exit.revealed and (exit_ := self.conversion.get_row(Exit, old_exit.key)):
                rooms = (self.areas[old_exit.a], self.areas[old_exit.b])
                is_name_public = any(room.visited and (room.described or not room.private) for room in rooms)
                yield Fact(exit_.site_id, exit_.id, "found", escape_markdown(exit_.name) if is_name_public else "")


def _get_site_values(place: schema.Place, site: Site) -> Values:
    values: Values = {}
    if place.named or not place.private:
        values["name"] = site.name
    if site.kind == "delve" and site.quest:
        values["quest"] = site.quest
        if site.is_quest_done:
            values["quest_done"] = ""
    return values


def _create_facts(site_id: str, subject_id: str, values: Values) -> list[Fact]:
    return [Fact(site_id, subject_id, attribute, value) for attribute, value in values.items()]
