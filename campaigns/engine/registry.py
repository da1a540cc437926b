"""The registry of play actions. An action's name is its URL, so renaming a function changes nothing for clients."""

from collections.abc import Callable
from typing import NamedTuple

# Takes the `GameContext` and typed parameters, and returns the label for the undo button.
type Rule = Callable[..., str]


class ActionDefinition(NamedTuple):
    rule: Rule
    is_idempotent: bool


ACTIONS: dict[str, ActionDefinition] = {}


def action[RuleType: Rule](name: str, *, idempotent: bool = True) -> Callable[[RuleType], RuleType]:
    """Register a rule. An idempotent action that is sent twice from one revision runs once; a counter is not one."""

    def register_rule(rule: RuleType) -> RuleType:
        if name in ACTIONS:
            raise ValueError(f"Action name {name!r} is already registered.")
        ACTIONS[name] = ActionDefinition(rule, idempotent)
        return rule

    return register_rule
