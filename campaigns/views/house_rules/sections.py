"""The layout of the editor: chapters hold sections, and each section is one formset."""

from dataclasses import dataclass
from typing import Any

from django.forms import BaseFormSet, Field, formset_factory

from campaigns.views.house_rules import forms

MAX_FORM_COUNT = 120  # above the limit of every list, so that validation can report an excess


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    form_class: type[forms.RowForm]
    help_text: str = ""
    row_noun: str = ""  # set if the GM can add and remove rows
    is_keyed_by_name: bool = False
    is_compact: bool = False  # a row fits on one line

    @property
    def fields(self) -> dict[str, Field]:
        return {name: field for name, field in self.form_class.base_fields.items() if name != "row_id"}

    def bind_formset(self, data: Any, row_titles: forms.RowTitles) -> BaseFormSet[Any]:
        formset_class = formset_factory(self.form_class, extra=0, max_num=MAX_FORM_COUNT, absolute_max=MAX_FORM_COUNT)
        return formset_class(data, prefix=self.id, form_kwargs={"row_titles": row_titles})


@dataclass(frozen=True)
class Chapter:
    title: str
    icon: str
    sections: tuple[Section, ...] = ()


CHAPTERS = {
    "roll": Chapter(
        "Explore roll",
        "dices",
        (
            Section(
                "bands",
                "Bands",
                forms.BandForm,
                "What each total of 2d6 − Exhaustion brings. Every total from 2 to 12 must be in exactly one band; "
                "a total beyond the ends counts as the nearest.",
                "band",
                is_compact=True,
            ),
            Section("roll", "", forms.RollForm),
        ),
    ),
    "questions": Chapter(
        "Questions",
        "message-circle",
        (
            Section(
                "questions",
                "Questions",
                forms.QuestionForm,
                "What the players may ask. One that is offered nowhere can still be a class tag’s free question. "
                "Rewording a question keeps the answers that you prepared for it.",
                "question",
            ),
        ),
    ),
    "complications": Chapter(
        "Complications",
        "zap",
        (
            Section(
                "complications",
                "Complications",
                forms.ComplicationForm,
                "What you may choose from. In its text, {explorer} stands for a name.",
                "complication",
            ),
        ),
    ),
    "tags": Chapter(
        "Class tags",
        "users",
        (
            Section(
                "tags",
                "Class tags",
                forms.TagForm,
                "A tag counts while its character is the Explorer. "
                "Typing one of its classes suggests it for a character.",
                "class tag",
            ),
        ),
    ),
    "time": Chapter(
        "Time and rests",
        "tent",
        (
            Section("time", "Time", forms.TimeForm),
            Section("procedures", "Areas and rests", forms.ProcedureForm),
            Section("rests", "", forms.RestForm),
            Section("world", "", forms.WorldForm),
        ),
    ),
    "hexes": Chapter(
        "Hex maps",
        "hexagon",
        (
            Section("travel", "", forms.TravelForm),
            Section(
                "terrains",
                "Terrains",
                forms.TerrainForm,
                "A hex is impassable if its terrain is, unless you have set that for the hex itself.",
                "terrain",
                is_compact=True,
            ),
        ),
    ),
    "checks": Chapter(
        "Group checks",
        "handshake",
        (
            Section(
                "difficulties",
                "Difficulties",
                forms.DifficultyForm,
                "New checks and layers start at medium.",
                "difficulty",
                is_keyed_by_name=True,
                is_compact=True,
            ),
            Section("checks", "", forms.CheckForm),
            Section(
                "skills",
                "Skills",
                forms.SkillForm,
                "Characters keep a skill that you rename.",
                "skill",
                is_keyed_by_name=True,
                is_compact=True,
            ),
            Section("check_skills", "The skill for", forms.CheckSkillForm),
        ),
    ),
    "delves": Chapter(
        "Delves",
        "layers",
        (
            Section("guardian", "", forms.GuardianForm),
            Section("success_table", "A stage’s d6 after a success", forms.OutcomeTableForm),
            Section(
                "failure_table",
                "A stage’s d6 after a failure",
                forms.OutcomeTableForm,
                "A layer whose table you have edited keeps its own.",
            ),
            Section(
                "sanity",
                "Horrors",
                forms.HorrorForm,
                "Each character rolls a d6 against the DC, less Valor.",
                "horror",
                is_keyed_by_name=True,
                is_compact=True,
            ),
            Section(
                "outcomes", "Outcomes", forms.OutcomeForm, "What the two tables can hold.", "outcome", is_compact=True
            ),
        ),
    ),
    "file": Chapter("Share or reset", "download"),
}
SECTIONS = {section.id: section for chapter in CHAPTERS.values() for section in chapter.sections}
