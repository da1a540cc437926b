"""Reads text and controls from HTML, for tests that use no browser."""

from bs4 import BeautifulSoup


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def get_text(html):
    """Return the text of an element or of markup on one line, without shortcut hints."""
    element = parse_html(html) if isinstance(html, str | bytes) else html
    return " ".join("".join(text for text in element.strings if text.parent.name != "kbd").split())


def get_form_values(form):
    """Return what a browser would submit for `form`, without its buttons."""
    values = {}
    for field in form.select("input[name], textarea[name], select[name]"):
        if field.name == "textarea":
            values[field["name"]] = field.text
        elif field.name == "select":
            values[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
        elif field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
            values[field["name"]] = field.get("value", "")
    return values
