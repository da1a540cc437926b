"""One form for each kind of row in a ruleset. They check types; `validate_ruleset` checks the ruleset as a whole."""

from collections.abc import Mapping
from typing import Any

from django import forms

from campaigns.engine.ruleset.validation import CHECK_PURPOSE_LABELS, PROCEDURE_LABELS, TERRAIN_ICONS
from campaigns.engine.ruleset.validators import NUMBER_RANGES, format_number_error

type RowTitles = Mapping[str, Mapping[str, str]]  # by section id, then by row id


class LineField(forms.CharField):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)
        self.widget.attrs["dir"] = "auto"

    def to_python(self, value: Any) -> str:
        return " ".join((value or "").splitlines()).strip()


class SentenceField(LineField):
    widget = forms.Textarea(attrs={"rows": 1})


class NumberField(forms.IntegerField):
    def __init__(self, label: str, range_name: str, **options: Any) -> None:
        self.range_name = range_name
        _, minimum, maximum = NUMBER_RANGES[range_name]
        super().__init__(label=label, min_value=minimum, max_value=maximum, **options)

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value.replace("−", "-"))
        except forms.ValidationError:
            raise forms.ValidationError(format_number_error(self.range_name, value)) from None


class FlagField(forms.BooleanField):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=label, required=False, **options)


class OptionField(forms.ChoiceField):
    def __init__(self, label: str, choices: Mapping[str, str], **options: Any) -> None:
        options.setdefault("initial", next(iter(choices)))
        super().__init__(label=label, choices=choices, required="" not in choices, **options)
        self.labels = choices


class ReferenceField(forms.ChoiceField):
    """Holds the id of a row in another section, so it follows a rename."""

    def __init__(self, label: str, section_id: str, empty_label: str = "Nothing") -> None:
        super().__init__(label=label, required=False)
        self.section_id, self.empty_label = section_id, empty_label
        self.widget.attrs["data-section"] = section_id


class RowForm(forms.Form):
    use_required_attribute = False

    row_id = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)

    def __init__(self, *args: Any, row_titles: RowTitles, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, ReferenceField):
                field.choices = {"": field.empty_label, **row_titles.get(field.section_id, {})}


def _create_form_class(name: str, fields: Mapping[str, forms.Field]) -> type[RowForm]:
    return type(name, (RowForm,), dict(fields))


class BandForm(RowForm):
    low = NumberField("From", "low")
    high = NumberField("To", "high")
    question_count = NumberField("Questions", "question_count", initial="1")
    complication_count = NumberField("Complications", "complication_count", initial="1")


class RollForm(RowForm):
    explorer_bonus = FlagField(
        "Bonus and boon",
        help_text="The Explorer adds a personal bonus, and with a boon keeps the best two of three dice.",
    )


class QuestionForm(RowForm):
    text = SentenceField("Question")
    effect = OptionField(
        "Its answer also",
        {"": "Does nothing more", "bearings": "Puts a Lost party’s map right", "shelter": "Finds a shelter"},
    )
    is_suggested_on_return = FlagField("Suggest it on a return")
    in_dungeon = FlagField("In a dungeon", initial="on")
    in_hex = FlagField("On a hex map", initial="on")


class ComplicationForm(RowForm):
    name = LineField("Name")
    effect = OptionField(
        "Effect",
        {
            "light": "Light − 1",
            "food": "Food − 1",
            "exhaustion": "Exhaustion + 1",
            "encounter": "An encounter (an open thread)",
            "hostile": "Hostility (an open thread)",
            "lost": "Lost: the next move may drift",
            "hazard": "A hazard, or what you narrate",
        },
        initial="hazard",
    )
    text = SentenceField("What happens")
    is_repeatable = FlagField("Can come twice")
    is_held = FlagField("Starts held back")
    in_dungeon = FlagField("In a dungeon", initial="on")
    in_hex = FlagField("On a hex map", initial="on")


def _create_tag_effect_fields(procedure_id: str) -> dict[str, forms.Field]:
    prefix = PROCEDURE_LABELS[procedure_id].capitalize()
    fields: dict[str, forms.Field] = {
        "text": SentenceField(f"{prefix} · The Explorer…"),
        "free_question": ReferenceField(f"{prefix} · Asks for free", "questions"),
        "barred_complication": ReferenceField(f"{prefix} · Never suffers", "complications"),
        "noticed_complication": ReferenceField(f"{prefix} · Notices in time", "complications"),
        "can_pray": FlagField(f"{prefix} · May pray"),
        "can_choose": FlagField(f"{prefix} · May choose a complication"),
    }
    return {f"{procedure_id}_{name}": field for name, field in fields.items()}


