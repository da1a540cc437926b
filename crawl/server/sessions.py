"""Recognition of a GM's session cookie before Django handles the request. It sets limits and never grants access."""

from contextlib import suppress

from django.conf import settings
from django.contrib.auth import SESSION_KEY, get_user
from django.db import close_old_connections
from django.http import HttpRequest

from crawl.authentication import SessionStore

MAX_SESSION_COUNT = 10_000

# An ordered set of the session keys that were authenticated on their latest request to this process.
gm_session_keys: dict[str, None] = {}


def record_session(request: HttpRequest) -> None:
    session = getattr(request, "session", None)
    if session is None or not session.accessed:
        return
    cookie_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    # After a storage failure the session is accessed but not loaded, and reading it would raise again.
    is_authenticated = SESSION_KEY in getattr(session, "_session_cache", {})
    if is_authenticated:
        gm_session_keys[session.session_key] = None
    if not is_authenticated or session.session_key != cookie_key:
        gm_session_keys.pop(cookie_key, None)
    if len(gm_session_keys) > MAX_SESSION_COUNT:
        with suppress(RuntimeError):  # Another thread resized the dictionary, and will evict instead.
            gm_session_keys.pop(next(iter(gm_session_keys)), None)


def verify_session(session_key: str) -> bool:
    """Query whether `session_key` belongs to a signed-in user."""
    close_old_connections()
    request = HttpRequest()
    request.session = SessionStore(session_key)
    return get_user(request).is_authenticated
