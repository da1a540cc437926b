"""The host's pages: invitations, password links, and disabling or removing an account."""

from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.accounts.forms import InvitationForm, RemoveAccountForm
from campaigns.accounts.sharing import build_shared_link
from campaigns.accounts.tokens import build_invitation_path, build_reset_path, create_invitation
from campaigns.models.accounts import HOST_USERNAME, INVITATION_LIFETIME, Invitation, User
from campaigns.realtime.broadcast import disconnect_consoles
from campaigns.views.access import View, get_owned_campaigns, require_gm
from campaigns.views.submissions import create_once

PAGE_SIZE = 50


def require_host(view: View) -> View:
    @require_gm
    @wraps(view)
    def call_view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not cast(User, request.user).is_host:
            raise Http404
        return view(request, **arguments)

    return call_view


@require_host
@create_once
def list_accounts(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request)
    if form.is_valid():
        return redirect("invitation", create_invitation(form.cleaned_data["note"]).pk)
    context = {
        "form": form,
        "invitations": Invitation.filter_unexpired().order_by("created_at"),
        "invitation_lifetime": INVITATION_LIFETIME,
        "page": Paginator(User.objects.order_by("username"), PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "gm/accounts/accounts.html", context)


@require_safe
@require_host
def show_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation.filter_unexpired(), pk=invitation_id)
    return render_link(request, build_invitation_path(invitation), "An invitation", "a week")


@require_POST
@require_host
def withdraw_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    Invitation.objects.filter(pk=invitation_id).delete()
    return redirect("accounts")


@require_safe
@require_host
def show_reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_active=True)
    return render_link(request, build_reset_path(user), f"A new password for {user.username}", "a day")


@require_POST
@require_host
def set_account_status(request: HttpRequest, user_id: int, is_active: bool) -> HttpResponse:
    user = get_other_user(user_id)
    # Sessions from before the account was disabled must stay invalid when it is enabled again.
    version_increment = 0 if is_active else 1
    User.objects.filter(pk=user_id).update(
        is_active=is_active, session_version=F("session_version") + version_increment
    )
    disconnect_consoles(user_id)
    messages.success(request, f"The account {user.username} is {'enabled' if is_active else 'disabled'}.")
    return redirect("accounts")


@require_host
def remove_account(request: HttpRequest, user_id: int) -> HttpResponse:
    user = get_other_user(user_id)
    form = RemoveAccountForm(request, user)
    if not form.is_valid():
        context = {"form": form, "campaign_count": get_owned_campaigns(user).count()}
        return render(request, "gm/accounts/remove.html", context)
    with transaction.atomic():
        get_owned_campaigns(user).delete()
        user.delete()
    disconnect_consoles(user_id)
    messages.success(request, f"The account {user.username} is removed.")
    return redirect("accounts")


def get_other_user(user_id: int) -> User:
    return get_object_or_404(User.objects.exclude(username=HOST_USERNAME), pk=user_id)


def render_link(request: HttpRequest, path: str, title: str, lifetime: str) -> HttpResponse:
    context = {"title": title, "lifetime": lifetime, "link": build_shared_link(request, path)}
    return render(request, "gm/accounts/one_time_link.html", context)
