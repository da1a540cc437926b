import re

import pytest

from campaigns.engine.ruleset.schema import load_default_ruleset
from campaigns.engine.state import Area
from campaigns.generation.export import render_rows
from campaigns.generation.library import load_themes
from campaigns.generation.sites import generate_site
from campaigns.generation.story import SiteOptions

LIBRARY = load_themes()
RULESET = load_default_ruleset()
TEXT_FAULT = re.compile(
    r"[{}]|\b[Aa] (?!one|uni|us)[aeiou]|\b[Aa]n (?!hour|hon|heir)[^aeiou\W]|\b[Tt]he [Tt]he\b|  |\.\.| [,.]|\bNone\b"
    r"|\. [a-z]|^[a-z]|([^aeiou]ys|(?<!hu)mans|(?<!stoma)chs|thiefs|wolfs|xs)\b"
)


def parametrize_seeds(quick_count, full_count):
    """Run a test on a range of seeds: a short one by default, and a long one under the `full` marker."""
    ranges = [range(quick_count), pytest.param(range(quick_count, full_count), marks=pytest.mark.full)]
    return pytest.mark.parametrize("seeds", ranges, ids=["quick", "full"])


def generate(kind, seed, size, theme_id="", danger=1):
    return generate_site(SiteOptions(kind, seed, size, theme_id, danger), LIBRARY, RULESET)


def select_rows(generated, row_type):
    return [row for row in generated.rows if isinstance(row, row_type)]


def render_areas(generated):
    return [row for row in render_rows(generated.site.id, generated.rows, RULESET) if isinstance(row, Area)]


def assert_well_formed(*texts):
    for text in texts:
        assert not TEXT_FAULT.search(text), (TEXT_FAULT.search(text), text)


def assert_area_is_complete(area, question_ids):
    assert area.description
    assert area.is_private
    assert set(area.answers) == set(question_ids)
    assert_well_formed(area.name, area.description, area.notes, area.inhabitants, *area.answers.values())
