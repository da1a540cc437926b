"""Uses the prep pages through HTTP, as their scripts do."""

import json
import re
from html import unescape

from django.test import Client
from django.urls import reverse

from tests.support.game import Game


def get_text(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class PrepClient(Game):
    def __init__(self, campaign):
        super().__init__(campaign)
        self.client = Client()
        self.client.force_login(campaign.owner)

    def get_url(self, url_name, *arguments):
        return reverse(url_name, args=[self.campaign.pk, *arguments])

    def get(self, url_name, *arguments, **query):
        return self.client.get(self.get_url(url_name, *arguments), query)

    def post(self, url_name, /, *arguments, **values):
        return self.client.post(self.get_url(url_name, *arguments), values)

    def run_operation(self, site, operation_name, /, **values):
        values = {name: json.dumps(value) if isinstance(value, list) else value for name, value in values.items()}
        return self.post("site_operation", site.id, operation_name, **values)

    def open_editor(self, kind, row):
        url = self.get_url("edit_row", kind, row.id)
        return EditorTab(self.client, url, self.client.get(url).text)

    def save(self, kind, row, /, **values):
        """Edit a row in a new tab, and return the messages of the rejected fields."""
        rejections = self.open_editor(kind, row).save(**values)["rejections"]
        return {name: rejection["message"] for name, rejection in rejections.items()}

    def undo(self):
        return self.post("prep_undo")

    def redo(self):
        return self.post("prep_redo")


class EditorTab:
    """Holds the field versions of the forms in `html` that save to `url`."""

    def __init__(self, client, url, html):
        self.client, self.url = client, url
        forms = re.findall(rf'<form[^>]* data-autosave="{url}".*?</form>', html, re.DOTALL)
        self.versions = dict(re.findall(r'data-field="([^"]+)" data-version="(\w+)"', "".join(forms)))

    def save(self, **values):
        versions = {f"version.{name}": version for name, version in self.versions.items()}
        result = self.client.post(self.url, {"client_id": id(self), "field": list(values), **versions, **values}).json()
        for name, state in result["fields"].items():
            if name not in result["rejections"]:
                self.versions[name] = state["version"]
        return result
