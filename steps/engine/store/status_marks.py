"""A random number for each article, which triggers change whenever its recorded status might.

Only the dashboard reads them, so they are set up at its first request, and not by a migration.
Nothing is lost with them, and they are not shared with other machines.
"""

import json

from steps.engine.store import Store
from steps.engine.store.releases import APPROVAL, POSTS, WITHDRAWN

# A restored store can have these notes of an article that it never built.
_RELEASED = f"kind IN {APPROVAL, POSTS, WITHDRAWN}"
ANY_POST = "(posts)"  # In place of a slug.
# By name: a table, and what is marked for its row `{0}`, and on what condition.
WATCHED = {
    "notes": ("notes", "{0}.key", f"{{0}}.{_RELEASED} OR {{0}}.key IN (SELECT slug FROM records)"),
    "posts": ("notes", f"'{ANY_POST}'", f"{{0}}.kind = '{POSTS}'"),
    **{table: (table, "{0}.slug", "1") for table in ("pins", "records", "results")},
}
EVENTS = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}


def status_marks(store: Store) -> dict[str, int]:
    """By slug. The store has no status for an article without one."""
    _set_up(store)
    return dict(json.loads(store._value("SELECT json_group_object(slug, mark) FROM status_marks")))


def posts_mark(store: Store) -> int:
    """Differs once any article's posts have changed."""
    _set_up(store)
    return int(store._value("SELECT mark FROM status_marks WHERE slug = ?", [ANY_POST]))


def _set_up(store: Store) -> None:
    triggers = store._value("SELECT count(*) FROM sqlite_master WHERE name GLOB 'mark_*'")
    if triggers == len(WATCHED) * len(EVENTS):
        return
    with store.transaction():
        store._query(
            "CREATE TABLE IF NOT EXISTS status_marks (slug TEXT PRIMARY KEY, mark) WITHOUT ROWID"
        )
        store._query(
            "REPLACE INTO status_marks SELECT slug, random() FROM (SELECT slug FROM records "
            f"UNION SELECT ? UNION SELECT key FROM notes WHERE {_RELEASED})",
            [ANY_POST],
        )
        for name, (table, slug, condition) in WATCHED.items():
            for event, rows in EVENTS.items():
                # Not REPLACE, which an OR IGNORE in the statement that fired it would override.
                marking = "".join(
                    f"DELETE FROM status_marks WHERE slug = {slug.format(row)}; "
                    f"INSERT INTO status_marks VALUES ({slug.format(row)}, random()); "
                    for row in rows
                )
                store._query(
                    f"CREATE TRIGGER IF NOT EXISTS mark_{name}_{event} AFTER {event} ON {table} "
                    f"WHEN {' OR '.join(map(condition.format, rows))} BEGIN {marking} END"
                )
