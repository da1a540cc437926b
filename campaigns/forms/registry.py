"""The autosaving form of each kind of row."""

from typing import Any

from campaigns.forms.autosave import RowForm
from campaigns.forms.delves import LayerForm, LocationForm
from campaigns.forms.dungeons import ExitForm, LevelForm, RoomForm
from campaigns.forms.parties import CharacterForm, PartyForm
from campaigns.forms.records import RECORD_FORMS
from campaigns.forms.regions import HexForm
from campaigns.forms.sites import SiteForm
from campaigns.forms.tables import TableForm

ROW_FORMS: dict[str, type[RowForm[Any]]] = {
    form_class.kind: form_class
    for form_class in (
        SiteForm,
        RoomForm,
        ExitForm,
        LevelForm,
        HexForm,
        LayerForm,
        LocationForm,
        PartyForm,
        CharacterForm,
        TableForm,
        *RECORD_FORMS,
    )
}
