from django.db import models

from campaigns.engine.limits import MAX_NAME_LENGTH
from campaigns.engine.party import state
from campaigns.engine.turns import Turn
from campaigns.models.base import PrepRowModel
from campaigns.models.fields import TypedJSONField

DEFAULT_PARTY = state.Party()
DEFAULT_CHARACTER = state.Character(party_id="")


class Party(PrepRowModel):
    ROW_TYPE = state.Party
    PLAY_FIELDS = (
        "is_in_play", "light", "food", "exhaustion", "game_time_minutes", "explorer_id", "site_id", "area_id",
        "layer_id", "entrance_hex_id", "believed_hex_id", "drift", "is_steadied", "last_pools", "suggestions", "turn",
        "turn_start_number",
    )  # fmt: skip

    is_in_play = models.BooleanField(default=False)
    light = models.PositiveIntegerField(default=DEFAULT_PARTY.light)
    food = models.PositiveIntegerField(default=DEFAULT_PARTY.food)
    exhaustion = models.PositiveIntegerField(default=0)
    game_time_minutes = models.PositiveIntegerField(default=DEFAULT_PARTY.game_time_minutes)
    explorer = models.ForeignKey("Character", models.SET_NULL, null=True, blank=True, related_name="+")
    site = models.ForeignKey("Site", models.SET_NULL, null=True, blank=True, related_name="+")
    area = models.ForeignKey("Area", models.SET_NULL, null=True, blank=True, related_name="+")
    layer = models.ForeignKey("DelveLayer", models.SET_NULL, null=True, blank=True, related_name="+")
    entrance_hex = models.ForeignKey("Hex", models.SET_NULL, null=True, blank=True, related_name="+")
    believed_hex = models.ForeignKey("Hex", models.SET_NULL, null=True, blank=True, related_name="+")
    drift = TypedJSONField(state.DriftState, null=True, default=None)
    is_steadied = models.BooleanField(default=False)
    last_pools = TypedJSONField(dict[str, state.Pool], default=dict)
    suggestions = TypedJSONField(dict[str, str], default=dict)
    turn = TypedJSONField(Turn, null=True, default=None)
    turn_start_number = models.PositiveIntegerField(default=0)


class Character(PrepRowModel):
    ROW_TYPE = state.Character
    PLAY_FIELDS = (
        "fort_spent", "ref_spent", "will_spent", "rations", "valor", "madness", "sanity_damage", "status",
        "marching_rank",
    )  # fmt: skip

    party = models.ForeignKey(Party, models.CASCADE)
    player = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    character_class = models.CharField("class", max_length=MAX_NAME_LENGTH, blank=True)
    tags = TypedJSONField(list[str], default=list)
    sees_in_dark = models.BooleanField("sees in the dark", default=False)
    bonus = models.IntegerField("Explore bonus", default=0)
    level = models.PositiveIntegerField(default=DEFAULT_CHARACTER.level)
    skills = TypedJSONField(list[str], default=list)
    fort = models.PositiveIntegerField("FORT", default=DEFAULT_CHARACTER.fort)
    ref = models.PositiveIntegerField("REF", default=DEFAULT_CHARACTER.ref)
    will = models.PositiveIntegerField("WILL", default=DEFAULT_CHARACTER.will)

    fort_spent = models.PositiveIntegerField(default=0)
    ref_spent = models.PositiveIntegerField(default=0)
    will_spent = models.PositiveIntegerField(default=0)
    rations = models.PositiveIntegerField(default=DEFAULT_CHARACTER.rations)
    valor = models.PositiveIntegerField(default=0)
    madness = models.PositiveIntegerField(default=0)
    sanity_damage = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=8, default="active")
    marching_rank = models.IntegerField(default=0)
