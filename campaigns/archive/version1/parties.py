"""Converts parties and characters, with their threads, positions, drifts and turns."""

from campaigns.archive.version1 import schema, turn_schema
from campaigns.archive.version1.sites import parse_hex_key
from campaigns.archive.version1.state import Conversion
from campaigns.archive.version1.text import escape_markdown
from campaigns.archive.version1.turns import TurnConverter
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.hexcrawl.state import Hex, Position
from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.party.state import Character, DriftState, Party, Pool
from campaigns.engine.state import Area, Site, Thread

COPIED_CHARACTER_FIELDS = (
    "name", "player", "tags", "sees_in_dark", "bonus", "level", "skills", "fort", "ref", "will", "fort_spent",
    "ref_spent", "will_spent", "rations", "valor", "madness", "sanity_damage", "status",
)  # fmt: skip


def convert_parties(conversion: Conversion, last_roll_areas: dict[str, str]) -> None:
    """`last_roll_areas` holds, by party key, the key of the area in which that party last rolled."""
    old_parties = conversion.source.party or [schema.Party(key="", name="The party")]
    parties = [
        conversion.add_row(
            Party(
                name=old.name,
                is_archived=old.archived,
                light=old.light,
                food=old.food,
                exhaustion=old.exhaustion,
                game_time_minutes=old.minutes,
                is_steadied=old.steadied,
                turn_start_number=old.turn_began,
            ),
            old.key,
        )
        for old in old_parties
    ]
    candidates = [party for party, old in zip(parties, old_parties, strict=True) if old.in_play]
    party_in_play = (candidates or parties)[0]
    party_in_play.is_in_play = True
    if len(candidates) != 1:
        conversion.repairs.append(f"{len(candidates)} parties were in play. Now “{party_in_play.name}” is.")
    for character in conversion.source.character:
        _convert_character(conversion, character, party_in_play)
    for party, old in zip(parties, old_parties, strict=True):
        _convert_members(conversion, old, party)
        has_position = _convert_position(conversion, old, party)
        _convert_drift(conversion, old, party)
        _convert_trail(conversion, old, party)
        for thread in old.threads:
            _convert_thread(conversion, thread, party)
        if has_position:
            has_left = isinstance(getattr(old.turn, "paused", old.turn), turn_schema.WayOut)
            area_id = conversion.get_id(Area, last_roll_areas.get(old.key, "")) if has_left else party.area_id
            _convert_turn(conversion, old, party, area_id)


def _convert_character(conversion: Conversion, old: schema.Character, party_in_play: Party) -> None:
    party = conversion.get_row(Party, old.party)
    if not party:
        conversion.repairs.append(f"The party of “{old.name}” was missing. They have joined “{party_in_play.name}”.")
    character = Character(
        **{name: getattr(old, name) for name in COPIED_CHARACTER_FIELDS},
        is_archived=old.archived,
        party_id=(party or party_in_play).id,
        character_class=old.calling,
    )
    conversion.add_row(character, old.key)


def _convert_members(conversion: Conversion, old: schema.Party, party: Party) -> None:
    party.explorer_id = conversion.resolve_reference(Character, old.explorer, old.name)
    for rank, key in enumerate(old.order, start=-len(old.order)):
        if (character := conversion.get_row(Character, key)) and character.party_id == party.id:
            character.marching_rank = rank
    for skill, (leader_key, points_by_key) in old.last_pools.items():
        points = {conversion.get_id(Character, key): count for key, count in points_by_key.items()}
        leader_id = conversion.get_id(Character, leader_key) or ""
        party.last_pools[skill] = Pool(leader_id, {row_id: count for row_id, count in points.items() if row_id})


