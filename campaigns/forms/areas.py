"""The fields that rooms and hexes share."""

from typing import ClassVar

from campaigns.engine.limits import MAX_NOTES_LENGTH
from campaigns.engine.state import Area
from campaigns.forms.autosave import SiteRowForm
from campaigns.forms.base import CheckboxField, NameField, TextField


class AreaForm[RowType: Area](SiteRowForm[RowType]):
    procedure_id: ClassVar[str]

    name = NameField("Name", required=False)
    description = TextField("What the players see")
    notes = TextField("GM notes", max_length=MAX_NOTES_LENGTH)
    hazard = TextField("Hazard")
    inhabitants = TextField("Inhabitants")
    is_lit = CheckboxField("Lit")
    is_private = CheckboxField("Secret until I show it")

    def configure_fields(self) -> None:
        ruleset = self.context.ruleset
        for question_id in ruleset.get_question_ids(self.procedure_id):
            self.fields[f"answers.{question_id}"] = TextField(ruleset.questions[question_id].text)
