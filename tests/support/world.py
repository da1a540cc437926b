"""Sites for tests and benchmarks of the living world."""

from functools import cache

from msgspec.structs import replace

from campaigns import models
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.state import Site
from campaigns.engine.world.changes import get_proposals
from campaigns.engine.world.facts import SiteFacts, load_area_facts
from campaigns.engine.world.marks import list_closed_exits
from campaigns.engine.world.state import Creature, Hazard
from campaigns.generation.library import load_themes
from campaigns.generation.sites import generate_site
from campaigns.generation.story import SiteOptions
from tests.support.scenarios import RULESET, Scenario, create_character

get_library = cache(load_themes)


def create_kennel_rows():
    """A yard with a hazard and a locked shed. Rats live in the run beside it, and eight hounds in the den beyond."""
    site = Site(name="The Kennels")
    level = Level(site_id=site.id)
    yard, run, den, shed = rooms = [
        Room(name=name, site_id=site.id, level_id=level.id, outline=create_rectangle(x, 0, 5, 3), is_entrance=not x)
        for name, x in (("Yard", 0), ("Run", 8), ("Den", 16), ("Shed", -8))
    ]
    return [
        site,
        level,
        *rooms,
        Exit(site_id=site.id, from_room_id=yard.id, to_room_id=run.id, route=((5, 1.5), (8, 1.5))),
        Exit(site_id=site.id, from_room_id=run.id, to_room_id=den.id, route=((13, 1.5), (16, 1.5))),
        Exit(site_id=site.id, from_room_id=yard.id, to_room_id=shed.id, route=((0, 1.5), (-3, 1.5)), kind="locked"),
        Creature(site_id=site.id, area_id=run.id, name="rat", count=3, desire="the party’s food"),
        Creature(site_id=site.id, area_id=den.id, name="hound", count=8, sign="grey hair on the door frame"),
        Hazard(site_id=site.id, area_id=yard.id, name="Wolf trap", effect="A wolf trap snaps shut."),
    ]


def generate_world_actions(game):
    """A script for `play_script`, played in the kennels."""
    locked_exit = models.Exit.objects.filter(kind="locked", campaign=game.campaign).latest("pk")
    downtime = {"days": 999, "light": 6, "food": 6, "override": 1}
    yield "site.leave", {"override": 1}
    yield "site.enter", {"site_id": locked_exit.site_id, "override": 1}
    yield "explore.roll", {"dice": {"explore": "3 4"}}
    yield "complication.choose", {"complication_id": "encounter"}
    yield "encounter.admit", {"applied_id": game.turn.complications[0].id}
    yield "creature.meet", {}
    yield "creature.mark", {"outcome": "killed"}
    yield "area.loot", {}
    yield "hazard.disarm", {}
    yield "exit.unlock", {"exit_id": locked_exit.pk}
    yield "thread.open", {"name": "The huntsman returns", "due_day": 9}
    yield "party.downtime", downtime
    yield "proposal.drop", {}
    yield "party.downtime", downtime
    yield "proposal.accept", {}


class WorldScenario(Scenario):
    """A generated site that the party has just entered."""

    def __init__(self, seed, size=20, kind="dungeon"):
        generated = generate_site(SiteOptions(kind, seed, size, "", 1), get_library(), RULESET)
        super().__init__(create_character(), *generated.rows)
        self.site = generated.site
        self.act("site.enter", self.site.id)

    @property
    def proposals(self):
        return get_proposals(self.context, self.site)

    def find(self, row_type, **filters):
        return self.context.find(row_type, **filters)

    def clear_nearest_half(self):
        """Visit the half of the rooms nearest the entrance, kill their occupants and leave. Return their ids."""
        facts, entrance_id = SiteFacts(self.context, self.site.id), self.party.area_id
        room_ids = [entrance_id, *(path.room_id for path in facts.iterate_paths(entrance_id))]
        room_ids = [room_id for room_id in room_ids if not facts.rooms[room_id].is_passage]
        room_ids = room_ids[: sum(not room.is_passage for room in facts.rooms.values()) // 2]
        for room_id in room_ids:
            if room_id != entrance_id:
                self.go_to(room_id, 6, 6)
            area_facts = load_area_facts(self.context, self[room_id])
            if area_facts.occupants:
                self.act("creature.mark", "killed")
            if area_facts.hazards:
                self.act("hazard.disarm")
            for room_exit in list_closed_exits(area_facts):
                self.act("exit.unlock", room_exit.id)
        self.act("site.leave", override=True)
        return room_ids

    def return_after(self, minutes):
        if self.party.site_id:
            self.act("site.leave", flee=True, override=True)
        self.update("party", game_time_minutes=self.party.game_time_minutes + minutes)
        return self.act("site.enter", self.site.id, override=True)

    def accept_all(self):
        return self.act("proposal.accept") if any(not row.is_breach for row in self.proposals) else self

    def export_rows(self, party_id, excluded_types):
        """Return the rows for a stored campaign, whose party has the id `party_id`."""
        rows = [row for row in self.rows.values() if not isinstance(row, excluded_types)]
        return [replace(row, party_id=party_id) if getattr(row, "party_id", None) else row for row in rows]
