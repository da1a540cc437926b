"""The atlas: every map as the players know it, and what they were told in each area.

It reads knowledge and public events only, and never the party's position, so it does not change during blanking.
"""

from django.db.models import Min
from msgspec import Struct

from campaigns.engine.context import AREA_TYPES, GameContext
from campaigns.engine.events.base import Category
from campaigns.engine.knowledge import Attribute
from campaigns.engine.state import Site, SiteKind
from campaigns.maps.query import MapQuery
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign, Disclosure
from campaigns.models.repository import load_context
from campaigns.projections.player.maps import build_player_map, find_area_id, get_area_references
from campaigns.projections.player.names import get_player_area_name, get_player_site_name
from campaigns.projections.player.story import PlayerBlockView, load_area_blocks

MAPPED_ATTRIBUTES: tuple[Attribute, ...] = ("visited", "peeked", "terrain")
TOLD_CATEGORIES: tuple[Category, ...] = ("answer", "complication", "finding", "treasure", "note", "death")
MAX_BLOCK_COUNT = 40
MAX_LISTED_AREA_COUNT = 200


class UnknownLocationError(LookupError):
    """The players know no such site or area."""


class PlayerSiteView(Struct, frozen=True):
    number: int
    name: str
    kind: SiteKind


class PlayerAreaView(Struct, frozen=True, kw_only=True):
    name: str
    is_visited: bool
    description: str
    is_safe: bool
    safety_note: str
    has_shelter: bool
    blocks: list[PlayerBlockView]


class PlayerAtlasView(Struct, frozen=True, kw_only=True):
    sites: list[PlayerSiteView]
    site: PlayerSiteView
    map: MapView | None
    area_links: list[tuple[str, str]]  # name and public reference
    met_names: list[str]


class Atlas:
    """Sites are numbered from 1 in the order in which the players learned of them, so no URL holds an id."""

    def __init__(self, campaign: Campaign) -> None:
        self.context, self.is_blanked = load_context(campaign), campaign.is_blanked
        disclosures = Disclosure.objects.filter(site__campaign=campaign, is_current=True, site__is_archived=False)
        site_ids = disclosures.values("site_id").annotate(first_id=Min("entry_id")).order_by("first_id", "site_id")
        self.sites = [
            self.context.get(Site, site_id)
            for site_id in site_ids.values_list("site_id", flat=True)
            if _has_map(self.context, site_id)
        ]

    def get_site(self, site_number: int) -> Site:
        if not 1 <= site_number <= len(self.sites):
            raise UnknownLocationError(f"Site number must be from 1 to {len(self.sites)}, got {site_number}.")
        return self.sites[site_number - 1]

    def build_map(self, site_number: int, query: MapQuery) -> MapView | None:
        site_id = self.get_site(site_number).id
        if self.is_blanked:
            return None
        return build_player_map(
            self.context, site_id, level_index=query.level_index, window=query.window, has_party=False
        )

    def build_view(self, site_number: int, query: MapQuery) -> PlayerAtlasView:
        context, site = self.context, self.get_site(site_number)
        knowledge = context.get_knowledge(site.id)
        site_views = [
            PlayerSiteView(number, get_player_site_name(context, known_site), known_site.kind)
            for number, known_site in enumerate(self.sites, start=1)
        ]
        references = sorted(
            (reference, area_id)
            for area_id, reference in get_area_references(context, site.id).items()
            if knowledge.has("name", area_id) or knowledge.has("visited", area_id)
        )[:MAX_LISTED_AREA_COUNT]
        areas = {area.id: area for area in context.find(AREA_TYPES[site.kind], site_id=site.id)}
        return PlayerAtlasView(
            sites=site_views,
            site=site_views[site_number - 1],
            map=self.build_map(site_number, query),
            area_links=sorted(
                (get_player_area_name(context, areas[area_id]), reference) for reference, area_id in references
            ),
            met_names=sorted(set(knowledge.get_all("met").values())),
        )

    def build_area_view(self, site_number: int, reference: str) -> PlayerAreaView:
        context, site = self.context, self.get_site(site_number)
        if not (area_id := find_area_id(context, site.id, reference)):
            raise UnknownLocationError(f"No known area has the reference {reference!r}.")
        area, knowledge = context.get(AREA_TYPES[site.kind], area_id), context.get_knowledge(site.id)
        return PlayerAreaView(
            name=get_player_area_name(context, area),
            is_visited=knowledge.has("visited", area_id) or knowledge.has("role", area_id),
            description=knowledge.get("description", area_id) or "",
            is_safe=knowledge.has("safe", area_id),
            safety_note=knowledge.get("safe", area_id) or "",
            has_shelter=knowledge.has("shelter", area_id),
            blocks=load_area_blocks(context, area, TOLD_CATEGORIES, limit=MAX_BLOCK_COUNT),
        )


def _has_map(context: GameContext, site_id: str) -> bool:
    knowledge = context.get_knowledge(site_id)
    return any(knowledge.get_all(attribute) for attribute in MAPPED_ATTRIBUTES)
