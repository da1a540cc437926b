"""Describe the differences between two documents in the words of the editor."""

from collections.abc import Iterator

from django.forms import BooleanField, Field

from campaigns.views.house_rules.document import ORDER_SECTION_ID, Document, get_row_titles
from campaigns.views.house_rules.forms import OptionField, ReferenceField, RowTitles
from campaigns.views.house_rules.sections import SECTIONS


def describe_value(field: Field, value: str, row_titles: RowTitles) -> str:
    match field:
        case BooleanField():
            return "yes" if value else "no"
        case ReferenceField():
            return row_titles[field.section_id].get(value, field.empty_label)
        case OptionField():
            return field.labels.get(value, value)
    return value.strip() or "nothing"


def describe_field(row_title: str, field: Field) -> str:
    return f"{row_title} · {field.label}" if row_title else str(field.label)


def describe_changes(old: Document, new: Document) -> list[str]:
    return list(_iterate_changes(old, new))


def _iterate_changes(old: Document, new: Document) -> Iterator[str]:
    old_titles, new_titles = get_row_titles(old), get_row_titles(new)
    for section in SECTIONS.values():
        old_rows, new_rows = old[section.id], new[section.id]
        for verb, rows, other_rows, titles in [
            ("Removed", old_rows, new_rows, old_titles),
            ("Added", new_rows, old_rows, new_titles),
        ]:
            yield from (
                f"{verb} {section.row_noun}: {titles[section.id][row_id]}"
                for row_id in rows
                if row_id not in other_rows
            )
        shared_ids = [row_id for row_id in new_rows if row_id in old_rows]
        changes = []
        for row_id in shared_ids:
            title = old_titles[section.id][row_id]
            for name, field in section.fields.items():
                old_value, new_value = old_rows[row_id][name], new_rows[row_id][name]
                if old_value.strip() != new_value.strip():
                    before = describe_value(field, old_value, old_titles)
                    after = describe_value(field, new_value, new_titles)
                    changes.append(f"{describe_field('' if title == before else title, field)}: {before} → {after}")
        is_reordered = shared_ids != [row_id for row_id in old_rows if row_id in new_rows]
        has_new_offer_order = old[ORDER_SECTION_ID].get(section.id) != new[ORDER_SECTION_ID].get(section.id)
        if is_reordered or (
            has_new_offer_order and old_rows == new_rows and any(new[ORDER_SECTION_ID][section.id].values())
        ):
            yield f"{section.title}: a new order"
        yield from changes
