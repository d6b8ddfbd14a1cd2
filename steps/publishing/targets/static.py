"""A whole site, in a folder or a bucket. It can always be made again from the store."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from steps.base.errors import InputError
from steps.base.files import fingerprint, read_text, to_json
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.content.document import Document
from steps.engine.stamps import describe_file
from steps.engine.store.releases import has_blob
from steps.publishing.indexnow import key_file
from steps.publishing.targets import library
from steps.publishing.targets.folder import Folder
from steps.publishing.targets.own_pages import own_files
from steps.publishing.targets.paths import assign_path, file_at
from steps.publishing.targets.site_copy import as_sent, last_sent
from steps.publishing.targets.staging_links import StagingLinks
from steps.publishing.targets.static_pages import (
    IN_FEED,
    RELATED,
    SiteLink,
    SiteMap,
    StaticPage,
    card_of,
    cover_file,
    sitemaps,
)
from steps.publishing.targets.target import (
    Destination,
    Finished,
    Refused,
    Release,
    Save,
    Sent,
    Target,
)
from steps.publishing.targets.theme import ICON, NOT_FOUND, Theme, addresses_in
from steps.settings.publish import BUCKET
from steps.workspace.releases import journal
from steps.workspace.releases.post import Post
from steps.workspace.releases.redirects import redirects_in

PATTERN = "/{slug}/"
IN_NAVIGATION = 6
OWN_ICONS = ("favicon.svg", "favicon.ico", "favicon.png")
REDIRECT_LIST = "_redirects"  # As Netlify, Cloudflare Pages and GitLab Pages read it.


class File(NamedTuple):
    name: str
    source: object  # JSON data. While it stays the same, the file is not made again.
    produce: Callable[[], bytes]
    blob: str = ""  # That it is made from, which only the remote may have.


class StaticSite(Target):
    writes_files = True

    def __init__(self, destination: Destination) -> None:
        self.site = f"static {destination.name}"
        self.destination = destination
        self._store = destination.store
        self._folder = Folder(destination)
        self._own = own_files(destination, self._folder.where)
        self._theme = Theme(destination)

    @property
    def _root_path(self) -> str:
        return urlsplit(self.destination.settings.url or self.destination.site.url or "").path + "/"

    def _path(self, post: Post, document: Document) -> str:
        return assign_path(post, self.destination.settings.pattern or PATTERN, document)

    def has_image(self, source: str, document: Document, post: Post) -> bool:
        address = urljoin(self._root_path + self._path(post, document), source)
        name = unquote(urlsplit(address).path).removeprefix(self._root_path)
        return not name.startswith("/") and (name in self._own or self._folder.has(name))

    def check_is_known(self) -> None:
        if library.LIBRARY in self._folder.written:
            try:
                self._folder.guard([library.LIBRARY], force=False)
            except Refused:
                raise InputError(
                    f"{self._folder.where}/{library.LIBRARY} is not as this workspace left it, so "
                    f"the site may have had releases since. Copy in the newest {journal.FOLDER}/. "
                    + Remedy.FORCE_OLD_SITE
                ) from None

    def put(self, release: Release, post: Post, save: Save) -> Sent:
        """Only the article and its cover. `finish` adds what depends on the other articles."""
        document, staging = release.document, self.destination.is_staging
        path = self._path(post, document)
        name, cover = file_at(path), cover_file(post.slug)
        if name in self._own:
            raise Refused(f"Your own page {self._own[name].source} has this article's address.")
        self._folder.guard([name, cover], release.force)
        if release.is_new:
            post.memo["sending"] = True
            save()
        post.published = "" if staging else release.at
        with self._folder.in_batches():
            changed = self._folder.put(cover, release.cover, release.force) or release.is_new
            for image in document.images:
                self._folder.put(image.path, self._store.blob(image.digest), release.force)
            if release.is_new or not self._folder.holds(name):
                card = card_of(replace(post, modified=release.modified))
                page = StaticPage(path, "article.html", {"card": card, "trail": [], "related": []})
                html = self._theme.article(document, page, {})
                changed |= self._folder.put(name, html, release.force)
        if staging:
            post.memo["addresses"] = addresses_in(document.content_html)
        post.memo.pop("sending", None)
        post.state, post.url = "draft" if staging else "published", self._url(path)
        return Sent(changed)

    def _url(self, path: str) -> str:
        place, where = self.destination, self._folder.where
        if not place.is_staging or place.settings.url:
            return f"{place.address}/{path}"
        if where.startswith(BUCKET):
            return f"{where}/{file_at(path)}"
        return (place.root / where / file_at(path)).resolve().as_uri()

    def withdraw(self, post: Post, save: Save, force: bool) -> None:
        self._folder.remove(file_at(post.memo["path"]), force)
        self._folder.remove(cover_file(post.slug), force=True)
        post.memo.pop("sending", None)

    def finish(self, posts: Sequence[Post], force: bool) -> Finished:
        site, notes, problems = SiteMap(posts), list[str](), list[str]()
        own_pages = [own.page for own in self._own.values() if own.page and own.page.path]
        self._theme.site["topics"] = site.topics[:IN_NAVIGATION]
        self._theme.site["pages"] = [
            SiteLink(page.context["title"], page.path) for page in own_pages
        ]
        if self._theme.site["icon"]:
            self._theme.site["icon"] = next(filter(self._has_own, OWN_ICONS), ICON)
        links = None
        if self.destination.is_staging:
            paths = [own.page.path if own.page else name for name, own in self._own.items()]
            paths += [page.path for page in site.listings()]
            links = StagingLinks(self.destination, posts, paths)
        articles = {file.name: file for file in self._articles(site, links)}
        others = [
            *self._redirect_pages(),
            *self._shared(site, posts, links),
            *self._redirect_list(),
        ]
        files = {file.name: file for file in others} | articles
        if self._redirects and self._folder.has(REDIRECT_LIST):
            notes.append(f"Add these to the {REDIRECT_LIST} that is there:\n{self._rules}")
        # Articles first and removals last, so that no page ever links to a missing one.
        sources = {name: fingerprint(files[name].source) for name in articles | files}
        due = [name for name in sources if not self._folder.is_made(name, sources[name])]
        self._store.fetch(files[name].blob for name in due)
        with self._folder.in_batches():
            for name in counted("Writing the site's pages", due):
                try:
                    # --force was given for the chosen articles, and not for the others.
                    forced = force and name not in articles
                    self._folder.make(name, sources[name], files[name].produce, forced)
                except Refused as refusal:
                    # That article is still there, and is refused whenever it is chosen itself.
                    (notes if name in articles else problems).append(str(refusal))
        for name in self._left_over(files):
            try:
                self._folder.remove(name, force)
            except Refused as refusal:
                problems.append(str(refusal))
        return Finished(notes, problems)

    def _left_over(self, files: dict[str, File]) -> list[str]:
        return [name for name in self._folder.written if name not in files]

    def _has_own(self, name: str) -> bool:
        return name in self._own or self._folder.has(name)

    def is_taken(self, slug: str) -> bool:
        return self._has_own(f"{slug}/index.html") or self._has_own(f"{slug}.html")

    def has_page(self, url: str) -> bool:
        name = unquote(urlsplit(url).path).removeprefix(self._root_path).strip("/")
        files = [f"{name}/index.html", name if "." in name else f"{name}.html"]
        return ".." not in name and any(
            f in self._own or f in self._folder.written or self._folder.has(f) for f in files
        )

    def redirect_advice(self, old: str, new: str, renamed: bool) -> list[str]:
        return []

    @property
    def _redirects(self) -> dict[str, str]:
        """By the old path on this site."""
        known = redirects_in(self._store, self.destination.name).items()
        return {urlsplit(old).path.removeprefix(self._root_path): new for old, new in known}

    def _redirect_pages(self) -> Iterator[File]:
        for path, url in self._redirects.items():
            page = StaticPage(path, "redirect.html", {"url": url})
            if not path.startswith("/"):  # That would be from before the site had this address.
                source = [self._theme.digest, page]
                yield File(file_at(path), source, partial(self._theme.render, page))

    @property
    def _rules(self) -> str:
        return "".join(
            f"{self._root_path}{old} {new} 301\n" for old, new in self._redirects.items()
        )

    def _redirect_list(self) -> Iterator[File]:
        """Ours come first, as the first rule that matches wins."""
        if self._redirects and not self._folder.has(REDIRECT_LIST):
            own = self._own.get(REDIRECT_LIST)
            text = self._rules + (read_text(own.source) if own else "")
            yield File(REDIRECT_LIST, text, text.encode)

    def _articles(self, site: SiteMap, links: StagingLinks | None) -> Iterator[File]:
        theme = self._theme.digest
        for post, page in site.articles():
            for name, blob in {cover_file(post.slug): post.cover, **post.images}.items():
                yield File(name, blob, partial(self._blob, post, blob), blob)
            paths = links.of(self._addresses(post)) if links else {}
            source = [theme, post.edition, page, paths, post.relinked, *post.unlinked]
            produce = partial(self._article, post, page, paths)
            yield File(file_at(page.path), source, produce, post.article)

    def _addresses(self, post: Post) -> list[str]:
        if "addresses" in post.memo:
            return list(post.memo["addresses"])
        document = last_sent(self._store, post)  # By release 0.1.
        return addresses_in(document.content_html) if document else []

    def _article(self, post: Post, page: StaticPage, paths: Mapping[str, str]) -> bytes:
        document = Document.model_validate_json(self._blob(post, post.article))
        return self._theme.article(as_sent(document, post), page, paths)

    def _blob(self, post: Post, name: str) -> bytes:
        if not has_blob(self._store, name):
            raise Refused(
                f"{post.slug} was published after the store in .pseo/ was backed up, so its page "
                "is left as it is until you build it and publish it by name."
            )
        return self._store.blob(name)

    def _shared(
        self, site: SiteMap, posts: Sequence[Post], links: StagingLinks | None
    ) -> Iterator[File]:
        """Of two files with one name, the later wins."""
        listings, cards = list(site.listings()), site.newest()
        pages = [
            *listings,
            StaticPage("style.css", "style.css", {}),
            StaticPage("robots.txt", "robots.txt", {}),
        ]
        extras = [StaticPage(NOT_FOUND, NOT_FOUND, {"cards": cards[:RELATED]})]
        extras += [StaticPage(ICON, ICON, {})] * (self._theme.site["icon"] == ICON)
        pages += [page for page in extras if not self._folder.has(page.path)]
        if self._theme.address:
            dates = {page.path: "" for page in listings if page.context["number"] == 1}
            for name, own in self._own.items():
                if (own.page or own.is_html) and not name.startswith("404"):
                    dates[name.removesuffix("index.html")] = ""
            dates |= {card.path: card.modified for card in cards}
            pages += sitemaps(dates)
            pages.append(StaticPage("feed.xml", "feed.xml", {"cards": cards[:IN_FEED]}))
        for page in (own.page for own in self._own.values() if own.page):
            html = page.context["content_html"]
            html = self._theme.with_links(html, page, links.of(addresses_in(html)) if links else {})
            pages.append(page._replace(context=page.context | {"content_html": html}))
        theme, staging = self._theme.digest, self.destination.is_staging
        for page in pages:
            yield File(file_at(page.path), [theme, page], partial(self._theme.render, page))
        if not staging:  # Its addresses would name folders on this computer.
            listing = {"schema_version": library.SCHEMA_VERSION, "pillars": library.pillars(posts)}
            yield File(library.LIBRARY, listing, to_json(listing).encode)
        for name, key in key_file(self.destination).items():
            if not self._folder.has(name):
                yield File(name, key, key.encode)
        for name, own in self._own.items():
            if not own.page:
                yield File(name, describe_file(own.source), partial(own.content, staging))
