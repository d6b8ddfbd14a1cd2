"""Gives an article's records and its folder another slug."""

from steps.engine.cache import Cache
from steps.engine.store import now
from steps.engine.store.releases import MOVED, MOVING_NOTES


def move_records(cache: Cache, old: str, new: str) -> None:
    with cache.store.transaction():
        cache.adopt_edits(old)
        cache.records.rename(old, new, MOVING_NOTES)
        cache.store.save_note(MOVED, old, [new, now()])
        folder = cache.targets.cache
        if (folder / old).is_dir() and not (folder / new).exists():
            (folder / old).rename(folder / new)
