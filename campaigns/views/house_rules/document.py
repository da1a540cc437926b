"""A ruleset as form data: the text of each field, by section id, row id and field name. It can hold invalid input."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any
from zlib import crc32

from django.utils.text import slugify
from msgspec.structs import asdict

from campaigns.engine.ruleset import schema
from campaigns.engine.ruleset.validation import MAX_SUGGESTION_COUNT, PROCEDURE_LABELS, validate_ruleset
from campaigns.views.house_rules.forms import ReferenceField
from campaigns.views.house_rules.sections import SECTIONS, Section

type RowValues = dict[str, str]
type Document = dict[str, dict[str, RowValues]]
type CleanedRows = dict[str, dict[str, Any]]

NEW_ROW_PREFIX = "~"  # starts the id of a row that has no key in the ruleset yet
SETTINGS_ROW_ID = "settings"  # the only row of a section of single values
SETTINGS_SECTION_IDS = ("roll", "rests", "world", "travel", "checks", "guardian")
# Has no form. A file may order a list of references differently from the rows; that order is kept here.
ORDER_SECTION_ID = "order"


def format_field_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else ""
    return "" if value is None else str(value)


def build_document(ruleset: schema.Ruleset) -> Document:
    procedures = ruleset.procedures

    def list_offered_rows(list_name: str) -> CleanedRows:
        return {
            key: asdict(row) | {f"in_{name}": key in getattr(procedures[name], list_name) for name in PROCEDURE_LABELS}
            for key, row in getattr(ruleset, list_name).items()
        }

    sections: dict[str, CleanedRows] = {
        **{section_id: {SETTINGS_ROW_ID: asdict(ruleset)} for section_id in SETTINGS_SECTION_IDS},
        "bands": {str(number): asdict(band) for number, band in enumerate(ruleset.bands, start=1)},
        "questions": list_offered_rows("questions"),
        "complications": list_offered_rows("complications"),
        "tags": {key: _flatten_tag(tag) for key, tag in ruleset.tags.items()},
        "time": {SETTINGS_ROW_ID: asdict(ruleset.time)},
        "procedures": {
            name: asdict(procedures[name]) | _number_values("night_suggestion", procedures[name].night_suggestion)
            for name in PROCEDURE_LABELS
        },
        "terrains": {key: asdict(terrain) for key, terrain in ruleset.terrains.items()},
        "difficulties": {name: {"name": name, "dc": dc} for name, dc in ruleset.difficulties.items()},
        "skills": {
            name: {"name": name, "stat": stat, "is_opposed": name in ruleset.opposed}
            for name, stat in ruleset.skills.items()
        },
        "check_skills": {SETTINGS_ROW_ID: ruleset.check_skills},
        "success_table": {SETTINGS_ROW_ID: _number_values("face", ruleset.success_table)},
        "failure_table": {SETTINGS_ROW_ID: _number_values("face", ruleset.failure_table)},
        "sanity": {name: asdict(horror) | {"name": name} for name, horror in ruleset.sanity.items()},
        "outcomes": {key: asdict(outcome) for key, outcome in ruleset.outcomes.items()},
    }
    document = {
        section.id: {
            row_id: {name: format_field_value(values.get(name)) for name in section.fields}
            for row_id, values in sections[section.id].items()
        }
        for section in SECTIONS.values()
    }
    document[ORDER_SECTION_ID] = {
        list_name: {f"in_{name}": "\n".join(getattr(procedures[name], list_name)) for name in PROCEDURE_LABELS}
        for list_name in ("questions", "complications")
    } | {"skills": {"is_opposed": "\n".join(ruleset.opposed)}}
    return document


def _flatten_tag(tag: schema.Tag) -> dict[str, Any]:
    return {"name": tag.name, "classes": ", ".join(tag.classes)} | {
        f"{procedure_id}_{name}": value
        for procedure_id, effect in tag.effects.items()
        for name, value in asdict(effect).items()
    }


def _number_values(prefix: str, values: Iterable[str]) -> dict[str, str]:
    return {f"{prefix}_{number}": value for number, value in enumerate(values, start=1)}


def get_row_titles(document: Document) -> dict[str, dict[str, str]]:
    """Return how each row is labelled, by section id and row id."""
    titles = {
        section.id: {
            row_id: _get_row_name(values) or f"{section.row_noun.capitalize()} {number}"
            for number, (row_id, values) in enumerate(document[section.id].items(), start=1)
        }
        if section.row_noun
        else {SETTINGS_ROW_ID: section.title}
        for section in SECTIONS.values()
    }
    return titles | {"procedures": {name: label.capitalize() for name, label in PROCEDURE_LABELS.items()}}


def _get_row_name(values: Mapping[str, str]) -> str:
    return (values.get("name") or values.get("text") or "").strip()


def clear_dangling_references(document: Document) -> None:
    for section in SECTIONS.values():
        for name, field in section.fields.items():
            if isinstance(field, ReferenceField):
                for values in document[section.id].values():
                    if values[name] not in document[field.section_id]:
                        values[name] = ""


def _assign_keys(section: Section, rows: CleanedRows) -> dict[str, str]:
    """Return each row's key in the ruleset, by row id. A new key is a slug, so that the file is readable."""
    if section.is_keyed_by_name:
        return {row_id: values["name"] for row_id, values in rows.items()}
    keys = {row_id: row_id for row_id in rows}
    for row_id in rows:
        if row_id.startswith(NEW_ROW_PREFIX):
            name = _get_row_name(rows[row_id])
            slug = slugify(name)[:30].strip("-").replace("-", "_") or f"{crc32(name.encode()):x}"
            candidates = (f"{slug}_{number}" if number > 1 else slug for number in count(1))
            keys[row_id] = next(candidate for candidate in candidates if candidate not in keys.values())
    return keys


