from django.db import transaction

from campaigns.models import Campaign, Party, User


@transaction.atomic
def create_campaign(owner: User, name: str, party_name: str = "The party") -> Campaign:
    """Create a campaign with an empty party in play."""
    campaign = Campaign.objects.create(owner=owner, name=name)
    Party.objects.create(campaign=campaign, name=party_name, is_in_play=True)
    return campaign
