import pytest

from tests.support.images import CRYPT, HALL, WELL, ImageClient, draw_plan, get_centre


@pytest.fixture
def editor(tomb, dice):
    return ImageClient(tomb.campaign, tomb.site)


@pytest.fixture
def traced(editor):
    """The tomb, with its three rooms outlined on an image."""
    editor.upload(draw_plan())
    for box in (HALL, CRYPT, WELL):
        editor.click(get_centre(box))
    return editor
