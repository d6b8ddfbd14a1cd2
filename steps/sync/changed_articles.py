"""Which articles some rows from the remote would change, in any way that shows in cache/."""

import json
from collections.abc import Mapping, Sequence

from steps.engine.store import Store, sharing
from steps.engine.store.records import DECISION
from steps.engine.store.releases import MOVING_NOTES, POSTS
from steps.engine.store.sharing import SharedRow

NewResults = Mapping[tuple[str, ...], str | None]  # By slug, stage and key.


def changed_articles(store: Store, rows: Sequence[SharedRow]) -> set[str]:
    """After a change to the link bank, most articles only have the same result under a new key."""
    changed, results, records = set(), {}, {}
    for table, key, value in rows:
        first, *rest = json.loads(key)
        if table == "results":
            results[first, *rest] = value
        elif table == "records":
            records[first] = value
        elif table in ("pins", "takes", "attempts"):
            changed.add(first)
        elif table == "notes" and first in (DECISION, POSTS, *MOVING_NOTES):
            changed.add(rest[0])
    for slug in {*records, *(slug for slug, *_ in results)} - changed:
        ours = sharing.value_of(store, "records", json.dumps([slug]))
        before = _resolved(store, slug, ours, {})
        if before != _resolved(store, slug, records.get(slug, ours), results):
            changed.add(slug)
    return changed


def _resolved(store: Store, slug: str, records: str | None, new: NewResults) -> dict[str, object]:
    """By stage: its record, with the latest result in place of the keys."""
    found: dict[str, object] = {}
    for stage, (status, key, _, *rest) in json.loads(records or "{}").items():
        stored = sharing.value_of(store, "results", json.dumps([slug, stage, key]))
        result = new.get((slug, stage, key), stored)
        found[stage] = status, result, rest
    return found
