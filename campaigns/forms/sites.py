"""The forms of a campaign and its sites."""

from typing import Any

from django.urls import reverse

from campaigns.engine.limits import MAX_NOTES_LENGTH
from campaigns.engine.state import Site
from campaigns.forms.autosave import AutosaveForm, RowForm
from campaigns.forms.base import CheckboxField, NameField, PrepForm, TextField


class NewCampaignForm(PrepForm):
    name = NameField("Campaign name")


class CampaignForm(AutosaveForm):
    name = NameField("Campaign name")

    def read_field(self, field_name: str) -> Any:
        return getattr(self.campaign, field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        setattr(self.campaign, field_name, value)

    def get_title(self) -> str:
        return self.campaign.name

    def get_save_url(self) -> str:
        return reverse("edit_campaign", args=[self.campaign.pk])


class NewSiteForm(PrepForm):
    name = NameField("Name", help_text="The players see it when they enter.")


class SiteForm(RowForm[Site]):
    kind = "site"
    row_type = Site

    name = NameField("Name")
    is_private = CheckboxField("Keep its name from the players until I show it")
    quest = TextField("A patron’s quest", help_text="The players see it in the delve.")
    notes = TextField("GM notes", max_length=MAX_NOTES_LENGTH)

    def configure_fields(self) -> None:
        if self.row.kind != "delve":
            del self.fields["quest"]
