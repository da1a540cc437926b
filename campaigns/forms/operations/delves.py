"""Adding to a delve."""

from django import forms

from campaigns.engine.delve.layers import ROLE_NAMES, create_layer
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.forms.base import NameField
from campaigns.forms.operations.base import SiteOperation


class AddLayer(SiteOperation):
    site_kind = "delve"
    undo_label = "adding a layer"

    def apply(self) -> str:
        depth = len(self.context.find(DelveLayer, site_id=self.site.id)) + 1
        return self.context.add(create_layer(self.context.ruleset, self.site.id, depth)).id


class AddLocation(SiteOperation):
    site_kind = "delve"
    undo_label = "adding a place"

    layer_id = forms.CharField()
    name = NameField("The name of the place")
    role = forms.ChoiceField(choices=ROLE_NAMES)

    def apply(self) -> None:
        self.get_row(DelveLayer, "layer_id")
        self.context.add(DelveLocation(site_id=self.site.id, **self.cleaned_data))
