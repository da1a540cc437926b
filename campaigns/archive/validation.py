"""The invariants of a campaign that neither column types nor foreign keys express."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import asdict

from campaigns.archive.errors import create_format_error
from campaigns.archive.tables import CAMPAIGN_TABLE, Table, Values
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.errors import RuleViolation
from campaigns.engine.formulas import normalize_formula
from campaigns.engine.party.state import Character, Party
from campaigns.engine.ruleset.migration import iterate_nested_turns, migrate_row_to_ruleset
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.ruleset.validation import validate_ruleset
from campaigns.engine.turns import CampTurn, ComplicationTurn, DepartureTurn, ExploreTurn, GroupCheck, StageTurn

YEAR_RANGE = range(1971, 3000)
SITE_KINDS = {"Room": "dungeon", "Level": "dungeon", "Hex": "region", "DelveLayer": "delve", "DelveLocation": "delve"}


def validate_timestamps(table: Table, values: Values, row_number: int) -> None:
    for name in table.timestamp_names:
        if values[name] and values[name].year not in YEAR_RANGE:
            cause = f"the year of its {name} must be from {YEAR_RANGE[0]} to {YEAR_RANGE[-1]}, got {values[name].year}"
            raise create_format_error(table.path, row_number, cause)


def validate_house_rules(ruleset: Ruleset, part: str) -> None:
    if errors := validate_ruleset(ruleset):
        raise create_format_error(part, 0, f"its house rules cannot be played. {errors[0].rstrip('.')}")


def validate_campaign(campaign: Values, rows: Mapping[str, list[Values]]) -> None:
    """Raise `ImportFormatError` unless the campaign is playable. Rows that name removed rules are migrated in place."""
    ruleset = campaign["ruleset"]
    validate_house_rules(ruleset, CAMPAIGN_TABLE.path)
    if (count := sum(party["is_in_play"] for party in rows["Party"])) != 1:
        raise _create_row_error("Party", 0, f"exactly one party must be in play, got {count}")
    site_kinds = {site["id"]: site["kind"] for site in rows["Site"]}
    site_ids = {}  # by the id of each area and layer
    for name, kind in SITE_KINDS.items():
        for number, values in enumerate(rows[name], start=1):
            if site_kinds[values["site_id"]] != kind:
                raise _create_row_error(name, number, f"its site must be a {kind}")
            site_ids[values["id"]] = values["site_id"]
    for number, values in enumerate(rows["RandomTable"], start=1):
        try:
            values["die"] = normalize_formula(values["die"])
        except RuleViolation as violation:
            raise _create_row_error("RandomTable", number, str(violation).rstrip(".")) from None
    row_ids = {*site_ids, *(values["id"] for values in rows["Character"])}
    for number, values in enumerate(rows["Party"], start=1):
        if cause := _find_party_error(Party(**values), ruleset, site_kinds, site_ids, row_ids):
            raise _create_row_error("Party", number, cause)
    for row_type in (Character, DelveLayer, Party):
        for values in rows[row_type.__name__]:
            values |= asdict(migrate_row_to_ruleset(row_type(**values), ruleset, ruleset, {})[0])


def _create_row_error(model_name: str, row_number: int, cause: str) -> Exception:
    return create_format_error(f"rows/{model_name}.jsonl", row_number, cause)


def _find_party_error(
    party: Party, ruleset: Ruleset, site_kinds: Mapping[str, str], site_ids: Mapping[str, str], row_ids: set[str]
) -> str:
    if any(site_ids[row_id] != party.site_id for row_id in (party.area_id, party.layer_id) if row_id):
        return "its area and layer must belong to its site"
    if party.site_id and not (party.layer_id if site_kinds[party.site_id] == "delve" else party.area_id):
        return "it is in a site, and needs a layer in a delve or an area elsewhere"
    for turn in iterate_nested_turns(party.turn):
        if isinstance(turn, ComplicationTurn) and turn.procedure_id not in ruleset.procedures:
            return f"its turn has the unknown procedure “{turn.procedure_id[:40]}”"
        referenced_ids: list[str | None] = []
        match turn:
            case ExploreTurn() | DepartureTurn():
                referenced_ids = [turn.explorer_id]
            case GroupCheck():
                referenced_ids = [turn.leader_id, *turn.pool]
            case StageTurn():
                referenced_ids = [turn.destination_id]
            case CampTurn():
                referenced_ids = [*turn.spent_points_before_meal, *turn.activities]
        if not row_ids.issuperset(row_id for row_id in referenced_ids if row_id is not None):
            return "its turn names a character or an area that is not in this file"
    return ""


def validate_entries(campaign: Values, entries: Iterable[Values]) -> Iterator[Values]:
    count = 0
    for count, entry in enumerate(entries, start=1):
        if entry["number"] != count:
            cause = f"its number is {entry['number']}, so an entry is missing or out of order"
            raise create_format_error("log", count, cause)
        if (entry["public_number"] or 0) > campaign["public_entry_count"]:
            cause = f"its public number is {entry['public_number']}, and the limit is {campaign['public_entry_count']}"
            raise create_format_error("log", count, cause)
        yield entry
    if count != campaign["entry_count"]:
        raise create_format_error("log", 0, f"it should hold {campaign['entry_count']:,} entries, and holds {count:,}")
