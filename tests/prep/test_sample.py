from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.state import Site
from tests.support.game import Game


def test_sample_starts_at_the_dungeon_door_with_the_hex_outside_on_the_players_map(sample_campaign):
    game = Game(sample_campaign)
    context = game.context
    [region] = context.find(Site, kind="region")
    assert (context.site.name, context.area.name, len(context.characters)) == ("The Tide Office", "The Boot Hall", 4)
    assert context.party.entrance_hex_id == region.start_area_id
    assert context.get_knowledge(region.id).has("terrain", region.start_area_id)
    assert {entry.site_id for entry in game.entries} == {context.site.id}
    assert all(room.outline for room in context.find(Room))
    assert all(room_exit.route for room_exit in context.find(Exit))
