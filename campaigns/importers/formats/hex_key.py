"""Hex keys as text: a hex's number, then its contents."""

import re
from collections import defaultdict
from itertools import pairwise

from campaigns.importers import limits
from campaigns.importers.document import Block, Document, render_blocks
from campaigns.importers.formats import regions
from campaigns.importers.formats.area_text import build_site_text, split_read_aloud
from campaigns.importers.options import ImportOptions
from campaigns.importers.result import Cell, ImportedHex, ImportResult
from campaigns.importers.text import quote_excerpt, strip_markup

NUMBER_SYNTAX = r"(?:[0-9]{4}|[0-9]{2,3}\.[0-9]{2,3})"
ENTRY_PATTERN = re.compile(
    rf"(?:[-*+•] )?[*_\[(]{{0,2}}(?P<word>hex(?:es)? #?)?"
    rf"(?P<numbers>{NUMBER_SYNTAX}(?:(?:, | ?[/&+–-] ?|,? and ){NUMBER_SYNTAX}){{0,20}})(?![\w%]|[.,]\d)(?P<text>.*)",
    re.I,
)
QUANTITY_PATTERN = re.compile(r" (?:[a-z]|(?:GP|SP|CP|XP|AD|BC|BCE|CE|DR|AR)\b)")
NAME_END_PATTERN = re.compile(r": |[:.]$|(?<!\bSt)(?<!\bMt)\. | [-–—] ")
APPOSITION_PATTERN = re.compile(r", (?=an? |the )")
PARENTHESIS_PATTERN = re.compile(r" ?[(\[]([^()\[\]]{1,40})[)\]]")
TERRAIN_FIELD_PATTERN = re.compile(r"(?:[-*+•] )?(?:terrain|biome) ?: ?(.+)", re.I)
MAX_NAME_WORD_COUNT = 8


def find_entries(blocks: list[Block], warnings: list[str]) -> dict[int, re.Match[str]]:
    """Return entries by block index. Years, prices and page numbers also start lines, and are excluded."""
    matches = {block.index: match for block in blocks if (match := ENTRY_PATTERN.match(block.text))}
    uses_headings = sum(bool(blocks[index].heading_level) for index in matches) * 2 > len(matches)
    entries = {}
    for index, match in matches.items():
        if not blocks[index].heading_level and not match["word"]:
            first_word = re.split(r"[ :,.]", match["text"].strip(), maxsplit=1)[0]
            is_quantity = QUANTITY_PATTERN.match(match["text"]) and not regions.match_terrain(first_word)
            is_wrapped = (
                not blocks[index].has_gap and blocks[index - 1].text[-1:].isalpha() and index - 1 not in matches
            )
            is_certain = match["numbers"][0] == "0" and not is_wrapped
            if not match["text"].strip(".") and not is_certain:
                continue
            if uses_headings or (is_quantity and not is_certain):
                warnings.append(f"The line {quote_excerpt(blocks[index].text)} was read as text, not as a hex.")
                continue
        entries[index] = match
    return entries


def parse_hex_key(document: Document, options: ImportOptions) -> ImportResult:
    result = ImportResult("region", "hex key")
    blocks = document.blocks
    matches = find_entries(blocks, result.warnings)
    limits.check_limit(len(matches), limits.MAX_HEX_ENTRY_COUNT, "hex entries")
    site_blocks = blocks[: min(matches)]
    entries: dict[Cell, list[ImportedHex]] = defaultdict(list)
    for start, end in pairwise([*matches, len(blocks)]):
        body, level = blocks[start + 1 : end], blocks[start].heading_level or 6
        stop = next((index for index, block in enumerate(body) if 0 < block.heading_level <= level), len(body))
        site_blocks += body[stop:]
        entry = parse_entry(matches[start]["text"], body[:stop], options)
        for number in re.findall(NUMBER_SYNTAX, matches[start]["numbers"]):
            column, row = number.split(".") if "." in number else (number[:2], number[2:])
            entries[int(column), int(row)].append(entry)
    build_site_text(result, site_blocks, options)
    result.hexes = [regions.merge_entries(cell, cell_entries) for cell, cell_entries in entries.items()]
    return regions.align_region(result)


def parse_entry(first_line: str, body: list[Block], options: ImportOptions) -> ImportedHex:
    text = strip_markup(first_line.replace("**", "")).lstrip(" .:)]*_-–—")
    name, rest = [*NAME_END_PATTERN.split(text, maxsplit=1), ""][:2]
    hex_ = ImportedHex()
    if len(name.split()) > MAX_NAME_WORD_COUNT:
        short_name = APPOSITION_PATTERN.split(name, maxsplit=1)[0]
        name, rest = short_name if len(short_name.split()) <= 4 else "", text
    if aside := PARENTHESIS_PATTERN.search(name):
        words = aside[1].lower().split()
        if regions.match_terrain(aside[1]):
            hex_.terrain = regions.match_terrain(aside[1])
        elif is_terrain_word(aside[1]) and not regions.FEATURE_WORDS.intersection(words):
            hex_.terrain = aside[1]
        elif rest != text:
            hex_.landmark = regions.match_landmark(words)
            rest = f"{aside[1][0].upper()}{aside[1][1:]}. {rest}"
        name = name.replace(aside[0], "", 1)
    if not hex_.terrain and (terrain := regions.match_terrain(name)):
        hex_.terrain, name = terrain, name if " " in name else ""
    other_blocks = []
    for block in body:
        if field := TERRAIN_FIELD_PATTERN.match(block.text.replace("**", "")):
            hex_.terrain = regions.match_terrain(field[1].rstrip(".")) or field[1].rstrip(".").lower()
        else:
            other_blocks.append(block)
    description, notes = split_read_aloud([Block(rest), *other_blocks], options)
    hex_.name, hex_.description, hex_.notes = name, render_blocks(description), render_blocks(notes)
    return hex_


def is_terrain_word(text: str) -> bool:
    """Tell an unknown terrain such as "crystal" from an aside such as "0305", "Cleric 5" or "see below"."""
    return bool(re.fullmatch(r"[a-z]+(?:[ -][a-z]+)?", text)) and not re.match(r"see |\w+ed$|hidden|secret|empty", text)
