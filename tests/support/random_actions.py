"""A seeded GM who plays every registered action. Arguments come from signatures, so a new action joins by itself."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import Annotated, Literal, get_args, get_origin

from msgspec import Meta
from msgspec.structs import replace

from campaigns.actions.editing import edit_campaign
from campaigns.actions.parameters import get_parameters
from campaigns.actions.registry import ACTIONS, CONTROLS, HISTORY_ACTIONS
from campaigns.engine.delve.state import DelveLocation
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.random_tables import get_text_slots
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.images.state import Handout, ImageSource
from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import RandomTable, Site, TableRow, Thread
from campaigns.engine.world.changes import get_proposals
from tests.support.world import create_kennel_rows

ALL_ACTION_NAMES = (*ACTIONS, *CONTROLS, *HISTORY_ACTIONS)
DIRECTIONS = ("north", "north-east", "south-east", "south", "south-west", "north-west")
# These abandon the turn or the site, so a uniform choice would seldom reach the later steps of either.
DISRUPTIVE_ACTION_NAMES = {"site.leave", "site.enter", "site.create", "party.switch", "party.downtime"}
DISRUPTIVE_ACTION_NAMES |= {"character.fall", "character.set_status", "check.close"}
ROW_TYPES_BY_PARAMETER = {"site_id": Site, "party_id": Party, "table_id": RandomTable, "thread_id": Thread}
ROW_TYPES_BY_PARAMETER |= {"handout_id": Handout}
SITE_ROW_TYPES_BY_PARAMETER = {"room_id": Room, "exit_id": Exit, "hex_id": Hex, "location_id": DelveLocation}


def get_action_parameters(action_name):
    if action_name in HISTORY_ACTIONS:
        return []
    return get_parameters(ACTIONS[action_name].rule if action_name in ACTIONS else CONTROLS[action_name])


def get_reference_values(context, name):
    """Return the values for a parameter that names a row or a rule, or None for any other parameter."""
    ruleset, turn = context.ruleset, context.party.turn
    if name in ROW_TYPES_BY_PARAMETER:
        return [row.id for row in context.find(ROW_TYPES_BY_PARAMETER[name])]
    if name in SITE_ROW_TYPES_BY_PARAMETER:
        site_id = context.party.site_id
        return [row.id for row in context.find(SITE_ROW_TYPES_BY_PARAMETER[name], site_id=site_id)] if site_id else []
    match name:
        case "character_id" | "giver_id" | "recipient_id":
            return [character.id for character in context.characters]
        case "applied_id":
            return [row.id for row in (*getattr(turn, "complications", ()), *context.find(Thread, is_resolved=False))]
        case "proposal_id":
            return [proposal.id for proposal in get_proposals(context, context.site)]
        case "slot_id":
            return list(get_text_slots(context))
        case "question_id":
            waiting_ids = [asked.question_id for asked in getattr(turn, "questions", ()) if not asked.is_answered]
            return waiting_ids or list(context.procedure.questions)
    return {
        "complication_id": list(context.procedure.complications),
        "skill": list(ruleset.skills),
        "difficulty": [*ruleset.difficulties, "foes"],
        "horror_id": list(ruleset.sanity),
        "direction": DIRECTIONS,
        "delta": (1, 1, -1),
        "creature_number": (0, 1),
    }.get(name)


class RandomGm:
    """`action_counts` may be shared between instances, which steers each to the actions that are still rare."""

    def __init__(self, game, seed, action_counts=None, excluded_names=(), text_prefix="Text"):
        self.game, self.random, self.text_prefix = game, Random(seed), text_prefix
        self.action_counts = Counter() if action_counts is None else action_counts
        self.action_names = [name for name in ALL_ACTION_NAMES if name not in excluded_names]

    def create_value(self, context, parameter):
        annotation = parameter.annotation
        if (values := get_reference_values(context, parameter.name)) is not None:
            return self.random.choice(values) if values else ""
        if get_origin(annotation) is Literal:
            return self.random.choice(get_args(annotation))
        if bool in (annotation, *get_args(annotation)):
            return self.random.random() < 0.4
        if get_origin(annotation) is Annotated and get_args(annotation)[0] is str:
            return f"{self.text_prefix} x{self.random.randrange(10**8):08}x"
        if parameter.name.endswith("_id"):
            raise NotImplementedError(f"Add the values of parameter {parameter.name!r} to get_reference_values.")
        limits = next((item for item in get_args(annotation) if isinstance(item, Meta)), Meta())
        return self.random.randint(max(limits.ge or 0, 0), min(limits.le or 5, 100))

    def create_parameters(self, context, action_name):
        parameters = {
            parameter.name: self.create_value(context, parameter)
            for parameter in get_action_parameters(action_name)
            if get_origin(parameter.annotation) is not dict
            and (parameter.default is parameter.empty or self.random.random() < 0.7)
        }
        return parameters | ({"override": 1} if self.random.random() < 0.3 else {})

    def compute_priority(self, action_name):
        count = self.action_counts[action_name] + 6 * (action_name in DISRUPTIVE_ACTION_NAMES)
        return self.random.expovariate(1) * (1 + count) ** 2

    def play_action(self):
        """Run one action that the rules accept, and return its name and parameters."""
        context = self.game.context
        for action_name in sorted(self.action_names, key=self.compute_priority):
            parameters = self.create_parameters(context, action_name)
            with suppress(RuleViolation):
                self.game.act(action_name, **parameters)
                self.action_counts[action_name] += 1
                return action_name, parameters
        raise AssertionError("The rules rejected every action.")

    def play_actions(self, action_count):
        """Yield the name and parameters of each action after it has run."""
        for _ in range(action_count):
            yield self.play_action()
            # A screen that stayed blanked would hide the rest of the run from the test.
            may_unblank = "screen.toggle_blanking" in self.action_names
            if may_unblank and self.game.campaign.is_blanked and self.random.random() < 0.5:
                self.game.act("screen.toggle_blanking")
                yield "screen.toggle_blanking", {}


def enter_site(game, kind):
    """Move the party from anywhere to the start of the first site of `kind`, yielding each action."""
    site_id = game.context.find(Site, kind=kind)[0].id
    while (current_site_id := game.party.site_id) != site_id:
        action_name = "site.leave" if current_site_id else "site.enter"
        parameters = {"flee": True, "override": 1} if current_site_id else {"site_id": site_id, "override": 1}
        game.act(action_name, **parameters)
        yield action_name, parameters


def add_variants(campaign):
    """Add what every action needs and the sample lacks: a second party, hunger, secrets, creatures and house rules."""
    with edit_campaign(campaign) as context:
        for row in (*context.find(Site), *context.find(Room)):
            context.update(row, is_private=True)
        rows = tuple(TableRow(number, number, f"Omen {number} of six") for number in range(1, 7))
        context.add(RandomTable(name="Omens", rows=rows, is_drawn_once=True))
        context.add(RandomTable(name="Prowlers", rows=rows, purpose="encounter"))
        for row in create_kennel_rows():
            context.add(row)
        context.add(Handout(name="A torn chart", source=ImageSource("0" * 64, 40, 30)))
        context.characters[1].rations = 0
        ruleset = campaign.ruleset
        rivals = context.add(Party(name="The rivals"))
        context.add(Character(party_id=rivals.id, name="Rival", tags=list(ruleset.tags), bonus=1))
        campaign.ruleset = replace(ruleset, explorer_bonus=True)
