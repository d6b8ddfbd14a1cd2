"""The store's version is the number of these that it has run. Append; never edit a released one."""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path

from steps.base.files import fingerprint
from steps.engine.store.migrate_releases import migrate_releases

IDS_FOR_LABELS = {
    "a retry or refresh": "take",
    "an earlier result": "results",
    "the row's data": "row",
    "facts or row data": "has_facts",
    "section headings": "headings",
    "the article's own addresses": "own_urls",
    "pseo's version": "version",
}


def create_tables(db: sqlite3.Connection) -> None:
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        db.execute(statement)


def key_results_by_ids(db: sqlite3.Connection) -> None:
    """Format 1 named some inputs by the English words that were shown for them."""

    def id_of(name: str) -> str:
        if name.startswith("your edit of "):
            return "pin " + name.removeprefix("your edit of ")
        return IDS_FOR_LABELS.get(name, name)

    listed = "SELECT rowid, slug, stage, key, json_extract(result, '$.inputs') FROM results"
    for row, slug, stage, old, text in db.execute(listed).fetchall():
        inputs = {id_of(name): value for name, value in json.loads(text).items()}
        if (new := fingerprint(inputs)) == old:
            continue
        db.execute(
            "UPDATE results SET key = ?, result = json_set(result, '$.inputs', json(?)) "
            "WHERE rowid = ?",
            [new, json.dumps(inputs), row],
        )
        for column in ("key", "good_key"):
            db.execute(
                f"UPDATE records SET {column} = ? WHERE slug = ? AND stage = ? AND {column} = ?",
                [new, slug, stage, old],
            )
    db.execute("UPDATE notes SET kind = 'decision' WHERE kind = 'mail'")
    # A stamp now lists the workspace files that the article's recipes declared, one to a line.
    db.execute("DELETE FROM stamps")
    db.execute("ALTER TABLE stamps ADD COLUMN files TEXT NOT NULL DEFAULT ''")


def log_changes(db: sqlite3.Connection) -> None:
    """Each version so far becomes one entry, with no author."""
    db.execute(
        "CREATE TABLE changes (id INTEGER PRIMARY KEY, slug TEXT NOT NULL, "
        "version INTEGER NOT NULL, part TEXT NOT NULL, origin TEXT NOT NULL, saved TEXT NOT NULL, "
        "author TEXT NOT NULL, note TEXT NOT NULL)"
    )
    db.execute("CREATE INDEX changes_by_slug ON changes (slug)")
    versions = db.execute("SELECT slug, id, files, origin, saved FROM versions ORDER BY id")
    db.executemany(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, '', '')",
        [
            (slug, version, " ".join(sorted(json.loads(files))), origin, saved)
            for slug, version, files, origin, saved in versions
        ],
    )


def stamp_in_parts(db: sqlite3.Connection) -> None:
    db.execute("DROP TABLE stamps")
    db.execute(
        "CREATE TABLE stamps (slug TEXT PRIMARY KEY, stamp TEXT NOT NULL, files TEXT NOT NULL, "
        "listing BLOB NOT NULL, prompts TEXT NOT NULL, bank TEXT NOT NULL, links TEXT NOT NULL)"
    )
    db.execute(
        "CREATE TABLE link_terms (slug TEXT PRIMARY KEY, source TEXT NOT NULL, terms BLOB NOT NULL)"
    )


def prepare_for_a_remote(db: sqlite3.Connection) -> None:
    """See sharing.py. A batch comes to name its calls in a way that every store understands."""
    db.execute("CREATE TABLE unsynced (name TEXT, key TEXT, base TEXT, PRIMARY KEY (name, key))")
    db.execute("CREATE TABLE receiving (now INTEGER)")
    for table in ("attempts", "ledger"):
        db.execute(f"ALTER TABLE {table} ADD COLUMN theirs INTEGER NOT NULL DEFAULT 0")
    db.execute(
        "UPDATE notes SET value = json_set(value, '$.version', 2, '$.entries', json(("
        "  SELECT json_group_object(CAST(l.id AS TEXT), json_array(l.request, l.start))"
        "  FROM json_each(notes.value, '$.entries') e JOIN ledger l ON l.id = e.value"
        "))) WHERE kind = 'batch'"
    )


MIGRATIONS: tuple[Callable[[sqlite3.Connection], None], ...] = (
    create_tables,
    key_results_by_ids,
    migrate_releases,
    log_changes,
    stamp_in_parts,
    prepare_for_a_remote,
)
