"""`[[Name]]` in the GM's text refers to a record. The players get only the name."""

import re

from campaigns.engine.limits import MAX_NAME_LENGTH

RECORD_LINK_PATTERN = re.compile(rf"\[\[([^\[\]\n]{{1,{MAX_NAME_LENGTH}}})\]\]")


def strip_record_links(text: str) -> str:
    return RECORD_LINK_PATTERN.sub(r"\1", text)
