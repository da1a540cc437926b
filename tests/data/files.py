"""Helpers that export, edit, import and compare campaign files."""

import json
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps

from campaigns.archive.transfer import import_campaign
from campaigns.archive.writing import write_campaign_file
from campaigns.models import Disclosure, LogEntry
from campaigns.models.campaign import create_player_code

FROZEN_DIRECTORY = Path(__file__).parent / "frozen"


def ignore_progress(stage, completed_count, total_count):
    pass


def export_bytes(campaign, report_progress=ignore_progress):
    output = BytesIO()
    write_campaign_file(campaign.pk, output, report_progress)
    return output.getvalue()


def import_bytes(owner, content, report_progress=ignore_progress):
    return import_campaign(owner.pk, BytesIO(content), report_progress, create_player_code())[0]


def load_frozen_document(name):
    """Return a version 1 file as data, with its checksum waived so that it can be edited."""
    return json.loads((FROZEN_DIRECTORY / f"{name}.json").read_bytes()) | {"checksum": None}


def import_frozen_file(owner, name):
    return import_bytes(owner, (FROZEN_DIRECTORY / f"{name}.json").read_bytes())


def unpack_members(content):
    """Return the rows of each JSON member by path. A `.json` member has one row."""
    with ZipFile(BytesIO(content)) as archive:
        paths = [path for path in archive.namelist() if not path.startswith("images/")]
        return {path: [json.loads(line) for line in archive.read(path).splitlines()] for path in paths}


def pack_members(members):
    output = BytesIO()
    with ZipFile(output, "w") as archive:
        for path, rows in members.items():
            archive.writestr(path, rows if isinstance(rows, bytes) else "\n".join(map(json.dumps, rows)))
    return output.getvalue()


def normalize_campaign(campaign):
    """Return the exported and the derived data, with each id replaced by its rank."""
    members = unpack_members(export_bytes(campaign))
    session_numbers = {session["id"]: session["number"] for session in members["rows/GameSession.jsonl"]}
    for row in members["rows/GameSession.jsonl"]:
        row["id"] = row["number"]
    for row in (row for rows in members.values() for row in rows):
        row.update(
            {name: session_numbers[value] for name, value in row.items() if name.endswith("session_id") and value}
        )
    entries = LogEntry.objects.filter(campaign=campaign).order_by("number")
    members["derived"] = list(entries.values_list("category", "search_text", "public_search_text"))
    disclosures = Disclosure.objects.filter(entry__campaign=campaign)
    members["disclosures"] = sorted(set(disclosures.values_list("entry__number", "key", "site_id", "value")))
    # Of several rows with the latest value, any one may be the current one.
    members["knowledge"] = sorted(disclosures.filter(is_current=True).values_list("key", "value"))
    row_ids = sorted(
        row["id"]
        for path, rows in members.items()
        if path.startswith("rows/")
        for row in rows
        if isinstance(row["id"], str)
    )
    ranks = {row_id: f"id{rank}" for rank, row_id in enumerate(row_ids)}
    return json.loads(re.sub(r"[0-9a-f]{32}", lambda match: ranks.get(match[0], "other"), json.dumps(members)))


def count_all_rows():
    models = apps.get_app_config("campaigns").get_models()
    return {model.__name__: model.objects.count() for model in models if model.__name__ not in ("Job", "Submission")}
