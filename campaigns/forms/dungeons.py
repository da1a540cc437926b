"""The autosaving forms of a dungeon's rooms, exits and levels."""

from typing import Any

from django import forms
from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import Bounds, compute_bounds
from campaigns.engine.dungeon.state import Exit, Level, Room
from campaigns.engine.limits import MAX_COORDINATE, MAX_KEY_LENGTH
from campaigns.forms.areas import AreaForm
from campaigns.forms.autosave import SiteRowForm
from campaigns.forms.base import CheckboxField, NameField, NumberField
from campaigns.services.prep import dungeons

MAX_ROOM_SIZE = 500  # cells; routing a corridor visits every cell of a floor
BOUNDS_FIELDS = ("left", "top", "width", "height")
SHAPE_LABELS = {"polygon": "Straight walls", "ellipse": "Round", "cave": "Cave"}
EXIT_KIND_LABELS = {
    "door": "Door",
    "open": "Opening",
    "arch": "Arch",
    "portcullis": "Portcullis",
    "locked": "Locked door",
    "barred": "Barred door",
    "stairs": "Stairs",
}


class RoomForm(AreaForm[Room]):
    kind = "room"
    row_type = Room
    procedure_id = "dungeon"

    key = NameField("Key", max_length=MAX_KEY_LENGTH, required=False)
    is_passage = CheckboxField("A mere passage")
    is_entrance = CheckboxField("A way in and out")
    level_id = forms.ChoiceField(label="Level")
    shape = forms.ChoiceField(label="Shape", choices=SHAPE_LABELS)
    left = NumberField("Column", -MAX_COORDINATE, MAX_COORDINATE)
    top = NumberField("Row", -MAX_COORDINATE, MAX_COORDINATE)
    width = NumberField("Width", 1, MAX_ROOM_SIZE)
    height = NumberField("Height", 1, MAX_ROOM_SIZE)

    def configure_fields(self) -> None:
        super().configure_fields()
        self.set_choices(level_id=dungeons.get_level_labels(self.context, self.row.site_id).items())
        if not self.row.outline:
            for field_name in (*BOUNDS_FIELDS, "shape"):
                del self.fields[field_name]

    def get_bounds(self) -> Bounds:
        return compute_bounds(self.row.outline)

    def read_field(self, field_name: str) -> Any:
        if field_name in BOUNDS_FIELDS:
            return round(getattr(self.get_bounds(), field_name))
        return super().read_field(field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        if field_name in BOUNDS_FIELDS:
            left, top, width, height = (
                value if name == field_name else getattr(self.get_bounds(), name) for name in BOUNDS_FIELDS
            )
            bounds = Bounds(left, top, left + width, top + height)
            dungeons.store_geometry(self.context, dungeons.fit_room(self.row, bounds))
        elif field_name == "shape":
            dungeons.change_shape(self.context, self.row, value)
        elif field_name == "level_id":
            dungeons.separate_room(self.context, replace(self.row, level_id=value))
        else:
            super().write_field(field_name, value)

    def list_exit_forms(self) -> list[ExitForm]:
        exits = dungeons.list_room_exits(self.context, self.row)
        return [ExitForm(self.campaign, self.context, exit_.id) for exit_ in exits]

    def list_other_rooms(self) -> list[Room]:
        return [room for room in self.context.find(Room, site_id=self.row.site_id) if room.id != self.row_id]


class ExitForm(SiteRowForm[Exit]):
    kind = "exit"
    row_type = Exit

    name = NameField("How it looks", required=False)
    is_secret = CheckboxField("Secret")

    def configure_fields(self) -> None:
        # Declared here, because the class attribute `kind` names the form.
        self.fields["kind"] = forms.ChoiceField(label="Kind", choices=EXIT_KIND_LABELS)

    def get_room_label(self, room_id: str | None) -> str:
        return self.context.get_area_label(self.context.get(Room, room_id)) if room_id else "Outside"

    def get_title(self) -> str:
        return f"the exit from {self.get_room_label(self.row.from_room_id)}"


class LevelForm(SiteRowForm[Level]):
    kind = "level"
    row_type = Level

    name = NameField("Name of this level", required=False)
