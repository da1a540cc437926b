"""Drives the console over HTTP, as its page does."""

import json
from uuid import uuid4

from django.test import Client
from django.urls import reverse

from campaigns.models import Campaign
from tests.support.html import get_form_values, get_text, parse_html


class Console:
    """One browser tab, signed in as the owner of `campaign`. `response` is the latest action's."""

    def __init__(self, campaign, client=None):
        self.campaign, self.client, self.client_id = campaign, client or Client(), uuid4().hex
        self.url, self.response = reverse("console", args=[campaign.pk]), None
        if client is None:
            self.client.force_login(campaign.owner)

    def post_action(self, action_name, /, headers=None, **parameters):
        """Return the response, whatever its status. `parameters` may replace the ids and `base_revision`."""
        revision = Campaign.objects.values_list("revision", flat=True).get(pk=self.campaign.pk)
        values = {"request_id": uuid4().hex, "client_id": self.client_id, "base_revision": revision, **parameters}
        url = reverse("action", args=[self.campaign.pk, action_name])
        self.response = self.client.post(url, values, headers={"HX-Request": "true", **(headers or {})})
        return self.response

    def act(self, action_name, /, dice=None, **parameters):
        """Run an action that must succeed. `dice` holds typed rolls by name."""
        typed_rolls = {f"dice.{name}": text for name, text in (dice or {}).items()}
        response = self.post_action(action_name, **parameters, **typed_rolls)
        assert response.status_code == 200, self.get_notice()
        self.campaign.refresh_from_db()
        return response

    def get_notice(self):
        """Return why the latest action was rejected, with the label of its override button."""
        notice = parse_html(self.response.text).select_one("[hx-target='#notice']")
        return get_text(notice) if notice else ""

    def get_page(self, path=""):
        """Return the console, or the fragment at the relative `path`, parsed."""
        response = self.client.get(self.url + path, follow=True)
        assert response.status_code == 200, f"GET {path} gave {response.status_code}"
        return parse_html(response.text)

    def get_panel_text(self, panel_id):
        return get_text(self.get_page().find(id=panel_id))

    def click_button(self, button, **fields):
        """Send what htmx would for a parsed `button`, with `fields` typed into its form."""
        form = button.find_parent("form")
        values = (get_form_values(form) if form else {}) | fields | json.loads(button.get("hx-vals", "{}"))
        if button["hx-post"].startswith("actions/"):
            return self.post_action(button["hx-post"].split("/")[1], **values)
        self.response = self.client.post(button["hx-post"], values, headers={"HX-Request": "true"})
        return self.response

    def press_key(self, shortcut, **fields):
        """Click the action button that has `shortcut` while no dialog is open."""
        buttons = self.get_page().select(f"button[hx-post][data-shortcut='{shortcut}']")
        button = next(button for button in buttons if button.css.closest("main, header, [data-global-shortcuts]"))
        assert self.click_button(button, **fields).status_code == 200, self.get_notice()
