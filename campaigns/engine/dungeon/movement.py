"""Moving in a dungeon: entering it, going from room to room, and leaving."""

from typing import Literal

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.layout import place_room, route_exit
from campaigns.engine.dungeon.routes import find_route, get_connections, get_rooms
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import QuestionsTraded, SafetyChanged
from campaigns.engine.events.travel import Arrival, Departure, ExitFound, RoomPeeked
from campaigns.engine.exploration.disclosure import get_site_name_to_publish, get_unpublished_texts
from campaigns.engine.exploration.explore import get_no_roll_reason, require_explorer, roll_for_area, start_explore_turn
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.exploration.visits import get_visited_area_ids, record_visit
from campaigns.engine.formatting import escape_markdown
from campaigns.engine.limits import Name
from campaigns.engine.registry import action
from campaigns.engine.state import Site
from campaigns.engine.turns import DepartureTurn


def require_room(context: GameContext) -> tuple[Site, Room]:
    site, area = context.require_position()
    if not isinstance(area, Room):
        raise RuleViolation("The party is not in a dungeon.")
    return site, area


def get_entrances(context: GameContext, site_id: str) -> list[Room]:
    """Return the rooms that are ways in: those marked as such, or else the first."""
    rooms = context.find(Room, site_id=site_id)
    return [room for room in rooms if room.is_entrance] or rooms[:1]


def _add_room(context: GameContext, site: Site, name: str = "", neighbour: Room | None = None) -> Room:
    levels = context.find(Level, site_id=site.id)
    level_id = neighbour.level_id if neighbour else (levels[0] if levels else context.add(Level(site_id=site.id))).id
    # Numbered by the rooms visited, because a count of all rooms would reveal how many are undiscovered.
    room = Room(
        site_id=site.id,
        level_id=level_id,
        name=name or f"Room {site.visited_room_count + 1}",
        is_entrance=not neighbour,
    )
    rooms, exits = context.find(Room, site_id=site.id), context.find(Exit, site_id=site.id)
    room = context.add(place_room(room, neighbour, rooms, exits))
    if neighbour:
        room_exit = Exit(site_id=site.id, from_room_id=neighbour.id, to_room_id=room.id)
        context.add(route_exit(room_exit, neighbour, room, [*rooms, room], exits))
    return room


def _move_party(
    context: GameContext, room: Room, passage_ids: list[str], manner: Literal["move", "through"]
) -> Arrival:
    """Put the party in `room`, and return the event for the caller to log."""
    context.party.site_id, context.party.area_id = room.site_id, room.id
    if not room.visit_number and not room.is_passage:
        site = context.get(Site, room.site_id)
        site = context.update(site, visited_room_count=site.visited_room_count + 1)
        room = context.update(room, visit_number=site.visited_room_count)
    texts = {} if room.is_private else get_unpublished_texts(context)
    return Arrival(
        manner=manner,
        is_return=record_visit(context, room),
        name=texts.get("name", ""),
        text=texts.get("description", "") if manner == "move" else "",
        site_name=get_site_name_to_publish(context),
        visit_number=room.visit_number,
        passage_ids=tuple(passage_ids),
    )


def _enter_room(context: GameContext, room: Room, passage_ids: list[str], *, is_at_entrance: bool = False) -> str:
    start_explore_turn(context, room, _move_party(context, room, passage_ids, "move"), is_at_entrance=is_at_entrance)
    # A breach is secret until the party sees the room.
    if not room.is_safe and context.get_knowledge(room.site_id).has("safe", room.id):
        context.log_public_event(SafetyChanged(is_safe=False))
    return f"the move to {context.get_area_label(room)}"


def enter_dungeon(context: GameContext, site: Site, room_id: str) -> None:
    """The party stands at the door of an entrance, and the roll waits for the GM."""
    entrances = get_entrances(context, site.id)
    room = get_rooms(context, site.id).get(room_id) or (entrances[0] if entrances else _add_room(context, site))
    _enter_room(context, room, [], is_at_entrance=True)


def _require_other_room(context: GameContext, room_id: str) -> tuple[Room, Room, list[Exit]]:
    """Return the party's room, the room with `room_id`, and the exits between the two."""
    (site, room), target = require_room(context), context.get(Room, room_id)
    if target.site_id != site.id or target.is_archived:
        raise RuleViolation(f"{context.get_area_label(target)} is not a room of {site.name}.")
    if target.id == room.id:
        raise RuleViolation(f"The party is already in {context.get_area_label(room)}.")
    return room, target, [room_exit for room_exit, other in get_connections(context, room) if other == target]


