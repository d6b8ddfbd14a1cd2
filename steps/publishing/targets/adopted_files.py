"""Markdown posts that pseo did not write: finding them, and changing them in place."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from steps.base.errors import InputError
from steps.base.files import write_atomically
from steps.base.slow_work import counted
from steps.base.urls import page_name
from steps.content.document import Document
from steps.content.markdown.post_file import PostFile
from steps.publishing.targets.site_copy import SiteCopy, last_sent, stored_document
from steps.publishing.targets.target import (
    ChangedOnSite,
    Destination,
    ExistingPost,
    OnSite,
    Refused,
    Release,
    Save,
    Sent,
    SiteChange,
    Unreadable,
)
from steps.settings.publish import BUCKET
from steps.workspace import markdown_folder
from steps.workspace.markdown_folder import MarkdownPost
from steps.workspace.releases.post import Post, timestamp

# The usual names of each field. The first is given to a post that has none of them.
KEYS = {"meta_title": ("meta_title",), "meta_description": ("description", "excerpt", "summary")}
MODIFIED = {"hugo": "lastmod", "astro": "updatedDate", "jekyll": "last_modified_at"}
MODIFIED_KEYS = (*MODIFIED.values(), "updated", "modified")
DAY_ALONE = re.compile(r"""["']?\d{4}-\d\d-\d\d["']?""")


def _moment(text: str) -> str:
    with suppress(ValueError):
        moment = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", text))
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return ""


def _copy(read: MarkdownPost, file: PostFile) -> SiteCopy:
    fields = {"title": read.title} | {name: read.field(*keys) for name, keys in KEYS.items()}
    return SiteCopy({name: text for name, text in fields.items() if text}, [], markdown=file.body)


def _copy_of(document: Document) -> SiteCopy:
    return SiteCopy(SiteCopy.of(document, "").fields, [], markdown=document.content_markdown)


class AdoptedFiles:
    def __init__(self, destination: Destination, where: str) -> None:
        self._destination, self._where = destination, where
        self.folder = destination.root / where

    def existing(
        self, slugs: Sequence[str], pattern: str, ours: set[str]
    ) -> Iterator[ExistingPost | Unreadable]:
        """Every post is read, since the links between them show the form of their addresses."""
        if self._where.startswith(BUCKET) or not self.folder.is_dir():
            raise InputError(
                f"`{self._destination.setting('path')}` must name the folder on this computer "
                f"that holds the posts, and {self._where} is none."
            )
        posts = self.folder / "_posts"
        found: list[MarkdownPost] = []
        for path in markdown_folder.post_files(posts if posts.is_dir() else self.folder):
            name = path.relative_to(self.folder).as_posix()
            if name not in ours and not path.name.startswith("_index."):
                try:
                    found.append(markdown_folder.read_post(self.folder, path))
                except (InputError, OSError) as error:
                    yield Unreadable(name, str(error))
        site, address = self._destination.site, self._destination.address
        own = self._destination.settings.pattern or ""
        pattern = markdown_folder.address_pattern(
            self.folder, found, address, site.language, pattern, own
        )
        for read in counted("Reading the site's posts", found):
            url, slug = address + read.address(pattern, site.language), self._slug(read)
            names = (read.path, read.path.rpartition(".")[0], slug, url)
            if slugs and {*map(page_name, names)}.isdisjoint(slugs):
                continue
            try:
                if read.is_draft:
                    raise InputError("It is a draft.")
                yield self._existing(read, PostFile((self.folder / read.path).read_bytes()), url)
            except (InputError, OSError) as error:
                yield Unreadable(read.path, str(error))

    def _slug(self, read: MarkdownPost) -> str:
        parts = read.address_parts(self._destination.site.language)
        return "-".join(filter(None, [parts["slug"], parts["language"]]))

    def _read(self, path: Path) -> tuple[MarkdownPost, PostFile]:
        return markdown_folder.read_post(self.folder, path), PostFile(path.read_bytes())

    def _existing(self, read: MarkdownPost, file: PostFile, url: str) -> ExistingPost:
        copy, parts = _copy(read, file), read.address_parts(self._destination.site.language)
        saved = datetime.fromtimestamp((self.folder / read.path).stat().st_mtime, UTC)
        published = (
            _moment(read.field("date", "pubdate"))
            or _moment("{year}-{month}-{day}".format(**parts))
            or timestamp(saved)
        )
        return ExistingPost(
            name=read.path,
            slug=self._slug(read),
            url=url,
            text=copy.article(file.body),
            published=published,
            modified=_moment(read.field(*map(str.lower, MODIFIED_KEYS))) or published,
            memo={"file": read.path, "seen": copy.digests()},
            language=parts["language"],
        )

    def look_at(self, post: Post, *others: Document) -> OnSite:
        store, path = self._destination.store, self.folder / post.memo["file"]
        if not path.is_file():
            return OnSite("deleted")
        read, file = self._read(path)
        gone: SiteChange | None = "taken down" if read.is_draft and "hid" not in post.memo else None
        last, copy = last_sent(store, post), _copy(read, file)
        unconfirmed = (stored_document(store, blob) for blob in post.memo.get("sending", ()))
        ours = [_copy_of(each) for each in (last, *unconfirmed, *others) if each]
        return OnSite(gone, copy, _copy_of(last) if last else None, copy.edited(post, ours))

    def put(self, release: Release, post: Post, save: Save) -> Sent:
        document, path = release.document, self.folder / post.memo["file"]
        found = self.look_at(post, document)
        self._guard(found, post, release.force)
        self._add_images(document, path)
        read, file = self._read(path)
        before, there = file.text, _copy(read, file).fields
        for name, text in _copy_of(document).fields.items():
            # A field that the post never had is left out, until someone words it.
            if text != there.get(name, found.ours.fields[name] if found.ours else text):
                self._set_field(file, name, text)
        file.set_body(document.content_markdown)
        if file.text != before and release.modified != post.modified:
            self._set_modified(file, release.modified)
        if read.is_draft:
            self._show(file, read, post)
        if changed := file.text != before:
            sending = self._destination.store.save_blob(release.article)
            post.memo["sending"] = [*post.memo.get("sending", ()), sending]
            save()
            self._write(path, file)
        for key in ("sending", "hid", "gone"):
            post.memo.pop(key, None)
        post.state, post.memo["seen"] = "published", _copy(*self._read(path)).digests()
        is_new_cover = release.is_new and document.cover.provider == "person"
        return Sent(changed, ["Its cover is not sent. Set one in its file."] * is_new_cover)

    def _guard(self, found: OnSite, post: Post, force: bool) -> None:
        where = f"{self._where}/{post.memo['file']}"
        if not found.copy and force:
            raise Refused(f"{where} is gone, and pseo does not have its front matter. Put it back.")
        gone = None if post.memo.get("overwrite") == "gone" and found.copy else found.gone
        if not force and (gone or found.edited):
            raise ChangedOnSite(gone or "edited", where, post.slug, self._destination.name)

    def _add_images(self, document: Document, path: Path) -> None:
        """Each is named after its content, so none replaces a file of the site's own."""
        if document.images and not path.name.startswith("index."):
            raise Refused(
                "It has no folder of its own for a picture. Put the picture on the site yourself, "
                "and give its address there in the text."
            )
        for image in document.images:
            if not (file := path.parent / image.path).exists():
                write_atomically(file, self._destination.store.blob(image.digest))

    def _write(self, path: Path, file: PostFile) -> None:
        mode = (path := path.resolve()).stat().st_mode
        write_atomically(path, file.text.encode())
        path.chmod(mode)

    def _set_field(self, file: PostFile, name: str, text: str) -> None:
        if name == "title":
            file.set_title(text)
        else:
            keys = (key for key in KEYS[name] if (file.written(key) or "").strip("\"' "))
            file.set_text(next(keys, KEYS[name][0]), text)

    def _set_modified(self, file: PostFile, moment: str) -> None:
        """In the form that the post has, as a generator may insist on it."""
        usual = MODIFIED[self._destination.settings.flavor]
        key = next((key for key in MODIFIED_KEYS if file.written(key) is not None), usual)
        old = (file.written(key) or "").strip()
        quote = old[:1] if old.startswith(("'", '"')) else ""
        file.set(key, quote + (moment[:10] if DAY_ALONE.fullmatch(old) else moment) + quote)

    def _show(self, file: PostFile, read: MarkdownPost, post: Post) -> None:
        key = "draft" if read.field("draft").lower().startswith(("true", "yes")) else "published"
        if (was := post.memo.get("hid", "")) is None:
            file.remove(key)
        else:
            file.set(key, was or ("false" if key == "draft" else "true"))

    def withdraw(self, post: Post, save: Save) -> None:
        """It becomes a draft. `hid` keeps what the field said, so that it can be put back."""
        if not (path := self.folder / post.memo["file"]).is_file():
            return
        read, file = self._read(path)
        is_jekyll = self._destination.settings.flavor == "jekyll"
        key, value = ("published", "false") if is_jekyll else ("draft", "true")
        post.memo.setdefault("hid", "" if read.is_draft else file.written(key))
        save()
        if not read.is_draft:
            file.set(key, value)
            self._write(path, file)
