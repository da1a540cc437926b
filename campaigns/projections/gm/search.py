"""The search box's sources. To make something searchable, add a function to `SEARCH_SOURCES`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.db.models import Q
from django.urls import reverse

from campaigns import models
from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.state import Room
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character
from campaigns.engine.state import Area, RandomTable, Site
from campaigns.engine.world.listing import RECORD_KINDS, ListedRecord, get_record_texts
from campaigns.log.search import search_entries
from campaigns.log.search_text import normalize_text
from campaigns.markdown import strip_markdown
from campaigns.projections.gm.console.dialogs import can_enter_site
from campaigns.projections.gm.console.location import build_site_offer, format_area_label
from campaigns.projections.gm.log import GmAudience
from campaigns.projections.gm.records import build_record_lines, query_records

MAX_RESULT_COUNT = 6  # for each source
MAX_SCOPED_RESULT_COUNT = 30
MAX_SQL_WORD_COUNT = 8
AREA_RECORD_KINDS = ("feature", "hazard", "secret", "trace")
EXCERPT_MARGIN = 30
EXCERPT_LENGTH = 160
SITE_ICONS = {"dungeon": "castle", "region": "map", "delve": "layers"}


@dataclass(frozen=True)
class SearchResult:
    """The console runs the action or opens the dialog, if there is one. Otherwise the result links to `page_url`."""

    title: str
    detail: str
    icon_name: str
    page_url: str
    dialog_url: str = ""
    action_name: str = ""
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Search:
    campaign: models.Campaign
    context: GameContext
    text: str

    @cached_property
    def words(self) -> list[str]:
        return normalize_text(self.text).split()

    def matches_text(self, *texts: str) -> bool:
        normalized_text = normalize_text(" ".join(texts))
        return all(word in normalized_text for word in self.words)

    def find_excerpt(self, texts: Iterable[str]) -> str:
        """Return the part of the first matching text that holds the first word; "" if none matches."""
        for text in texts:
            if self.words and self.matches_text(text):
                start = max(0, normalize_text(text).find(self.words[0]) - EXCERPT_MARGIN)
                return ("…" if start else "") + strip_markdown(text[start : start + EXCERPT_LENGTH])
        return ""

    def reverse_url(self, name: str, *row_ids: str, **query: str) -> str:
        return reverse(name, args=[self.campaign.pk, *row_ids], query=query)

    @cached_property
    def sites(self) -> dict[str, Site]:
        return {site.id: site for site in self.context.find(Site)}

    @cached_property
    def areas(self) -> list[Area]:
        """Every room and delve location, and the hexes that have text or the number searched for; nearest first."""
        condition = ~Q(name="", description="", notes="", hazard="", inhabitants="", answers={})
        if match := re.fullmatch(r"(\d\d)(\d\d)|(-?\d{1,3})\.(-?\d{1,3})", self.text.strip()):
            column, row = map(int, filter(None, match.groups()))
            condition |= Q(column=column, row=row)
        hex_ids = models.Hex.objects.filter(condition, campaign=self.campaign).values_list("pk", flat=True)
        areas = [
            *self.context.find(Room),
            *self.context.find(Hex, id=tuple(hex_ids)),
            *self.context.find(DelveLocation),
        ]
        areas = [area for area in areas if area.site_id in self.sites]
        return sorted(areas, key=lambda area: area.site_id != self.context.party.site_id)


def _format_dialog_url(name: str, row_id: str) -> str:
    return f"dialogs/{name}/?{urlencode({'id': row_id})}"


def _build_area_result(search: Search, area: Area, excerpt: str = "") -> SearchResult:
    return SearchResult(
        format_area_label(search.context, area),
        excerpt or search.sites[area.site_id].name,
        {Room: "door-open", Hex: "hexagon"}.get(type(area), "map-pin"),
        search.reverse_url("site", area.site_id, area=area.id),
        _format_dialog_url("area", area.id),
    )


def _build_site_result(search: Search, site: Site, excerpt: str = "") -> SearchResult:
    page_url, dialog_url = search.reverse_url("site", site.id), _format_dialog_url("site", site.id)
    return SearchResult(site.name, excerpt or site.kind.capitalize(), SITE_ICONS[site.kind], page_url, dialog_url)


def find_areas(search: Search) -> Iterator[SearchResult]:
    areas = [area for area in search.areas if search.matches_text(format_area_label(search.context, area))]
    for area in sorted(areas, key=lambda area: [area.key.lower()] != search.words):
        yield _build_area_result(search, area)


def find_sites(search: Search) -> Iterator[SearchResult]:
    return (_build_site_result(search, site) for site in search.sites.values() if search.matches_text(site.name))


def find_characters(search: Search) -> Iterator[SearchResult]:
    for character in search.context.find(Character):
        if search.matches_text(character.name, character.player, character.character_class):
            detail = " · ".join(filter(None, [character.character_class, character.player]))
            is_in_play = character.party_id == search.context.party.id
            dialog_url = _format_dialog_url("character", character.id) if is_in_play else ""
            yield SearchResult(
                character.name, detail, "user-round", search.reverse_url("character", character.id), dialog_url
            )


def find_tables(search: Search) -> Iterator[SearchResult]:
    for table in search.context.find(RandomTable):
        if search.matches_text(table.name):
            page_url = search.reverse_url("table", table.id)
            yield SearchResult(table.name, table.die, "table", page_url, _format_dialog_url("table", table.id))


def find_records(search: Search) -> Iterator[SearchResult]:
    """Yield the records that match by name, then those that match by their text."""
    records: list[ListedRecord] = []
    for kind_name, kind in RECORD_KINDS.items():
        rows = query_records(search.campaign, kind_name).filter(is_archived=False)
        # A large region has tens of thousands of these, so SQL narrows them down, without folding accents.
        if kind_name in AREA_RECORD_KINDS:
            for word in search.text.replace("\0", "").split()[:MAX_SQL_WORD_COUNT]:
                conditions = [(f"{name}__icontains", word) for name in ("name", *kind.text_labels)]
                rows = rows.filter(Q(*conditions, _connector=Q.OR))
            rows = rows[:MAX_SCOPED_RESULT_COUNT]
        records += search.context.find(kind.row_type, id=tuple(rows.values_list("id", flat=True)))
    records = [record for record in records if record.site_id is None or record.site_id in search.sites]
    records.sort(key=lambda record: record.site_id != search.context.party.site_id)
    matches = [(row, "") for row in records if search.matches_text(row.name, getattr(row, "plural_name", ""))]
    named_ids = {row.id for row, _ in matches}
    for record in records:
        if len(matches) >= MAX_RESULT_COUNT:
            break
        if record.id not in named_ids and (excerpt := search.find_excerpt(get_record_texts(record).values())):
            matches.append((record, excerpt))
    matches = matches[:MAX_RESULT_COUNT]
    lines = build_record_lines(search.context, [record for record, _ in matches])
    for line, (_, excerpt) in zip(lines, matches, strict=True):
        detail = excerpt or " · ".join(filter(None, [line.kind.capitalize(), line.area_label, line.state]))
        yield SearchResult(line.title, detail, "paw-print", search.reverse_url("record", line.kind, line.row.id))


def find_notes(search: Search) -> Iterator[SearchResult]:
    for area in search.areas:
        texts = [area.description, area.notes, area.hazard, area.inhabitants, *area.answers.values()]
        if excerpt := search.find_excerpt(texts):
            yield _build_area_result(search, area, excerpt)
    for layer in search.context.find(DelveLayer):
        entries = [entry for entries in layer.prepared_entries.values() for entry in entries]
        excerpt = search.find_excerpt(
            [layer.name, layer.description, layer.notes, layer.guardian, layer.reward, *entries]
        )
        if excerpt and layer.site_id in search.sites:
            yield SearchResult(layer.name, excerpt, "layers", search.reverse_url("layer", layer.id))
    for site in search.sites.values():
        if excerpt := search.find_excerpt([site.notes, site.quest]):
            yield _build_site_result(search, site, excerpt)


def find_log_entries(search: Search) -> Iterator[SearchResult]:
    for entry in search_entries(GmAudience(search.campaign), search.text, MAX_RESULT_COUNT):
        detail = search.find_excerpt([entry.message.detail]) or entry.location_name
        page_url = search.reverse_url("entry", str(entry.number))
        yield SearchResult(entry.message.title, f"{entry.game_time} · {detail}", "scroll-text", page_url)


def find_destination_rooms(search: Search) -> Iterator[SearchResult]:
    context = search.context
    rooms = context.find(Room, site_id=context.party.site_id)
    for room in sorted(rooms, key=lambda room: [room.key.lower()] != search.words):
        label = format_area_label(context, room)
        if room.id != context.party.area_id and search.matches_text(label):
            detail = "Safe" if room.is_safe else "Visited" if room.visit_number else ""
            page_url = search.reverse_url("site", room.site_id, area=room.id)
            yield SearchResult(
                label, detail, "door-open", page_url, action_name="room.go", parameters={"room_id": room.id}
            )


def find_destination_sites(search: Search) -> Iterator[SearchResult]:
    for site in search.sites.values():
        if can_enter_site(search.context, site) and search.matches_text(site.name):
            result = _build_site_result(search, site)
            if build_site_offer(search.context, site).has_choice_of_entrance:
                yield replace(result, dialog_url=_format_dialog_url("entrances", site.id))
            else:
                yield replace(result, action_name="site.enter", parameters={"site_id": site.id})


type SearchSource = Callable[[Search], Iterator[SearchResult]]

# By section title, in the order shown.
SEARCH_SOURCES: dict[str, SearchSource] = {
    "Rooms and hexes": find_areas,
    "Places": find_sites,
    "Characters": find_characters,
    "Tables": find_tables,
    "Records": find_records,
    "Prep notes": find_notes,
    "Log": find_log_entries,
}
# A button that opens the box for one purpose names a scope. Its source is listed even before anything is typed.
SCOPED_SOURCES: dict[str, tuple[str, SearchSource]] = {
    "rooms": ("Go to", find_destination_rooms),
    "sites": ("Enter", find_destination_sites),
    "tables": ("Roll on", find_tables),
}


def search_campaign(search: Search, scope: str) -> dict[str, list[SearchResult]]:
    """Return the results by section title, without empty sections."""
    if scope in SCOPED_SOURCES:
        sources, limit = dict([SCOPED_SOURCES[scope]]), MAX_SCOPED_RESULT_COUNT
    else:
        sources, limit = SEARCH_SOURCES if search.words else {}, MAX_RESULT_COUNT
    return {title: results for title, source in sources.items() if (results := list(islice(source(search), limit)))}
