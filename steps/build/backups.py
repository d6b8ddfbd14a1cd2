"""Backing the store up, bringing a backup back, and starting over."""

import os
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from steps.base.errors import InputError
from steps.base.slow_work import counted, working
from steps.build import locking
from steps.build.freshness import Freshness
from steps.build.planning import save_edits
from steps.engine.cache import Cache
from steps.engine.store import Store, copy_store, health, now
from steps.graph import build_graph
from steps.sync import shared_store
from steps.workspace import Workspace, store_id
from steps.workspace.releases.journal import catch_up


class Restored(NamedTuple):
    replaced: Path | None  # Where the store that was there is kept.
    newer: list[str]  # The slugs of the articles in cache/ that were built after the backup.


@working("Backing up")
def back_up(workspace: Workspace, place: str) -> Path:
    """An earlier backup is replaced, but only by a store that is sound."""
    target = Path(place)
    if target.is_dir() or place.endswith(("/", os.sep)):
        if target.is_file():
            raise InputError(f"{target} is a file, not a folder. Name another place.")
        target /= f"pseo-{now()[:19].replace(':', '')}.sqlite"
    if target.resolve().is_relative_to(workspace.store_path.parent.resolve()):
        raise InputError("A backup in .pseo/ would be lost with the store. Name another place.")
    if target.exists():
        try:
            health.check_backup(target)
        except InputError:
            raise InputError(f"{target} exists, and is not a backup. Name another file.") from None
    if shared := shared_store(workspace):  # A backup must be whole without the remote.
        shared.fetch_everything()
    store_id.require_store(workspace.root, workspace.store)
    health.check_structure(workspace.store)
    slugs = {folder.name for folder in workspace.cache.glob("*") if folder.is_dir()}
    with suppress(InputError):  # A mistake in keywords.csv must not stand in a backup's way.
        doubtful = {row.slug for row in Freshness(workspace).doubtful(workspace.rows)}
        slugs -= {row.slug for row in workspace.rows} - doubtful
    save_edits(workspace, sorted(slugs))
    copy_store(workspace.store_path, target)
    return target


@working("Restoring the store")
def restore(workspace: Workspace, backup: Path) -> Restored:
    if backup.resolve() == workspace.store_path.resolve():
        raise InputError(f"{backup} is the store itself. Name a backup of it.")
    health.check_backup(backup)
    graph = build_graph(workspace.settings)
    lock = locking.acquire(workspace)
    try:
        kept = health.replace_store(workspace.store_path, backup)
        with closing(Store(workspace.store_path)) as store:
            store_id.follow(workspace.root, store)
            catch_up(store, workspace.root, lambda: bool(workspace.settings.remote.url))
            cache = Cache(workspace.cache, store, graph, None)
            slugs = sorted(folder.name for folder in workspace.cache.glob("*") if folder.is_dir())
            newer = [
                slug
                for slug in counted("Comparing with cache/", slugs)
                if cache.recover_after_restore(slug)
            ]
        return Restored(kept, newer)
    finally:
        lock.release()


def start_over(workspace: Workspace) -> Path | None:
    """Returns where the old store is kept, if there was one."""
    lock = locking.acquire(workspace)
    try:
        kept = health.move_aside(workspace.store_path)
        (workspace.root / store_id.FILE).unlink(missing_ok=True)
        return kept
    finally:
        lock.release()
