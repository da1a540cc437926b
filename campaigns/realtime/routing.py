from typing import Any

from channels.security.websocket import WebsocketDenier
from django.urls import re_path

from campaigns.realtime.console_consumer import ConsoleConsumer
from campaigns.realtime.screen_consumer import ScreenConsumer

# django-stubs accepts only views as the target of a route.
create_route: Any = re_path

websocket_urlpatterns = [
    create_route(r"^p/(?P<code>\w{1,32})/live$", ScreenConsumer.as_asgi()),
    create_route(r"^c/(?P<campaign_id>[0-9]{1,9})/live$", ConsoleConsumer.as_asgi()),
    create_route("", WebsocketDenier.as_asgi()),
]
