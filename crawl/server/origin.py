from typing import Any

from channels.middleware import BaseMiddleware
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginMiddleware(BaseMiddleware):
    """Rejects cross-origin WebSocket handshakes.

    Channels' validator ignores ports, which would admit any other application on localhost. A client that sends no
    Origin header is not a browser, so it cannot use another user's cookies.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host = headers.get(b"host", "")
        is_allowed_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        scheme = "https" if settings.PUBLIC_URL.startswith("https:") else "http"
        origin = headers.get(b"origin", "").lower()
        is_same_origin = not origin or origin in (f"{scheme}://{host}".lower(), settings.PUBLIC_URL)
        application: Any = self.inner if is_allowed_host and is_same_origin else WebsocketDenier()
        return await application(scope, receive, send)
