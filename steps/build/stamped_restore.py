"""Restoring an article whose stamp proves its records current, which then needs no plan."""

from contextlib import suppress

from steps.base.error_messages import EXPECTED
from steps.build.freshness import Freshness
from steps.engine.cache import Cache
from steps.engine.store.targets import save_stamp
from steps.workspace.row import Row


def restore_by_stamp(cache: Cache, freshness: Freshness, row: Row) -> bool:
    """Whether its files were gone and are back. After a fault, its plan will say what is wrong."""
    slug, last_stage = row.slug, cache.graph.stages[-1]
    if cache.targets.read(slug, last_stage.result_file):
        return False
    with cache.store.transaction():
        cache.adopt_edits(slug)  # An edit that calls for any work deletes the stamp.
        with suppress(*EXPECTED):
            last = freshness.but_for_folder(row)
            if last and (files := cache.restore(slug, cache.graph.by_name)):
                stamp = freshness.with_folder(row, last)  # Before the check, so it hides no edit.
                if cache.targets.holds(slug, files):
                    save_stamp(cache.store, slug, stamp)
                    return True
    return False
