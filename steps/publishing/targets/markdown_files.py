"""Markdown files with front matter, for Hugo, Astro or Jekyll."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from steps.base.urls import page_key
from steps.content.link_removal import with_addresses
from steps.content.markdown.article_files import with_front_matter
from steps.content.markdown.portable import with_plain_bold, without_html
from steps.publishing.targets.adopted_files import AdoptedFiles
from steps.publishing.targets.folder import Folder
from steps.publishing.targets.paths import assign_path
from steps.publishing.targets.target import (
    Destination,
    ExistingPost,
    OnSite,
    Release,
    Save,
    Sent,
    Target,
    Unreadable,
)
from steps.workspace.releases.post import Post
from steps.workspace.releases.posts import posts_in
from steps.workspace.releases.redirects import redirects_in

PATTERNS = {"hugo": "/posts/{slug}/", "astro": "/blog/{slug}/", "jekyll": "/{slug}/"}
FORMER_PATHS = {"hugo": "aliases", "jekyll": "redirect_from"}
SHORTCODE = re.compile(r"\{\{(?:<(?P<angle>[^{}*\n]*)>\}\}|%(?P<percent>[^{}*\n]*)%\}\}|(?=[<%]))")
LIQUID = re.compile(r"\{[{%]")


def _shown_by_hugo(shortcode: re.Match[str]) -> str:
    if shortcode["angle"] is not None:
        return "{{</*" + shortcode["angle"] + "*/>}}"
    if shortcode["percent"] is not None:
        return "{{%/*" + shortcode["percent"] + "*/%}}"
    return "{\N{WORD JOINER}{"  # Hugo has no escape for one that is never closed.


def inert_body(markdown: str, flavor: str) -> str:
    text = without_html(with_plain_bold(markdown))
    if flavor == "hugo":
        return SHORTCODE.sub(_shown_by_hugo, text)
    return LIQUID.sub(r'{{ "\g<0>" }}', text) if flavor == "jekyll" else text


class Markdown(Target):
    writes_files = redirects_in_pages = True

    def __init__(self, destination: Destination) -> None:
        self.destination = destination
        self._address = destination.address
        self._flavor = destination.settings.flavor
        self._folder = Folder(destination)
        self._adopted = AdoptedFiles(destination, self._folder.where)
        self.site = f"markdown {self._folder.where}"

    def existing(self, slugs: Sequence[str], pattern: str) -> Iterable[ExistingPost | Unreadable]:
        return self._adopted.existing(slugs, pattern, set(self._folder.written))

    def look_at(self, post: Post) -> OnSite:
        if not post.is_adopted:
            return super().look_at(post)
        found = self._adopted.look_at(post)
        if found.gone:
            post.mark_gone(found.gone)
        elif post.memo.pop("gone", None):
            post.state = "published"
        return found

    def doubtful(self, posts: Sequence[Post]) -> list[Post]:
        adopted = (post for post in posts if post.is_adopted)
        return [
            p for p in adopted if (self._adopted.folder / p.memo["file"]).exists() != p.is_there
        ]

    def put(self, release: Release, post: Post, save: Save) -> Sent:
        if post.is_adopted:
            return self._adopted.put(release, post, save)
        pattern = self.destination.settings.pattern or PATTERNS[self._flavor]
        path, draft = assign_path(post, pattern, release.document), self.destination.is_staging
        page, cover = f"{post.slug}/index.md", f"{post.slug}/cover.webp"
        if self._flavor == "jekyll":
            page = f"_posts/{release.at[:10]}-{post.slug}.md"
            cover = f"assets/covers/{post.slug}.webp"
        is_jekyll, document = self._flavor == "jekyll", release.document
        folder = f"assets/{post.slug}" if is_jekyll else post.slug
        images = {f"{folder}/{image.path}": image for image in document.images}
        addresses = {
            i.path: f"/{name}" if is_jekyll else f"./{i.path}" for name, i in images.items()
        }
        body = inert_body(with_addresses(document.content_markdown, addresses), self._flavor)
        fields = self._front_matter(release, post, f"/{path}", cover)
        files = {name: self.destination.store.blob(image.digest) for name, image in images.items()}
        files |= {cover: release.cover, page: with_front_matter(fields, body).encode()}
        earlier = post.memo.get("files", [])
        self._folder.guard([*earlier, *files], release.force)
        post.memo["files"] = sorted({*earlier, *files})
        post.memo["sending"] = True
        save()
        changed = False
        for name, data in files.items():
            changed |= self._folder.put(name, data, release.force)
        for name in {*earlier} - {*files}:
            self._folder.remove(name, release.force)
        post.memo["files"] = list(reversed(files))  # The page is the first to be taken down.
        del post.memo["sending"]
        post.url = f"{self._address}/{path}"
        post.state, post.published = (
            ("draft", post.published) if draft else ("published", release.at)
        )
        return Sent(changed)

    def withdraw(self, post: Post, save: Save, force: bool) -> None:
        if post.is_adopted:
            self._adopted.withdraw(post, save)
        self._folder.guard(names := post.memo.get("files", []), force)
        for name in names:
            self._folder.remove(name, force)
        post.memo.pop("sending", None)

    def _former_paths(self, post: Post, path: str) -> list[str]:
        """The addresses that lead to a post, including the one that it is leaving."""
        url, redirects = self._address + path, self._redirects()
        own = [url, *([post.url] if "moving" in post.memo and post.published else [])]
        keys = set(map(page_key, own))
        former = {*own, *(old for old, new in redirects.items() if page_key(new) in keys)}
        return sorted(old.removeprefix(self._address) for old in former - {url})

    def _redirects(self) -> dict[str, str]:
        return redirects_in(self.destination.store, self.destination.name)

    def is_taken(self, slug: str) -> bool:
        return self._folder.has(f"{slug}/index.md") or self._folder.has(f"{slug}.md")

    def redirect_advice(self, old: str, new: str, renamed: bool) -> list[str]:
        posts = () if renamed else posts_in(self.destination.store, self.destination.name)
        is_ours = renamed or any(
            page_key(p.url) == page_key(new) for p in posts if not p.is_adopted
        )
        if self._flavor == "astro":
            line = f'"{old.removeprefix(self._address)}": "{new}"'
            return [f"Left to do: add `{line}` to `redirects` in astro.config.mjs."]
        if not is_ours:
            return super().redirect_advice(old, new, renamed)
        plugin = f"Jekyll redirects {old} only if the site has the jekyll-redirect-from plugin."
        return [plugin] if self._flavor == "jekyll" else []

    def _front_matter(
        self, release: Release, post: Post, url: str, cover: str
    ) -> dict[str, object]:
        document, draft = release.document, self.destination.is_staging
        first = release.modified if draft and not post.published else release.at
        date, modified = datetime.fromisoformat(first), datetime.fromisoformat(release.modified)
        own: dict[str, dict[str, object]] = {
            "hugo": {
                "date": date,
                "lastmod": modified,
                "draft": draft,
                "url": url,
                "images": ["cover.webp"],
            },
            "astro": {
                "pubDate": date,
                "updatedDate": modified,
                "draft": draft,
                "heroImage": "./cover.webp",
            },
            "jekyll": {
                "layout": "post",
                "date": date,
                "last_modified_at": modified,
                "published": not draft,
                "permalink": url,
                "image": f"/{cover}",
            },
        }
        if (key := FORMER_PATHS.get(self._flavor)) and (former := self._former_paths(post, url)):
            own[self._flavor][key] = former
        if by := document.author:
            told = {"author": by.name, "author_url": by.url, "author_bio": by.bio}
            own[self._flavor] |= {key: text for key, text in told.items() if text}
        return {
            "title": document.title,
            "description": document.meta_description,
            **own[self._flavor],
            "meta_title": document.meta_title,
            "cover_alt": document.cover.alt,
            "keywords": [document.keyword, *document.secondary_keywords],
            "categories": [document.pillar] if document.pillar else [],
            "tags": [document.cluster] if document.cluster else [],
        }
