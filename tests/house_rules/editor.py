"""Drives the house-rules page as a browser does."""

from django.test import Client
from django.urls import reverse

from tests.support.html import parse_html


def extract_text(html):
    return " ".join(parse_html(html).get_text(" ").split())


class Editor:
    """A field is addressed as "section/row id/field", or as "section/field" in a section of single values."""

    def __init__(self, campaign, chapter="roll"):
        self.campaign, self.client = campaign, Client()
        self.client.force_login(campaign.owner)
        self.url = reverse("house_rules", args=[campaign.pk])
        self._load_page(self.client.get(self.url, {"chapter": chapter}))

    def _load_page(self, response):
        assert response.status_code == 200
        self.html = response.text
        self.form = parse_html(self.html).select_one("#editor")
        self.text = " ".join(self.form.get_text(" ").split())
        self.values = {}
        for field in self.form.select("input:not([type=file]), select, textarea"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            elif field.name == "textarea":
                value = field.text.removeprefix("\n")
            else:
                value = (
                    ("on" if field.has_attr("checked") else "")
                    if field["type"] == "checkbox"
                    else field.get("value", "")
                )
            self.values[field["name"]] = value

    def get_row_ids(self, section_id):
        return [
            value
            for name, value in self.values.items()
            if name.startswith(f"{section_id}-") and name.endswith("-row_id")
        ]

    def get_field_name(self, path):
        if path in self.values:
            return path
        section_id, *row_id, field_name = path.split("/")
        name = f"{section_id}-{self.get_row_ids(section_id).index(row_id[0] if row_id else 'settings')}-{field_name}"
        assert name in self.values
        return name

    def get_value(self, path):
        return self.values[self.get_field_name(path)]

    def fill_fields(self, values_by_path):
        self.values |= {self.get_field_name(path): value for path, value in values_by_path.items()}
        return self

    def send_command(self, command, **extra_values):
        self._load_page(self.client.post(self.url, self.values | {"command": command, **extra_values}))
        return self

    def click_button(self, label):
        [button] = [button for button in self.form.select("button") if label in button.text]
        return self.send_command(button["value"])

    def add_row(self, section_id, **values):
        row_id = self.send_command(f"add {section_id}").get_row_ids(section_id)[-1]
        self.fill_fields({f"{section_id}/{row_id}/{name}": value for name, value in values.items()})
        return row_id

    def fetch_preview(self):
        return extract_text(self.client.post(reverse("preview_house_rules", args=[self.campaign.pk]), self.values).text)

    def save_rules(self):
        assert "The rules are saved" in self.send_command("save").text, self.text[:400]
        self.campaign.refresh_from_db()
        return self


def set_rules(campaign, chapter, values_by_path):
    return Editor(campaign, chapter).fill_fields(values_by_path).save_rules()


def load_ruleset(campaign):
    campaign.refresh_from_db()
    return campaign.ruleset
