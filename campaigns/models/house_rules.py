from django.db import models

from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.unit_of_work import Change
from campaigns.models.campaign import Campaign
from campaigns.models.fields import TypedJSONField


class RulesetChange(models.Model):
    """One save of the house rules. The reverted ones are always the latest, as in an undo stack."""

    IS_EXPORTED = False

    campaign = models.ForeignKey(Campaign, models.CASCADE)
    ruleset_before = TypedJSONField(Ruleset)
    ruleset_after = TypedJSONField(Ruleset)
    renamed_skills = TypedJSONField(dict[str, str], default=dict)  # new name by old name
    descriptions = TypedJSONField(tuple[str, ...], default=tuple)
    row_changes = TypedJSONField(list[Change], default=list)
    is_reverted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]


class RulesetDraft(models.Model):
    """An unsaved edit of the house rules, which the editor restores when it is opened again."""

    IS_EXPORTED = False

    campaign = models.ForeignKey(Campaign, models.CASCADE, db_index=False)
    token = models.CharField(max_length=16)
    content = models.TextField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "token"], name="ruleset_draft_token")]
