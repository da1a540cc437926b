"""The forms of parties and characters."""

from typing import Any

from django import forms

from campaigns.engine.party.state import Character, Party
from campaigns.forms.autosave import RowForm
from campaigns.forms.base import CheckboxField, NameField, NumberField, PrepForm

MAX_STAT = 99
MAX_BONUS = 20
BLANK_ROW_COUNT = 6


class NewPartyForm(PrepForm):
    name = NameField("Party name")


class NewCharacterForm(PrepForm):
    name = NameField("Name")
    character_class = NameField("Class", required=False)
    player = NameField("Player", required=False)
    sees_in_dark = CheckboxField("Sees in the dark")


NewCharacterFormSet = forms.formset_factory(NewCharacterForm, extra=BLANK_ROW_COUNT)


class PartyForm(RowForm[Party]):
    kind = "party"
    row_type = Party

    name = NameField("Party name")


class CharacterForm(RowForm[Character]):
    kind = "character"
    row_type = Character

    name = NameField("Name")
    player = NameField("Player", required=False)
    character_class = NameField("Class", required=False)
    party_id = forms.ChoiceField(label="Party")
    tags = forms.MultipleChoiceField(label="Class tags", required=False, widget=forms.CheckboxSelectMultiple)
    skills = forms.MultipleChoiceField(label="Skilled in", required=False, widget=forms.CheckboxSelectMultiple)
    sees_in_dark = CheckboxField("Sees in the dark")
    level = NumberField("Level", 0, MAX_STAT)
    fort = NumberField("Full FORT", 0, MAX_STAT)
    ref = NumberField("Full REF", 0, MAX_STAT)
    will = NumberField("Full WILL", 0, MAX_STAT)
    bonus = NumberField("Explore bonus", -MAX_BONUS, MAX_BONUS)

    def configure_fields(self) -> None:
        ruleset = self.context.ruleset
        parties = self.context.find_including_archived(Party)
        self.set_choices(
            party_id=[
                (party.id, party.name) for party in parties if not party.is_archived or party.id == self.row.party_id
            ],
            tags=[(tag_id, tag.name) for tag_id, tag in ruleset.tags.items()],
            skills=[(skill, skill) for skill in ruleset.skills],
        )
        if not ruleset.explorer_bonus:
            del self.fields["bonus"]

    def write_field(self, field_name: str, value: Any) -> None:
        if field_name == "character_class":
            tags = self.context.ruleset.suggest_tags(value)
            # Correcting a spelling must not reset tags that the GM chose.
            if tags and tags != self.context.ruleset.suggest_tags(self.row.character_class):
                super().write_field("tags", tags)
        super().write_field(field_name, value)
