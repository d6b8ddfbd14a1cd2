"""What the store holds that no article, version or ledger row needs."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from steps.engine.store import Store
from steps.engine.store.progress import among
from steps.engine.store.sharing import is_tracked

DIGEST = re.compile(r"[0-9a-f]{32}")
SUPERSEDED = (
    "stage IN (SELECT value FROM json_each(?)) AND NOT EXISTS (SELECT 1 FROM records r "
    "WHERE (r.slug, r.stage) = (s.slug, s.stage) AND s.key IN (r.key, r.good_key))"
)
# Anything that looks like a digest in one of these keeps its blob.
NAMING_BLOBS = (
    "SELECT files FROM versions",
    "SELECT digest FROM pins",
    "SELECT digest FROM kept",
    "SELECT prompt || ' ' || coalesce(reply, '') FROM ledger",
    "SELECT value FROM notes WHERE kind NOT GLOB 'article digests *'",
    "SELECT key || ' ' || coalesce(base, '') FROM unsynced WHERE name != 'blobs'",
)


class Unused(NamedTuple):
    results: int
    blobs: list[str]
    size: int  # In bytes.


def find_unused(store: Store, free_stages: Collection[str]) -> Unused:
    """Of earlier results, only those of `free_stages` count: the others make an undo free."""
    stages, needed = [json.dumps(list(free_stages))], set[str]()
    with store.transaction():
        queries = [(sql, list[str]()) for sql in NAMING_BLOBS]
        queries += [(f"SELECT result FROM results s WHERE NOT ({SUPERSEDED})", stages)]
        for sql, values in queries:
            for (text,) in store._db.execute(sql, values):
                needed.update(DIGEST.findall(text))
        sizes = {
            name: size
            for name, size in store._query(
                "SELECT digest, length(data) FROM blobs "
                "WHERE digest NOT IN (SELECT key FROM unsynced WHERE name = 'blobs')"
            )
            if name not in needed
        }
        sql = f"SELECT count(*), total(length(result)) FROM results s WHERE {SUPERSEDED}"
        # Another machine may come back to such a result, and would not send it again.
        results, size = (0, 0) if is_tracked(store) else store._query(sql, stages)[0]
    return Unused(results, list(sizes), int(size) + sum(sizes.values()))


def remove_unused(store: Store, free_stages: Collection[str], shown: Unused) -> Unused:
    """Only what was shown, and is unused still."""
    with store.transaction(durable=True):
        now = find_unused(store, free_stages)
        chosen, values = among("digest", set(shown.blobs).intersection(now.blobs))
        store._query(f"DELETE FROM blobs WHERE {chosen}", values)
        if now.results:
            sql = f"DELETE FROM results AS s WHERE {SUPERSEDED}"
            store._query(sql, [json.dumps(list(free_stages))])
    store._query("VACUUM")
    store._query("PRAGMA wal_checkpoint(TRUNCATE)")
    return now
