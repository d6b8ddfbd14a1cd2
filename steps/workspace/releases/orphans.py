"""Articles that are public although keywords.csv no longer asks for them."""

from collections.abc import Iterable
from typing import NamedTuple

from steps.base.messages import count, some
from steps.base.remedies import Remedy
from steps.engine.store import Store
from steps.engine.store.releases import ADOPTED, notes_of, posted_slugs, sent_copies
from steps.workspace.releases.post import is_public
from steps.workspace.row import Row


class Orphan(NamedTuple):
    slug: str
    environment: str
    url: str


def orphans(store: Store, rows: Iterable[Row]) -> list[Orphan]:
    written = {row.slug for row in rows if row.state == "write"}
    others = [slug for slug in posted_slugs(store) if slug not in written]
    # An adopted post was there before its row, and may stay after it.
    others = sorted({*others} - notes_of(store, ADOPTED, others).keys())
    return [
        Orphan(slug, name, copy.url)
        for slug, copies in sent_copies(store, others).items()
        for name, copy in copies.items()
        if is_public(name, copy.state)
    ]


def describe_orphans(store: Store, rows: Iterable[Row]) -> list[str]:
    """One sentence for each environment that has any."""
    by_environment: dict[str, list[str]] = {}
    for orphan in orphans(store, rows):
        by_environment.setdefault(orphan.environment, []).append(orphan.slug)
    pull = "Pull from git. If it is still missing, put" if store.has_remote else "Put"
    return [
        f"Still public on {name}, with no row to write in keywords.csv: "
        f"{count(len(slugs), 'article')} ({some(slugs)}). {pull} the row back with its `slug`, or "
        + Remedy.TAKE_DOWN.format(slug=slugs[0], environment=name)
        for name, slugs in by_environment.items()
    ]
