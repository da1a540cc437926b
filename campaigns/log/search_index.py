"""The trigram index over the log's search text: FTS5 on SQLite, pg_trgm on PostgreSQL."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

from campaigns.models import Campaign

MIN_INDEXED_TERM_LENGTH = 3
# SQLite indexes a campaign's entries in batches, so that few actions pay for it. A search scans the latest directly.
INDEX_BATCH_SIZE = 100
# SQLite drops a table's triggers when a migration rebuilds it, so such a migration must create them again.
STATEMENTS_BY_VENDOR = {
    "sqlite": [
        "CREATE VIRTUAL TABLE log_search USING fts5 "
        "(search_text, public_search_text, columnsize=0, tokenize='trigram case_sensitive 1')",
        "CREATE TRIGGER log_search_insert AFTER INSERT ON campaigns_logentry "
        f"WHEN new.number / {INDEX_BATCH_SIZE} * {INDEX_BATCH_SIZE} = new.number BEGIN "
        "INSERT INTO log_search (rowid, search_text, public_search_text) "
        "SELECT id, search_text, public_search_text FROM campaigns_logentry "
        "WHERE campaign_id = new.campaign_id "
        f"AND number BETWEEN new.number - {INDEX_BATCH_SIZE - 1} AND new.number; END",
        "CREATE TRIGGER log_search_update AFTER UPDATE OF search_text, public_search_text ON campaigns_logentry BEGIN "
        "UPDATE log_search SET search_text = new.search_text, public_search_text = new.public_search_text "
        "WHERE rowid = new.id; END",
        "CREATE TRIGGER log_search_delete AFTER DELETE ON campaigns_logentry BEGIN "
        "DELETE FROM log_search WHERE rowid = old.id; END",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX log_search_gm ON campaigns_logentry USING gin (search_text gin_trgm_ops)",
        "CREATE INDEX log_search_public ON campaigns_logentry USING gin (public_search_text gin_trgm_ops)",
    ],
}


def create_search_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS_BY_VENDOR[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def build_index_condition(campaign: Campaign, column: str, terms: Sequence[str]) -> Q:
    """Return a condition that lets SQLite narrow a search for `terms` by its index. PostgreSQL's LIKE needs none."""
    phrases = ['"{}"'.format(term.replace('"', '""')) for term in terms if len(term) >= MIN_INDEXED_TERM_LENGTH]
    if connection.vendor != "sqlite" or not phrases:
        return Q()
    # CROSS JOIN keeps SQLite from reordering the tables and scanning the campaign.
    sql = (
        "SELECT entry.number FROM log_search CROSS JOIN campaigns_logentry entry ON entry.id = log_search.rowid "
        "WHERE log_search MATCH %s AND entry.campaign_id = %s "
        "UNION ALL SELECT number FROM campaigns_logentry WHERE campaign_id = %s AND number > %s"
    )
    expression = f"{column} : ({' AND '.join(phrases)})"
    return Q(number__in=RawSQL(sql, [expression, campaign.pk, campaign.pk, campaign.entry_count - INDEX_BATCH_SIZE]))