def parse_document(document: Document) -> tuple[schema.Ruleset | None, list[str]]:
    """Return the playable ruleset that `document` describes, or None and the error messages."""
    titles, errors = get_row_titles(document), []
    sections: dict[str, CleanedRows] = {section_id: {} for section_id in SECTIONS}
    for section in SECTIONS.values():
        names = set()
        for row_id, values in document[section.id].items():
            form, title = section.form_class(values, row_titles=titles), titles[section.id][row_id]
            errors += [f"{title}: {error}".removeprefix(": ") for field in form for error in field.errors]
            sections[section.id][row_id] = {name: form.cleaned_data.get(name) for name in section.fields}
            if section.is_keyed_by_name and "name" in form.cleaned_data:
                if not (name := form.cleaned_data["name"]):
                    errors.append(f"{title} needs a name.")
                elif name in names:
                    errors.append(f"“{name[:80]}” comes twice among the {section.title.lower()}.")
                names.add(name)
    if errors:
        return None, errors
    ruleset = _build_ruleset(sections, document[ORDER_SECTION_ID])
    errors = validate_ruleset(ruleset)
    return None if errors else ruleset, errors


def _build_ruleset(sections: dict[str, CleanedRows], orders: dict[str, RowValues]) -> schema.Ruleset:
    keys = {section.id: _assign_keys(section, sections[section.id]) for section in SECTIONS.values()}
    for section in SECTIONS.values():
        for name, field in section.fields.items():
            if isinstance(field, ReferenceField):
                for values in sections[section.id].values():
                    values[name] = keys[field.section_id].get(values[name], "")

    def build_struct(struct_type: Any, values: Mapping[str, Any], prefix: str = "") -> Any:
        return struct_type(**{name: values[prefix + name] for name in struct_type.__struct_fields__})

    def build_structs(section_id: str, struct_type: Any) -> dict[str, Any]:
        rows = sections[section_id]
        return {keys[section_id][row_id]: build_struct(struct_type, values) for row_id, values in rows.items()}

    def list_checked_keys(section_id: str, field_name: str) -> tuple[str, ...]:
        row_ids = [row_id for row_id, values in sections[section_id].items() if values[field_name]]
        ordered_ids = orders[section_id][field_name].split("\n")
        return tuple(keys[section_id][row_id] for row_id in (ordered_ids if {*ordered_ids} == {*row_ids} else row_ids))

    for values in sections["tags"].values():
        effects = {name: build_struct(schema.TagEffect, values, f"{name}_") for name in PROCEDURE_LABELS}
        values["effects"] = {name: effect for name, effect in effects.items() if effect != schema.TagEffect("")}
        values["classes"] = tuple(filter(None, map(str.strip, values["classes"].split(","))))
    for name, values in sections["procedures"].items():
        suggested_keys = (values[f"night_suggestion_{index + 1}"] for index in range(MAX_SUGGESTION_COUNT))
        values["night_suggestion"] = tuple(filter(None, suggested_keys))
        values["questions"] = list_checked_keys("questions", f"in_{name}")
        values["complications"] = list_checked_keys("complications", f"in_{name}")
    settings = {
        name: value
        for section_id in SETTINGS_SECTION_IDS
        for name, value in sections[section_id][SETTINGS_ROW_ID].items()
    }
    return schema.Ruleset(
        **settings,
        bands=tuple(
            sorted((schema.Band(**values) for values in sections["bands"].values()), key=lambda band: band.low)
        ),
        questions=build_structs("questions", schema.Question),
        complications=build_structs("complications", schema.Complication),
        tags=build_structs("tags", schema.Tag),
        time=schema.TimeRules(**sections["time"][SETTINGS_ROW_ID]),
        procedures=build_structs("procedures", schema.Procedure),
        terrains=build_structs("terrains", schema.Terrain),
        difficulties={values["name"]: values["dc"] for values in sections["difficulties"].values()},
        skills={values["name"]: values["stat"] for values in sections["skills"].values()},
        opposed=list_checked_keys("skills", "is_opposed"),
        check_skills=sections["check_skills"][SETTINGS_ROW_ID],
        success_table=tuple(filter(None, sections["success_table"][SETTINGS_ROW_ID].values())),
        failure_table=tuple(filter(None, sections["failure_table"][SETTINGS_ROW_ID].values())),
        sanity=build_structs("sanity", schema.Horror),
        outcomes=build_structs("outcomes", schema.DelveOutcome),
    )


def get_renamed_skills(document: Document) -> dict[str, str]:
    """Return new names by old name. The row id of a saved skill is its saved name."""
    names = {row_id: _get_row_name(values) for row_id, values in document["skills"].items()}
    return {row_id: name for row_id, name in names.items() if name != row_id and not row_id.startswith(NEW_ROW_PREFIX)}