@action("room.walk")
def walk_to_room(context: GameContext, room_id: str) -> str:
    """Head for a room, crossing passages and safe rooms, and stop at the first room that needs a roll."""
    room, target, exits = _require_other_room(context, room_id)
    if any(room_exit.is_usable for room_exit in exits):
        return go_to_room(context, room_id)
    route = find_route(context, room, lambda candidate: candidate.id == target.id)
    if not route:
        reason = f"No way that the party knows of leads to {context.get_area_label(target)}."
        context.require_override(reason, "Go there anyway")
        return go_to_room(context, room_id)
    end_turn(context)
    destination = next((candidate for candidate in route if not get_no_roll_reason(candidate)), route[-1])
    passage_ids = []
    for crossed_room in route[: route.index(destination)]:
        if crossed_room.is_passage:
            record_visit(context, crossed_room)
            passage_ids.append(crossed_room.id)
        else:
            context.party.game_time_minutes += context.procedure.minutes
            context.log_public_event(_move_party(context, crossed_room, passage_ids, "through"))
            passage_ids = []
    return _enter_room(context, destination, passage_ids)


@action("room.go")
def go_to_room(context: GameContext, room_id: str) -> str:
    """Move straight to any room of this dungeon. Taking a secret exit reveals it."""
    _, target, exits = _require_other_room(context, room_id)
    end_turn(context)
    if exits and not any(room_exit.is_usable for room_exit in exits):
        reveal_exit(context, exits[0].id)
    return _enter_room(context, target, [])


@action("room.create")
def create_room(context: GameContext, name: Name = "") -> str:
    site, room = require_room(context)
    end_turn(context)
    return _enter_room(context, _add_room(context, site, name, room), [])


@action("room.peek")
def peek_into_room(context: GameContext, room_id: str) -> str:
    """Put an adjacent room's floor plan on the players' map, with no roll and no time."""
    _, target, exits = _require_other_room(context, room_id)
    knowledge = context.get_knowledge(target.site_id)
    if not any(room_exit.is_usable for room_exit in exits):
        raise RuleViolation("The party can peek only through an exit of this room that it knows.")
    if knowledge.has("visited", target.id) or knowledge.has("peeked", target.id):
        raise RuleViolation("That room is already on the players' map.")
    context.log_public_event(RoomPeeked(area_id=target.id))
    return f"the peek into {context.get_area_label(target)}"


@action("exit.reveal")
def reveal_exit(context: GameContext, exit_id: str) -> str:
    (site, room), room_exit = require_room(context), context.get(Exit, exit_id)
    knowledge = context.get_knowledge(site.id)
    is_known = not room_exit.is_secret or (room_exit.is_found and knowledge.has("found", room_exit.id))
    if is_known or room.id not in (room_exit.from_room_id, room_exit.to_room_id):
        raise RuleViolation("There is no such secret exit here.")
    context.update(room_exit, is_found=True)
    is_described = not room.is_private or knowledge.has("description", room.id)
    context.log_public_event(
        ExitFound(exit_id=room_exit.id, text=escape_markdown(room_exit.name) if is_described else "")
    )
    return "revealing the secret exit"


def find_route_out(context: GameContext) -> list[Room] | None:
    """Return the rooms to cross on the best known way out, or None if the party knows of none."""
    site, room = require_room(context)
    if room.is_entrance:
        return []
    visited_ids = get_visited_area_ids(context, site.id)
    visited_rooms = [candidate for candidate in context.find(Room, site_id=site.id) if candidate.id in visited_ids]
    # With no visited room marked as an entrance, the party came in by the first that it visited.
    first_rooms = sorted(visited_rooms, key=lambda candidate: candidate.visit_number)[:1]
    goal_ids = {goal.id for goal in [candidate for candidate in visited_rooms if candidate.is_entrance] or first_rooms}
    return find_route(context, room, lambda candidate: candidate.id in goal_ids, visited_ids)


def leave_dungeon(context: GameContext, should_roll: bool) -> None:
    """Cross every room on the way out at once.

    The party does not stop to ask, so each roll trades what it can. The remaining complications are chosen together.
    """
    route = find_route_out(context)
    if should_roll and route is None:
        raise RuleViolation("No known way leads out from here. Walk on, or leave with the rolls waived.")
    end_turn(context)
    roll_count = sum(not get_no_roll_reason(room) for room in route or ())
    turn = DepartureTurn(procedure_id=context.procedure_id, roll_count=roll_count if should_roll else 0)
    context.log_public_event(Departure(roll_count=roll_count, is_waived=bool(roll_count) and not should_roll))
    for room in route or ():
        context.party.area_id = room.id
        context.party.game_time_minutes += 0 if room.is_passage else context.procedure.minutes
        if should_roll and not get_no_roll_reason(room):
            explorer, result = require_explorer(context), roll_for_area(context, room)
            if trade_count := min(result.question_count, result.complication_count):
                context.log_public_event(QuestionsTraded(count=trade_count))
            turn.explorer_id, turn.tags = explorer.id, list(explorer.tags)
            turn.complication_area_ids += [room.id] * (result.complication_count - trade_count)
    turn.complication_count = len(turn.complication_area_ids)
    context.party.turn = turn