TagForm = _create_form_class(
    "TagForm",
    {
        "name": LineField("Name"),
        "classes": LineField("Classes, with commas between"),
        **_create_tag_effect_fields("dungeon"),
        **_create_tag_effect_fields("hex"),
    },
)


class TimeForm(RowForm):
    rest_minutes = NumberField("Minutes for a rest", "rest_minutes")
    stage_minutes = NumberField("Minutes for a delve stage", "stage_minutes")
    night_rest_hours = NumberField("Hours for a night’s rest", "night_rest_hours")
    night_begins = NumberField("Night begins at hour", "night_begins")
    night_ends = NumberField("Night ends at hour", "night_ends")


class ProcedureForm(RowForm):
    name = LineField("Heading in the rules")
    area_noun = LineField("An area is called a")
    minutes = NumberField("Minutes for an area", "minutes")
    rest_complications = NumberField("Complications of a rest", "rest_complications")
    night_complications = NumberField("Complications of a night", "night_complications")
    has_daylight = FlagField("Never dark by day")
    night_suggestion_1 = ReferenceField("Suggested for a night · 1", "complications")
    night_suggestion_2 = ReferenceField("Suggested for a night · 2", "complications")
    night_suggestion_3 = ReferenceField("Suggested for a night · 3", "complications")


class RestForm(RowForm):
    rests = OptionField(
        "Rests with an ambush roll and rations",
        {"delves": "In delves", "everywhere": "Everywhere"},
        help_text="Elsewhere a rest clears Exhaustion and brings complications.",
    )
    ambush_dc = NumberField("Ambush DC", "ambush_dc", help_text="Danger is added. A d6 that reaches it means peace.")


class WorldForm(RowForm):
    world_pace = OptionField(
        "The living world",
        {"off": "Off", "slow": "Slow", "normal": "Normal", "fast": "Fast"},
        help_text="How quickly inhabitants move while time passes. Every change waits for you to accept it.",
    )


class TravelForm(RowForm):
    lost_chance = NumberField(
        "Lost drifts on a d6 of at most",
        "lost_chance",
        help_text="With 0 a Lost party never drifts, and with 6 always.",
    )
    see_neighbours = FlagField(
        "The party sees the neighbouring hexes", help_text="Their terrain appears on the players’ map."
    )


class TerrainForm(RowForm):
    name = LineField("Name")
    colour = LineField("Colour", initial="#a08f73", widget=forms.ColorInput)
    icon = OptionField("Symbol", {icon: icon.capitalize() for icon in TERRAIN_ICONS} | {"terrain": "A plain ring"})
    is_impassable = FlagField("Impassable")


class DifficultyForm(RowForm):
    name = LineField("Name")
    dc = NumberField("DC", "difficulty", initial="20")


class CheckForm(RowForm):
    danger_scaling = OptionField(
        "Danger raises a DC",
        {"multiply": "Steeply", "gentle": "Gently"},
        help_text="Steeply is difficulty × Danger. Gently adds 5 for each Danger above 1.",
    )
    madness = FlagField("Madness counts", help_text="The party’s Madness is taken off every group check.")
    steady_dc = NumberField("DC to steady the party", "steady_dc", help_text="Madness is added.")
    foes = NumberField("Foes in an opposed check", "foes", help_text="Danger is added. Each foe rolls a d6.")


class SkillForm(RowForm):
    name = LineField("Name")
    stat = OptionField("Stat", {"fort": "FORT", "ref": "REF", "will": "WILL"})
    is_opposed = FlagField("Opposed by foes")


CheckSkillForm = _create_form_class(
    "CheckSkillForm",
    {purpose: ReferenceField(label, "skills", "Choose a skill") for purpose, label in CHECK_PURPOSE_LABELS.items()},
)


class GuardianForm(RowForm):
    guardian_after = NumberField(
        "Stages before a guardian", "guardian_after", help_text="Danger is added. A layer may state its own number."
    )


OutcomeTableForm = _create_form_class(
    "OutcomeTableForm",
    {f"face_{face}": ReferenceField(f"On a {face}", "outcomes", "Choose an outcome") for face in range(1, 7)},
)


class HorrorForm(RowForm):
    name = LineField("Name")
    dc = NumberField("Sanity DC", "dc", initial="5")
    damage = NumberField("Damage", "damage", initial="1")


class OutcomeForm(RowForm):
    name = LineField("Name")
    kind = OptionField(
        "Kind", {"encounter": "Encounter", "location": "Location", "treasure": "Treasure", "respite": "Respite"}
    )
    horror = ReferenceField("Horror", "sanity", "None")
