"""Keeps a take-down from being undone by a machine, or a person, that does not know of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from steps.base.error_messages import EXPECTED
from steps.base.remedies import Remedy
from steps.engine.spending.leases import RELEASES
from steps.engine.store import Store
from steps.engine.store.releases import THEIR_TAKE_DOWNS, WITHDRAWN
from steps.publishing.targets.target import Destination
from steps.workspace.releases.post import Post
from steps.workspace.releases.posts import set_withdrawn


@contextmanager
def announced_take_down(place: Destination, post: Post) -> Iterator[None]:
    """It is on record before the site changes, and stays so unless it is known to have failed."""
    if place.is_staging:
        yield
        return
    before = (place.store.note(WITHDRAWN, post.slug) or {}).get(place.name)
    set_withdrawn(place.store, place.name, post.slug, post.url)
    try:
        place.leases.confirm(RELEASES)
        yield
    except EXPECTED:
        set_withdrawn(place.store, place.name, post.slug, before)
        raise


def their_take_down(store: Store, environment: str, slug: str) -> str:
    """Why the article may not be published there, or nothing."""
    if environment not in (store.note(THEIR_TAKE_DOWNS, slug) or ()):
        return ""
    return f"It was taken down on another machine. Leave it down, {Remedy.FORCE_PUBLISH}"
