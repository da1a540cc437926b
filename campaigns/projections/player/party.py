"""The party as the players see it. Its numbers and its characters' sheets are public."""

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.party.state import Character, CharacterStatus
from campaigns.engine.party.valor import uses_character_points
from campaigns.engine.ruleset.schema import STATS

COLOR_COUNT = 8


class PlayerMemberView(Struct, frozen=True, kw_only=True):
    name: str
    status: CharacterStatus
    is_explorer: bool
    color_index: int
    points: tuple[tuple[str, int, int], ...]  # stat, remaining, maximum
    rations: int
    valor: int
    madness: int
    sanity_damage: int


class PlayerPartyView(Struct, frozen=True, kw_only=True):
    name: str
    light: int
    food: int
    exhaustion: int
    members: tuple[PlayerMemberView, ...]
    shows_points: bool


def get_color_indexes(context: GameContext) -> dict[str, int]:
    """Return each character's color, from 1, by id. It follows the order of joining, not the marching order."""
    characters = context.find(Character, party_id=context.party.id)
    return {character.id: index % COLOR_COUNT + 1 for index, character in enumerate(characters)}


def build_party_view(context: GameContext) -> PlayerPartyView:
    party, color_indexes = context.party, get_color_indexes(context)
    explorer = None if party.layer_id else context.explorer
    members = [
        PlayerMemberView(
            name=character.name,
            status=character.status,
            is_explorer=character is explorer,
            color_index=color_indexes[character.id],
            points=tuple((stat.upper(), character.get_points(stat), character.get_max_points(stat)) for stat in STATS),
            rations=character.rations,
            valor=character.valor,
            madness=character.madness,
            sanity_damage=character.sanity_damage,
        )
        for character in context.characters
    ]
    return PlayerPartyView(
        name=party.name,
        light=party.light,
        food=party.food,
        exhaustion=party.exhaustion,
        members=tuple(members),
        shows_points=uses_character_points(context),
    )
