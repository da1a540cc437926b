"""Turns templates into the records of one site."""

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.rows import PrepRow
from campaigns.engine.state import RandomTable, TableRow
from campaigns.engine.world.state import Creature, Feature, Hazard, Trace
from campaigns.engine.world.wording import (
    capitalise_first,
    format_activity,
    format_creature,
    format_desire,
    join_sentences,
)
from campaigns.generation.library import load_common_content
from campaigns.generation.origins import mark_generated
from campaigns.generation.randomness import DeckSet, RandomSource
from campaigns.generation.schema import CreatureTemplate, FeatureTemplate, HazardTemplate, PersonTemplate

TRACE_AGES_MINUTES = (90, 200, 400, 700, *(days * MINUTES_PER_DAY for days in (1, 1, 2, 2, 3, 4, 5, 8, 15)))


class RecordBuilder:
    def __init__(
        self, random: RandomSource, site_id: str, game_time_minutes: int, danger: int = 1, founder: str = ""
    ) -> None:
        self.random = random
        self.site_id = site_id
        self.game_time_minutes = game_time_minutes
        self.danger = danger
        self.founder = founder
        self.common = load_common_content()
        self.draw_item = DeckSet(random).draw_item
        self.rows: list[PrepRow] = []

    def add_row[R: PrepRow](self, row: R) -> R:
        row = mark_generated(row, self.founder)
        self.rows.append(row)
        return row

    def generate_name(self) -> str:
        """Return a person's name. Neither part repeats within a site until its list is used up."""
        return f"{self.draw_item(self.common.given_names)} {self.draw_item(self.common.family_names)}"

    def create_creature(
        self, template: CreatureTemplate, area_id: str | None, faction_id: str | None = None
    ) -> Creature:
        count = self.random.draw_integer(*sorted(template.count))
        return Creature(
            site_id=self.site_id,
            area_id=area_id,
            faction_id=faction_id,
            kind="band" if faction_id or template.is_band else "monster",
            name=template.name,
            plural_name=template.plural or "",
            count=count if count == 1 else count * (self.danger + 1) // 2,
            activity=self.draw_item(template.activities) if template.activities else "",
            tell=template.tell or "",
            sign=template.sign,
            sound=template.sound or "",
            desire=template.desire,
            threat=template.threat,
            severity=template.severity,
            remedy=template.remedy or "",
        )

    def create_person(self, template: PersonTemplate, area_id: str | None) -> Creature:
        return Creature(
            site_id=self.site_id,
            area_id=area_id,
            kind="person",
            name=self.generate_name(),
            appearance=template.appearance,
            activity=template.activity,
            sign=template.sign,
            desire=template.desire,
            notes=template.notes,
            severity=0,
        )

    def create_feature(self, template: FeatureTemplate, area_id: str) -> Feature:
        return Feature(
            site_id=self.site_id,
            area_id=area_id,
            name=template.name,
            description=template.look,
            use=template.use or "",
            magic=template.magic or "",
            defence=template.defence or "",
            shelter=template.shelter or "",
            risk=template.risk or "",
        )

    def add_hazard(self, template: HazardTemplate, area_id: str) -> None:
        self.add_row(
            Hazard(
                site_id=self.site_id,
                area_id=area_id,
                name=template.name,
                tell=template.tell,
                effect=template.effect,
                remedy=template.remedy,
                severity=template.severity,
            )
        )

    def add_trace(self, text: str, area_id: str, creature: Creature | None, distance: int = 0) -> None:
        """Add a trace, which tends to be older the further its `creature` is from it now."""
        ages = TRACE_AGES_MINUTES[min(2 * distance, 7) :][:6]
        self.add_row(
            Trace(
                site_id=self.site_id,
                area_id=area_id,
                creature_id=creature.id if creature else None,
                text=text,
                game_time_minutes=self.game_time_minutes - self.random.choose_item(ages),
            )
        )

    def add_encounter_table(self, name: str, entries: list[str], terrain: str = "") -> None:
        rows = tuple(TableRow(number, number, text) for number, text in enumerate(entries, 1))
        die = f"1d{len(rows)}"
        self.add_row(
            RandomTable(site_id=self.site_id, name=name, die=die, rows=rows, purpose="encounter", terrain=terrain)
        )


def format_encounter(creature: Creature) -> str:
    return join_sentences(
        creature.tell and f"{capitalise_first(format_creature(creature))}, in hiding. {creature.tell}",
        "" if creature.tell else format_activity(creature),
        format_desire(creature),
        creature.threat,
    )
