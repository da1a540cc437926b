"""Stores what an import produced, and reads a site back for export."""

from collections.abc import Sequence

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character, Party
from campaigns.engine.rows import Row
from campaigns.engine.state import Area, RandomTable, Site
from campaigns.engine.world.facts import SiteFacts
from campaigns.engine.world.listing import format_site_records
from campaigns.generation.export import render_area
from campaigns.importers.result import ImportResult
from campaigns.importers.rows import convert_rows, filter_rows, link_entrances
from campaigns.importers.updating import SiteUpdate
from campaigns.models import Campaign
from campaigns.services.prep.edits import edit_prep


def store_import(campaign: Campaign, result: ImportResult, rows: Sequence[Row]) -> Row:
    """Add `rows` as one step of prep's undo. Return their site, party or first table."""
    with edit_prep(campaign, f"Import {result.name}") as context:
        if isinstance(rows[0], Party) and not context.characters:
            rows = [context.party, *rows[1:]]
            for character in filter_rows(rows, Character):
                character.party_id = context.party.id
                context.add(character)
        else:
            for row in resolve_entrances(context, result, rows):
                context.add(row)
    return rows[0]


def update_site(campaign: Campaign, site_id: str, result: ImportResult, rows: Sequence[Row]) -> str:
    """Merge `rows` into a site as one step of prep's undo, and return a summary."""
    with edit_prep(campaign, f"Update from {result.name}") as context:
        site = context.get(Site, site_id)
        if site.is_archived or site.kind != result.kind:
            raise RuleViolation(f"“{site.name}” is deleted, or is not the kind of site that this file holds.")
        return SiteUpdate(context, site).apply_rows(resolve_entrances(context, result, rows))


def resolve_entrances(context: GameContext, result: ImportResult, rows: Sequence[Row]) -> Sequence[Row]:
    names = {hex_.entrance_site_name for hex_ in result.hexes} - {""}
    if not names:
        return rows
    sites = [site for site in context.find(Site) if site.name in names]
    return link_entrances(rows, result, sites, [room for site in sites for room in context.find(Room, site_id=site.id)])


def load_site_rows(context: GameContext, site: Site) -> list[Row]:
    row_types: tuple[type[Row], ...] = (Level, Room, Exit, Hex, RandomTable)
    return [site, *(row for row_type in row_types for row in context.find(row_type, site_id=site.id))]


def export_site(context: GameContext, site: Site) -> ImportResult:
    """Return the prep of `site`. A generated area's text is rendered from its records."""
    facts = SiteFacts(context, site.id, is_bulk=True)
    rows = [
        render_area(facts, row, context.ruleset) if isinstance(row, Area) else row
        for row in load_site_rows(context, site)
    ]
    targets = [
        target
        for hex_ in filter_rows(rows, Hex)
        for target in (
            context.get_or_none(Site, hex_.entrance_site_id),
            context.get_or_none(Room, hex_.entrance_room_id),
        )
        if target and not target.is_archived
    ]
    result = convert_rows(rows, {target.id: target.name for target in targets})
    result.notes = f"{result.notes}\n\n{format_site_records(context, site.id)}".strip()
    return result
