"""The Explore roll and the choices that it offers, as the players see them."""

from fractions import Fraction

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.events.exploration import ExploreRolled
from campaigns.engine.exploration import explore
from campaigns.engine.exploration.complications import get_complication_offers, is_explorer_choosing
from campaigns.engine.exploration.questions import get_question_offers
from campaigns.engine.ruleset.schema import Band
from campaigns.engine.turns import ComplicationTurn, ExploreTurn
from campaigns.log.messages.exploration import format_explore_arithmetic


class PlayerPendingRollView(Struct, frozen=True, kw_only=True):
    explorer_name: str
    tag_texts: dict[str, str]
    has_boon: bool
    prayer_name: str
    prayer_choices: list[str]
    odds: dict[Band, Fraction]


class PlayerQuestionView(Struct, frozen=True):
    number: int
    text: str
    is_free: bool


class PlayerRollView(Struct, frozen=True, kw_only=True):
    explorer_name: str
    tag_texts: dict[str, str]
    prayer_name: str
    faces: tuple[int, ...]
    arithmetic: str
    is_dark: bool
    question_count: int
    complication_count: int
    has_traded: bool


class PlayerChoicesView(Struct, frozen=True, kw_only=True):
    remaining_question_count: int
    questions: list[PlayerQuestionView]
    can_trade: bool


def _get_tag_texts(context: GameContext, tag_ids: list[str], turn: ExploreTurn) -> dict[str, str]:
    return {name: effect.text for name, effect in explore.get_tag_effects(context, tag_ids, turn.procedure_id).items()}


def build_pending_roll_view(context: GameContext, turn: ExploreTurn) -> PlayerPendingRollView:
    explorer, prayer_id = context.explorer, turn.prayer_complication_id
    return PlayerPendingRollView(
        explorer_name=explorer.name if explorer else "",
        tag_texts=_get_tag_texts(context, explorer.tags if explorer else [], turn),
        has_boon=turn.has_boon,
        prayer_name=context.ruleset.complications[prayer_id].name if prayer_id else "",
        prayer_choices=[offer.text for offer in explore.get_prayer_offers(context)],
        odds=explore.compute_next_odds(context),
    )


def build_roll_view(context: GameContext, turn: ExploreTurn, event: ExploreRolled, prayer_name: str) -> PlayerRollView:
    return PlayerRollView(
        explorer_name=event.explorer_name,
        tag_texts=_get_tag_texts(context, turn.tags, turn),
        prayer_name=prayer_name,
        faces=event.roll.faces,
        arithmetic=format_explore_arithmetic(event),
        is_dark=event.is_dark,
        question_count=turn.question_count,
        complication_count=turn.complication_count,
        has_traded=turn.trade_count > 0,
    )


def build_choices_view(context: GameContext, turn: ExploreTurn) -> PlayerChoicesView:
    offers = enumerate(get_question_offers(context, turn), start=1)
    return PlayerChoicesView(
        remaining_question_count=turn.remaining_question_count,
        questions=[
            PlayerQuestionView(number, offer.text, offer.is_free)
            for number, offer in offers
            if not offer.disabled_reason
        ],
        can_trade=not explore.get_trade_disabled_reason(turn),
    )


def get_complication_choices(context: GameContext, turn: ComplicationTurn) -> list[str]:
    """Return the Explorer's options. After the first choice, a missing one would reveal a held-back complication."""
    offers = get_complication_offers(context, turn) if is_explorer_choosing(turn) else []
    return [offer.text for offer in offers if not offer.disabled_reason]
