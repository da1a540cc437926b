"""Parties and their characters."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from campaigns.engine.party.state import Character, Party
from campaigns.forms.base import get_posted_data
from campaigns.forms.parties import NewCharacterFormSet, NewPartyForm
from campaigns.models import Campaign
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.prep.rows import load_row_form
from campaigns.views.submissions import create_once


@require_campaign
@create_once
def edit_party(request: HttpRequest, campaign: Campaign, party_id: str = "") -> HttpResponse:
    """Add characters to a party, which is created unless `party_id` is given. Through htmx this is a dialog."""
    data, is_dialog = get_posted_data(request), bool(getattr(request, "htmx", False))
    party_form = load_row_form(campaign, "party", party_id) if party_id else None
    new_party_form = NewPartyForm(None if party_id else data)
    formset = NewCharacterFormSet(data, prefix="characters")
    if not (formset.is_valid() and (party_form or new_party_form.is_valid())):
        template_context = {
            "campaign": campaign,
            "party_form": party_form,
            "new_party_form": new_party_form,
            "formset": formset,
            "members": party_form.context.find(Character, party_id=party_id) if party_form else [],
            "is_dialog": is_dialog,
        }
        return render(request, "gm/prep/party.html", template_context, status=200 if data is None else 422)
    with edit_prep(campaign, "adding characters" if party_id else "adding a party") as context:
        party = context.get(Party, party_id) if party_id else context.add(Party(**new_party_form.cleaned_data))
        for values in filter(None, formset.cleaned_data):
            tags = context.ruleset.suggest_tags(values["character_class"])
            context.add(Character(party_id=party.id, tags=tags, **values))
    if is_dialog:
        return trigger_client_event(HttpResponse(status=204), "close-dialog")
    return redirect("console" if party.is_in_play else "prep", campaign.pk)


@require_safe
@require_campaign
def show_character(request: HttpRequest, campaign: Campaign, character_id: str) -> HttpResponse:
    form = load_row_form(campaign, "character", character_id)
    return render(request, "gm/prep/row.html", {"campaign": campaign, "form": form, "list_label": "Prep"})


@require_safe
@require_campaign
def show_suggested_tags(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Return the tags of the class in the only query parameter, whose name has a formset prefix."""
    tag_ids = campaign.ruleset.suggest_tags(str(next(iter(request.GET.values()), "")))
    return render(request, "gm/prep/tags.html", {"tags": [campaign.ruleset.tags[tag_id] for tag_id in tag_ids]})
