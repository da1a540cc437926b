"""Resolution of the --gm and --campaign options."""

from django.core.management import CommandError

from campaigns.models import Campaign
from campaigns.models.accounts import HOST_USERNAME, User


def select_user(name: str) -> User:
    username = User.normalize_username(name)
    if username == HOST_USERNAME:
        return User.get_host()
    if user := User.objects.filter(username=username, is_active=True).first():
        return user
    raise CommandError(f"No GM is called {name}. `crawl invite` prints an invitation for a new one.")


def select_campaign(owner: User, name_or_id: str) -> Campaign | None:
    """Select by name or id, or the most recently played if `name_or_id` is empty. Return None if there are none."""
    campaigns = Campaign.objects.filter(owner=owner).order_by("-updated_at")
    if not name_or_id:
        return campaigns.filter(is_archived=False).first()
    names_by_id = dict(campaigns.values_list("pk", "name"))
    matching_ids = [campaign_id for campaign_id in names_by_id if name_or_id == str(campaign_id)] or [
        campaign_id for campaign_id, name in names_by_id.items() if name_or_id.casefold() == name.casefold()
    ]
    if names_by_id and len(matching_ids) != 1:
        subject = f"{len(matching_ids)} campaigns are" if matching_ids else "No campaign is"
        listing = "".join(
            f"\n  {campaign_id}  {names_by_id[campaign_id]}" for campaign_id in matching_ids or names_by_id
        )
        raise CommandError(f"{subject} called “{name_or_id}”. Give one of these numbers:{listing}")
    return campaigns.filter(pk__in=matching_ids).first()
