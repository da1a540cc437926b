import factory
from factory.django import DjangoModelFactory

from campaigns import models
from campaigns.engine.dungeon.geometry import create_rectangle
from campaigns.engine.ruleset.schema import load_default_ruleset

DEFAULT_RULESET = load_default_ruleset()


class UserFactory(DjangoModelFactory):
    class Meta:
        model = models.User

    username = factory.Sequence("gm{}".format)
    password = "!"


class PartyFactory(DjangoModelFactory):
    class Meta:
        model = models.Party

    name = "The rivals"


class CampaignFactory(DjangoModelFactory):
    class Meta:
        model = models.Campaign
        skip_postgeneration_save = True

    owner = factory.SubFactory(UserFactory)
    name = "Under the Hill"
    party = factory.RelatedFactory(PartyFactory, "campaign", name="The party", is_in_play=True)


class CharacterFactory(DjangoModelFactory):
    class Meta:
        model = models.Character

    name = "Ada"
    party = factory.LazyAttribute(lambda character: character.campaign.party_set.get(is_in_play=True))


class SiteFactory(DjangoModelFactory):
    class Meta:
        model = models.Site

    name = "The Tomb"


class SiteRowFactory(DjangoModelFactory):
    """Takes `site`, and derives the campaign from it."""

    campaign = factory.SelfAttribute("site.campaign")


class LevelFactory(SiteRowFactory):
    class Meta:
        model = models.Level


class RoomFactory(SiteRowFactory):
    """Places each room to the east of the site's others."""

    class Meta:
        model = models.Room

    name = factory.Sequence("Room {}".format)
    level = factory.LazyAttribute(lambda room: room.site.level_set.first() or LevelFactory(site=room.site))
    outline = factory.LazyAttribute(lambda room: create_rectangle(8 * room.site.area_set.count(), 0, 5, 3))


class ExitFactory(DjangoModelFactory):
    """Takes `from_room` and `to_room`. The route is a straight line between their facing walls."""

    class Meta:
        model = models.Exit

    site = factory.SelfAttribute("from_room.site")
    campaign = factory.SelfAttribute("from_room.campaign")

    @factory.lazy_attribute
    def route(self):
        start_x = self.from_room.outline[0][0][0]
        end_x = self.to_room.outline[0][0][0] if self.to_room else start_x - 7
        return ((start_x + 5, 1.5), (end_x, 1.5)) if start_x < end_x else ((start_x, 1.5), (end_x + 5, 1.5))


class HexFactory(SiteRowFactory):
    class Meta:
        model = models.Hex

    terrain = "plains"


class DelveLayerFactory(SiteRowFactory):
    class Meta:
        model = models.DelveLayer

    name = "The Upper Halls"
    success_table = DEFAULT_RULESET.success_table
    failure_table = DEFAULT_RULESET.failure_table


class DelveLocationFactory(SiteRowFactory):
    class Meta:
        model = models.DelveLocation

    site = factory.SelfAttribute("layer.site")
    name = "The Landing"


class RandomTableFactory(DjangoModelFactory):
    class Meta:
        model = models.RandomTable

    name = "Wanderers"
    die = "1d4"
    rows = ((1, 2, "Rats"), (3, 4, "Bats"))
