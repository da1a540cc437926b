import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crawl.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.urls import re_path
from servestatic import ServeStaticASGI

from campaigns.realtime.routing import websocket_urlpatterns
from crawl.server.handler import PooledHandler
from crawl.server.origin import SameOriginMiddleware
from crawl.server.proxy import ProxyHeadersMiddleware
from crawl.server.rate_limit import PlayerCodeMiddleware

# With max_age=0 browsers revalidate static files, so an upgrade never runs a stale script.
http_application = ServeStaticASGI(PooledHandler(), settings.STATICFILES_DIRS[0], settings.STATIC_URL, max_age=0)

deny_websocket: Any = WebsocketDenier.as_asgi()
websocket_routes: list[Any] = [*websocket_urlpatterns, re_path("", deny_websocket)]

application: Any = PlayerCodeMiddleware(
    ProtocolTypeRouter({"http": http_application, "websocket": SameOriginMiddleware(URLRouter(websocket_routes))})
)
# Crawl does not terminate TLS, so an https URL implies a proxy. Without one, any client could forge these headers.
if settings.PUBLIC_URL.startswith("https:"):
    application = ProxyHeadersMiddleware(application)
