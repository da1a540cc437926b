"""Plain text and Markdown, including the dialects of Obsidian, Homebrewery and GM Binder.

Each line is a block. A CommonMark tree would merge the lines of pasted text, renumber its lists, and extend a
quotation over the GM's text below it.
"""

import re

import charset_normalizer
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from campaigns.importers.document import Block, Document
from campaigns.importers.errors import ImportFormatError
from campaigns.importers.extractors.delimited import extract_grids
from campaigns.importers.limits import MAX_LINE_COUNT, check_limit
from campaigns.importers.text import collapse_whitespace

FRONT_MATTER_PARSER = MarkdownIt("zero").use(front_matter_plugin)
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251"]
MAX_FRONT_MATTER_LENGTH = 10_000
FENCE_PATTERN = re.compile(r"^ {0,3}(?:```|~~~)[\w -]{0,30}$", re.M)
HEADING_PATTERN = re.compile(r"(#{1,6}) (.*)")
UNDERLINE_PATTERN = re.compile(r"={3,}|-{3,}")
THEMATIC_BREAK_PATTERN = re.compile(r"_{3,}|\*{3,}|(?:\* ){2,}\*")
TABLE_RULE_PATTERN = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
QUOTE_PATTERN = re.compile(r"(?:> ?)+")
CALLOUT_PATTERN = re.compile(r"\[!([\w -]{1,30})(?:\|[^\]]{0,40})?\][+-]? ?(.*)")
READ_ALOUD_CLASS_PATTERN = re.compile(r"descriptive|read.?aloud|quote|boxed|flavou?r", re.I)
CONTAINER_START_PATTERN = re.compile(r"\{\{([^{} ]{0,300})|<div\b([^<>]{0,300})>")
CONTAINER_END_PATTERN = re.compile(r"\}\}|</div>")
LAYOUT_PATTERN = re.compile(
    r"<style\b[^<]{0,100000}</style>|<!--[^>]{0,5000}-->|^```(?:metadata|css)\n[^`]{0,100000}```$"
    r"|\{\{(?:pageNumber|footnote|watermark)\b[^{}]{0,300}\}\}"
    r"|<div class=.(?:pageNumber|footnote)[^<>]{0,50}>[^<]{0,300}</div>"
    r"|^\\(?:page|column)(?:break)?(?:Num)? *$|^:+ *$|(?<=\)) ?\{[\w-]{1,30}:[^{}\n]{1,300}\}",
    re.M,
)
INLINE_SPAN_PATTERN = re.compile(r"\{\{[^{} ]{0,200} ?([^{}\n]{0,1000})\}\}")


def decode_text(data: bytes) -> str:
    # With every code page allowed, a short Western file is decoded as Baltic or Arabic.
    matches = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    # The library ranks by resemblance to prose, which puts UTF-8 with an emoji second.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise ImportFormatError("This is not text in an encoding that Crawl reads. Save it as UTF-8, or paste it.")
    return str(match)


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the scalar values of the YAML front matter by lower-case key, and the rest of `text`."""
    tokens = FRONT_MATTER_PARSER.parse(text[:MAX_FRONT_MATTER_LENGTH]) if text.startswith("---") else []
    if not tokens or tokens[0].type != "front_matter" or not tokens[0].map:
        return {}, text
    try:
        values = yaml.load(tokens[0].content, yaml.BaseLoader)
    except yaml.YAMLError, RecursionError:
        return {}, text
    if not isinstance(values, dict):
        return {}, text
    body = "\n".join(text.split("\n")[tokens[0].map[1] :])
    return {key.lower(): value for key, value in values.items() if isinstance(value, str)}, body


def extract_markdown(text: str) -> Document:
    check_limit(text.count("\n"), MAX_LINE_COUNT, "lines")
    front_matter, body = split_front_matter(text)
    body = FENCE_PATTERN.sub("", INLINE_SPAN_PATTERN.sub(r"\1", LAYOUT_PATTERN.sub("", body)))
    blocks = parse_blocks(body)
    grids = [] if any(block.cells for block in blocks) else extract_grids(body)
    return Document(blocks, front_matter.get("title", ""), grids=grids)


def parse_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    containers: list[bool] = []  # for each open container, whether it holds read-aloud text
    has_gap, is_in_table, is_in_gm_callout = True, False, False
    for raw_line in text.split("\n"):
        line = collapse_whitespace(raw_line)
        if quote := QUOTE_PATTERN.match(line):
            line = line[quote.end() :]
        is_in_gm_callout = is_in_gm_callout and bool(quote)
        if quote and (callout := CALLOUT_PATTERN.fullmatch(line)):
            is_in_gm_callout = not READ_ALOUD_CLASS_PATTERN.search(callout[1])
            line = f"**{callout[2] or callout[1].capitalize()}**" if is_in_gm_callout else ""
        elif container := CONTAINER_START_PATTERN.fullmatch(line):
            containers.append(bool(READ_ALOUD_CLASS_PATTERN.search(container[1] or container[2] or "")))
            line = ""
        elif containers and CONTAINER_END_PATTERN.fullmatch(line):
            containers.pop()
            line = ""
        is_in_table = is_in_table and "|" in line
        if is_in_table:
            blocks[-1].cells.append(split_cells(line))
        elif not has_gap and TABLE_RULE_PATTERN.fullmatch(line) and "|" in blocks[-1].text:
            blocks[-1], is_in_table = Block(cells=[split_cells(blocks[-1].text)]), True
        elif not line or UNDERLINE_PATTERN.fullmatch(line) or THEMATIC_BREAK_PATTERN.fullmatch(line):
            if UNDERLINE_PATTERN.fullmatch(line) and not has_gap and blocks[-1].has_gap and len(blocks[-1].text) <= 80:
                blocks[-1].heading_level = blocks[-1].heading_level or (1 if line[0] == "=" else 2)
            has_gap = True
        else:
            is_quoted = (bool(quote) and not is_in_gm_callout) or any(containers)
            indent = len(raw_line.expandtabs(4)) - len(raw_line.expandtabs(4).lstrip())
            blocks.append(Block(line, is_quoted=is_quoted, has_gap=has_gap, indent=indent))
            if heading := HEADING_PATTERN.match(line):
                blocks[-1].heading_level, blocks[-1].text = len(heading[1]), heading[2].rstrip("# ")
            has_gap = False
    return blocks


def split_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [cell.replace("\\|", "|").strip() for cell in cells]
