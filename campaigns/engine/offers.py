"""Choices, as the console lists them and as the rule validates them."""

from collections.abc import Iterable

from msgspec import Struct

from campaigns.engine.errors import RuleViolation


class Offer(Struct, frozen=True):
    id: str
    text: str
    disabled_reason: str = ""


def require_offer[OfferType: Offer](offers: Iterable[OfferType], offer_id: str, noun: str) -> OfferType:
    for offer in offers:
        if offer.id == offer_id:
            return offer
    raise RuleViolation(f"That {noun} is not on offer here.")
