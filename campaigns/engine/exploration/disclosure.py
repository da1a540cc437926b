"""Publishing a site's name and an area's name and description. Editing them in prep publishes nothing."""

from typing import Literal

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.travel import AreaDescribed, AreaNamed, SiteNamed
from campaigns.engine.exploration.prepared_text import get_area_description
from campaigns.engine.registry import action

Subject = Literal["site", "name", "description"]


def get_unpublished_texts(context: GameContext) -> dict[Subject, str]:
    """Return each text of the party's site and area that differs from what the players know."""
    site, area, believed_area = context.site, context.area, context.believed_area
    if not site:
        return {}
    knowledge = context.get_knowledge(site.id)
    texts: dict[Subject, tuple[str, str | None]] = {"site": (site.name, knowledge.get("name", site.id))}
    if area and believed_area:
        texts["name"] = area.name, knowledge.get("name", believed_area.id)
        texts["description"] = get_area_description(context, area), knowledge.get("description", believed_area.id)
    return {subject: text for subject, (text, known_text) in texts.items() if text and text != known_text}


def get_site_name_to_publish(context: GameContext) -> str:
    """Return the name that an arrival publishes: a public site's, unless the players already know one."""
    site = context.site
    if not site or site.is_private or context.get_knowledge(site.id).has("name", site.id):
        return ""
    return site.name


@action("text.show")
def show_text(context: GameContext, subject: Literal["site", "name", "description", "area"]) -> str:
    """A `subject` of "area" shows both the area's name and its description."""
    texts = get_unpublished_texts(context)
    subjects = [key for key in texts if key == subject or (subject == "area" and key != "site")]
    if not subjects:
        raise RuleViolation("The players can already see that.")
    event_types = {"site": SiteNamed, "name": AreaNamed, "description": AreaDescribed}
    for key in subjects:
        context.log_public_event(event_types[key](text=texts[key]))
    return "showing the description" if subject == "description" else "showing the name"
