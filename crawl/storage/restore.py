"""Restoring a backup without reviving credentials that were revoked after it was taken."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from campaigns.models.accounts import HOST_USERNAME
from campaigns.models.campaign import create_player_code
from crawl.storage.backups import build_backup_path
from crawl.storage.images import embed_images
from crawl.storage.postgresql import POSTGRESQL_SNAPSHOT_ID, load_tables, require_no_other_clients
from crawl.storage.snapshots import copy_sqlite, get_sqlite_path, open_sqlite, write_snapshot


@dataclass
class Credentials:
    users_by_id: dict[str, sqlite3.Row] = field(default_factory=dict)
    campaigns_by_id: dict[str, sqlite3.Row] = field(default_factory=dict)
    invitation_digests: set[str] = field(default_factory=set)


def restore_backup(backup_path: Path, trust_credentials: bool = False) -> list[str]:
    """Replace the live database, and return notices for the user. The caller must hold the server lock."""
    validate_backup(backup_path)
    if connection.vendor == "postgresql":
        require_no_other_clients()
    staging_path = settings.DATA_DIRECTORY / "restoring.sqlite3"
    try:
        copy_sqlite(backup_path, staging_path)
        with closing(open_sqlite(staging_path)) as staging:
            embed_images(staging, backup_path.parent)
            replaced_path = save_live_database()
            credentials = read_credentials(staging) if trust_credentials else load_current_credentials(replaced_path)
            notices = merge_credentials(staging, credentials)
            staging.commit()
            if connection.vendor == "postgresql":
                load_tables(staging)
        if connection.vendor == "sqlite":
            replace_sqlite_file(staging_path)
    finally:
        staging_path.unlink(missing_ok=True)
    return ([f"What it replaces is kept as {replaced_path}"] if replaced_path else []) + notices


def validate_backup(path: Path) -> None:
    try:
        with closing(open_sqlite(path)) as backup:
            [result] = backup.execute("PRAGMA integrity_check(1)").fetchone()
            [application_id] = backup.execute("PRAGMA application_id").fetchone()
            migrations = backup.execute("SELECT app, name FROM django_migrations WHERE app = 'campaigns'").fetchall()
    except sqlite3.Error as error:
        raise CommandError(f"{path} is damaged, or is not a Crawl backup: {error}.") from None
    if result != "ok" or not migrations:
        raise CommandError(f"{path} is damaged: {result}" if migrations else f"{path} is not a Crawl backup.")
    if not set(migrations) <= set(MigrationLoader(None).disk_migrations):
        raise CommandError(f"{path} is from a newer Crawl. Upgrade Crawl to restore it.")
    source_name = "PostgreSQL" if application_id == POSTGRESQL_SNAPSHOT_ID else "SQLite"
    if source_name != connection.display_name:
        raise CommandError(
            f"{path} is a backup of {source_name}, but this Crawl uses {connection.display_name}. "
            "Move campaigns between them with `crawl export` and `crawl import`."
        )


def save_live_database() -> Path | None:
    if connection.vendor == "sqlite" and not (get_sqlite_path().exists() and get_sqlite_path().stat().st_size):
        return None
    path = build_backup_path("before-restore")
    try:
        write_snapshot(path)
    except sqlite3.DatabaseError:
        if connection.vendor != "sqlite":
            raise
        # Corruption is the usual reason to restore. The raw bytes are kept for recovery tools.
        for suffix in ("", "-wal"):
            if Path(f"{get_sqlite_path()}{suffix}").exists():
                shutil.copy(f"{get_sqlite_path()}{suffix}", f"{path}{suffix}")
    return path


def replace_sqlite_file(staging_path: Path) -> None:
    connection.close()
    # The old write-ahead log would otherwise be replayed into the new file.
    for suffix in ("-wal", "-shm"):
        Path(f"{get_sqlite_path()}{suffix}").unlink(missing_ok=True)
    staging_path.replace(get_sqlite_path())


def load_current_credentials(replaced_path: Path | None) -> Credentials:
    if not replaced_path:
        return Credentials()
    try:
        with closing(open_sqlite(replaced_path)) as database:
            return read_credentials(database)
    except sqlite3.DatabaseError:
        return Credentials()


def read_credentials(database: sqlite3.Connection) -> Credentials:
    """Use SQL, because a snapshot may predate the current models."""
    cursor = database.cursor()
    cursor.row_factory = sqlite3.Row
    users_sql = f"SELECT *, {get_version_column(database)} AS version FROM campaigns_user"
    campaigns_sql = "SELECT id, owner_id, name, player_code FROM campaigns_campaign WHERE owner_id IS NOT NULL"
    return Credentials(
        {str(user["id"]): user for user in cursor.execute(users_sql)},
        {str(campaign["id"]): campaign for campaign in cursor.execute(campaigns_sql)},
        {invitation["digest"] for invitation in cursor.execute("SELECT digest FROM campaigns_invitation")},
    )


def get_version_column(database: sqlite3.Connection) -> str:
    """Return the column of `User.session_version`, which the first schema names differently."""
    column_names = {name for [name] in database.execute("SELECT name FROM pragma_table_info('campaigns_user')")}
    return "sign_outs" if "sign_outs" in column_names else "session_version"


def merge_credentials(staging: sqlite3.Connection, current: Credentials) -> list[str]:
    """Give `staging` the `current` credentials, and revoke those that `current` cannot confirm."""
    restored = read_credentials(staging)
    staging.execute("DELETE FROM django_session")
    for digest in restored.invitation_digests - current.invitation_digests:
        staging.execute("DELETE FROM campaigns_invitation WHERE digest = ?", [digest])
    # Equal ids alone could belong to two different installations.
    confirmed_user_ids = {
        user_id
        for user_id, user in restored.users_by_id.items()
        if user_id in current.users_by_id and current.users_by_id[user_id]["date_joined"] == user["date_joined"]
    }
    notices = []
    for user_id, user in restored.users_by_id.items():
        values = dict(current.users_by_id[user_id] if user_id in confirmed_user_ids else user)
        if user_id not in confirmed_user_ids:
            if user["username"] != HOST_USERNAME:
                values["is_active"] = 0
                notices.append(f"The account {user['username']} is disabled and has no password. See Other GMs.")
            elif not user["password"].startswith("!"):
                notices.append("The host's password is cleared. Sign in with the link that `crawl` prints.")
            values["password"] = "!"
        staging.execute(
            "UPDATE campaigns_user SET password = :password, is_active = :is_active, last_login = :last_login, "
            f"{get_version_column(staging)} = :version + 1 WHERE id = :id",
            values,
        )
    for campaign_id, campaign in restored.campaigns_by_id.items():
        match = current.campaigns_by_id.get(campaign_id)
        # An id can be reused after an earlier restore, so the name or the code must also be equal.
        is_same_campaign = match and any(match[column] == campaign[column] for column in ("name", "player_code"))
        if match and is_same_campaign and str(campaign["owner_id"]) in confirmed_user_ids:
            player_code = match["player_code"]
        else:
            player_code = create_player_code()
            notices.append(f"“{campaign['name']}” has a new player link.")
        staging.execute("UPDATE campaigns_campaign SET player_code = ? WHERE id = ?", [player_code, campaign["id"]])
    if notices:
        notices.append(
            "The replaced database could not confirm these credentials. "
            "If none was revoked since the backup, restore it again with --trust-credentials to keep them."
        )
    return notices
