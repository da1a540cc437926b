"""Where a party went: each stay in one site, in words and on its map."""

from collections import Counter

from msgspec import Struct

from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.formatting import format_count, format_list
from campaigns.engine.state import Area, Site
from campaigns.log.audience import Audience, LoadedEntry
from campaigns.log.recap.topics import format_frequency, is_rest
from campaigns.maps.scenes import MapView

MAX_NAMED_STOP_COUNT = 12
MAX_ROUTE_LENGTH = 200
STOP_NOUNS = {"dungeon": "rooms", "region": "hexes", "delve": "layers"}


class SiteVisitView(Struct, frozen=True):
    site_name: str
    site_kind: str
    site_reference: str
    description: str
    map: MapView | None


class SiteVisit:
    """One party's consecutive entries in one site."""

    def __init__(self, first_entry: LoadedEntry) -> None:
        self.first_entry = first_entry
        self.route: list[str] = []  # the latest area ids
        self.stop_ids: dict[str, None] = {}  # the layers of a delve, or else the areas, in order of first arrival
        self.category_counts: Counter[str] = Counter()
        self.rest_count = 0

    def add_entry(self, entry: LoadedEntry) -> None:
        self.category_counts[entry.view.category] += 1
        self.rest_count += is_rest(entry.event)
        if entry.area_id and self.route[-1:] != [entry.area_id]:
            self.route = [*self.route[1 - MAX_ROUTE_LENGTH :], entry.area_id]
        if stop_id := entry.layer_id or entry.area_id:
            self.stop_ids[stop_id] = None

    def build_view(self, audience: Audience, subject: str, *, has_map: bool) -> SiteVisitView:
        """`subject` is the grammatical subject of the description: "They", or the party's name."""
        site = audience.context.get(Site, self.first_entry.site_id)
        deeds = []
        if stage_count := self.category_counts["stage"]:
            deeds.append(f"pressed on for {format_count(stage_count, 'stage')}")
        if self.rest_count:
            deeds.append(f"rested {format_frequency(self.rest_count)}")
        if self.category_counts["departure"]:
            deeds.append("left")
        return SiteVisitView(
            audience.get_name(site),
            site.kind,
            audience.create_reference(site.id, self.first_entry.view.number),
            self._describe_route(audience, site, subject) + (f" They {format_list(deeds)}." if deeds else ""),
            audience.build_route_map(site.id, self.route) if has_map and self.route else None,
        )

    def _describe_route(self, audience: Audience, site: Site, subject: str) -> str:
        def get_stop_name(stop_id: str) -> str:
            return audience.get_name(audience.context.get(DelveLayer if site.kind == "delve" else Area, stop_id))

        stop_ids = list(self.stop_ids)
        if len(stop_ids) < 2:
            return f"{subject} kept to {get_stop_name(stop_ids[0]) if stop_ids else audience.get_name(site)}."
        omitted_count = len(stop_ids) - MAX_NAMED_STOP_COUNT + 1
        if omitted_count > 1:
            names = [
                *map(get_stop_name, stop_ids[1 : MAX_NAMED_STOP_COUNT - 2]),
                f"{omitted_count} more {STOP_NOUNS[site.kind]}",
            ]
        else:
            names = [*map(get_stop_name, stop_ids[1:-1])]
        via = f" by way of {format_list(names)}" if names else ""
        sentence = f"{subject} went from {get_stop_name(stop_ids[0])}{via} to {get_stop_name(stop_ids[-1])}."
        if site.kind != "delve" and self.route[-1] != stop_ids[-1]:
            sentence += f" Then they turned back to {get_stop_name(self.route[-1])}."
        return sentence
