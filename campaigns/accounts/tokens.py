"""Sign-in, password reset and invitation links. Each key is a query parameter, which the log formatter redacts."""

import hashlib

from django.contrib.auth import authenticate
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from sesame.utils import get_token

from campaigns.models.accounts import Invitation, User


def build_sign_in_path(user: User) -> str:
    return f"{reverse('sign_in')}?key={user.session_version}.{get_token(user, scope=str(user.session_version))}"


def authenticate_sign_in_key(request: HttpRequest, key: str) -> User | None:
    session_version, _, token = key.partition(".")
    user = authenticate(request, sesame=token, scope=session_version)
    return user if isinstance(user, User) and str(user.session_version) == session_version else None


def build_reset_path(user: User) -> str:
    return f"{reverse('reset_password')}?key={user.pk}.{default_token_generator.make_token(user)}"


def authenticate_reset_key(key: str) -> User | None:
    """Return the key's user. Setting a password or signing in invalidates the key."""
    user_id, _, token = key.partition(".")
    user = User.objects.filter(pk=parse_id(user_id), is_active=True).first()
    return user if default_token_generator.check_token(user, token) else None


def create_invitation(note: str = "") -> Invitation:
    invitation = Invitation(note=note)
    invitation.digest = hash_key(derive_invitation_key(invitation))
    invitation.save()
    return invitation


def derive_invitation_key(invitation: Invitation) -> str:
    """Derive the key from SECRET_KEY, so that the link can be shown after a redirect without being stored."""
    return salted_hmac(__name__, invitation.created_at.isoformat(), algorithm="sha256").hexdigest()[:32]


def build_invitation_path(invitation: Invitation) -> str:
    return f"{reverse('join')}?key={derive_invitation_key(invitation)}"


def filter_invitations(key: str) -> QuerySet[Invitation]:
    return Invitation.filter_unexpired().filter(digest=hash_key(key))


def hash_key(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def parse_id(text: str) -> int:
    """Return `text` as a primary key, or 0, which matches no row."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
