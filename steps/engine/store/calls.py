"""Single calls in the ledger."""

from typing import NamedTuple

from steps.engine.store import Store


class Exchange(NamedTuple):
    request: bytes
    reply: bytes


def exchange(store: Store, slug: str, entry: int) -> Exchange | None:
    rows = store._query("SELECT prompt, reply FROM ledger WHERE slug = ? AND id = ?", [slug, entry])
    return Exchange(*(store.blob(blob) if blob else b"" for blob in rows[0])) if rows else None


def entry_before_batches(store: Store) -> int:
    """The entry before the first call that waits in a batch, or else the last entry."""
    return int(
        store._value(
            "SELECT coalesce((SELECT min(id) - 1 FROM ledger WHERE state = 'batched' "
            "AND NOT theirs), "
            "(SELECT max(id) FROM ledger), 0)"
        )
    )
