"""Recaps and the log as one HTML file that requests nothing else."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template import loader
from markupsafe import Markup, escape

from campaigns.log.exports import LogExport
from campaigns.log.recap import MAX_MAP_COUNT

STYLESHEET_NAMES = ("tokens", "base", "pages", "map", "recap", "log")
FONT_FACE_PATTERN = re.compile(r"@font-face\s*{[^}]*}")


def write_html(export: LogExport) -> Iterator[str]:
    css = "".join(Path(str(finders.find(f"css/{name}.css"))).read_text(encoding="utf-8") for name in STYLESHEET_NAMES)
    template: Any = loader.get_template("log/export.html")
    variables = {
        "export": export,
        "css": Markup(FONT_FACE_PATTERN.sub("", css)),
        "highlight": escape,
        "map_count": MAX_MAP_COUNT,
    }
    return map(str, template.template.generate(variables))
