"""The handouts that the players have. They come from public events, so Hide and undo take one back."""

from campaigns.engine.events.handouts import HandoutShown
from campaigns.engine.images.state import ImageSource
from campaigns.models import Campaign, LogEntry


def list_shown_handouts(campaign: Campaign) -> list[ImageSource]:
    """Return each picture once, the latest first."""
    entries = LogEntry.objects.filter(
        campaign=campaign, category=HandoutShown.category, public_event__contains=HandoutShown.__name__
    )
    events = entries.order_by("-number").values_list("public_event", flat=True)
    return list(dict.fromkeys(event.source for event in events if isinstance(event, HandoutShown)))
