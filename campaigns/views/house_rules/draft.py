"""An unsaved edit of a ruleset, and its three-way merge with a ruleset that was saved in the meantime."""

import secrets
from copy import deepcopy
from typing import Any

import msgspec
from django.forms import BaseFormSet
from django.http import QueryDict
from msgspec import Struct, field

from campaigns.engine.ruleset.schema import Ruleset
from campaigns.views.house_rules.changes import describe_field, describe_value
from campaigns.views.house_rules.document import (
    NEW_ROW_PREFIX,
    ORDER_SECTION_ID,
    Document,
    RowValues,
    build_document,
    clear_dangling_references,
    format_field_value,
    get_row_titles,
    parse_document,
)
from campaigns.views.house_rules.sections import MAX_FORM_COUNT, SECTIONS, Section


class Conflict(Struct, frozen=True):
    """Both windows changed one value. An empty `field_name` means that one of them removed the row."""

    section_id: str
    row_id: str
    field_name: str

    @property
    def id(self) -> str:
        return f"{self.section_id}/{self.field_name}/{self.row_id}"


class ConflictView(Struct, frozen=True):
    id: str
    label: str
    own_value: str
    saved_value: str


class Draft(Struct, kw_only=True):
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    base: Document  # the saved ruleset that the edit is based on
    document: Document
    conflicts: list[Conflict] = []


def create_draft(ruleset: Ruleset) -> Draft:
    return Draft(base=build_document(ruleset), document=build_document(ruleset))


def encode_draft(draft: Draft) -> str:
    return msgspec.json.encode(draft).decode()


def decode_draft(text: str, ruleset: Ruleset) -> Draft | None:
    """Return None unless `text` is a draft with the sections, fixed rows and fields that `ruleset` has."""
    try:
        draft = msgspec.json.decode(text, type=Draft)
    except msgspec.DecodeError, RecursionError:
        return None
    expected = build_document(ruleset)
    for document in (draft.base, draft.document):
        if document.keys() != expected.keys():
            return None
        for section_id, rows in document.items():
            section = SECTIONS.get(section_id)
            if section and section.row_noun:
                expected_rows = {row_id: set(section.fields) for row_id in list(rows)[:MAX_FORM_COUNT]}
            else:
                expected_rows = {row_id: set(values) for row_id, values in expected[section_id].items()}
            if {row_id: set(values) for row_id, values in rows.items()} != expected_rows:
                return None
    is_valid_id = draft.id.isalnum() and len(draft.id) <= 16
    return draft if is_valid_id and all(conflict.section_id in SECTIONS for conflict in draft.conflicts) else None


def bind_section(section: Section, document: Document) -> BaseFormSet[Any]:
    rows = document[section.id]
    data = {f"{section.id}-TOTAL_FORMS": str(len(rows)), f"{section.id}-INITIAL_FORMS": str(len(rows))}
    for index, (row_id, values) in enumerate(rows.items()):
        data |= {f"{section.id}-{index}-{name}": value for name, value in {"row_id": row_id, **values}.items()}
    return section.bind_formset(data, get_row_titles(document))


def apply_form_data(draft: Draft, data: QueryDict) -> None:
    """Copy the raw values of each formset in `data` into the draft. Other sections are unchanged."""
    for section in SECTIONS.values():
        rows = draft.document[section.id]
        for form in section.bind_formset(data, {}):
            if (row_id := form["row_id"].data) in rows:
                rows[row_id] = {name: format_field_value(form[name].data) for name in section.fields}


def add_row(draft: Draft, section: Section) -> str:
    rows, row_id = draft.document[section.id], NEW_ROW_PREFIX + secrets.token_hex(4)
    if len(rows) < MAX_FORM_COUNT:
        rows[row_id] = {name: field.initial or "" for name, field in section.fields.items()}
    return row_id


def remove_row(draft: Draft, section: Section, row_id: str) -> None:
    draft.document[section.id].pop(row_id, None)
    clear_dangling_references(draft.document)


