"""Generates a party for a GM who has none yet."""

from campaigns.engine.party.state import Character
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.generation.library import load_common_content
from campaigns.generation.randomness import RandomSource

CHARACTER_COUNT = 4
SKILL_COUNT = 2
STAT_POINTS = (6, 4, 3)


def generate_characters(ruleset: Ruleset, party_id: str, seed: int) -> list[Character]:
    """Return characters whose classes each bring a different class tag."""
    random = RandomSource(seed, "party")
    names = random.shuffle_items(load_common_content().given_names)
    characters: list[Character] = []
    for name, tag in zip(names[:CHARACTER_COUNT], random.shuffle_items(ruleset.tags.values()), strict=False):
        used_classes = [character.character_class for character in characters]
        character_class = random.choose_item([item for item in tag.classes if item not in used_classes])
        fort, ref, will = random.shuffle_items(STAT_POINTS)
        characters.append(
            Character(
                party_id=party_id,
                name=name,
                character_class=character_class,
                tags=[tag_id for tag_id, other in ruleset.tags.items() if character_class in other.classes],
                skills=random.shuffle_items(ruleset.skills)[:SKILL_COUNT],
                fort=fort,
                ref=ref,
                will=will,
            )
        )
    return characters
