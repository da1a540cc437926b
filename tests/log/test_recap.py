from tests.support.factories import HexFactory, PartyFactory, SiteFactory


def test_recap_tells_route_answers_and_complications(tomb, rolled_game, log):
    game = rolled_game
    game.act("question.ask", question_id="danger")
    game.act("question.answer", question_id="danger", text="The **roof** sags.")
    game.act("question.ask", question_id="hidden")
    game.act("question.answer", question_id="hidden", aloud=True)
    game.act("complication.choose", complication_id="light")
    game.act("room.go", room_id=tomb.crypt.id, dice={"explore": "1 1"})
    game.act("complication.choose", complication_id="hazard")
    game.act("complication.describe", applied_id=game.turn.complications[0].id, text="A slab falls.")
    game.act("complication.choose", complication_id="encounter")
    recap = log.read_player("sessions/1/")
    assert "The party explored The Tomb." in recap
    assert "They went from Hall to Crypt." in recap
    assert "The roof sags." in recap
    assert "1 answer was not written down." in recap
    assert "The way took its toll: Light once. The GM held back 1 complication at the time." in recap
    assert "A slab falls." in recap
    assert "is caught by a hazard" not in recap
    assert "Threads left open" not in recap
    assert "Encounter, held back" in log.read_gm("sessions/1/").partition("Threads left open")[2]
    assert "Light went from 6 to 5" in log.read_player("sessions/1.md")


def test_area_that_is_no_longer_safe_is_not_listed_as_made_safe(game, log):
    game.act("area.make_safe", note="Barricades")
    assert "Made safe" in log.read_player("sessions/1/")
    game.act("area.make_unsafe")
    assert "Made safe" not in log.read_player("sessions/1/")


def test_character_who_is_marked_active_again_is_no_death(tomb, game, log):
    game.act("character.fall", character_id=tomb.bo.id)
    assert "Bo fell." in log.read_player("sessions/1/")
    game.act("character.set_status", character_id=tomb.bo.id, status="active")
    recap = log.read_player("sessions/1/")
    assert "Bo fell" not in recap
    assert "Deaths" not in recap


def test_downtime_is_not_a_rest_and_moves_the_clock(game, log):
    game.act("explore.waive")
    game.act("party.downtime", days=7, light=6, food=6)
    recap = log.read_player("sessions/1/")
    assert "spent 7 days in downtime" in recap
    assert "rested" not in recap
    assert "to Day 8" in recap


def test_corrected_hex_reveal_is_not_a_complication(tomb, game, log):
    region_hex = HexFactory(site=SiteFactory(campaign=tomb.campaign, kind="region"), column=2, row=3)
    game.act("hex.reveal", hex_id=region_hex.id)
    log.correct(game.entries.last(), title="A map is found")
    assert "What befell them" not in log.read_player("sessions/1/")


def test_long_topic_is_cut_and_counted(game, log):
    for index in range(33):
        game.act("note.write", text=f"Note number {index}.", public=True)
    recap = log.read_player("sessions/1/")
    assert "Note number 29." in recap
    assert "Note number 30." not in recap
    assert "The log has 3 more." in recap


def test_starred_entry_is_a_moment_to_remember(game, log):
    game.act("party.adjust", field="food", delta=1)
    log.mark(game.entries.last(), "star")
    assert "Moments to remember Hall Food 6 → 7" in log.read_player("sessions/1/")


def test_each_party_has_its_own_chart(tomb, game, log):
    game.act("party.switch", party_id=PartyFactory(campaign=tomb.campaign).id)
    recap = log.read_player("sessions/1/")
    assert "Supplies of The party" in recap
    assert "Supplies of The rivals" in recap