def move_row(draft: Draft, section: Section, row_id: str, offset: int) -> None:
    rows = draft.document[section.id]
    if row_id not in rows:
        return
    row_ids = [other_id for other_id in rows if other_id != row_id]
    row_ids.insert(max(0, list(rows).index(row_id) + offset), row_id)
    draft.document[section.id] = {other_id: rows[other_id] for other_id in row_ids}
    if orders := draft.document[ORDER_SECTION_ID].get(section.id):
        orders.update(dict.fromkeys(orders, ""))


def rebase_draft(draft: Draft, ruleset: Ruleset) -> None:
    """Merge into `draft` what has changed between its base and `ruleset`, and record each conflict."""
    saved = build_document(ruleset)
    if msgspec.json.encode(saved) != msgspec.json.encode(draft.base):
        if parse_document(draft.document)[0] == ruleset:
            draft.document = deepcopy(saved)  # this very edit was saved, by a repeated request
        else:
            for section_id in saved:
                draft.document[section_id] = _merge_rows(draft, section_id, saved[section_id])
        draft.base = saved
    clear_dangling_references(draft.document)
    draft.conflicts = [conflict for conflict in dict.fromkeys(draft.conflicts) if _is_unresolved(draft, conflict)]


def _merge_rows(draft: Draft, section_id: str, saved_rows: dict[str, RowValues]) -> dict[str, RowValues]:
    base_rows, own_rows = draft.base[section_id], draft.document[section_id]
    is_reordered = [key for key in own_rows if key in base_rows] != [key for key in base_rows if key in own_rows]
    merged_rows = {}
    for row_id in dict.fromkeys([*own_rows, *saved_rows] if is_reordered else [*saved_rows, *own_rows]):
        base, own, saved = base_rows.get(row_id), own_rows.get(row_id), saved_rows.get(row_id)
        conflicting_names = []
        if own == base:
            merged = deepcopy(saved)
        elif saved == base:
            merged = own
        elif own is None or saved is None:
            merged, conflicting_names = own, [""]
        else:
            base = base or {}
            merged = {name: saved[name] if value == base.get(name) else value for name, value in own.items()}
            conflicting_names = [name for name in own if len({own[name], saved[name], base.get(name)}) == 3]
        if section_id in SECTIONS:
            draft.conflicts += [Conflict(section_id, row_id, name) for name in conflicting_names]
        if merged is not None:
            merged_rows[row_id] = merged
    return merged_rows


def _is_unresolved(draft: Draft, conflict: Conflict) -> bool:
    own, saved = (document[conflict.section_id].get(conflict.row_id) for document in (draft.document, draft.base))
    if not conflict.field_name:
        return (own is None) != (saved is None)
    return own is not None and saved is not None and own.get(conflict.field_name) != saved.get(conflict.field_name)


def resolve_conflict(draft: Draft, conflict_id: str, use_saved_value: bool) -> None:
    conflict = next((conflict for conflict in draft.conflicts if conflict.id == conflict_id), None)
    if not conflict:
        return
    draft.conflicts.remove(conflict)
    if not use_saved_value:
        return
    rows, saved = draft.document[conflict.section_id], draft.base[conflict.section_id].get(conflict.row_id)
    if saved is None:
        remove_row(draft, SECTIONS[conflict.section_id], conflict.row_id)
    elif conflict.field_name:
        rows[conflict.row_id][conflict.field_name] = saved[conflict.field_name]
    else:
        rows[conflict.row_id] = dict(saved)


def describe_conflicts(draft: Draft) -> list[ConflictView]:
    return [_describe_conflict(draft, conflict) for conflict in draft.conflicts]


def _describe_conflict(draft: Draft, conflict: Conflict) -> ConflictView:
    section, label, descriptions = SECTIONS[conflict.section_id], "", []
    for document in (draft.document, draft.base):
        titles, values = get_row_titles(document), document[section.id].get(conflict.row_id)
        if values is None:
            descriptions.append("removed")
            continue
        label = titles[section.id][conflict.row_id]
        if form_field := section.fields.get(conflict.field_name):
            label = describe_field(label, form_field)
            descriptions.append(describe_value(form_field, values[conflict.field_name], titles))
        else:
            descriptions.append("edited")
    return ConflictView(conflict.id, label, *descriptions)
