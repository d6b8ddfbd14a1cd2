"""Links to articles that were taken down, or have moved."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import urljoin

from steps.base.slow_work import counted
from steps.base.urls import fragment_of, page_key
from steps.content.document import Document
from steps.content.link_removal import addresses, with_links_moved, without_links
from steps.engine.store import Store
from steps.engine.store.releases import post_values
from steps.publishing.targets.site_copy import stored_document
from steps.workspace.releases.post import Post
from steps.workspace.releases.posts import withdrawn_from
from steps.workspace.releases.redirects import redirects_in


class LinkChanges(NamedTuple):
    """The addresses are as the article writes them."""

    moved: dict[str, str]
    dead: list[str]

    @classmethod
    def of(cls, post: Post) -> "LinkChanges":
        return cls(post.relinked, post.unlinked)

    def applied(self, document: Document) -> Document:
        return without_links(with_links_moved(document, self.moved), self.dead)


class DeadLinks:
    """Of one environment. Tell it of each article that arrives while it is in use."""

    def __init__(self, store: Store, environment: str, leaving: Iterable[str] = ()) -> None:
        """`leaving` has addresses that count as taken down already."""
        self._store, gone = store, set(map(page_key, leaving))
        withdrawn = withdrawn_from(store, environment).values()
        self._withdrawn = {page_key(url) for url in withdrawn if url} | gone
        urls = post_values(store, environment, "url").values()
        self._present = {page_key(url) for (url,) in urls if url} - gone
        self._moved = {page_key(old): new for old, new in redirects_in(store, environment).items()}

    def __bool__(self) -> bool:
        return not {*self._withdrawn, *self._moved} <= self._present

    def arrived(self, post: Post) -> None:
        self._present.add(page_key(post.url))

    def outdated(self, posts: Collection[Post], site_url: str) -> list[Post]:
        """Those whose links would differ if they were sent again."""
        return [
            post
            for post in counted("Looking for links to mend", posts)
            if (document := stored_document(self._store, post.article))
            and self.in_article(document, post, site_url) != LinkChanges.of(post)
        ]

    def in_article(self, document: Document, post: Post, site_url: str) -> LinkChanges:
        """An address stays dead until its page is back."""
        base, moved, dead = post.url or f"{site_url}/", dict[str, str](), set[str]()
        for address in addresses(document.content_html):
            if address.startswith("#") or (key := _key(address, base)) in self._present:
                continue
            if new := self._moved.get(key):
                fragment = fragment_of(address) * ("#" not in new)
                moved[address] = address = new + fragment
                key = page_key(new)
            if key not in self._present and (key in self._withdrawn or address in post.unlinked):
                dead.add(address)
        return LinkChanges(moved, sorted(dead))


def _key(address: str, base: str) -> str:
    try:
        return page_key(urljoin(base, address))
    except ValueError:
        return address
