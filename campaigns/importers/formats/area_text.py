"""Sorts the blocks of a key into an area's fields, and the remaining blocks into the site's notes and tables."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from campaigns.importers.document import Block, render_blocks, split_title
from campaigns.importers.formats.dungeons import fill_answers, find_trap_text
from campaigns.importers.formats.rolls import find_dice
from campaigns.importers.formats.table_lists import is_title
from campaigns.importers.formats.tables import TableParser, is_table_furniture, split_sections
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import ImportedArea, ImportedTable, ImportResult
from campaigns.importers.suggestions import STATISTICS_PATTERN
from campaigns.importers.text import escape_inline, join_unique, split_sentences, strip_markup

ENCOUNTER_TITLE_PATTERN = re.compile(r"\b(?:wandering|encounters?|random (?:monsters?|creatures?)|patrols?)\b", re.I)
TABLE_TITLE_PATTERN = re.compile(
    r"\b(?:wandering|random|encounter table|encounters|rumou?rs?|hooks|events|table|roll|chart)\b", re.I
)
GM_TEXT_PATTERN = re.compile(
    r"\b(?:DC:? ?\d|\d*d\d+\b|[GD]Ms?\b|PCs?\b|NPCs?\b|XP\b)"
    r"|(?i:\b(?:armou?r class|hit points|hit dice|saving throw|save (?:vs|versus|or)|referee|(?:game|dungeon) ?master"
    r"|players?|the (?:characters|party|adventurers)|(?:ability|skill|\w+ion|strength|dexterity|wisdom) checks?"
    r"|secret (?:door|passage)|trap(?:ped)?|is (?:actually|really)"
    r"|this (?:adventure|encounter|scene)|your (?:game|table|group))\b"
    r"|^\W*(?:note|tip|hint|advice|variant|sidebar|development|treasure|designer)\b)"
    r"|^\*\*[^*]+\*\*$|^\*\*[^*]+(?:[.:]\*\*|\*\*:)"
)
INLINE_ROLL_PATTERN = re.compile(r"(?<![^\s,;])\(?(\d{1,2})(?:[-–](\d{1,2}))?(?:\)| ?=|[.:](?= ))")
FIELD_PATTERN = re.compile(r"(?:[-*+•] )?([a-z -]{3,20}) ?[:.] (.+)", re.I)
FIELDS_BY_LABEL = {
    **dict.fromkeys(["trap", "traps", "hazard", "hazards"], "hazard"),
    **dict.fromkeys(["monster", "monsters", "creature", "creatures", "inhabitants", "occupants"], "inhabitants"),
    **dict.fromkeys(["npc", "npcs", "enemies", "encounter"], "inhabitants"),
    **dict.fromkeys(["read aloud", "read-aloud", "boxed text"], "description"),
}
# Published adventures set a creature's name in bold and in lower case.
BOLD_CREATURE_PATTERN = re.compile(r"(?<=\w )\*\*(?!secret|hidden|trap|lock)[a-z][a-z -]{2,40}\*\*")
LIT_PATTERN = re.compile(r"\b(?:(?:brightly|well|dimly)[- ]lit|lit by|torchlit|sunlit)\b", re.I)


def group_paragraphs(blocks: Sequence[Block]) -> list[list[Block]]:
    paragraphs: list[list[Block]] = []
    for block in blocks:
        if not paragraphs or block.has_gap or block.is_quoted != paragraphs[-1][-1].is_quoted:
            paragraphs.append([])
        paragraphs[-1].append(block)
    return paragraphs


def is_gm_text(block: Block) -> bool:
    return bool(
        block.heading_level
        or block.cells
        or GM_TEXT_PATTERN.search(block.text)
        or STATISTICS_PATTERN.search(block.text)
    )


def find_read_aloud_indexes(blocks: Sequence[Block], options: ImportOptions) -> set[int]:
    """Return the indexes of quoted blocks that hold no rules or advice, and of those that the GM marked."""
    indexes = set()
    is_gm_quotation = False
    for paragraph in group_paragraphs(blocks):
        # A stat block or a sidebar has several paragraphs, and only some of them show what it is.
        is_gm_quotation = paragraph[0].is_quoted and (is_gm_quotation or any(map(is_gm_text, paragraph)))
        is_read_aloud = paragraph[0].is_quoted and not is_gm_quotation
        indexes |= {block.index for block in paragraph if options.read_aloud.get(block.index, is_read_aloud)}
    return indexes


def split_read_aloud(blocks: Sequence[Block], options: ImportOptions) -> tuple[list[Block], list[Block]]:
    """Return the blocks that the players may be shown, and the GM's. Dropped blocks are in neither."""
    indexes = find_read_aloud_indexes(blocks, options)
    blocks = [block for block in blocks if not options.dropped.get(block.index)]
    description = [replace(block, is_quoted=False) for block in blocks if block.index in indexes]
    return description, [block for block in blocks if block.index not in indexes]


