"""A random number for each article, which triggers change whenever its recorded status might.

Only the dashboard reads them, so they are set up at its first request, and not by a migration.
Nothing is lost with them, and they are not shared with other machines.
"""

import json

from steps.engine.store import Store
from steps.engine.store.releases import APPROVAL, POSTS, WITHDRAWN

# A restored store can have these notes of an article that it never built.
_RELEASED = f"kind IN {APPROVAL, POSTS, WITHDRAWN}"
# By table: the column with the slug, and a condition on the row `{0}`.
WATCHED = {
    "notes": ("key", f"{{0}}.{_RELEASED} OR {{0}}.key IN (SELECT slug FROM records)"),
    "pins": ("slug", "1"),
    "records": ("slug", "1"),
    "results": ("slug", "1"),
}
EVENTS = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}


def status_marks(store: Store) -> dict[str, int]:
    """By slug. The store has no status for an article without one."""
    triggers = store._value("SELECT count(*) FROM sqlite_master WHERE name GLOB 'mark_*'")
    if triggers != len(WATCHED) * len(EVENTS):
        _set_up(store)
    return dict(json.loads(store._value("SELECT json_group_object(slug, mark) FROM status_marks")))


def _set_up(store: Store) -> None:
    with store.transaction():
        store._query(
            "CREATE TABLE IF NOT EXISTS status_marks (slug TEXT PRIMARY KEY, mark) WITHOUT ROWID"
        )
        store._query(
            "REPLACE INTO status_marks SELECT slug, random() FROM "
            f"(SELECT slug FROM records UNION SELECT key FROM notes WHERE {_RELEASED})"
        )
        for table, (slug, condition) in WATCHED.items():
            for event, rows in EVENTS.items():
                # Not REPLACE, which an OR IGNORE in the statement that fired it would override.
                marking = "".join(
                    f"DELETE FROM status_marks WHERE slug = {row}.{slug}; "
                    f"INSERT INTO status_marks VALUES ({row}.{slug}, random()); "
                    for row in rows
                )
                store._query(
                    f"CREATE TRIGGER IF NOT EXISTS mark_{table}_{event} AFTER {event} ON {table} "
                    f"WHEN {' OR '.join(map(condition.format, rows))} BEGIN {marking} END"
                )
