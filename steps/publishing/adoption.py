"""Makes articles of posts that pseo did not write: a row, a pinned text and a release record."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count, islice, product
from textwrap import shorten
from typing import Literal

from steps.base.errors import ContentFailure, InputError
from steps.base.files import digest
from steps.base.slow_work import counted, working
from steps.base.urls import page_key, page_name
from steps.build.first_build import FirstBuild
from steps.content.markdown import SHORTCODE, blocks
from steps.content.markdown.article_files import content_file, draft_file
from steps.content.markdown.comments import without_comments
from steps.content.markdown.text_files import tidied
from steps.content.model import Article
from steps.editorial.editing import write_text
from steps.editorial.refresh import REFRESHED
from steps.engine.cache import Cache
from steps.engine.cache_files import NOTICES
from steps.engine.store.releases import ADOPTED
from steps.publishing.approval import record_approval
from steps.publishing.release_lease import releasing
from steps.publishing.results import ReleaseReport
from steps.publishing.sender import Sender
from steps.publishing.targets.target import ExistingPost, Unreadable
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.keywords import FILE, LONGEST_KEYWORD, KeywordFile, edit_keywords
from steps.workspace.releases.built_article import BuiltArticle
from steps.workspace.releases.digests import digests_of
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.post import Post
from steps.workspace.releases.posts import all_posts
from steps.workspace.row import Row
from steps.workspace.slugs import SAFE, slugify

DESCRIPTION_LENGTH = 160
ROWS_AT_A_TIME = 50  # keywords.csv is locked meanwhile.


@dataclass
class Adoption:
    post: str  # Its file or its slug on the site.
    action: Literal["adopted", "unchanged", "skipped"]
    slug: str = ""
    url: str = ""
    message: str = ""


def adopt(
    workspace: Workspace,
    env: str,
    names: Sequence[str],
    *,
    pattern: str = "",
    dry_run: bool = False,
    confirm: Callable[[list[Adoption]], object] = len,
) -> list[Adoption]:
    """Every published post, unless `names` has URLs, slugs or files. The site is only read."""
    if env == STAGING:
        raise InputError("Posts are adopted from a live site, and not from staging.")
    with releasing(workspace, dry_run) as cache:
        sender = Sender(workspace, cache, env, force=False)
        found = _chosen(sender.target.existing(list(map(page_name, names)), pattern), names)
        rows = {row.slug for row in workspace.rows} if (workspace.root / FILE).exists() else set()
        held = {
            _identity(post.memo): post
            for posts in all_posts(workspace.store).values()
            for post in posts.values()
            if post.site == sender.target.site
        }
        results, due = [], []
        with working("Reading the site's posts"):
            for each in found:
                results.append(result := _expect(each, held, rows))
                if result.action == "adopted" and isinstance(each, ExistingPost):
                    due.append((each, result))
        if due and not dry_run:
            confirm([result for _, result in due])
            with journalled(workspace.store, workspace.root):
                _take_in(sender, due)
                sender.finish(ReleaseReport())
    return results


def _identity(memo: dict[str, object]) -> object:
    return memo.get("file") or memo.get("id")


def _chosen(
    posts: Iterable[ExistingPost | Unreadable], names: Sequence[str]
) -> Iterator[ExistingPost | Unreadable]:
    unmatched = dict.fromkeys(names)
    for post in posts:
        known = {post.name, page_name(post.name.rpartition(".")[0] or post.name)}
        if isinstance(post, ExistingPost):
            address = page_key(post.url)
            known |= {post.slug, address, "/" + address.partition("/")[2]}
        matches = [name for name in names if name in known or page_key(name) in known]
        for name in matches:
            unmatched.pop(name, None)
        if matches or not names:
            yield post
    for name in unmatched:
        yield Unreadable(name, "No published post has this address or slug.")


def _expect(post: ExistingPost | Unreadable, held: dict[object, Post], rows: set[str]) -> Adoption:
    if isinstance(post, Unreadable):
        return Adoption(post.name, "skipped", message=post.reason)
    if known := held.get(_identity(post.memo)):
        is_whole = not known.is_adopted or known.slug in rows
        return Adoption(post.name, "unchanged" if is_whole else "adopted", known.slug, known.url)
    try:
        if not (post.text.title and post.text.body.strip()):
            raise InputError(f"It has no {'text to edit' if post.text.title else 'title'}.")
        without_comments(content_file(post.text), "It")
    except InputError as error:
        return Adoption(post.name, "skipped", url=post.url, message=str(error))
    return Adoption(post.name, "adopted", url=post.url, message=post.note)


def _take_in(sender: Sender, due: list[tuple[ExistingPost, Adoption]]) -> None:
    """A row is saved after its article is built, so that no build takes it for work to buy."""
    workspace, store = sender.workspace, sender.store
    build, posted = FirstBuild(workspace, sender.cache), set(all_posts(store))
    left = counted("Adopting posts", due)
    for _ in range(0, len(due), ROWS_AT_A_TIME):
        with edit_keywords(workspace.root, store) as keywords:
            taken = {*posted, *(row.slug for row in keywords.rows)}
            for post, result in islice(left, ROWS_AT_A_TIME):
                slug = result.slug or _free_slug(sender.cache, post, taken)
                taken.add(slug)
                row = _add_row(keywords, post, slug)
                try:
                    if not result.slug:  # Otherwise it lacks only its row.
                        _make_article(sender, build, post, row)
                    result.slug = slug
                except (InputError, ContentFailure) as error:
                    keywords.remove([slug])
                    result.action, result.message = "skipped", str(error)
    workspace.forget_rows()


def _free_slug(cache: Cache, post: ExistingPost, taken: set[str]) -> str:
    def is_free(slug: str) -> bool:
        is_kept = cache.records.versions(slug) or (cache.targets.cache / slug).exists()
        is_unfinished = cache.store.note(ADOPTED, slug)
        return slug not in taken and bool(SAFE.fullmatch(slug) and (is_unfinished or not is_kept))

    base = post.slug if SAFE.fullmatch(post.slug) else slugify(post.slug) or "post"
    return next(filter(is_free, chain([base], (f"{base[:110]}-{n}" for n in count(2)))))


def _completed(text: Article) -> Article:
    """Every article has metadata. What is made up here is not sent, unless someone edits it."""
    prose = (b.text for b in blocks(SHORTCODE.sub("", text.body)) if b.kind == "paragraph")
    opening = next((each for each in prose if each.strip() and "<" not in each), text.title)
    summary = shorten(opening, DESCRIPTION_LENGTH, placeholder="") or opening[:DESCRIPTION_LENGTH]
    description = text.meta_description or summary
    return tidied(
        replace(text, meta_title=text.meta_title or text.title, meta_description=description)
    )


def _add_row(keywords: KeywordFile, post: ExistingPost, slug: str) -> Row:
    """Its title stands for the keyword, if the site names none."""
    words = slug.replace("-", " ")
    title = post.text.title.lower()[:LONGEST_KEYWORD]
    for keyword, language in product([post.keyword, title, words], [post.language, ""]):
        with suppress(InputError):
            return keywords.add(keyword, slug=slug, language=language)
    return keywords.add(f"{words} {digest(post.url.encode())[:6]}", slug=slug)


def _make_article(sender: Sender, build: FirstBuild, found: ExistingPost, row: Row) -> None:
    store, cache, slug, text = sender.store, sender.cache, row.slug, _completed(found.text)
    with store.transaction():
        original = store.save_blob(draft_file(text).encode())
        store.save_note(ADOPTED, slug, original)
        store.save_note(REFRESHED, slug, found.modified)  # It is as old as its last change.
        write_text(cache, slug, text, note=f"Adopted from {sender.env}.")
        store.delete_note(NOTICES, slug)
    build.run(replace(row, adopted=original))
    built = BuiltArticle(cache.records, slug)
    post = Post(
        slug, sender.target.site, secrets.token_hex(12), "published", found.url, found.published,
        found.modified, found.memo | {"adopted": True},
        digests_of(store, [built.article])[built.article].edition,
    )  # fmt: skip
    post.hold(built.document, built.article, built.cover)
    with store.transaction(durable=True):
        # The site's own editors have published this very text.
        record_approval(cache, slug, f"adoption from {sender.env}")
        sender.save(post)
