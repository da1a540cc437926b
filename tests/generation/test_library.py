import pytest

from campaigns.engine.dungeon.state import Room
from campaigns.generation.library import CONTENT_DIRECTORY, GenerationError, load_themes
from campaigns.generation.sites import generate_site
from campaigns.generation.story import SiteOptions
from tests.generation.support import LIBRARY, RULESET, select_rows

TOMB = (CONTENT_DIRECTORY / "themes" / "tomb.toml").read_text(encoding="utf-8")


def test_built_in_themes_share_no_room_creature_or_hazard_text():
    assert not LIBRARY.errors
    assert len(LIBRARY.themes) >= 12
    rooms = [room for theme in LIBRARY.themes.values() for room in theme.rooms]
    texts = [room.name for room in rooms] + [room.hazard.effect for room in rooms if room.hazard]
    texts += [monster.name for theme in LIBRARY.themes.values() for monster in (*theme.monsters, theme.guardian)]
    assert len(set(texts)) == len(texts)


def test_custom_theme_is_used(tmp_path):
    (tmp_path / "bakery.toml").write_text(TOMB.replace("Burial Chamber", "Great Oven"), encoding="utf-8-sig")
    dungeon = generate_site(SiteOptions("dungeon", 1, 8, "bakery", 1), load_themes(tmp_path), RULESET)
    assert "The Great Oven" in [room.name for room in select_rows(dungeon, Room)]


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected"),
    [
        ('size = "small"', 'size = "tiny"', "rooms[1].size"),
        ('purpose = "The dead were washed', 'porpoise = "The dead were washed', "`porpoise` - at `rooms[0]`"),
        ("{founder} lies on", "{king} lies on", 'got "{king}" - at `sanctum.look`'),
        ('near = "Washing Room"', 'near = "Pantry"', 'got "Pantry" - at `rooms[1].near`'),
        ("count = [3, 6]", "count = [0, 6]", "factions[0].members.count[0]"),
        ('name = "Tomb"', "name = Tomb", "line 1"),
    ],
)
def test_faulty_theme_is_reported_with_its_file_and_key(tmp_path, old_text, new_text, expected):
    (tmp_path / "bakery.toml").write_text(TOMB.replace(old_text, new_text, 1), encoding="utf-8")
    library = load_themes(tmp_path)
    assert library.themes == LIBRARY.themes
    with pytest.raises(GenerationError, match=r"^Theme file bakery\.toml: ") as error:
        library.get_theme("bakery")
    assert expected in str(error.value)
