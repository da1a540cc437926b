"""Campaign lookups for player links and sockets."""

from campaigns.models import Campaign


def find_campaign(code: str) -> Campaign | None:
    """Return the campaign that a player link opens. A remote control may type `code` in upper case."""
    return Campaign.objects.filter(player_code=code.lower(), is_archived=False).first()


def get_revision(campaign_id: int) -> int:
    """Never send the result to a player: it counts the GM's secret actions."""
    return Campaign.objects.filter(pk=campaign_id).values_list("revision", flat=True).first() or 0


def find_owned_revision(campaign_id: int, user_id: int) -> int | None:
    return Campaign.objects.filter(pk=campaign_id, owner_id=user_id).values_list("revision", flat=True).first()
