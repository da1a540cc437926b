"""Merges a revised file into a site. Text that the GM wrote, the map and everything that happened in play stay."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.layout import lay_out_dungeon
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.formatting import format_count
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.rows import PrepRow, Row
from campaigns.engine.state import RandomTable, Site
from campaigns.importers.rows import TEXT_FIELDS, filter_rows


def match_rows[R: PrepRow](
    old_rows: Sequence[R], new_rows: Sequence[R], *identity_functions: Callable[[R], Hashable]
) -> dict[str, R]:
    """Return old rows by new id. Each function pairs rows that the earlier ones left; a false value pairs none."""
    matches: dict[str, R] = {}
    for get_identity in identity_functions:
        matched_ids = {row.id for row in matches.values()}
        candidates: dict[Hashable, list[R]] = {}
        for row in sorted(old_rows, key=lambda row: row.is_archived):
            if row.id not in matched_ids and (identity := get_identity(row)):
                candidates.setdefault(identity, []).append(row)
        for row in new_rows:
            if row.id not in matches and (rows := candidates.get(get_identity(row))):
                matches[row.id] = rows.pop(0)
    return matches


class SiteUpdate:
    def __init__(self, context: GameContext, site: Site) -> None:
        self.context, self.site = context, site
        self.counts: Counter[str] = Counter()

    def apply_rows(self, rows: Sequence[Row]) -> str:
        """Merge `rows`, which `build_rows` made for a new site. Return a summary for the GM."""
        self.merge_text(self.site, filter_rows(rows, Site)[0])
        self.merge_dungeon(rows)
        self.merge_rows(Hex, rows, lambda hex_: hex_.coordinate)
        self.merge_rows(RandomTable, rows, lambda table: table.name, lambda table: table.rows)
        counts = self.counts
        sentences = {
            "spared": f"Kept {format_count(counts['spared'], 'text')} that you wrote.",
            "absent": f"Kept {counts['absent']} that the file does not have.",
            "deleted": f"Left out {counts['deleted']} that you had deleted.",
        }
        summary = f"Updated “{self.site.name}”: {counts['changed']} changed, {counts['added']} added."
        return " ".join([summary, *(sentence for name, sentence in sentences.items() if counts[name])])

    def merge_text(self, old: PrepRow, new: PrepRow) -> None:
        changes: dict[str, Any] = {}
        for name in TEXT_FIELDS:
            if getattr(old, name, None) != getattr(new, name, None):
                if old.origins.get(name) == "import":
                    changes[name] = getattr(new, name)
                else:
                    self.counts["spared"] += 1
        if "rows" in changes and isinstance(new, RandomTable):
            changes["die"] = new.die
        old_answers, new_answers = getattr(old, "answers", {}), getattr(new, "answers", {})
        own_answers = {key: text for key, text in old_answers.items() if old.origins.get(f"answers.{key}") != "import"}
        self.counts["spared"] += sum(new_answers.get(key, text) != text for key, text in own_answers.items())
        if new_answers | own_answers != old_answers:
            origins = {path: origin for path, origin in old.origins.items() if not path.startswith("answers.")}
            changes["answers"] = new_answers | own_answers
            changes["origins"] = origins | {f"answers.{key}": "import" for key in new_answers if key not in own_answers}
        if changes:
            self.context.update(old, **changes)
            self.counts["changed"] += 1

    def merge_matches[R: PrepRow](
        self, row_type: type[R], new_rows: Sequence[R], *identity_functions: Callable[[R], Hashable]
    ) -> dict[str, R]:
        old_rows = self.context.find_including_archived(row_type, site_id=self.site.id)
        matches = match_rows(old_rows, new_rows, *identity_functions)
        for row in new_rows:
            if not (old := matches.get(row.id)):
                self.counts["added"] += 1
            elif old.is_archived:
                self.counts["deleted"] += 1
            else:
                self.merge_text(old, row)
        matched_ids = {row.id for row in matches.values()}
        self.counts["absent"] += sum(not row.is_archived and row.id not in matched_ids for row in old_rows)
        return matches

    def merge_rows[R: (Hex, RandomTable)](
        self, row_type: type[R], rows: Sequence[Row], *identity_functions: Callable[[R], Hashable]
    ) -> None:
        new_rows = filter_rows(rows, row_type)
        matches = self.merge_matches(row_type, new_rows, *identity_functions)
        for row in new_rows:
            if row.id not in matches:
                self.context.add(replace(row, site_id=self.site.id))

    def merge_levels(self, new_levels: list[Level]) -> dict[str, str]:
        """Return the stored level's id by the id of each of `new_levels`."""
        old_levels = self.context.find(Level, site_id=self.site.id)
        matches = match_rows(old_levels, new_levels, lambda level: level.name, lambda level: (level.index,))
        next_index = max((level.index + 1 for level in old_levels), default=0)
        for index, level in enumerate([level for level in new_levels if level.id not in matches], next_index):
            matches[level.id] = self.context.add(replace(level, site_id=self.site.id, index=index))
        return {level_id: level.id for level_id, level in matches.items()}

    def merge_dungeon(self, rows: Sequence[Row]) -> None:
        context, site_id = self.context, self.site.id
        level_ids = self.merge_levels(filter_rows(rows, Level))
        # New rooms are laid out again, beside the stored ones.
        new_rooms = [
            replace(room, site_id=site_id, level_id=level_ids[room.level_id], outline=(), decorations=())
            for room in filter_rows(rows, Room)
        ]
        matches = self.merge_matches(
            Room,
            new_rooms,
            lambda room: (room.level_id, room.key, room.name),
            # A revision that inserts a room renumbers the others, so a name counts for more than a key.
            lambda room: room.name if room.name != f"Room {room.key}" else "",
            lambda room: room.key and (room.level_id, room.key),
            lambda room: room.key,
        )
        for room in new_rooms:
            if (old := matches.get(room.id)) and old.key != room.key and not old.is_archived:
                context.update(old, key=room.key)
        rooms = [*context.find(Room, site_id=site_id), *(room for room in new_rooms if room.id not in matches)]
        room_ids = {room.id: matches.get(room.id, room).id for room in new_rooms}
        usable_ids = {None, *(room.id for room in rooms)}
        old_exits = context.find_including_archived(Exit, site_id=site_id)
        old_pairs = {frozenset([exit_.from_room_id, exit_.to_room_id]) for exit_ in old_exits}
        exits = context.find(Exit, site_id=site_id)
        for exit_ in filter_rows(rows, Exit):
            from_id, to_id = room_ids[exit_.from_room_id], room_ids.get(exit_.to_room_id or "")
            if {from_id, to_id} <= usable_ids and frozenset([from_id, to_id]) not in old_pairs:
                exits.append(replace(exit_, site_id=site_id, from_room_id=from_id, to_room_id=to_id, route=()))
        rooms, exits = lay_out_dungeon(rooms, exits)
        stored_ids = {row.id for row in (*context.find(Room, site_id=site_id), *old_exits)}
        for row in (*rooms, *exits):
            if row.id not in stored_ids:
                context.add(row)
