"""Keeps a reader who follows a link on a static staging site within that site."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from steps.base.urls import page_key
from steps.engine.store.releases import post_rows
from steps.publishing.targets.target import Destination
from steps.workspace.releases.post import Post


class StagingLinks:
    def __init__(self, destination: Destination, staged: Sequence[Post], paths: Iterable[str]):
        """`paths` are those of the site's other pages and files."""
        self._site = destination.site.url or ""
        articles = {post.slug: post.memo["path"] for post in staged}
        self._paths = {page_key(f"{self._site}/{p}"): p for p in (*paths, *articles.values())}
        for slug, *_, url in post_rows(destination.store, "url"):
            if slug in articles:
                self._paths[page_key(url or "?")] = articles[slug]

    def of(self, addresses: Iterable[str]) -> dict[str, str]:
        """By address: its path on staging. One from the root of the live site that staging does
        not have gets its full URL."""
        found = {}
        for address in addresses:
            with suppress(ValueError):
                if not (urlsplit(address).netloc or address.startswith("/")):
                    continue
                url = urljoin(self._site, address)
                if (path := self._paths.get(page_key(url))) is not None:
                    found[address] = path
                elif self._site and url != address:
                    found[address] = url
        return found
