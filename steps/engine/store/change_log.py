"""Who changed an article, when and why. A version is stored once, but may return many times."""

import json
from typing import NamedTuple

from steps.engine.store import Store, now

# Origins of an entry that left the article's files as they were.
REFUSED, NOTES, ACCEPTED, UNPINNED = "refused", "notes", "accepted", "unpinned"
CONFLICT = "conflict"  # The side of a clash between two machines that is not in place.
REMARKS = (REFUSED, NOTES, ACCEPTED, UNPINNED, CONFLICT)
MERGED = "merged"


class LoggedChange(NamedTuple):
    id: int
    version: int
    part: str  # The names of the version's files.
    origin: str
    saved: str
    by: str
    note: str


def version_id(store: Store, slug: str, stage: str, files: dict[str, str]) -> int | None:
    sql = "SELECT id FROM versions WHERE slug = ? AND stage = ? AND files = ?"
    found: int | None = store._value(sql, [slug, stage, json.dumps(files, sort_keys=True)])
    return found


def log_change(
    store: Store, slug: str, version: int, part: str, origin: str, by: str, note: str
) -> None:
    """Putting in place the version that is there already is no change."""
    current = store._value(
        "SELECT version FROM changes WHERE slug = ? AND part = ? "
        f"AND origin NOT IN ({', '.join('?' * len(REMARKS))}) ORDER BY id DESC LIMIT 1",
        [slug, part, *REMARKS],
    )
    if version != current or origin in REMARKS:
        store._query(
            "INSERT INTO changes (slug, version, part, origin, saved, author, note) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            [slug, version, part, origin, now(), by, note],
        )


def changes_of(store: Store, slug: str) -> list[LoggedChange]:
    """Oldest first."""
    rows = store._query(
        "SELECT id, version, part, origin, saved, author, note FROM changes "
        "WHERE slug = ? ORDER BY id",
        [slug],
    )
    return list(map(LoggedChange._make, rows))
