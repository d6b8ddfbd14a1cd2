"""Which values of an input came before which, as far as the results show."""

from functools import lru_cache

from steps.engine.store import Store


@lru_cache(maxsize=64)  # Every article asks about the same prompts.
def first_use(store: Store, stage: str, name: str, digest: str | None, slug: str | None) -> int:
    """The place of the earliest result with this value, for one article or for any. 0 if none."""
    sql = (
        "SELECT min(rowid) FROM results WHERE stage = ? AND json_extract(result, ?) IS ?"
        + " AND slug = ?" * bool(slug)
    )
    return int(store._value(sql, [stage, f'$.inputs."{name}"', digest, *[slug] * bool(slug)]) or 0)


def was_built_elsewhere(store: Store, slug: str, stage: str) -> bool:
    sql = "SELECT theirs FROM attempts WHERE slug = ? AND stage = ? ORDER BY start DESC LIMIT 1"
    return bool(store._value(sql, [slug, stage]))
