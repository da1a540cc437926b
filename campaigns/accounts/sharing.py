"""Links for other devices to open."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from markupsafe import Markup
lazy import segno

ORIGIN_SESSION_KEY = "shared_origin"


@dataclass(frozen=True)
class SharedLink:
    url: str
    qr_code: Markup
    is_shared: bool  # False if the server listens on loopback only.
    origin: str
    other_origins: list[str]


def build_shared_link(request: HttpRequest, path: str, qr_title: str = "QR code of the link") -> SharedLink:
    """Build the URL of `path`. The `origin` query parameter selects one of SHARED_ORIGINS for this session."""
    origins = settings.SHARED_ORIGINS or [request.build_absolute_uri("/").rstrip("/")]
    if request.GET.get("origin") in origins:
        request.session[ORIGIN_SESSION_KEY] = request.GET["origin"]
    selected_origin = request.session.get(ORIGIN_SESSION_KEY, "")
    origin = selected_origin if selected_origin in origins else origins[0]
    qr_code = segno.make(origin + path).svg_inline(omitsize=True, light="#fff", border=3, title=qr_title)
    other_origins = [candidate for candidate in origins if candidate != origin]
    return SharedLink(origin + path, Markup(qr_code), bool(settings.SHARED_ORIGINS), origin, other_origins)
