"""The working copy of a campaign that one rule runs on."""

from collections.abc import Sequence
from typing import Protocol

from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dice import Dice
from campaigns.engine.dungeon.state import Room
from campaigns.engine.entries import NewEntry, StoredEntry
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import LogEvent
from campaigns.engine.events.exploration import RuleOverridden
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.knowledge import SiteKnowledge
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.schema import Procedure, Ruleset
from campaigns.engine.state import Area, Site, SiteKind
from campaigns.engine.unit_of_work import RowSource, UnitOfWork

AREA_TYPES: dict[SiteKind, type[Area]] = {"dungeon": Room, "region": Hex, "delve": DelveLocation}


class CampaignSource(RowSource, Protocol):
    def get_knowledge(self, site_id: str) -> SiteKnowledge: ...

    def get_recent_entries(self) -> Sequence[StoredEntry]: ...

    def get_party_entries(self, party_id: str, after_number: int) -> Sequence[StoredEntry]: ...

    def get_area_answers(self, area_id: str, *, is_public: bool) -> Sequence[StoredEntry]: ...


class GameContext(UnitOfWork):
    def __init__(
        self,
        ruleset: Ruleset,
        source: CampaignSource,
        dice: Dice,
        *,
        entry_count: int = 0,
        uses_real_dice: bool = False,
        override: bool = False,
    ) -> None:
        super().__init__(source)
        self.ruleset = ruleset
        self.source = source
        self.dice = dice
        self.uses_real_dice = uses_real_dice
        self.override = override
        self.new_entries: list[NewEntry] = []
        self._stored_entry_count = entry_count
        self.party = next(party for party in self.find_including_archived(Party) if party.is_in_play)

    @property
    def entry_count(self) -> int:
        return self._stored_entry_count + len(self.new_entries)

    def get_knowledge(self, site_id: str) -> SiteKnowledge:
        """Return what the players know of a site. Events logged in this context are not yet part of it."""
        return self.source.get_knowledge(site_id)

    def get_recent_entries(self) -> Sequence[StoredEntry]:
        """Return the latest entries, oldest first. For the GM only: secret entries affect where the list begins."""
        return self.source.get_recent_entries()

    def get_turn_entries(self) -> Sequence[StoredEntry]:
        """Return the stored entries of the turn in progress, oldest first."""
        return self.source.get_party_entries(self.party.id, self.party.turn_start_number)

    def get_earlier_answers(self, area_id: str, *, is_public: bool) -> list[StoredEntry]:
        """Return the latest answers given in an area before the turn in progress, oldest first."""
        answers = self.source.get_area_answers(area_id, is_public=is_public)
        return [entry for entry in answers if entry.number <= self.party.turn_start_number]

    @property
    def characters(self) -> list[Character]:
        """The party's characters in marching order."""
        return sorted(self.find(Character, party_id=self.party.id), key=lambda character: character.marching_rank)

    @property
    def active_characters(self) -> list[Character]:
        return [character for character in self.characters if character.status == "active"]

    @property
    def explorer(self) -> Character | None:
        characters = self.active_characters
        chosen_characters = [character for character in characters if character.id == self.party.explorer_id]
        return next(iter(chosen_characters or characters), None)

    def require_member(self, character_id: str) -> Character:
        for character in self.characters:
            if character.id == character_id:
                return character
        raise RuleViolation("That character is not in the party in play.")

    def require_active_member(self, character_id: str) -> Character:
        character = self.require_member(character_id)
        if character.status != "active":
            raise RuleViolation(f"{character.name} is {character.status}, and only active characters take part.")
        return character

    @property
    def site(self) -> Site | None:
        return self.get_or_none(Site, self.party.site_id)

    @property
    def area(self) -> Area | None:
        site = self.site
        return self.get_or_none(AREA_TYPES[site.kind], self.party.area_id) if site else None

    @property
    def layer(self) -> DelveLayer | None:
        return self.get_or_none(DelveLayer, self.party.layer_id)

    @property
    def is_in_region(self) -> bool:
        site = self.site
        return site is not None and site.kind == "region"

    @property
    def believed_area(self) -> Area | None:
        """The area that the players take the party to be in."""
        if self.party.believed_hex_id and self.is_in_region:
            return self.get(Hex, self.party.believed_hex_id)
        return self.area

    def require_position(self) -> tuple[Site, Area]:
        site, area = self.site, self.area
        if not site:
            raise RuleViolation("The party is not in any place yet. Enter one first.")
        if not area:
            raise RuleViolation("The party is between known places.")
        return site, area

    @property
    def procedure_id(self) -> str:
        return "hex" if self.is_in_region else "dungeon"

    @property
    def procedure(self) -> Procedure:
        return self.ruleset.procedures[self.procedure_id]

    def get_area_label(self, area: Area) -> str:
        """Return the GM's name for an area."""
        if isinstance(area, Hex):
            return f"{area.name or self.ruleset.get_terrain_name(area.terrain)} {area.coordinate.label}"
        return area.name or f"{'Passage' if isinstance(area, Room) and area.is_passage else 'Room'} {area.key}".strip()

    @property
    def location_name(self) -> str:
        """The GM's name for where the party is."""
        area, believed_area, layer = self.area, self.believed_area, self.layer
        if not area:
            return layer.name if layer else ""
        if isinstance(believed_area, Hex) and believed_area.id != area.id:
            return f"{self.get_area_label(area)} (they believe {believed_area.coordinate.label})"
        return self.get_area_label(area)

    def log_public_event(self, event: LogEvent, character_id: str | None = None) -> None:
        """Log an event and publish `event.to_player_event()`."""
        self._log_event(event, character_id, is_hidden=False)

    def log_gm_event(self, event: LogEvent, character_id: str | None = None) -> None:
        """Log an event that the players get only if the GM reveals its entry."""
        self._log_event(event, character_id, is_hidden=True)

    def _log_event(self, event: LogEvent, character_id: str | None, *, is_hidden: bool) -> None:
        party, site, believed_area = self.party, self.site, self.believed_area
        self.new_entries.append(
            NewEntry(
                event=event,
                is_hidden=is_hidden,
                party_id=party.id,
                site_id=party.site_id,
                area_id=party.area_id,
                believed_area_id=believed_area.id if believed_area else None,
                layer_id=party.layer_id,
                character_id=character_id,
                site_name=site.name if site else "",
                location_name=self.location_name,
                game_time_minutes=party.game_time_minutes,
                light=party.light,
                food=party.food,
                exhaustion=party.exhaustion,
            )
        )

    def require_override(self, reason: str, override_label: str) -> None:
        """Reject the action for `reason`, if there is one, unless the GM overrides it. An override is logged."""
        if not reason:
            return
        if not self.override:
            raise RuleViolation(reason, override_label)
        self.log_gm_event(RuleOverridden(label=override_label, reason=reason))
