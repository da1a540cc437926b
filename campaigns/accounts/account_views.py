"""A GM's own account: the password, signing in another device, and signing out everywhere."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.accounts.forms import ChangePasswordForm, SetPasswordForm
from campaigns.accounts.sharing import build_shared_link
from campaigns.accounts.tokens import build_sign_in_path
from campaigns.models import User
from campaigns.realtime.broadcast import disconnect_consoles
from campaigns.views.access import require_gm


@require_gm
def edit_account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = (ChangePasswordForm if user.has_usable_password() else SetPasswordForm)(request, user)
    if not form.is_valid():
        return render(request, "gm/accounts/account.html", {"form": form, "user": user})
    form.save()
    update_session_auth_hash(request, user)
    disconnect_consoles(user.pk)
    messages.success(request, "Your password is set, and your other devices are signed out.")
    return redirect("account")


@require_safe
@require_gm
def show_device_link(request: HttpRequest) -> HttpResponse:
    link = build_shared_link(request, build_sign_in_path(cast(User, request.user)), "QR code that signs you in")
    return render(request, "gm/accounts/device.html", {"link": link})


@require_POST
@require_gm
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    user_id = cast(User, request.user).pk
    User.objects.filter(pk=user_id).update(session_version=F("session_version") + 1)
    logout(request)
    disconnect_consoles(user_id)
    return redirect("sign_in")
