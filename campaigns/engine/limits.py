"""The one definition of each limit on stored values. Forms, importers and the campaign file all use these."""

from typing import Annotated

from msgspec import Meta

MAX_NAME_LENGTH = 120
MAX_KEY_LENGTH = 24
MAX_TEXT_LENGTH = 50_000
MAX_NOTES_LENGTH = 2_000_000  # an imported book puts all text that belongs to no room into the site's notes
MAX_NUMBER = 999
MAX_DICE_COUNT = 100
MAX_DANGER = 9
MAX_COORDINATE = 100_000  # grid cells from the origin of a level
MAX_TABLE_ROW_COUNT = 20_000

Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_LENGTH)]
Delta = Annotated[int, Meta(ge=-9999, le=9999)]
Number = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
