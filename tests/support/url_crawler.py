"""Finds URLs from the URLconf and from links, so that a new page joins the general tests by itself."""

import re
from html import unescape
from itertools import product
from typing import NamedTuple

from django.db import transaction
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from campaigns.forms.operations import OPERATIONS
from campaigns.forms.registry import ROW_FORMS
from campaigns.log.subjects import SUBJECT_TYPES
from campaigns.models import repository
from campaigns.models.snapshot import get_row_models
from campaigns.views.console.views import DIALOG_BUILDERS
from campaigns.views.log.downloads import FORMATS

LINK_PATTERN = re.compile(r'(?:href|hx-get|data-source)="(/[^"#]*)')
MAP_QUERIES = ("box=-900,-900,1800,1800", "box=0,0,90,90", "box=2500,-500,2000,2000", "level=1", "level=2")
LOG_QUERIES = ("q=secret", "q=the", "undone=1", "kind=note", "kind=table", "session=1", "before=9", "area=1")
# The sample's entrance, two rooms that no script enters, a near and a distant hex, and a delve location.
AREA_QUERIES = tuple(f"area={area}" for area in ("0_35_105", "0_35_15", "0_215_25", "6_3", "10_5", "0_1"))
QUERIES_BY_PLAYER_ROUTE = {
    "player_map_window": MAP_QUERIES,
    "player_atlas_window": MAP_QUERIES,
    "player_atlas_area": AREA_QUERIES,
    "player_log": LOG_QUERIES,
}


class Route(NamedTuple):
    name: str
    pattern: str
    parameter_names: tuple[str, ...]

    @property
    def is_for_players(self):
        return self.pattern.startswith("p/")


class Page(NamedTuple):
    status: int
    content_type: str
    body: str

    @property
    def is_markup(self):
        return self.content_type.startswith(("text/html", "image/svg"))


def get_routes(resolver=None, prefix="", parameter_names=()):
    for entry in (resolver or get_resolver()).url_patterns:
        pattern, names = prefix + str(entry.pattern), (*parameter_names, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from get_routes(entry, pattern, names)
        else:
            yield Route(entry.name, pattern, names)


def build_paths(route, values_by_parameter):
    """Yield a path for each combination of values that fits the pattern. A parameter without values is 1."""
    for values in product(*(values_by_parameter.get(name, [1]) for name in route.parameter_names)):
        try:
            yield reverse(route.name, kwargs=dict(zip(route.parameter_names, values, strict=True)))
        except NoReverseMatch:
            continue


def get_argument_values(campaign):
    """Return, by URL parameter, values that include one row of each type in `campaign`."""
    models = get_row_models()
    first_rows = {
        name: model.objects.filter(campaign=campaign).order_by("pk").first() for name, model in models.items()
    }
    row_ids = sorted({row.pk for name, row in first_rows.items() if row and name not in ("Visit", "Position")})
    site_ids = dict(models["Site"].objects.filter(campaign=campaign).values_list("kind", "pk")).values()
    id_names = {name for route in get_routes() for name in route.parameter_names if name.endswith("_id")}
    return dict.fromkeys(id_names, row_ids) | {
        "campaign_id": [campaign.pk],
        "code": [campaign.player_code],
        "site_id": list(site_ids),
        "user_id": [campaign.owner_id],
        "invitation_id": [1],
        "kind": sorted({*ROW_FORMS, *SUBJECT_TYPES}),
        "reference": [1, *row_ids],
        "extension": list(FORMATS),
        "action_name": ["rest.start"],
        "operation_name": list(OPERATIONS),
        "dialog_name": list(DIALOG_BUILDERS),
    }


def find_paths(client, campaign):
    """Yield each route with one path for each kind of row that it serves. A route that serves none has one path."""
    values = get_argument_values(campaign)
    for route in get_routes():
        paths = list(build_paths(route, values))
        for path in [path for path in paths if _is_served(client, path)] or paths[:1]:
            yield route, path


def _is_served(client, path):
    # Only campaign URLs are posted to, because another, such as sign-out, could end the client's session.
    with transaction.atomic():
        status = client.get(path).status_code
        if was_posted := status == 405 and path.startswith("/c/"):
            status = client.post(path).status_code
        transaction.set_rollback(True)
    if status < 400 and was_posted:
        repository._snapshots.clear()
    return status != 404


def crawl_pages(client, start_paths, prefix):
    """Return a `Page`, by path, for each of `start_paths` and for one linked page of each kind under `prefix`."""
    pages, paths, seen_kinds = {}, list(start_paths), set()
    for path in paths:
        response = client.get(path)
        body = response.getvalue().decode(errors="replace")
        pages[path] = Page(response.status_code, response.get("Content-Type", ""), body)
        for link in map(unescape, LINK_PATTERN.findall(body)):
            kind = re.sub(r"[0-9a-f]{32}|\d+|=[^&]*", "", link)
            if link.startswith(prefix) and kind not in seen_kinds and link not in paths:
                seen_kinds.add(kind)
                paths.append(link)
    return pages


def crawl_player_pages(client, code):
    """Request every player route, with several arguments and query strings, and follow the links."""
    values = {"code": [code], "site_number": [1, 2, 3], "kind": SUBJECT_TYPES, "extension": FORMATS}
    paths = [
        f"{path}?{query}".removesuffix("?")
        for route in get_routes()
        if route.is_for_players
        for path in build_paths(route, values)
        for query in ("", *QUERIES_BY_PLAYER_ROUTE.get(route.name, ()))
    ]
    return crawl_pages(client, paths, f"/p/{code}/")