def _convert_position(conversion: Conversion, old: schema.Party, party: Party) -> bool:
    """Return False if the position was invalid, in which case the party is left between places."""
    if not old.place:
        return True
    area, layer = conversion.get_row(Area, old.area), conversion.get_row(DelveLayer, old.layer)
    if isinstance(area, DelveLocation):
        layer = conversion.rows[area.layer_id]
    elif area:
        layer = None
    if not (anchor := area or layer):
        conversion.repairs.append(f"“{old.name}” stood in a place that was missing, and is now between places.")
        return False
    party.site_id = anchor.site_id
    party.area_id = conversion.resolve_reference(Area, old.area, old.name)
    party.layer_id = layer.id if layer else None
    party.entrance_hex_id = None if isinstance(area, Hex) else conversion.resolve_reference(Hex, old.outside, old.name)
    return True


def _get_or_create_believed_hex(conversion: Conversion, key: str, true_key: str) -> Hex | None:
    """A party could believe itself in a hex that had no row. That hex gets the terrain that they saw."""
    if hex_ := conversion.get_row(Hex, key):
        return hex_
    parsed_key, true_hex = parse_hex_key(key), conversion.get_row(Hex, true_key)
    if not parsed_key or not true_hex or conversion.get_id(Site, parsed_key[0]) != true_hex.site_id:
        return None
    column, row = parsed_key[1]
    return conversion.add_row(Hex(site_id=true_hex.site_id, column=column, row=row, terrain=true_hex.terrain), key)


def _convert_drift(conversion: Conversion, old: schema.Party, party: Party) -> None:
    if not old.astray:
        return
    believed_hex = _get_or_create_believed_hex(conversion, old.astray.believed, old.outside or old.area)
    if not believed_hex or not party.site_id:
        conversion.repairs.append(f"“{old.name}” was astray on a missing hex, and now knows where it is.")
        return
    party.believed_hex_id = believed_hex.id
    party.drift = DriftState(first_entry_number=old.astray.log_length + 1)
    party.drift.true_area_ids = [row_id for key in old.astray.walked if (row_id := conversion.get_id(Hex, key))]
    for key, sighting in old.astray.overlay.items():
        if (hex_ := _get_or_create_believed_hex(conversion, key, sighting.key)) and sighting.visited:
            party.drift.believed_area_ids.append(hex_.id)


def _convert_trail(conversion: Conversion, old: schema.Party, party: Party) -> None:
    last_hex = conversion.get_row(Hex, old.trail[-1][0]) if old.trail else None
    hex_ = conversion.get_row(Hex, old.outside) or conversion.get_row(Hex, old.area) or last_hex
    if not hex_:
        return
    steps = [(parse_hex_key(true_key), parse_hex_key(believed_key)) for true_key, believed_key in old.trail]
    trail = tuple(
        (true[1], believed[1])
        for true, believed in steps
        if true and believed and conversion.get_id(Site, true[0]) == hex_.site_id
    )
    conversion.add_row(Position(party_id=party.id, site_id=hex_.site_id, area_id=hex_.id, trail=trail))


def _convert_thread(conversion: Conversion, old: turn_schema.Chosen, party: Party) -> None:
    thread = Thread(
        name=old.name[:MAX_NAME_LENGTH],
        kind="complication",
        text=escape_markdown(old.text),
        notes=escape_markdown("\n".join(dict.fromkeys(filter(None, [old.in_mind, old.told])))),
        effect=old.effect,
        party_id=party.id,
        # A waiting Lost applies in one region. Version 1 did not store which, so it is the party's latest.
        site_id=_get_region_id(conversion, party) if old.effect == "lost" else None,
        location_name=old.where,
        is_held=old.held,
    )
    conversion.add_row(thread, old.key)


def _get_region_id(conversion: Conversion, party: Party) -> str | None:
    return next((row.site_id for row in conversion.list_rows(Position) if row.party_id == party.id), None)


def _convert_turn(conversion: Conversion, old: schema.Party, party: Party, area_id: str | None) -> None:
    converter = TurnConverter(conversion, area_id)
    try:
        party.turn = converter.convert_turn(old.turn)
    except LookupError as error:
        conversion.repairs.append(f"The turn of “{old.name}” referred to {error}. The turn is ended.")
    party.suggestions = {
        converter.complication_ids.get(slot, slot): escape_markdown(text) for slot, text in old.ideas.items()
    }
