"""An article follows its row to a new slug, with its edits, history and approval."""

from collections.abc import Collection, Iterator

from steps.base.errors import InputError
from steps.base.remedies import Remedy
from steps.engine.cache import Cache
from steps.engine.store.progress import details, ever_completed
from steps.engine.store.releases import ADOPTED, MOVED
from steps.graph import RESEARCH
from steps.workspace import Workspace
from steps.workspace.moving import move_records
from steps.workspace.releases.posts import posts_of
from steps.workspace.row import Row


def renamed(workspace: Workspace, cache: Cache, rows: Collection[Row]) -> Iterator[tuple[str, str]]:
    """Old and new slug, where an unbuilt row asks what a row that is gone once asked."""
    records = cache.records
    unbuilt = [row for row in rows if not records.record(row.slug, RESEARCH.name).key]
    if not unbuilt:
        return
    from steps.stages.research import query_of  # Slow to import.

    present = {row.slug for row in workspace.rows}
    rowless = ever_completed(cache.store, RESEARCH.name) - present
    searches = details(cache.store, RESEARCH.name, ["query"], rowless)
    gone = {query: slug for slug, (query,) in sorted(searches.items())}
    adopted = cache.store.notes(ADOPTED)  # Such a post is no answer to a new row.
    gone = {query: slug for query, slug in gone.items() if slug not in adopted}
    for row in unbuilt if gone else ():
        if old := gone.pop(query_of(workspace, row).key, None):
            yield old, row.slug


def move(cache: Cache, old: str, new: str) -> None:
    if cache.store.has_remote and (cache.store.note(MOVED, new) or [""])[0] == old:
        raise InputError(
            f"`{new}` has been renamed to `{old}`, and keywords.csv has the old slug. Pull from "
            f"git. To change it back on purpose, {Remedy.RENAME.format(old=old, new=new)}"
        )
    for name, post in posts_of(cache.store, old).items():
        if post.is_there:
            raise InputError(
                f"`{old}` is now `{new}` in keywords.csv, but it is published to {name}, and a "
                "published address never changes by itself. Put the old slug back, or "
                + Remedy.RENAME.format(old=old, new=new)
            )
    move_records(cache, old, new)
