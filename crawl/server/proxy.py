from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from channels.middleware import BaseMiddleware


class ProxyHeadersMiddleware(BaseMiddleware):
    """Applies X-Forwarded-For and X-Forwarded-Proto from a peer on loopback or a private network.

    Daphne's own option reads the first address in X-Forwarded-For, which the client controls. The proxy adds the last.
    """

    inner: Any

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        if scope.get("client") and not ip_address(scope["client"][0]).is_global:
            headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
            with suppress(ValueError):
                client_address = ip_address(headers.get(b"x-forwarded-for", "").rpartition(",")[2].strip())
                scope = scope | {"client": [str(client_address), 0]}
            if scope["type"] == "http":
                # Defaulting to http would cause a redirect loop behind a proxy that omits the header.
                scope = scope | {"scheme": headers.get(b"x-forwarded-proto", "https")}
        return await self.inner(scope, receive, send)
