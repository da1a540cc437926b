"""What the players know of a site: for each subject and attribute, the value in the latest public event."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

Attribute = Literal[
    "name",  # of a site, layer or area
    "description",
    "visited",  # a room's visit number; "" for any other area or a layer
    "peeked",
    "terrain",  # present for every hex on the players' map
    "safe",  # how the area was made safe
    "shelter",
    "entrance",
    "found",  # a secret exit
    "role",  # present for every known location of a delve
    "danger",
    "overcome",
    "quest",
    "quest_done",
    "met",  # a creature, by the phrase that the players know
]


class Fact(Struct, frozen=True, array_like=True):
    site_id: str
    subject_id: str
    attribute: Attribute
    value: str | None = ""  # None retracts an earlier value


class SiteKnowledge:
    """Immutable, since it is shared between requests."""

    def __init__(self, values: Mapping[Attribute, Mapping[str, str]] | None = None) -> None:
        self._values = values or {}

    def get(self, attribute: Attribute, subject_id: str | None) -> str | None:
        return self.get_all(attribute).get(subject_id or "")

    def has(self, attribute: Attribute, subject_id: str | None) -> bool:
        return subject_id in self.get_all(attribute)

    def get_all(self, attribute: Attribute) -> Mapping[str, str]:
        """Return the values by subject id. Their order can depend on secrets, so sort before showing them."""
        return self._values.get(attribute, {})

    def with_facts(self, facts: Iterable[Fact]) -> SiteKnowledge:
        changed_values: dict[Attribute, dict[str, str]] = {}
        for fact in facts:
            if fact.attribute not in changed_values:
                changed_values[fact.attribute] = dict(self.get_all(fact.attribute))
            if fact.value is None:
                changed_values[fact.attribute].pop(fact.subject_id, None)
            else:
                changed_values[fact.attribute][fact.subject_id] = fact.value
        return SiteKnowledge({**self._values, **changed_values})
