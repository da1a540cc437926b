"""Compares a converted campaign with the version 1 file that it came from."""

from datetime import datetime

from bs4 import BeautifulSoup

from campaigns.markdown import render_markdown
from campaigns.models import Area, Character, DelveLayer, GameSession, LogEntry, Party, RandomTable, Site, Thread

# The model of each part, and the new name of each Markdown field by its old name.
TEXT_FIELDS = {
    "place": (Site, {"notes": "notes", "quest": "quest"}),
    "area": (
        Area,
        {name: name for name in ("description", "notes", "hazard", "inhabitants", "answers")}
        | {"safe_how": "safety_note"},
    ),
    "delve_layer": (
        DelveLayer,
        {name: name for name in ("description", "notes", "guardian", "reward")} | {"prepared": "prepared_entries"},
    ),
    "random_table": (RandomTable, {"notes": "notes", "rows": "rows"}),
    "party": (Party, {}),
    "character": (Character, {}),
    "game_session": (GameSession, {"summary": "summary"}),
}


def list_words(value, render=str):
    """Return the words in every string of `value`, as `render` displays them."""
    if isinstance(value, str):
        return render(value).split()
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [word for item in items for word in list_words(item, render)]


def render_text(markdown):
    return markdown and BeautifulSoup(render_markdown(markdown), "html.parser").get_text()


def assert_same_line(event, line):
    assert (event.title, event.location_name) == (line["text"], line.get("where", ""))
    assert (list(event.faces), event.total) == (line.get("faces", []), line.get("total"))
    assert list_words(event.detail, render_text) == list_words(line.get("detail", ""))


def assert_campaign_matches_document(campaign, document):
    assert campaign.name == document["campaign"]["name"]
    for part, (model, field_names) in TEXT_FIELDS.items():
        rows = model.objects.filter(campaign=campaign).exclude(name__startswith="Recovered").order_by("pk")
        assert len(rows) >= len(document[part])
        for row, old_row in zip(rows, document[part], strict=False):
            assert row.name == old_row["name"]
            for old_name, name in field_names.items():
                assert list_words(getattr(row, name), render_text) == list_words(old_row[old_name])
    threads = Thread.objects.filter(campaign=campaign).order_by("pk")
    assert [(thread.name, thread.is_held, thread.location_name) for thread in threads] == [
        (thread["name"], thread.get("held", False), thread["where"])
        for party in document["party"]
        for thread in party["threads"]
    ]
    entries = LogEntry.objects.filter(campaign=campaign).select_related("session").order_by("number")
    for entry, old_entry in zip(entries[: len(document["entry"])], document["entry"], strict=True):
        assert (entry.number, entry.category, entry.session.number, entry.created_at, entry.public_number) == (
            old_entry["number"],
            old_entry["kind"],
            old_entry["session"],
            datetime.fromisoformat(old_entry["at"]),
            old_entry["shown_number"],
        )
        assert (entry.is_undone, entry.is_starred) == (old_entry["undone"], old_entry["starred"])
        assert_same_line(entry.event, old_entry["gm"])
        if old_entry["shown"]:
            assert_same_line(entry.player_event or entry.event, old_entry["shown"])
        if old_entry["shown"] and not old_entry["hidden"] and not old_entry["undone"]:
            assert_same_line(entry.public_event, old_entry["shown"])
        else:
            assert (entry.public_event, entry.public_search_text) == (None, "")
