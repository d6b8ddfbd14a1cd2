"""The links that the site's pages should gain, found as an article's are. No model is called."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from heapq import nlargest
from typing import Literal

from steps.base.errors import InputError, did_you_mean
from steps.base.files import fingerprint
from steps.base.lazy import cached_property
from steps.base.messages import one_line
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.base.urls import page_key, page_name
from steps.build.planning import open_cache
from steps.content.linking import BankIndex, Link, Linked, Subject, link_article
from steps.content.linking.page_language import language_of
from steps.content.linking.phrases import terms_of
from steps.content.linking.prose import sentence_at
from steps.content.markdown.language import headings
from steps.content.markdown.links import written_links
from steps.content.model import BankPage
from steps.content.text.generic import topic_terms
from steps.content.text.words import runs, split_words, terms
from steps.editorial.editing import current_text
from steps.stages.details import LinkDetails
from steps.stages.internal_linked import bank_index, subject_of
from steps.workspace import Workspace
from steps.workspace.markdown_folder import linked_slug
from steps.workspace.page_texts import page_text
from steps.workspace.revisions import Revisions
from steps.workspace.row import Row

LOOKED_AT = 500  # Pages, for a release.
# Who adds the link: a person on the site, a proposal for an adopted post, or the next build.
Kind = Literal["page", "adopted", "article"]


@dataclass(frozen=True)
class Suggestion:
    page: str
    sentence: str
    anchor: str
    target: str
    page_title: str
    target_title: str
    kind: Kind
    slug: str  # Of the page, if pseo holds it.


@dataclass(frozen=True)
class LinkingPage:
    """A page that may gain links."""

    page: BankPage
    language: str
    row: Row | None

    @property
    def kind(self) -> Kind:
        return "page" if not self.row else "adopted" if self.row.adopted else "article"


@dataclass(frozen=True)
class PageSuggestions:
    source: LinkingPage
    body: str
    links: list[Link]
    suggestions: list[Suggestion]  # One for each link.


def link_key(link: Link) -> str:
    """What a rejection settles, whatever becomes of the rest of its paragraph."""
    return f"link:{fingerprint([page_key(link.url), one_line(link.anchor)])[:8]}"


class Suggester:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self._cache = workspace, open_cache(workspace)
        self._site = workspace.settings.site
        self._key = cache(partial(page_key, site_url=self._site.url or ""))
        self._pages = {self._key(page.url): page for page in workspace.bank}
        self._rows = {
            self._key(url): row for row in workspace.rows for url in workspace.own_urls(row)
        }
        self.unread = 0  # Pages whose text pseo does not have.

    def named(self, names: Sequence[str]) -> set[str]:
        """The addresses of the bank's pages with these slugs or addresses."""
        known: dict[str, list[str]] = {}
        for key, page in self._pages.items():
            slug = self._rows[key].slug if key in self._rows else page_name(page.url)
            for name in {slug, page_name(page.url), key}:
                known.setdefault(name, []).append(page.url)
        found = set()
        for name in names:
            if not (urls := known.get(name.lower()) or known.get(self._key(name))):
                if any(row.slug == name for row in self.workspace.rows):
                    raise InputError(f"`{name}` is not live yet, so nothing can link to it.")
                hint = did_you_mean(name, known) or f" {Remedy.IMPORT_LINKS}."
                raise InputError(f"No page of the link bank is called `{name}`.{hint}")
            found.update(urls)
        return found

    def suggest(
        self, targets: set[str] | None = None, sources: set[str] | None = None
    ) -> Iterator[PageSuggestions]:
        """For each page that has any. Given addresses, only links to or from those."""
        pages = [(k, page) for k, page in self._pages.items() if not sources or page.url in sources]
        phrases = cache(partial(self._phrases, targets or set()))
        for key, page in counted("Looking for links", pages):
            row = self._rows.get(key)
            language = self.workspace.language(row) if row else language_of(page)
            source = LinkingPage(page, language or self._site.language, row)
            body = self._body(source)
            self.unread += not (body or (page.profile and not page.profile.terms))
            # Looking for the targets' phrases is much quicker than linking.
            if body and (not targets or _has_any(body, source.language, phrases(source.language))):
                found = self._for_page(source, body, targets)
                if found.links:
                    yield found

    def _body(self, source: LinkingPage) -> str:
        text = source.row and current_text(self._cache, source.row.slug)
        return text.body if text else page_text(self.workspace.store, source.page.url)

    def _phrases(self, targets: set[str], language: str) -> set[tuple[str, ...]]:
        index = bank_index(self.workspace, language)
        known = (index.by_url[url] for url in targets if url in index.by_url)
        return {phrase.terms for page in known for phrase in index.phrases(page)}

    def _for_page(
        self, source: LinkingPage, body: str, targets: set[str] | None
    ) -> PageSuggestions:
        index, page = bank_index(self.workspace, source.language), source.page
        linked, earlier = self._linked(source, body, index)
        links = [k for k in linked.links if k.url not in earlier and k.url in (targets or [k.url])]
        if links and source.row:
            rejected = Revisions.of(self.workspace.store, source.row.slug).rejected
            links = [link for link in links if link_key(link) not in rejected]
        suggestions = [
            Suggestion(
                page.url,
                sentence_at(linked.paragraphs, link.offset, source.language),
                one_line(link.anchor),
                link.url,
                page.title,
                index.pages[index.by_url[link.url]].title,
                source.kind,
                source.row.slug if source.row else "",
            )
            for link in links
        ]
        return PageSuggestions(source, body, links, suggestions)

    def _linked(self, source: LinkingPage, body: str, index: BankIndex) -> tuple[Linked, set[str]]:
        """With the targets of the links that a build has already made."""
        page, settings, earlier = source.page, self.workspace.settings.links, []
        if source.row and source.kind == "article":
            subject = subject_of(self.workspace, source.row)
            last = self._cache.records.latest_details(source.row.slug, LinkDetails)
            made = zip(last.links, last.offsets, strict=True) if last else ()
            earlier = [Link(k.url, k.anchor, k.placement, offset) for k, offset in made]
        else:
            known = page.profile.links if page.profile and not source.row else ()
            keys, moved = (
                [*map(self._key, known), *self._targets_in(body)],
                self.workspace.moved_pages,
            )
            subject = Subject(
                page.title,
                page_name(page.url),
                page.pillar,
                page.cluster,
                frozenset([page.url]),
                self._site.url or "",
                frozenset(moved.get(key, key) for key in keys),
                moved,
            )
        most, names = max(settings.min, settings.max), headings(source.language)
        linked = link_article(body, index, subject, names, least=0, most=most, previous=earlier)
        return linked, {link.url for link in earlier if link.placement == "text"}

    def _targets_in(self, body: str) -> Iterator[str]:
        """Also of links that name a file, or that only the site's generator can read."""
        for link in written_links(body):
            yield self._key(link.address)
            if "//" not in link.address:
                yield from self._keys_by_name.get(linked_slug(link.address), ())

    @cached_property
    def _keys_by_name(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for key, page in self._pages.items():
            named.setdefault(page_name(page.url), []).append(key)
        return named


def _has_any(body: str, language: str, phrases: set[tuple[str, ...]]) -> bool:
    said = terms(body, language) if body.isascii() else terms_of(split_words(body), language)
    return any(not phrases.isdisjoint(runs(said, size)) for size in set(map(len, phrases)))


def pages_that_could_link(workspace: Workspace, urls: Sequence[str]) -> tuple[int, bool]:
    """How many other pages could link to one of these new ones, and whether all were looked at.

    On a large site only the likeliest are, so that a release stays quick.
    """
    site = workspace.settings.site
    new = {page_key(url, site.url or "") for url in urls}
    targets = [page for page in workspace.bank if page_key(page.url, site.url or "") in new]
    addresses = {page.url for page in targets}
    older = [page for page in workspace.bank if page.url not in addresses]
    if not (targets and older):
        return 0, True
    subjects = {term for page in targets for term in topic_terms(page.title, site.language)}

    def shared(page: BankPage) -> int:
        main = page.profile.terms.replace(":", " ").split() if page.profile else []
        return len(subjects.intersection(main + terms(page.title, site.language)))

    likeliest = {page.url for page in nlargest(LOOKED_AT, older, key=shared)}
    found = Suggester(workspace).suggest(addresses, likeliest)
    return sum(1 for _ in found), len(older) <= LOOKED_AT
