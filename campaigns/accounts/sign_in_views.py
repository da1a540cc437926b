"""The views that are open to a user who is not signed in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.accounts import tokens
from campaigns.accounts.forms import USERNAME_TAKEN_MESSAGE, JoinForm, SetPasswordForm, SignInForm
from campaigns.models import User
from campaigns.realtime.broadcast import disconnect_consoles

PASSWORD_BACKEND = settings.AUTHENTICATION_BACKENDS[-1]


@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    key, form = request.GET.get("key"), SignInForm(request)
    if form.is_valid():
        login(request, form.user)
    elif key and (user := tokens.authenticate_sign_in_key(request, key)):
        login(request, user)
    if request.user.is_authenticated and not form.errors:
        return redirect("home")
    uses_passwords = form.is_bound or settings.PUBLIC_URL or User.objects.exclude(password__startswith="!").exists()
    context = {"is_key_expired": bool(key), "form": form, "uses_passwords": uses_passwords}
    status = 429 if form.has_error("password", "rate_limited") else 403 if key else 200
    return render(request, "gm/accounts/sign_in.html", context, status=status)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    logout(request)
    if user_id:
        disconnect_consoles(user_id)
    return redirect("sign_in")


@never_cache
def accept_invitation(request: HttpRequest) -> HttpResponse:
    """Only a POST consumes the invitation, because chat applications fetch links to preview them."""
    invitations = tokens.filter_invitations(request.GET.get("key", ""))
    if not invitations.exists():
        return render_invalid_link(request)
    form = JoinForm(request, User())
    if form.is_valid():
        try:
            with transaction.atomic():
                deleted_count, _ = invitations.delete()
                if not deleted_count:
                    return render_invalid_link(request)
                form.save()
        except IntegrityError:
            form.add_error("name", USERNAME_TAKEN_MESSAGE)
        else:
            login(request, form.user, PASSWORD_BACKEND)
            return redirect("home")
    return render(request, "gm/accounts/join.html", {"form": form})


@never_cache
def reset_password(request: HttpRequest) -> HttpResponse:
    user = tokens.authenticate_reset_key(request.GET.get("key", ""))
    if not user:
        return render_invalid_link(request)
    form = SetPasswordForm(request, user)
    if not form.is_valid():
        return render(request, "gm/accounts/reset.html", {"form": form})
    form.save()
    disconnect_consoles(user.pk)
    login(request, user, PASSWORD_BACKEND)
    messages.success(request, "Your new password is set, and your other devices are signed out.")
    return redirect("home")


def render_invalid_link(request: HttpRequest) -> HttpResponse:
    return render(request, "gm/accounts/invalid_link.html", status=403)
