"""Changing a campaign's ruleset: between turns, with its rows migrated, and with a history to step through."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec

from campaigns.actions.editing import edit_campaign
from campaigns.actions.journal import clear_history
from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.exploration import RulesChanged
from campaigns.engine.formatting import format_list
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.migration import (
    RenamedSkills,
    RulesetDependentRow,
    describe_pending_input,
    migrate_row_to_ruleset,
)
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.ruleset.validation import validate_ruleset
from campaigns.engine.unit_of_work import Change, diff_rows
from campaigns.models import Campaign, JournalRecord
from campaigns.models.house_rules import RulesetChange
from campaigns.models.repository import load_context

MAX_HISTORY_LENGTH = 50


def get_blocking_reason(campaign: Campaign) -> str:
    return _describe_blocking_turn(load_context(campaign).party)


def _describe_blocking_turn(party: Party) -> str:
    pending_input = describe_pending_input(party)
    return pending_input and f"Rules change between turns, and {pending_input}. Finish that on the console first."


def describe_losses(campaign: Campaign, ruleset: Ruleset, renamed_skills: RenamedSkills) -> list[str]:
    """Describe what `ruleset` would remove from the campaign's characters, layers and parties."""
    return [
        f"{row.name} loses {format_list(list(dict.fromkeys(losses)))}."
        for row in _list_dependent_rows(load_context(campaign))
        if not row.is_archived and (losses := migrate_row_to_ruleset(row, campaign.ruleset, ruleset, renamed_skills)[1])
    ]


def get_revertible_change(campaign: Campaign) -> RulesetChange | None:
    return RulesetChange.objects.filter(campaign=campaign, is_reverted=False).last()


def get_reverted_change(campaign: Campaign) -> RulesetChange | None:
    return RulesetChange.objects.filter(campaign=campaign, is_reverted=True).first()


def change_ruleset(
    campaign: Campaign, ruleset: Ruleset, renamed_skills: RenamedSkills, descriptions: Sequence[str]
) -> None:
    """Replace `campaign.ruleset`, provided that no other request has done so since `campaign` was loaded."""
    if errors := validate_ruleset(ruleset):
        raise RuleViolation(" ".join(errors))
    base_ruleset = campaign.ruleset
    with _edit_between_turns(campaign) as context:
        if campaign.ruleset != base_ruleset:
            raise RuleViolation("Not saved. The rules were changed in another window just now: save again.")
        history = RulesetChange.objects.filter(campaign=campaign)
        history.filter(is_reverted=True).delete()
        change = RulesetChange(
            campaign=campaign,
            ruleset_before=base_ruleset,
            ruleset_after=ruleset,
            renamed_skills=renamed_skills,
            descriptions=tuple(descriptions),
        )
        _apply_change(campaign, context, change)
        history.filter(pk__in=list(history.reverse().values_list("pk", flat=True)[MAX_HISTORY_LENGTH:])).delete()


def revert_change(campaign: Campaign, change_id: str) -> None:
    """Revert the latest change, which must be `change_id`. What it removed from a row returns, unless edited since."""
    with _edit_between_turns(campaign) as context:
        change = get_revertible_change(campaign)
        if not change or str(change.pk) != change_id:
            raise RuleViolation("That save is no longer the latest, so nothing was taken back.")
        restored_names = {new_name: old_name for old_name, new_name in change.renamed_skills.items()}
        _switch_ruleset(campaign, context, change.ruleset_before, restored_names, change.row_changes)
        change.is_reverted = True
        change.save()
        context.log_gm_event(RulesChanged(is_reverted=True, changes=change.descriptions))


def reapply_change(campaign: Campaign, change_id: str) -> None:
    with _edit_between_turns(campaign) as context:
        change = get_reverted_change(campaign)
        if not change or str(change.pk) != change_id:
            raise RuleViolation("That save is not the one last taken back, so nothing was applied.")
        _apply_change(campaign, context, change)


@contextmanager
def _edit_between_turns(campaign: Campaign) -> Iterator[GameContext]:
    with edit_campaign(campaign) as context:
        if reason := _describe_blocking_turn(context.party):
            raise RuleViolation(reason)
        yield context
        # A record in play's history makes stale any action that a console sent under the previous rules.
        JournalRecord.objects.create(
            campaign=campaign,
            revision=campaign.revision,
            history=JournalRecord.History.PLAY,
            state=JournalRecord.State.FINAL,
            request_id=f"rules:{campaign.revision}",
            entry_count_before=campaign.entry_count,
            entry_count_after=campaign.entry_count,
        )


def _apply_change(campaign: Campaign, context: GameContext, change: RulesetChange) -> None:
    change.row_changes = _switch_ruleset(campaign, context, change.ruleset_after, change.renamed_skills)
    change.is_reverted = False
    change.save()
    context.log_gm_event(RulesChanged(changes=change.descriptions))


def _list_dependent_rows(context: GameContext) -> list[RulesetDependentRow]:
    return [
        *context.find_including_archived(Character),
        *context.find_including_archived(DelveLayer),
        *context.find_including_archived(Party),
    ]


def _switch_ruleset(
    campaign: Campaign,
    context: GameContext,
    ruleset: Ruleset,
    renamed_skills: RenamedSkills,
    reverted_changes: Sequence[Change] = (),
) -> list[Change]:
    """Return the changes that migration made to characters and layers. A party's turn is never restored."""
    row_changes = []
    for row in _list_dependent_rows(context):
        migrated_row, _ = migrate_row_to_ruleset(row, campaign.ruleset, ruleset, renamed_skills)
        changes = diff_rows(row, migrated_row)
        values = {change.field: change.after for change in changes}
        for change in reverted_changes:
            # A stored change holds JSON values, so a tuple has become a list.
            if change.row_id == row.id and msgspec.json.encode(getattr(row, change.field)) == msgspec.json.encode(
                change.after
            ):
                values[change.field] = (
                    tuple(change.before) if isinstance(getattr(row, change.field), tuple) else change.before
                )
        if values:
            context.update(row, **values)
        row_changes += [] if isinstance(row, Party) else changes
    campaign.ruleset = context.ruleset = ruleset
    clear_history(campaign)  # an earlier state may refer to ids that `ruleset` lacks
    return row_changes
