"""A campaign's random tables."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from campaigns.engine.exploration.random_tables import get_purpose_labels
from campaigns.engine.state import RandomTable
from campaigns.forms.base import get_posted_data
from campaigns.forms.tables import NewTableForm, format_scope, get_scope_labels
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import require_campaign
from campaigns.views.prep.rows import load_row_form
from campaigns.views.submissions import create_once

PAGE_SIZE = 30


@require_safe
@require_campaign
def list_tables(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = load_context(campaign)
    tables = sorted(
        context.find_including_archived(RandomTable), key=lambda table: (table.is_archived, table.name.casefold())
    )
    page, scope_labels = Paginator(tables, PAGE_SIZE).get_page(request.GET.get("page")), get_scope_labels(context)
    template_context = {
        "campaign": campaign,
        "page": page,
        "purpose_labels": get_purpose_labels(campaign.ruleset),
        "scope_labels": {table.id: scope_labels.get(format_scope(table), table.terrain) for table in page},
    }
    return render(request, "gm/prep/tables.html", template_context)


@require_campaign
@create_once
def add_table(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = NewTableForm(get_posted_data(request))
    form.load_choices(load_context(campaign))
    if not form.is_valid():
        return render(request, "gm/prep/new_table.html", {"campaign": campaign, "form": form})
    with edit_prep(campaign, "adding a table") as context:
        context.add(form.build_table())
    return redirect("tables", campaign.pk)


@require_safe
@require_campaign
def show_table(request: HttpRequest, campaign: Campaign, table_id: str) -> HttpResponse:
    form = load_row_form(campaign, "table", table_id)
    return render(request, "gm/prep/row.html", {"campaign": campaign, "form": form, "list_label": "Random tables"})