def fill_area_text(area: ImportedArea, blocks: Sequence[Block], options: ImportOptions) -> None:
    description, other_blocks = split_read_aloud(blocks, options)
    fields: dict[str, list[Block]] = {"description": description, "notes": [], "hazard": [], "inhabitants": []}
    creatures = []
    heading = ""
    target = fields["notes"]
    for block in other_blocks:
        match = FIELD_PATTERN.match(block.text.replace("**", ""))
        if match and (field := FIELDS_BY_LABEL.get(match[1].strip().lower())) and not block.heading_level:
            target = fields[field]
            target.append(Block(match[2], has_gap=False))
            continue
        if block.has_gap or not block.text[:1].islower() or match:
            target = fields["notes"]
        target.append(block)
        if heading and not block.heading_level and (STATISTICS_PATTERN.search(block.text) or heading[0].isdigit()):
            creatures.append(f"{heading}: {block.plain_text}")
        elif not block.heading_level:
            creatures += [
                strip_markup(sentence)
                for sentence in split_sentences(block.text)
                if BOLD_CREATURE_PATTERN.search(sentence) or STATISTICS_PATTERN.search(sentence)
            ]
        heading = block.plain_text if block.heading_level else ""
    area.description, area.notes = render_blocks(fields["description"]), render_blocks(fields["notes"])
    area.hazard = join_unique([render_blocks(fields["hazard"]), find_trap_text(area.notes)])
    area.inhabitants = render_blocks(fields["inhabitants"]) or join_unique(creatures)
    area.is_lit = bool(LIT_PATTERN.search(f"{area.description} {area.notes}"))
    fill_answers(area)


def is_table_title(block: Block) -> bool:
    text = block.plain_text
    return len(text) <= 60 and is_title(block) and ": " not in text and bool(TABLE_TITLE_PATTERN.search(text))


def find_run_in_table_title(block: Block) -> str:
    """Return the bold title of a paragraph such as "**Rumours.** Roll once a day."."""
    match = re.match(r"\*\*([^*]{1,60})\*\*", block.text)
    return match[1].rstrip(" .:;") if match and TABLE_TITLE_PATTERN.search(match[1]) else ""


def mark_table_titles(blocks: Sequence[Block]) -> Iterator[Block]:
    follows_title = False
    for block in blocks:
        is_title_block = is_table_title(block)
        if is_title_block:
            yield replace(block, heading_level=2)
        elif title := find_run_in_table_title(block):
            yield replace(block, text=title, heading_level=2)
            yield from split_inline_rows(block)
        else:
            yield from split_inline_rows(block) if follows_title else [block]
        follows_title = is_title_block


def split_inline_rows(block: Block) -> list[Block]:
    """Split a paragraph such as "(1-3) rats, (4) a ghoul, (5-6) bats" into its lead-in and one block a row."""
    text = block.plain_text
    rolls: list[re.Match[str]] = []
    for match in INLINE_ROLL_PATTERN.finditer(text):
        if int(match[1]) == int(rolls[-1][2] or rolls[-1][1]) + 1 if rolls else int(match[1]) <= 3:
            rolls.append(match)
    if len(rolls) < 3:
        return [block]
    ends = [match.start() for match in rolls[1:]] + [len(text)]
    rows = [
        f"{'-'.join(filter(None, match.groups()))}. {text[match.end() : end].strip(' ,;')}"
        for match, end in zip(rolls, ends, strict=True)
    ]
    return [replace(block, text=escape_inline(line)) for line in (text[: rolls[0].start()].strip(), *rows) if line]


def find_site_tables(blocks: Sequence[Block], options: ImportOptions, warnings: list[str]) -> list[ImportedTable]:
    """Return the tables that name a die or have a table's title. Other numbered lists are prose."""
    tables = []
    for heading, body in split_sections(list(mark_table_titles(blocks))):
        parser = TableParser(split_columns=options.split_columns)
        lead_ins = [block for block in [heading, *body] if len(block.text) < 60 or "roll" in block.text.lower()]
        has_die = any(find_dice(block.text) for block in lead_ins) or any(block.cells for block in body)
        if has_die or TABLE_TITLE_PATTERN.search(heading.text):
            for table in parser.parse_blocks([heading, *body] if heading.text else body):
                is_encounter = ENCOUNTER_TITLE_PATTERN.search(f"{heading.text} {table.name}")
                table.purpose = "encounter" if is_encounter else ""
                tables.append(table)
            warnings += parser.warnings
    return tables


def build_site_text(result: ImportResult, blocks: Sequence[Block], options: ImportOptions) -> None:
    """Fill the name, notes and tables of `result` from the blocks that belong to no area."""
    blocks = [block for block in blocks if not options.dropped.get(block.index)]
    if any(block.heading_level == 1 for block in blocks) or (blocks and not is_table_title(blocks[0])):
        result.name, blocks = split_title(blocks)
    tables = find_site_tables(blocks, options, result.warnings)
    result.tables += tables
    tables_by_index = {index: table for table in tables for index in table.block_indexes}
    notes: list[Block] = []
    for block in blocks:
        # A paragraph with a run-in title also says when to roll.
        if (table := tables_by_index.get(block.index)) and not find_run_in_table_title(block):
            while notes and notes[-1].index >= block.index - 2 and is_table_furniture(notes[-1], table.name):
                notes.pop()
        else:
            notes.append(block)
    result.notes = render_blocks(notes)
