"""Campaigns in memory, for playing rules without a database."""

from itertools import product

import pytest
from msgspec.structs import replace

from campaigns.actions.journal import validate_play_changes
from campaigns.actions.registry import ACTIONS
from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import create_layer
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.dice import Dice
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import EventScope
from campaigns.engine.exploration.complications import get_complication_offers
from campaigns.engine.exploration.questions import get_question_offers
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.knowledge import SiteKnowledge
from campaigns.engine.party.checks import get_check
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.engine.state import Site
from campaigns.engine.unit_of_work import merge_rows
from campaigns.log.messages import LocationNames, render_event
from tests.support.dice import ScriptedDice

RULESET = load_default_ruleset()


def create_character(character_class="", name="Ada", **fields):
    """Return a character whose id is their name in lower case, with the tags of their class."""
    tags = RULESET.suggest_tags(character_class)
    return Character(id=name.lower(), name=name, party_id="party", character_class=character_class, tags=tags, **fields)


def create_trio(**fields):
    return [create_character(name=name, **fields) for name in ("Ada", "Bo", "Cy")]


def to_minutes(day, hour, minute=0):
    return ((day - 1) * 24 + hour) * 60 + minute


class Scenario:
    """A party and some rows. It is also the row source of its contexts."""

    def __init__(self, *rows, **party_fields):
        self.ruleset = RULESET
        self.rows = {
            row.id: row for row in (Party(id="party", name="The party", is_in_play=True, **party_fields), *rows)
        }
        self.entries = []

    def __getitem__(self, row_id):
        return self.rows[row_id]

    def find_rows(self, row_type, filters):
        return merge_rows([], [row for row in self.rows.values() if isinstance(row, row_type)], filters)

    def get_row(self, row_type, row_id):
        return self.rows.get(row_id)

    def get_knowledge(self, site_id):
        return SiteKnowledge().with_facts(
            fact
            for entry in self.entries
            if not entry.is_hidden
            for fact in entry.event.to_player_event().get_facts(
                EventScope(entry.site_id, entry.believed_area_id, entry.layer_id, False)
            )
            if fact.site_id == site_id
        )

    def add_rows(self, *rows):
        self.rows |= {row.id: row for row in rows}

    def update(self, row_id, **values):
        self.rows[row_id] = replace(self.rows[row_id], **values)
        return self

    def set_house_rules(self, **settings):
        self.ruleset = replace(self.ruleset, **settings)
        return self

    def create_context(self, random=None, typed=None, **options):
        return GameContext(
            self.ruleset, self, Dice(random or ScriptedDice(), typed), entry_count=len(self.entries), **options
        )

    def act(self, action_name, *arguments, faces=(), typed=None, override=False, real_dice=False, **keywords):
        """Run a rule with exactly these `faces`, and keep its result."""
        random = ScriptedDice()
        random.queue_faces(*faces)
        context = self.create_context(random, typed, override=override, uses_real_dice=real_dice)
        ACTIONS[action_name].rule(context, *arguments, **keywords)
        assert not random.faces, f"These faces were never rolled: {random.faces}"
        return self.commit(context)

    def commit(self, context):
        validate_play_changes(context.get_changes())
        self.add_rows(*context.get_created_rows(), *(row for _, row in context.get_updated_rows()))
        self.entries += context.new_entries
        self.last_entries = context.new_entries
        return self

    def get_violation(self, action_name, *arguments, **keywords):
        with pytest.raises(RuleViolation) as exception_info:
            self.act(action_name, *arguments, **keywords)
        return str(exception_info.value)

    @property
    def context(self):
        return self.create_context()

    @property
    def party(self):
        return self.context.party

    @property
    def turn(self):
        return self.party.turn

    @property
    def last_categories(self):
        return [entry.event.get_category() for entry in self.last_entries]

    def _render_log(self, pairs):
        messages = [render_event(event, LocationNames(entry.site_name, entry.location_name)) for entry, event in pairs]
        return [f"{message.title} | {message.detail}" for message in messages if message.title]

    @property
    def gm_log(self):
        return self._render_log((entry, entry.event) for entry in self.entries)

    @property
    def player_log(self):
        """The public messages, under the GM's location names."""
        return self._render_log((entry, entry.event.to_player_event()) for entry in self.entries if not entry.is_hidden)

    def get_character_values(self, field_name):
        return [getattr(character, field_name) for character in self.context.characters]

    def get_points(self, stat):
        return [character.get_points(stat) for character in self.context.characters]

    def roll(self, *faces):
        return self.act("explore.roll", faces=faces)

    def go_to(self, room_id, *faces):
        """Move on, waiving whatever is left of the turn."""
        return self.act("room.go", room_id, faces=faces, override=True)

    @property
    def remaining_counts(self):
        return self.turn.remaining_question_count, self.turn.remaining_complication_count

    @property
    def offered_questions(self):
        return [offer.id for offer in get_question_offers(self.context, self.turn) if not offer.disabled_reason]

    @property
    def offered_complications(self):
        return [offer.id for offer in get_complication_offers(self.context, self.turn) if not offer.disabled_reason]

    @property
    def check(self):
        return get_check(self.context)

    def set_pool(self, **points_by_character):
        self.act("check.fill_pool", 0)
        for character_id, points in points_by_character.items():
            self.act("check.adjust_contribution", character_id, points)
        return self

    def force_check(self, is_success, *later_faces):
        """Roll the open check with one extra die and a bonus that decides it."""
        self.set_pool().act("check.adjust", "extra_dice", 1).act("check.adjust", "bonus", 99 if is_success else -99)
        return self.act("check.roll", faces=(3, *later_faces))

    def explore_stage(self, is_success, table_face):
        return self.act("stage.explore", override=True).force_check(is_success, table_face)


