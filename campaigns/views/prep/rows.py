"""Saving, archiving and restoring any row of prep.

An autosave request lists the changed fields in `field`, with their values under their names. `version.<name>` is the
version of each field that the client shows. The JSON response has the state of every field whose version is now
different in `fields`, and the edits that were not stored in `rejections`.
"""

import hashlib
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import CharField, IntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.forms.autosave import AutosaveForm, RowForm
from campaigns.forms.registry import ROW_FORMS
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.services.prep.archiving import archive_rows, restore_row
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign


def load_row_form(campaign: Campaign, kind: str, row_id: str) -> RowForm[Any]:
    context = load_context(campaign)
    if kind not in ROW_FORMS or not context.get_or_none(ROW_FORMS[kind].row_type, row_id):
        raise Http404
    return ROW_FORMS[kind](campaign, context, row_id)


def save_fields(
    request: HttpRequest, form: AutosaveForm, bind_form: Callable[[GameContext], AutosaveForm], *, has_undo: bool = True
) -> JsonResponse:
    """Answer an autosave request for the unbound `form`. `bind_form` builds it again under the campaign's lock."""
    versions = {name: request.POST.get(f"version.{name}") for name in form.fields}
    base_versions = {name: versions[name] or "" for name in request.POST.getlist("field") if name in versions}
    rejections = {}
    if base_versions:
        field_labels = ", ".join(f"“{form[name].label}”" for name in base_versions)
        undo_label = f"editing {field_labels} of {form.get_title()}" if has_undo else ""
        # One client's typing in one field is one undo step.
        merge_key = ""
        if all(isinstance(form.fields[name], CharField | IntegerField) for name in base_versions):
            burst = (request.POST.get("client_id"), request.path, *base_versions)
            merge_key = hashlib.md5(repr(burst).encode(), usedforsecurity=False).hexdigest()
        with edit_prep(form.campaign, undo_label, merge_key) as context:
            form = bind_form(context)
            rejections = form.merge_edits({name: base_versions[name] for name in form.fields if name in base_versions})
    states = {name: form.get_state(name) for name in form.fields if versions.get(name) is not None}
    changed_states = {name: state for name, state in states.items() if state["version"] != versions[name]}
    # House rules can remove a question while its answer is being typed.
    message = "The rules no longer have this field."
    removed_fields = {name: {"message": message} for name in request.POST.getlist("field") if name not in form.fields}
    return JsonResponse({"fields": changed_states, "rejections": {**rejections, **removed_fields}})


@require_http_methods(["GET", "HEAD", "POST"])
@require_campaign
def edit_row(request: HttpRequest, campaign: Campaign, kind: str, row_id: str) -> HttpResponse:
    """GET returns the row's editor as a fragment, and POST autosaves it."""
    form = load_row_form(campaign, kind, row_id)
    if request.method == "POST":
        return save_fields(request, form, lambda context: type(form)(campaign, context, row_id, request.POST))
    return render(request, "gm/prep/editor.html", {"campaign": campaign, "form": form})


@require_POST
@require_campaign
def archive_row(request: HttpRequest, campaign: Campaign, kind: str, row_id: str) -> HttpResponse:
    """Archive a row, or restore it if `restore` is posted."""
    form, is_restore = load_row_form(campaign, kind, row_id), "restore" in request.POST
    title = form.get_title()
    try:
        with edit_prep(campaign, f"{'restoring' if is_restore else 'archiving'} {title}") as context:
            (restore_row if is_restore else archive_rows)(context, context.get(form.row_type, row_id))
    except RuleViolation as violation:
        messages.error(request, str(violation))
    else:
        messages.success(request, f"{title} is {'restored' if is_restore else 'archived'}.")
    return redirect(form.get_list_url())
