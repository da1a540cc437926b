import re
from fractions import Fraction
from pathlib import Path

import pytest
from django.conf import settings

from campaigns.icons import GAME_ICONS, render_icon
from campaigns.markdown import render_inline_markdown, render_markdown, strip_markdown
from campaigns.templating import format_percent
from tests.support.html import parse_html


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![map](https://example.com/map.png)",
        "[![map](https://example.com/map.png)](javascript:alert(1))",
        "[sign out](/sign-out/)",
        "| a |\n|--:|\n| b |",
    ],
)
@pytest.mark.parametrize("render", [render_markdown, render_inline_markdown])
def test_markdown_cannot_load_or_run_anything(render, text):
    assert parse_html(render(text)).select("script, img, [href], [style], [onerror]") == []


def test_markdown_keeps_formatting_line_breaks_and_raw_html_as_text():
    assert render_markdown("# Hall\n*Cold*\n<b>") == "<h3>Hall</h3>\n<p><em>Cold</em><br>\n&lt;b&gt;</p>\n"
    assert strip_markdown("**Cold**\n\nand <wet>") == "Cold and <wet>"


def test_every_icon_named_in_a_template_exists():
    templates = Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html")
    names = {name for path in templates for name in re.findall(r'\bicon\("([\w-]+)"', path.read_text("utf-8"))}
    assert all(parse_html(render_icon(name)).svg.contents for name in {*names, *GAME_ICONS})


@pytest.mark.parametrize(
    ("chance", "expected"),
    [(0, "0%"), (Fraction(1, 1000), "<1%"), (Fraction(5, 8), "62%"), (Fraction(999, 1000), ">99%"), (1, "100%")],
)
def test_percent_never_rounds_to_a_certainty(chance, expected):
    assert format_percent(Fraction(chance)) == expected
