"""A session told as an account: where the party went, and what mattered in its log."""

from collections import Counter, defaultdict

from msgspec import Struct

from campaigns.engine.events.base import HEADING_CATEGORIES
from campaigns.engine.events.party import DowntimeSpent
from campaigns.engine.formatting import format_count, format_list
from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import Site
from campaigns.log.audience import Audience, EntryView, LoadedEntry
from campaigns.log.recap.chart import Chart, ChartBuilder
from campaigns.log.recap.topics import Topic, TopicBuilder, format_frequency, is_rest
from campaigns.log.recap.visits import SiteVisit, SiteVisitView
from campaigns.log.session_list import SessionView, build_session_view, get_known_sessions
from campaigns.models import GameSession
from campaigns.models.log import ThreadSummary

MAX_VISIT_COUNT = 12
MAX_MAP_COUNT = 4
SITE_VERBS = {"dungeon": "explored", "region": "travelled through", "delve": "delved into"}


class Recap(Struct, frozen=True, kw_only=True):
    session: SessionView
    opening: str
    visits: list[SiteVisitView]
    omitted_visit_count: int
    topics: list[Topic]
    charts: list[Chart]
    threads: list[ThreadSummary]


class RecapBuilder:
    """Takes a session's entries in order, and holds a bounded part of them."""

    def __init__(self, audience: Audience) -> None:
        self.audience = audience
        self.topic_builder = TopicBuilder()
        self.chart_builders: dict[str | None, ChartBuilder] = defaultdict(ChartBuilder)
        self.visits: list[SiteVisit] = []
        self.counts: Counter[str] = Counter()
        self.first_entry: EntryView | None = None
        self.last_entry: EntryView | None = None

    def add_entry(self, entry: LoadedEntry) -> None:
        self.first_entry, self.last_entry = self.first_entry or entry.view, entry.view
        self.topic_builder.add_entry(entry)
        self.chart_builders[entry.party_id].add_entry(entry)
        if isinstance(entry.event, DowntimeSpent):
            self.counts["downtime"] += entry.event.day_count
        elif is_rest(entry.event) or entry.view.category in ("fight", "treasure"):
            self.counts[entry.view.category] += 1
        previous = self.visits[-1].first_entry if self.visits else None
        if not previous or (previous.party_id, previous.site_id) != (entry.party_id, entry.site_id):
            self.visits.append(SiteVisit(entry))
        self.visits[-1].add_entry(entry)

    def build_recap(self, session: GameSession, map_count: int) -> Recap:
        visits = [visit for visit in self.visits if visit.first_entry.site_id]
        # A session often opens with the end of the previous turn, which is no part of its journey.
        visits = [visit for visit in visits if visit.category_counts.keys() & HEADING_CATEGORIES] or visits
        told_visits = visits[-MAX_VISIT_COUNT:]
        drawable_visits = [visit for visit in told_visits if self._get_site(visit).kind != "delve"]
        drawn_visits = sorted(drawable_visits, key=lambda visit: len(visit.route))[::-1][:map_count]
        has_several_parties = len(self.chart_builders) > 1
        return Recap(
            session=build_session_view(self.audience, session, self.first_entry, self.last_entry),
            opening=" ".join([*self._describe_journeys(visits), *self._describe_fortunes()]),
            visits=[
                visit.build_view(
                    self.audience,
                    self._get_party_name(visit.first_entry.party_id) if has_several_parties else "They",
                    has_map=visit in drawn_visits,
                )
                for visit in told_visits
            ],
            omitted_visit_count=len(visits) - len(told_visits),
            topics=self.topic_builder.build_topics(),
            charts=[
                builder.build_chart(self._get_party_name(party_id) if has_several_parties else "")
                for party_id, builder in self.chart_builders.items()
            ],
            threads=self.audience.get_open_threads(session),
        )

    def _get_site(self, visit: SiteVisit) -> Site:
        return self.audience.context.get(Site, visit.first_entry.site_id)

    def _get_party_name(self, party_id: str | None) -> str:
        party = self.audience.context.get_or_none(Party, party_id)
        return party.name if party else "The party"

    def _describe_journeys(self, visits: list[SiteVisit]) -> list[str]:
        deeds_by_party: dict[str | None, dict[str, str]] = defaultdict(dict)
        for visit in visits:
            site = self._get_site(visit)
            deeds_by_party[visit.first_entry.party_id][site.id] = (
                f"{SITE_VERBS[site.kind]} {self.audience.get_name(site)}"
            )
        return [
            f"{self._get_party_name(party_id)} {format_list(list(deeds.values())[:MAX_VISIT_COUNT])}."
            for party_id, deeds in deeds_by_party.items()
        ]

    def _describe_fortunes(self) -> list[str]:
        counts = self.counts
        phrases = {
            "fight": f"faced {format_count(counts['fight'], 'encounter')}",
            "treasure": f"found treasure {format_frequency(counts['treasure'])}",
            "rest": f"rested {format_frequency(counts['rest'])}",
            "downtime": f"spent {format_count(counts['downtime'], 'day')} in downtime",
        }
        deeds = [phrase for key, phrase in phrases.items() if counts[key]]
        fallen_ids = [
            entry.character_id for entry in self.topic_builder.entries["death"].values() if entry.character_id
        ]
        fallen_names = sorted(self.audience.context.get(Character, character_id).name for character_id in fallen_ids)
        sentences = [f"They {format_list(deeds)}."] if deeds else []
        return [*sentences, f"{format_list(fallen_names)} fell."] if fallen_names else sentences


def build_recap(audience: Audience, session_number: int, map_count: int = MAX_MAP_COUNT) -> Recap | None:
    session = get_known_sessions(audience).filter(number=session_number).first()
    if not session:
        return None
    builder = RecapBuilder(audience)
    for entry in audience.iterate_entries(audience.get_entries().filter(session=session)):
        builder.add_entry(entry)
    return builder.build_recap(session, map_count)
