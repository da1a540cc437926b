"""An area's text: what the GM wrote, or else what its records give."""

from campaigns.engine.context import GameContext
from campaigns.engine.state import Area
from campaigns.engine.turns import AppliedComplication
from campaigns.engine.world.answers import render_answer, render_territory
from campaigns.engine.world.descriptions import render_creature, render_description
from campaigns.engine.world.facts import load_area_facts
from campaigns.engine.world.wording import join_sentences


def get_area_description(context: GameContext, area: Area) -> str:
    return render_description(load_area_facts(context, area))


def get_prepared_answer(context: GameContext, area: Area, question_id: str) -> str:
    return render_answer(load_area_facts(context, area), question_id, context.party.game_time_minutes)


def get_prepared_complication_text(context: GameContext, complication: AppliedComplication) -> str:
    area = context.get_or_none(Area, complication.area_id)
    if not area or complication.effect not in ("hazard", "encounter", "hostile"):
        return ""
    facts = load_area_facts(context, area)
    if complication.effect == "hazard":
        return area.hazard if facts.has_written_hazard else join_sentences(*(row.effect for row in facts.hazards))
    if facts.has_written_inhabitants:
        return area.inhabitants
    occupants = "\n\n".join(render_creature(facts, creature) for creature in facts.occupants)
    return occupants or (render_territory(facts) if complication.effect == "hostile" else "")