def create_tomb_rows():
    """The hall, crypt and well lie in a row, and a secret chute joins the well to the hall."""
    rooms = [
        Room(
            id=name.lower(),
            name=name,
            site_id="tomb",
            level_id="level",
            outline=create_rectangle(8 * index, 0, 5, 3),
            is_entrance=not index,
        )
        for index, name in enumerate(("Hall", "Crypt", "Well"))
    ]
    return [
        Site(id="tomb", name="The Tomb"),
        Level(id="level", site_id="tomb"),
        *rooms,
        Exit(id="arch", site_id="tomb", from_room_id="hall", to_room_id="crypt"),
        Exit(id="stair", site_id="tomb", from_room_id="crypt", to_room_id="well"),
        Exit(id="chute", name="A chute", site_id="tomb", from_room_id="well", to_room_id="hall", is_secret=True),
    ]


def enter_tomb(*characters, **party_fields):
    """Return a party that is about to roll in the hall."""
    return Scenario(*(characters or [create_character()]), *create_tomb_rows(), **party_fields).act(
        "site.enter", "tomb"
    )


class RegionScenario(Scenario):
    """Nine by nine hexes whose ids are their labels. North of the start, 0505, is 0504; north-east is 0604."""

    def __init__(self, *characters, **party_fields):
        hexes = [
            Hex(id=HexCoordinate(column, row).label, site_id="moor", column=column, row=row, terrain="plains")
            for column, row in product(range(1, 10), repeat=2)
        ]
        moor = Site(id="moor", name="The Moor", kind="region", start_area_id="0505")
        super().__init__(*(characters or [create_character()]), moor, *hexes, *create_tomb_rows(), **party_fields)
        self.act("site.enter", "moor")

    def move(self, direction, *faces):
        return self.act("hex.move", direction, faces=faces or (6, 6), override=True)

    def get_lost(self):
        return self.act("turn.adjust", "complications", 1).act("complication.choose", "lost")

    def drift(self, intended_direction, direction):
        """Every other direction is impassable for this one move, so the drift has one choice."""
        neighbours = self.context.area.coordinate.get_neighbours(is_pointy=False)
        closed_ids = [
            coordinate.label for key, coordinate in neighbours.items() if key not in (intended_direction, direction)
        ]
        for hex_id in closed_ids:
            self.update(hex_id, impassable_override=True)
        self.get_lost().move(intended_direction, 1, 6, 6)
        for hex_id in closed_ids:
            self.update(hex_id, impassable_override=None)
        return self

    def answer(self, question_id, **keywords):
        return self.act("question.ask", question_id).act("question.answer", question_id, **keywords)

    @property
    def position(self):
        """The labels of the true hex and of the believed one."""
        return self.context.area.coordinate.label, self.context.believed_area.coordinate.label


def enter_pit(*characters, danger=1, **party_fields):
    """Return a party of three at the way into a delve of two layers."""
    return Scenario(
        *(characters or create_trio()),
        Site(id="pit", name="The Pit", kind="delve", quest="Find the bell."),
        replace(create_layer(RULESET, "pit", 1), id="layer1", danger=danger, guardian="A worm", reward="A bell"),
        replace(create_layer(RULESET, "pit", 2), id="layer2"),
        *(
            DelveLocation(id=role, name=role.capitalize(), site_id="pit", layer_id="layer1", role=role)
            for role in ("way_in", "respite", "way_down", "exit")
        ),
        **party_fields,
    ).act("site.enter", "pit")
