"""The autosaving forms of factions, creatures, features, hazards, secrets, traces and threads."""

import re
from typing import Any, ClassVar

from django import forms
from django.urls import reverse

from campaigns.engine.clock import MINUTES_PER_DAY
from campaigns.engine.context import AREA_TYPES
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.threads import MAX_DAY
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.limits import MAX_NOTES_LENGTH, MAX_NUMBER
from campaigns.engine.state import Site, Thread
from campaigns.engine.world.listing import RECORD_KINDS, ListedRecord, get_record_title
from campaigns.engine.world.marks import STANCES
from campaigns.engine.world.state import Creature, Faction, FactionRelation, Feature, Hazard, Secret, Trace
from campaigns.forms.autosave import RowForm
from campaigns.forms.base import NameField, NumberField, TextField
from campaigns.services.prep.edits import update_prep_fields

HEX_NUMBER_PATTERN = re.compile(r"(\d\d)(\d\d)|(-?\d{1,3})\.(-?\d{1,3})")
STANCE_LABELS = {stance: stance.capitalize() for stance in STANCES}
SEVERITIES = {"0": "Harmless", "1": "Dangerous", "2": "Very dangerous", "3": "Deadly"}


class RecordForm[RowType: ListedRecord](RowForm[RowType]):
    """The text fields come from `RECORD_KINDS`. A `day` field maps to the row attribute `time_field_name`."""

    area_field_name: ClassVar[str] = "area_id"
    area_label: ClassVar[str] = "Where"
    is_area_required: ClassVar[bool] = True
    time_field_name: ClassVar[str] = ""
    help_texts: ClassVar[dict[str, str]] = {}

    name = NameField("Name", required=False)

    @property
    def site(self) -> Site | None:
        return self.context.get_or_none(Site, self.row.site_id)

    def configure_fields(self) -> None:
        if site := self.site:
            self.fields[self.area_field_name] = self._create_area_field(site)
        for field_name, label in RECORD_KINDS[self.kind].text_labels.items():
            options: dict[str, Any] = {"max_length": MAX_NOTES_LENGTH} if field_name == "notes" else {}
            self.fields[field_name] = TextField(label, help_text=self.help_texts.get(field_name, ""), **options)

    def _create_area_field(self, site: Site) -> forms.Field:
        # A region has too many hexes for a list.
        if site.kind == "region":
            return NameField(self.area_label, required=self.is_area_required, help_text="A hex number, such as 0203.")
        areas = self.context.find_including_archived(AREA_TYPES[site.kind], site_id=site.id)
        current_id = getattr(self.row, self.area_field_name)
        choices = {} if self.is_area_required else {"": "Nowhere in particular"}
        choices |= {
            area.id: self.context.get_area_label(area)
            for area in areas
            if not area.is_archived or area.id == current_id
        }
        return forms.ChoiceField(label=self.area_label, choices=choices, required=self.is_area_required)

    def _find_hex_id(self, site: Site, number: str) -> str:
        if match := HEX_NUMBER_PATTERN.fullmatch(number.replace("−", "-")):
            coordinate = HexCoordinate(*map(int, filter(None, match.groups())))
            if region_hex := get_hexes(self.context, site.id, [coordinate]).get(coordinate):
                return region_hex.id
        raise RuleViolation(f"{self.area_label} must be the number of a hex of {site.name}, got “{number[:30]}”.")

    def read_field(self, field_name: str) -> Any:
        if field_name == "day":
            minutes = getattr(self.row, self.time_field_name)
            return None if minutes is None else minutes // MINUTES_PER_DAY + 1
        value = super().read_field(field_name)
        region_hex = self.context.get_or_none(Hex, value) if field_name == self.area_field_name else None
        return region_hex.coordinate.label if region_hex else value

    def write_field(self, field_name: str, value: Any) -> None:
        if field_name == "day":
            field_name, value = self.time_field_name, None if value is None else (value - 1) * MINUTES_PER_DAY
        elif field_name == self.area_field_name and value and self.site and self.site.kind == "region":
            value = self._find_hex_id(self.site, value)
        super().write_field(field_name, (value or None) if field_name.endswith("_id") else value)

    def list_choices(self, row_type: type[Faction | Creature], empty_label: str) -> list[tuple[str, str]]:
        rows = self.context.find(row_type, site_id=self.row.site_id)
        return [("", empty_label), *((row.id, get_record_title(row)) for row in rows)]

    def get_title(self) -> str:
        return get_record_title(self.row)

    def get_page_url(self) -> str:
        return reverse("record", args=[self.campaign.pk, self.kind, self.row_id])

    def get_list_url(self) -> str:
        if self.row.site_id:
            return reverse("records", args=[self.campaign.pk, self.row.site_id, self.kind])
        return reverse("briefing", args=[self.campaign.pk])


