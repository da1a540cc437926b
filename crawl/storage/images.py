"""Shared storage for the images of automatic backups, so that an unchanged image is stored once.

An automatic backup keeps each image's row with empty content. The content is in images/ beside it, named by digest.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import CommandError

from crawl.storage.snapshots import open_sqlite

IMAGE_DIRECTORY_NAME = "images"
# A snapshot of PostgreSQL holds content as hexadecimal text, so the storage class is part of the file name.
FILE_NAME_SQL = "digest || '.' || typeof(content)"


def list_image_rows(snapshot: sqlite3.Connection, *, is_external: bool) -> list[tuple[int, str]]:
    """Return the rowid and file name of each image. Earlier schemas have no such table."""
    if not snapshot.execute("SELECT 1 FROM sqlite_master WHERE name = 'campaigns_imagefile'").fetchall():
        return []
    sql = f"SELECT rowid, {FILE_NAME_SQL} FROM campaigns_imagefile WHERE (length(content) = 0) = ?"
    return snapshot.execute(sql, [is_external]).fetchall()


def extract_images(snapshot: sqlite3.Connection, backup_directory: Path) -> None:
    rows = list_image_rows(snapshot, is_external=False)
    for row_id, file_name in rows:
        path = backup_directory / IMAGE_DIRECTORY_NAME / file_name
        if not path.exists():
            path.parent.mkdir(mode=0o700, exist_ok=True)
            sql = "SELECT CAST(content AS BLOB) FROM campaigns_imagefile WHERE rowid = ?"
            with path.with_suffix(".part").open("wb") as file:
                file.write(snapshot.execute(sql, [row_id]).fetchone()[0])
                file.flush()
                os.fsync(file)
            path.with_suffix(".part").replace(path)
        empty_content = "" if path.suffix == ".text" else b""
        snapshot.execute("UPDATE campaigns_imagefile SET content = ? WHERE rowid = ?", [empty_content, row_id])
    if rows:
        snapshot.commit()
        snapshot.execute("VACUUM")


def embed_images(snapshot: sqlite3.Connection, backup_directory: Path) -> None:
    for row_id, file_name in list_image_rows(snapshot, is_external=True):
        path = backup_directory / IMAGE_DIRECTORY_NAME / file_name
        if not path.is_file():
            raise CommandError(f"{path} is missing. An automatic backup needs the images directory beside it.")
        content = path.read_text() if path.suffix == ".text" else path.read_bytes()
        snapshot.execute("UPDATE campaigns_imagefile SET content = ? WHERE rowid = ?", [content, row_id])


def prune_images(backup_directory: Path) -> None:
    """Delete the images that no backup refers to. Keep all of them while any automatic backup is unreadable."""
    referenced_names: set[str] = set()
    for backup_path in backup_directory.glob("*.sqlite3"):
        try:
            with closing(open_sqlite(backup_path)) as backup:
                referenced_names.update(file_name for _, file_name in list_image_rows(backup, is_external=True))
        except sqlite3.DatabaseError:
            if backup_path.name.startswith("auto-"):
                return
    for path in (backup_directory / IMAGE_DIRECTORY_NAME).glob("*"):
        if path.name not in referenced_names:
            path.unlink()
