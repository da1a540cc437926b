"""Plays a stored campaign through `execute_action`, without HTTP."""

from itertools import count

from django.apps import apps

from campaigns.actions.execution import ActionRequest, execute_action
from campaigns.log.messages import LocationNames, render_event
from campaigns.models import LogEntry
from campaigns.models.repository import load_context
from campaigns.projections.player.names import get_player_location_names

REQUEST_NUMBERS = count()


class Game:
    def __init__(self, campaign):
        self.campaign = campaign

    def act(self, action_name, /, dice=None, **parameters):
        """`dice` holds typed rolls by name. Raises `RuleViolation` if the rules reject the action."""
        form = {
            name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in parameters.items()
        }
        form |= {f"dice.{name}": text for name, text in (dice or {}).items()}
        self.campaign.refresh_from_db()
        request = ActionRequest(action_name, form, f"request{next(REQUEST_NUMBERS)}", "game", self.campaign.revision)
        execute_action(self.campaign.owner_id, self.campaign.pk, request)
        self.campaign.refresh_from_db()

    @property
    def context(self):
        self.campaign.refresh_from_db()
        return load_context(self.campaign)

    @property
    def party(self):
        return self.context.party

    @property
    def turn(self):
        return self.party.turn

    @property
    def entries(self):
        return (
            LogEntry.objects.filter(campaign=self.campaign, is_undone=False)
            .exclude(category="knowledge")
            .order_by("number")
        )

    def render_gm_messages(self):
        return [
            render_event(entry.event, LocationNames(entry.site_name, entry.location_name)) for entry in self.entries
        ]

    def render_player_messages(self):
        context = self.context
        return [
            render_event(
                entry.public_event,
                get_player_location_names(context, entry.site_id, entry.player_area_id, entry.layer_id),
            )
            for entry in self.entries.filter(public_event__isnull=False, public_number__isnull=False)
        ]


def dump_database():
    return {
        model.__name__: list(model.objects.order_by("pk").values())
        for model in apps.get_app_config("campaigns").get_models()
    }


def update_row(instance, **values):
    """Set columns directly, as test set-up."""
    for name, value in values.items():
        setattr(instance, name, value)
    instance.save(update_fields=values)
