from io import BytesIO

import pytest
from PIL import Image

from campaigns.actions.editing import edit_campaign
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.handouts import get_handout_offers
from campaigns.engine.images.state import Handout
from campaigns.engine.world.state import Creature
from campaigns.models.images import ImageFile
from tests.support.images import encode_image
from tests.support.prep import get_text


def create_picture(colour="red"):
    exif = Image.Exif()
    exif[0x010E] = "The butler did it"
    return encode_image(Image.new("RGB", (3000, 1500), colour), "JPEG", exif=exif)


@pytest.fixture
def handout(editor, tomb):
    editor.add_handout(create_picture(), tomb.hall.id)
    editor.act("site.enter", site_id=tomb.site.id)
    return editor.context.find(Handout)[0]


def test_players_get_a_handout_from_showing_until_undo(editor, handout):
    path = f"handouts/{handout.source.digest}.webp"
    assert editor.get_player_page(path).status_code == 404
    editor.act("handout.show", handout_id=handout.id)
    content = editor.get_player_page(path).content
    assert b"butler" not in content
    assert Image.open(BytesIO(content)).size == (2048, 1024)
    assert path in editor.get_player_page("atlas/handouts/").text
    assert editor.render_gm_messages()[-1].title == "Handout: The traitor"
    assert editor.render_player_messages()[-1].title == "A handout"
    editor.act("history.undo")
    assert editor.get_player_page(path).status_code == 404
    assert path not in editor.get_player_page("atlas/handouts/").text


def test_closed_handout_leaves_the_screen_and_stays_in_the_atlas(editor, handout):
    editor.act("handout.show", handout_id=handout.id)
    assert handout.source.digest in editor.get_player_page().text
    editor.act("handout.close")
    assert handout.source.digest not in editor.get_player_page().text
    assert handout.source.digest in editor.get_player_page("atlas/handouts/").text
    with pytest.raises(RuleViolation, match="No handout"):
        editor.act("handout.close")


def test_console_offers_the_handouts_of_the_area_and_of_the_campaign(editor, handout, tomb):
    editor.add_handout(create_picture("blue"), tomb.crypt.id, "Elsewhere.png")
    for _ in range(2):
        editor.add_handout(create_picture("green"), name="Letter.png")
    offers = get_handout_offers(editor.context)
    assert (offers.local, offers.next, [item.name for item in offers.general]) == ([handout], handout, ["Letter"])
    editor.post("delete_handout", handout.id)
    assert get_handout_offers(editor.context).local == []


def test_invalid_handout_is_rejected(editor):
    response = editor.add_handout(b"<svg/>")
    assert response.status_code == 422
    assert "not a PNG, JPEG or WebP" in get_text(response)
    assert not ImageFile.objects.exists()


def test_each_kind_of_owner_has_a_page_of_its_handouts(editor, tomb):
    with edit_campaign(tomb.campaign) as context:
        ghoul = context.add(Creature(site_id=tomb.site.id, area_id=tomb.hall.id, name="ghoul"))
    for owner_id, name in ((tomb.hall.id, "Mural"), (ghoul.id, "Portrait"), ("", "Letter")):
        response = editor.add_handout(encode_image(Image.new("RGB", (4, 4))), owner_id, f"{name}.png")
        assert name in get_text(editor.client.get(response.url))
    editor.act("site.enter", site_id=tomb.site.id)
    assert [handout.name for handout in get_handout_offers(editor.context).local] == ["Mural", "Portrait"]
