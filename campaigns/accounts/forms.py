from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.http import HttpRequest

from campaigns.accounts.rate_limit import AttemptCounter, reserve_password_attempt
from campaigns.models.accounts import HOST_USERNAME, User

USERNAME_TAKEN_MESSAGE = "Another GM has that name. Choose another."


class TextField(forms.CharField):
    default_error_messages = {"max_length": "Use at most %(limit_value)d characters, got %(show_value)d."}

    def __init__(self, autocomplete: str, **options: Any) -> None:
        super().__init__(**options)
        # With `maxlength`, a browser silently truncates pasted text.
        del self.widget.attrs["maxlength"]
        self.widget.attrs.update(autocomplete=autocomplete, autocapitalize="none")


class UsernameField(TextField):
    def __init__(self, **options: Any) -> None:
        super().__init__("username", max_length=40, label="Name", **options)

    def to_python(self, value: Any) -> str:
        return User.normalize_username(super().to_python(value) or "")


class PasswordField(TextField):
    def __init__(self, autocomplete: str, **options: Any) -> None:
        super().__init__(autocomplete, max_length=200, strip=False, widget=forms.PasswordInput, **options)


def verify_password(request: HttpRequest, username: str, password: str) -> User:
    counter = AttemptCounter("password", request.META["REMOTE_ADDR"], username)
    if not reserve_password_attempt(counter):
        raise forms.ValidationError(
            "Too many wrong passwords from this address. Wait ten minutes, or sign in by a link.", "rate_limited"
        )
    user = authenticate(request, username=username, password=password)
    if not isinstance(user, User):
        raise forms.ValidationError("That name and password do not match.")
    counter.record_attempt(is_successful=True)
    return user


class RequestForm(forms.Form):
    """A form that is bound if `request` is a POST."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request


class SignInForm(RequestForm):
    name = UsernameField()
    password = PasswordField("current-password", label="Password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.fields["password" if self.is_bound else "name"].widget.attrs["autofocus"] = True

    def clean_password(self) -> None:
        if "name" in self.cleaned_data:
            self.user = verify_password(self.request, self.cleaned_data["name"], self.cleaned_data["password"])


class SetPasswordForm(RequestForm):
    password = PasswordField("new-password", label="New password", help_text="Ten characters or more.")
    confirmation = PasswordField("new-password", label="The same again")

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request)
        self.user = user

    def clean_password(self) -> Any:
        validate_password(self.cleaned_data["password"], self.user)
        return self.cleaned_data["password"]

    def clean_confirmation(self) -> None:
        if self.cleaned_data["confirmation"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")

    def save(self) -> None:
        self.user.set_password(self.cleaned_data["password"])
        self.user.save(update_fields=["password"] if self.user.pk else None)


class ChangePasswordForm(SetPasswordForm):
    current_password = PasswordField("current-password", label="Current password")
    field_order = ["current_password"]

    def clean_current_password(self) -> None:
        verify_password(self.request, self.user.username, self.cleaned_data["current_password"])


class JoinForm(SetPasswordForm):
    name = UsernameField(validators=[UnicodeUsernameValidator()], help_text="To sign in with. No spaces.")
    field_order = ["name"]

    def clean_name(self) -> None:
        self.user.username = self.cleaned_data["name"]
        if self.user.username == HOST_USERNAME or User.objects.filter(username=self.user.username).exists():
            raise forms.ValidationError(USERNAME_TAKEN_MESSAGE)


class InvitationForm(RequestForm):
    note = TextField(
        "off", max_length=80, required=False, label="Whom are you inviting?", help_text="A note that only you see."
    )


class RemoveAccountForm(RequestForm):
    name = UsernameField(help_text="Type the GM’s name to confirm.")

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request)
        self.user = user

    def clean_name(self) -> None:
        if self.cleaned_data["name"] != self.user.username:
            raise forms.ValidationError(f'Name must be "{self.user.username}", got "{self.cleaned_data["name"]}".')
