"""The store's record of what is published where. Every build imports this, so it stays light."""

import json
from collections.abc import Iterable
from typing import Any

from steps.base.errors import InputError
from steps.content.model import BankPage
from steps.engine.store import Store, releases
from steps.engine.store.releases import POSTS, THEIR_TAKE_DOWNS, WITHDRAWN
from steps.workspace.releases.post import Post, timestamp


def _read(note: dict[str, Any] | None) -> dict[str, Post]:
    if any(fields["version"] != Post.version for fields in (note or {}).values()):
        raise InputError("These articles were published by a newer pseo. Upgrade pseo.")
    return {name: Post(**fields) for name, fields in (note or {}).items()}


def posts_of(store: Store, slug: str) -> dict[str, Post]:
    return _read(store.note(POSTS, slug))


def all_posts(store: Store) -> dict[str, dict[str, Post]]:
    return {slug: _read(note) for slug, note in sorted(store.notes(POSTS).items())}


def posts_in(store: Store, environment: str) -> list[Post]:
    return posts_by_environment(store, [environment])[environment]


def posts_by_environment(store: Store, names: Iterable[str]) -> dict[str, list[Post]]:
    known = all_posts(store).values()
    return {n: [posts[n] for posts in known if n in posts and posts[n].is_there] for n in names}


def save_post(store: Store, environment: str, post: Post) -> None:
    """Environments on one site share a post, and the last to send it holds its record."""
    with store.transaction(durable=True):
        posts = {n: p for n, p in posts_of(store, post.slug).items() if p.site != post.site}
        posts[environment] = post
        store.save_note(POSTS, post.slug, {name: vars(posts[name]) for name in sorted(posts)})


def withdrawn_from(store: Store, environment: str) -> dict[str, str]:
    """By slug: the URL that it had. An article is listed until it is published there again."""
    notes = store.notes(WITHDRAWN).items()
    return {slug: urls[environment] for slug, urls in notes if environment in urls}


def set_withdrawn(store: Store, environment: str, slug: str, url: str | None) -> None:
    """Apart from the post, which a draft on staging would replace where the two share a site."""
    before = store.note(WITHDRAWN, slug) or {}
    urls = {name: u for name, u in (before | {environment: url}).items() if u is not None}
    if urls != before:
        store.save_note(WITHDRAWN, slug, urls)
        if theirs := store.note(THEIR_TAKE_DOWNS, slug):
            store.save_note(THEIR_TAKE_DOWNS, slug, [name for name in theirs if name in urls])


def live_pages(store: Store, environment: str) -> dict[str, str]:
    """By slug: what `bank_page` reads, for each article that is public now."""
    return releases.live_pages(store, environment, timestamp())


def bank_page(listed: str, language: str = "") -> BankPage:
    url, title, keywords, pillar, cluster = json.loads(listed)
    return BankPage(url, title, tuple(keywords), pillar, cluster, language)
