"""The forms of a region and its hexes."""

from typing import Any, get_args

from django import forms

from campaigns.engine.dungeon.state import Room
from campaigns.engine.hexcrawl.grid import MAX_REGION_SIZE
from campaigns.engine.hexcrawl.state import Hex, Landmark
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site
from campaigns.forms.areas import AreaForm
from campaigns.forms.base import CheckboxField, NumberField
from campaigns.forms.sites import NewSiteForm
from campaigns.services.prep import regions
from campaigns.services.prep.edits import update_prep_fields


def get_terrain_choices(ruleset: Ruleset) -> dict[str, str]:
    return {terrain_id: terrain.name for terrain_id, terrain in ruleset.terrains.items()}


class NewRegionForm(NewSiteForm):
    columns = NumberField("Columns", 0, MAX_REGION_SIZE, initial=12)
    rows = NumberField("Rows", 0, MAX_REGION_SIZE, initial=10)
    terrain = forms.ChoiceField(label="Filled with")
    is_pointy = CheckboxField("Pointy-topped hexes")


class HexForm(AreaForm[Hex]):
    kind = "hex"
    row_type = Hex
    procedure_id = "hex"

    terrain = forms.ChoiceField(label="Terrain", required=False)
    landmark = forms.ChoiceField(
        label="Landmark", required=False, choices={name: name.capitalize() or "None" for name in get_args(Landmark)}
    )
    entrance = forms.ChoiceField(label="The entrance to", required=False)
    is_lit = CheckboxField("Lit at night")
    is_impassable = CheckboxField("Impassable")
    has_shelter = CheckboxField("Has a shelter to find")
    is_start = CheckboxField("The party starts here")
    rivers = forms.MultipleChoiceField(label="A river leaves", required=False, widget=forms.CheckboxSelectMultiple)
    roads = forms.MultipleChoiceField(label="A road leaves", required=False, widget=forms.CheckboxSelectMultiple)

    @property
    def site(self) -> Site:
        return self.context.get(Site, self.row.site_id)

    def configure_fields(self) -> None:
        super().configure_fields()
        region_hex = self.row
        # A terrain that the ruleset lacks, or none, stays on offer for the imported hex that has it.
        terrains = {
            region_hex.terrain: region_hex.terrain.capitalize() or "None",
            **get_terrain_choices(self.context.ruleset),
        }
        directions = [(name, name.capitalize()) for name in region_hex.coordinate.get_neighbours(self.site.is_pointy)]
        self.set_choices(
            terrain=terrains.items(), entrance=self.get_entrance_choices().items(), rivers=directions, roads=directions
        )

    def get_entrance_choices(self) -> dict[str, str]:
        """Return labels by `site_id` or, for a dungeon that has several entrances, `site_id/room_id`."""
        context, choices = self.context, {"": "Nothing"}
        entrance_rooms = context.find(Room, is_entrance=True)
        for site in context.find_including_archived(Site):
            if site.kind != "region" and (not site.is_archived or site.id == self.row.entrance_site_id):
                choices[site.id] = site.name
                rooms = [room for room in entrance_rooms if room.site_id == site.id]
                for room in rooms:
                    if len(rooms) > 1 or room.id == self.row.entrance_room_id:
                        choices[f"{site.id}/{room.id}"] = f"{site.name}: {context.get_area_label(room)}"
        return choices

    def read_field(self, field_name: str) -> Any:
        region_hex = self.row
        match field_name:
            case "entrance":
                site_id = region_hex.entrance_site_id or region_hex.improvised_site_id
                return "/".join(filter(None, (site_id, region_hex.entrance_room_id)))
            case "is_impassable":
                return region_hex.is_impassable(self.context.ruleset)
            case "is_start":
                return self.site.start_area_id == region_hex.id
        return super().read_field(field_name)

    def write_field(self, field_name: str, value: Any) -> None:
        context, region_hex = self.context, self.row
        match field_name:
            case "terrain":
                regions.set_terrain(context, region_hex, value)
            case "entrance":
                site_id, _, room_id = value.partition("/")
                regions.set_entrance(context, region_hex, site_id or None, room_id or None)
            case "is_impassable":
                update_prep_fields(context, region_hex, {"impassable_override": value})
            case "has_shelter":
                regions.set_shelter(context, region_hex, has_shelter=value)
            case "is_start":
                update_prep_fields(context, self.site, {"start_area_id": region_hex.id if value else None})
            case "rivers" | "roads":
                update_prep_fields(context, region_hex, {field_name: tuple(value)})
            case _:
                super().write_field(field_name, value)
