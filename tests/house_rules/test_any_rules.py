"""Any ruleset that validation accepts can be played, also when it replaces another in a running campaign."""

from copy import deepcopy
from random import Random

import pytest
from django.forms import ColorInput

from campaigns.archive.ruleset_file import encode_ruleset, parse_ruleset
from campaigns.models import repository
from campaigns.services import house_rules
from campaigns.views.house_rules import draft as drafts
from campaigns.views.house_rules import forms
from campaigns.views.house_rules.document import get_renamed_skills, parse_document
from campaigns.views.house_rules.sections import SECTIONS
from tests.data.files import export_bytes, import_bytes
from tests.support.console import Console
from tests.support.game import Game
from tests.support.random_actions import RandomGm, add_variants, enter_site


def create_field_value(field, document, random):
    match field:
        case forms.NumberField():
            return str(random.choice([field.min_value, field.max_value, field.min_value + 2]))
        case forms.FlagField():
            return random.choice(["", "on"])
        case forms.OptionField():
            return random.choice(list(field.labels))
        case forms.ReferenceField():
            return random.choice(["", *document[field.section_id]])
    return (
        f"#{random.randrange(1 << 24):06x}" if isinstance(field.widget, ColorInput) else f"Ö {random.getrandbits(30)}"
    )


def apply_random_edit(draft, random):
    section, chance = random.choice(list(SECTIONS.values())), random.random()
    rows, field_names = draft.document[section.id], [random.choice(list(section.fields))]
    if section.row_noun and (chance < 0.2 or not rows):
        row_id, field_names = drafts.add_row(draft, section), section.fields
    else:
        row_id = random.choice(list(rows))
    if section.row_noun and chance > 0.9:
        drafts.move_row(draft, section, row_id, -1)
    elif section.row_noun and chance > 0.5:
        drafts.remove_row(draft, section, row_id)
    else:
        rows[row_id] |= {name: create_field_value(section.fields[name], draft.document, random) for name in field_names}


def create_random_ruleset(ruleset, random):
    """Apply random edits, keeping each valid one. Return the ruleset and the renamed skills."""
    draft = drafts.create_draft(ruleset)
    for _ in range(30):
        apply_random_edit(candidate := deepcopy(draft), random)
        if edited_ruleset := parse_document(candidate.document)[0]:
            draft, ruleset = candidate, edited_ruleset
    return ruleset, get_renamed_skills(draft.document)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 6))])
def test_campaign_plays_on_through_random_changes_of_its_rules(sample_campaign, monkeypatch, seed):
    monkeypatch.setattr(repository, "RANDOM", Random(seed))
    # A party that is out of play can be anywhere in its turn when the rules change.
    monkeypatch.setattr(house_rules, "describe_pending_input", lambda party: "")
    add_variants(sample_campaign)
    random, game, console = Random(seed), Game(sample_campaign), Console(sample_campaign)
    gm = RandomGm(game, seed)
    for kind in ("dungeon", "delve", "region"):
        list(enter_site(game, kind))
        list(gm.play_actions(8))
        ruleset, renamed_skills = create_random_ruleset(game.campaign.ruleset, random)
        assert ruleset != game.campaign.ruleset
        assert parse_ruleset(encode_ruleset(ruleset).decode()) == ruleset
        house_rules.change_ruleset(game.campaign, ruleset, renamed_skills, ["Random edits"])
        for path in ("", "rules/", "rules/edit/"):
            console.get_page(path)
        list(gm.play_actions(8))
    house_rules.revert_change(game.campaign, str(house_rules.get_revertible_change(game.campaign).pk))
    console.get_page()
    assert import_bytes(game.campaign.owner, export_bytes(game.campaign)).ruleset == game.campaign.ruleset
