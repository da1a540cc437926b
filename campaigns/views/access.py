"""Access control for GM views. Every one reaches its campaign through `get_owned_campaigns`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from campaigns.models import Campaign

type View = Callable[..., HttpResponseBase]


def get_owned_campaigns(user: Any) -> QuerySet[Campaign]:
    return Campaign.objects.filter(owner_id=user.pk)


def require_gm(view: View) -> View:
    return never_cache(login_required(view, redirect_field_name=None))


def require_campaign(view: Callable[Concatenate[HttpRequest, Campaign, ...], HttpResponseBase]) -> View:
    """Replace the `campaign_id` argument of `view` by the campaign. Another GM's campaign gives 404."""

    @require_gm
    @wraps(view)
    def call_view(request: HttpRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
        return view(request, get_object_or_404(get_owned_campaigns(request.user), pk=campaign_id), **arguments)

    return call_view