class FactionForm(RecordForm[Faction]):
    kind = "faction"
    row_type = Faction
    area_field_name = "lair_area_id"
    area_label = "Lair"
    is_area_required = False
    help_texts = {"desire": "Follows “wants”.", "fear": "Follows “fears”."}

    stance = forms.ChoiceField(label="Stance to the party", choices=STANCE_LABELS)

    def configure_fields(self) -> None:
        super().configure_fields()
        for faction in self.context.find(Faction, site_id=self.row.site_id):
            if faction.id != self.row_id:
                label = f"Stance to {get_record_title(faction)}"
                self.fields[f"relations.{faction.id}"] = forms.ChoiceField(label=label, choices=STANCE_LABELS)

    def _get_relation(self, field_name: str) -> FactionRelation:
        """Return the stored relation, or a default one that is not in the context."""
        other_id, site_id = field_name.removeprefix("relations."), self.row.site_id
        for relation in self.context.find(FactionRelation, site_id=site_id):
            if {relation.faction_id, relation.other_faction_id} == {self.row_id, other_id}:
                return relation
        return FactionRelation(site_id=site_id, faction_id=self.row_id, other_faction_id=other_id)

    def read_field(self, field_name: str) -> Any:
        is_relation = field_name.startswith("relations.")
        return self._get_relation(field_name).stance if is_relation else super().read_field(field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        if not field_name.startswith("relations."):
            super().write_field(field_name, value)
            return
        relation = self._get_relation(field_name)
        relation = self.context.get_or_none(FactionRelation, relation.id) or self.context.add(relation)
        update_prep_fields(self.context, relation, {"stance": value})


class CreatureForm(RecordForm[Creature]):
    kind = "creature"
    row_type = Creature
    is_area_required = False
    help_texts = {
        "appearance": "For a person whose name the players do not know, such as “a woman in a wet cloak”.",
        "activity": "Follows “is” or “are”.",
        "desire": "Follows “wants”.",
        "threat": "Answers “What’s the greatest danger?”",
        "remedy": "Answers “How can we make this area safe?”",
        "sign": "Follows “left”, in its traces.",
        "sound": "Follows “you can hear”, next door.",
        "tell": "With a tell, it hides, and is left out of the description.",
    }

    name = NameField("Name", required=False, help_text="A person, or a singular noun.")
    plural_name = NameField("Plural", required=False, help_text="If irregular.")
    count = NumberField("Number", 1, MAX_NUMBER)
    severity = forms.TypedChoiceField(label="Danger", choices=SEVERITIES, coerce=int)
    faction_id = forms.ChoiceField(label="Faction", required=False)

    def configure_fields(self) -> None:
        self.set_choices(faction_id=self.list_choices(Faction, "None"))
        # The form's own `kind` is a class attribute, so this field cannot be declared.
        if self.row.kind != "quoted":
            choices = {"monster": "Monster", "band": "Band", "person": "Person"}
            self.fields["kind"] = forms.ChoiceField(label="Kind", choices=choices)
        super().configure_fields()


class FeatureForm(RecordForm[Feature]):
    kind = "feature"
    row_type = Feature
    help_texts = {
        "purpose": "Answers “Where are we?” With it, the area’s records count as complete, so “nothing” is an answer.",
        "use": "Answers “What will help us?”",
        "defence": "Answers “How can we make this area safe?”",
        "risk": "A minor danger that is hard to notice.",
        "treasure": "Only you see this.",
    }


class HazardForm(RecordForm[Hazard]):
    kind = "hazard"
    row_type = Hazard
    help_texts = {
        "effect": "Answers “What’s the greatest danger?”",
        "tell": "Answers “What’s the hardest danger to notice?”",
        "remedy": "Answers “How can we make this area safe?”",
    }

    severity = forms.TypedChoiceField(label="Danger", choices=SEVERITIES, coerce=int)


class SecretForm(RecordForm[Secret]):
    kind = "secret"
    row_type = Secret
    help_texts = {"clue": "Answers “What’s been deliberately hidden here?”", "contents": "Only you see this."}


class TraceForm(RecordForm[Trace]):
    kind = "trace"
    row_type = Trace
    time_field_name = "game_time_minutes"
    help_texts = {"text": "Answers “What recently happened here?”, with its age."}

    creature_id = forms.ChoiceField(label="Left by", required=False)
    day = NumberField("On day", -MAX_DAY, MAX_DAY, help_text="0 or less is before the campaign.")

    def configure_fields(self) -> None:
        self.set_choices(creature_id=self.list_choices(Creature, "Nobody known"))
        super().configure_fields()


class ThreadForm(RecordForm[Thread]):
    kind = "thread"
    row_type = Thread
    area_label = "About"
    is_area_required = False
    time_field_name = "due_time_minutes"

    day = NumberField("Due on day", 1, MAX_DAY, required=False)

    def configure_fields(self) -> None:
        choices = {"custom": "Thread", "plan": "A faction’s plan", "rumour": "Rumour"}
        self.fields["kind"] = forms.ChoiceField(label="Kind", choices=choices)
        super().configure_fields()


RECORD_FORMS = (FactionForm, CreatureForm, FeatureForm, HazardForm, SecretForm, TraceForm, ThreadForm)
