"""The key of an area or a delve layer: its read-aloud text, the GM's notes and the prepared answers."""

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import compute_fair_dice_count, compute_survival_dc
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.dungeon.state import Room
from campaigns.engine.exploration.explore import is_dark
from campaigns.engine.formatting import format_count
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Area, Site
from campaigns.engine.world.answers import render_answer
from campaigns.engine.world.descriptions import render_description, render_hazard, render_inhabitants, render_notes
from campaigns.engine.world.facts import load_area_facts
from campaigns.generation.filling import is_room_empty

type Badge = tuple[str, str]  # the text and its CSS class


class Key(Struct, frozen=True, kw_only=True):
    row_id: str  # what Edit opens
    site_name: str
    number: str = ""
    title: str
    badges: list[Badge]
    summary: str
    description: str
    secrets: list[tuple[str, str]]  # the heading and the Markdown of each
    answers: dict[str, str] = {}  # by question id
    can_fill_in: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join([self.description, *(text for _, text in self.secrets)])


def _list_badges(context: GameContext, area: Area) -> list[Badge]:
    conditions = {
        ("Safe", "success"): area.is_safe,
        ("Lit", "muted"): area.is_lit,
        ("Dark", "danger"): is_dark(context, area),
    }
    if isinstance(area, Room):
        conditions |= {("Passage", "muted"): area.is_passage, ("Way out", "muted"): area.is_entrance}
    if isinstance(area, Hex):
        conditions |= {
            (context.ruleset.get_terrain_name(area.terrain), "muted"): bool(area.name and area.terrain),
            ("Shelter" if area.has_known_shelter else "Shelter, not yet found", "muted"): area.protects_rest,
        }
    return [badge for badge, is_true in conditions.items() if is_true]


def _omit_empty_texts(texts: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in texts.items() if text}


def build_area_key(context: GameContext, area: Area) -> Key:
    facts, site, minutes = (
        load_area_facts(context, area),
        context.get(Site, area.site_id),
        context.party.game_time_minutes,
    )
    secrets = {"Notes": render_notes(facts), "Inhabitants": render_inhabitants(facts), "Hazard": render_hazard(facts)}
    question_ids = context.ruleset.get_question_ids("hex" if isinstance(area, Hex) else "dungeon")
    if isinstance(area, Hex):
        number, title = area.coordinate.label, area.name or context.ruleset.get_terrain_name(area.terrain)
    else:
        number, title = area.key if area.name else "", context.get_area_label(area)
    return Key(
        row_id=area.id,
        site_name=site.name,
        number=number,
        title=title,
        badges=_list_badges(context, area),
        summary=area.safety_note,
        description=render_description(facts),
        secrets=list(_omit_empty_texts(secrets).items()),
        answers=_omit_empty_texts({key: render_answer(facts, key, minutes) for key in question_ids}),
        can_fill_in=isinstance(area, Room) and not area.is_passage and is_room_empty(facts),
    )


def build_layer_key(context: GameContext, layer: DelveLayer) -> Key:
    site, location, dc = context.get(Site, layer.site_id), context.area, compute_survival_dc(context.ruleset, layer)
    secrets = {
        "Quest, done" if site.is_quest_done else "Quest": site.quest,
        "Here": location.notes if location else "",
        "Notes": layer.notes,
        "Guardian, overcome" if layer.is_guardian_overcome else "Guardian": layer.guardian,
        "Reward, taken" if layer.is_reward_taken else "Reward": layer.reward,
    }
    fair_dice = format_count(compute_fair_dice_count(dc), "die", "dice")
    return Key(
        row_id=layer.id,
        site_name=f"{site.name} · {layer.name}" if location else site.name,
        title=location.name if location else layer.name,
        badges=[(f"Danger {layer.danger}", "danger")],
        summary=f"{layer.difficulty.capitalize()}: DC {dc}, an even chance with {fair_dice} and no skill.",
        description=(location and location.description) or layer.description,
        secrets=list(_omit_empty_texts(secrets).items()),
    )


def build_current_key(context: GameContext) -> Key | None:
    if layer := context.layer:
        return build_layer_key(context, layer)
    area = context.area
    return build_area_key(context, area) if area else None
