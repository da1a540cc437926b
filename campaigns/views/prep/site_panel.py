"""What a site's page shows beside its map: the selected row's editor, or else the site's own."""

import re
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from campaigns import models
from campaigns.engine.context import GameContext
from campaigns.engine.delve import layers
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site
from campaigns.forms.dungeons import LevelForm
from campaigns.forms.operations.base import SiteRow, find_site_row
from campaigns.forms.registry import ROW_FORMS
from campaigns.forms.sites import SiteForm
from campaigns.models import Campaign
from campaigns.services.prep.dungeons import get_level_labels, list_levels

PAGE_SIZE = 100


def find_selected_row(context: GameContext, site: Site, row_id: str) -> SiteRow | None:
    row = find_site_row(context, site, row_id)
    if isinstance(row, DelveLocation):
        row = context.get(DelveLayer, row.layer_id)
    return None if row is None or row.is_archived else row


def find_shown_level(context: GameContext, site: Site, row: SiteRow | None, level_id: str) -> Level | None:
    """Return the level of the selected `row`, else the level `level_id`, else the top one."""
    if isinstance(row, Exit):
        row = context.get(Room, row.from_room_id)
    if isinstance(row, Room | Level):
        level_id = row.level_id if isinstance(row, Room) else row.id
    levels = list_levels(context, site.id)
    return next((level for level in levels if level.id == level_id), levels[0] if levels else None)


def get_room_sort_key(room: Room) -> tuple[bool, bool, bool, str]:
    padded_key = re.sub(r"\d+", lambda match: match[0].zfill(10), room.key.casefold())
    return room.is_archived, room.is_passage, not room.key, padded_key


def list_rooms(context: GameContext, site: Site) -> list[Room]:
    """Return the rooms, then the passages, then what was deleted, each in numeric order of key."""
    rooms = context.find_including_archived(Room, site_id=site.id)
    return sorted(rooms, key=get_room_sort_key)


def get_row_page(context: GameContext, site: Site, page_number: str | None) -> Page[Any]:
    if site.kind != "region":
        delve_layers = context.find_including_archived(DelveLayer, site_id=site.id)
        return Paginator([*list_rooms(context, site), *delve_layers], PAGE_SIZE).get_page(page_number)
    # A region can have 40,000 hexes, of which only one page is loaded.
    named_hexes = models.Hex.objects.filter(site_id=site.id, is_archived=False).exclude(name="")
    page: Page[Any] = Paginator(named_hexes.values_list("id", flat=True), PAGE_SIZE).get_page(page_number)
    page.object_list = context.find(Hex, id=tuple(page))
    return page


def build_panel_context(
    request: HttpRequest, campaign: Campaign, context: GameContext, site: Site, row_id: str, level_id: str
) -> dict[str, Any]:
    row = find_selected_row(context, site, row_id)
    level = find_shown_level(context, site, row, level_id)
    panel: dict[str, Any] = {
        "campaign": campaign,
        "context": context,
        "site": site,
        "level": level,
        "level_labels": get_level_labels(context, site.id),
    }
    if row and not isinstance(row, Level):
        form_class = next(form_class for form_class in ROW_FORMS.values() if form_class.row_type is type(row))
        panel["form"] = form_class(campaign, context, row.id)
        if isinstance(row, Room):
            room_ids = [room.id for room in list_rooms(context, site) if not room.is_archived]
            index = room_ids.index(row.id)
            panel["adjacent_ids"] = room_ids[index - 1], room_ids[(index + 1) % len(room_ids)]
        return panel
    panel["form"] = SiteForm(campaign, context, site.id)
    panel["level_form"] = LevelForm(campaign, context, level.id) if level else None
    panel["page"] = get_row_page(context, site, request.GET.get("page"))
    if site.kind == "delve":
        panel["missing_requirements"] = layers.find_missing_requirements(context, site.id)
        dcs = {layer.id: layers.compute_survival_dc(context.ruleset, layer) for layer in panel["page"]}
        panel["layer_odds"] = {layer_id: (dc, layers.compute_fair_dice_count(dc)) for layer_id, dc in dcs.items()}
    return panel
