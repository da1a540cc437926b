"""Copies PostgreSQL tables to and from a snapshot, as the text values of COPY.

This needs no pg_dump, whose version must match the server's. The migrations recreate the schema.
"""

import sqlite3
from contextlib import closing

from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

# The `PRAGMA application_id` of a snapshot that was taken from PostgreSQL.
POSTGRESQL_SNAPSHOT_ID = int.from_bytes(b"CrPG")
LIST_COLUMNS_SQL = """
    SELECT table_name::text, array_agg(column_name::text ORDER BY ordinal_position)
    FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name ~ '^(auth|campaigns|django)_' AND is_generated = 'NEVER'
    GROUP BY table_name
"""


def fetch_integer(sql: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return int(cursor.fetchone()[0])


def measure_database_bytes() -> int:
    return fetch_integer("SELECT pg_database_size(current_database())")


def get_next_transaction_id() -> int:
    return fetch_integer("SELECT pg_snapshot_xmax(pg_current_snapshot())")


def format_table(table_name: str, column_names: list[str]) -> str:
    return f'"{table_name}" ({", ".join(map(connection.ops.quote_name, column_names))})'


def dump_tables(snapshot: sqlite3.Connection) -> None:
    snapshot.execute(f"PRAGMA application_id = {POSTGRESQL_SNAPSHOT_ID}")
    # A separate connection, because the caller may already be in a transaction at a weaker isolation level.
    with closing(connection.copy()) as source, source.cursor() as cursor:
        cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        cursor.execute(LIST_COLUMNS_SQL)
        for table_name, column_names in cursor.fetchall():
            table = format_table(table_name, column_names)
            snapshot.execute(f"CREATE TABLE {table}")
            with cursor.copy(f"COPY {table} TO STDOUT") as copy:
                snapshot.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(column_names))})", copy.rows())


def require_no_other_clients() -> None:
    client_count = fetch_integer(
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    if client_count:
        raise CommandError(f"The database has {client_count} other connections. Stop every Crawl process first.")


def load_tables(snapshot: sqlite3.Connection) -> None:
    """Replace Crawl's tables by those of `snapshot`, in one transaction."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(LIST_COLUMNS_SQL)
        for table_name, _ in cursor.fetchall():
            cursor.execute(f'DROP TABLE "{table_name}" CASCADE')
        executor = MigrationExecutor(connection)
        executor.migrate(snapshot.execute("SELECT app, name FROM django_migrations").fetchall())
        cursor.execute(LIST_COLUMNS_SQL)
        columns_by_table = dict(cursor.fetchall())
        cursor.execute(f"TRUNCATE {', '.join(map(connection.ops.quote_name, columns_by_table))}")
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table_name, column_names in columns_by_table.items():
            column_list = ", ".join(map(connection.ops.quote_name, column_names))
            with cursor.copy(f"COPY {format_table(table_name, column_names)} FROM STDIN") as copy:
                for row in snapshot.execute(f'SELECT {column_list} FROM "{table_name}"'):
                    copy.write_row(row)
            for sequence in connection.introspection.get_sequences(cursor, table_name):
                sql = f'SELECT setval(%s, max("{sequence["column"]}")) FROM "{table_name}"'
                cursor.execute(sql, [sequence["name"]])
