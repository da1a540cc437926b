"""Django's session store and authentication backends, with precompiled queries for their two lookups.

Every action waits for both lookups, and compiling a queryset costs several times more than executing it.
"""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone
from sesame.backends import SesameBackendMixin

from campaigns.models import User
from campaigns.models.statements import PLACEHOLDER, compile_query

select_session = compile_query(lambda: Session.objects.filter(pk=PLACEHOLDER))
select_user = compile_query(lambda: User.objects.filter(pk=PLACEHOLDER))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in select_session(self.session_key):
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None


class PasswordBackend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        return next((user for user in select_user(user_id) if user.is_active), None)


class LinkBackend(SesameBackendMixin, PasswordBackend):  # type: ignore[misc]
    pass
