"""Gives an article another slug, here and on every site that has it."""

from collections.abc import Callable
from contextlib import suppress

from steps.base.errors import InputError
from steps.base.slow_work import working
from steps.build.free_rebuild import rebuild_for_free
from steps.engine.cache import Cache
from steps.engine.store.releases import POSTS
from steps.graph import RESEARCH
from steps.publishing.release_lease import releasing
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.publishing.sender import Sender
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.moving import move_records
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.posts import posts_of, save_post
from steps.workspace.slugs import SAFE, slugify

RENAMED = "renamed"  # A note of the last slug that each article had, so that a rename can resume.


def rename(
    workspace: Workspace, old: str, new: str, confirm: Callable[[list[str]], object] = len
) -> ReleaseReport:
    """`confirm` is given the public URLs that will change. It is safe to repeat."""
    store, report = workspace.store, ReleaseReport()
    with releasing(workspace) as cache:
        slugs = {row.slug for row in workspace.rows}
        resumes = old not in slugs and new in slugs and store.note(RENAMED, new) == old
        if not resumes:
            _check_slugs(workspace, cache, old, new)
        posts = posts_of(store, new if resumes else old)
        there = {name: post for name, post in posts.items() if post.is_there}
        senders = [Sender(workspace, cache, name, force=False) for name in there]
        for sender in () if resumes else senders:
            _check_site(sender, old, new)
        confirm([post.url for post in there.values() if post.published])
        with journalled(store, workspace.root):
            if not resumes:
                _move_here(workspace, cache, old, new)
            for sender in senders:
                _move_there(sender, new, report)
            rebuild_mended(workspace, senders, report, new)
    return report


def _has_article(cache: Cache, slug: str) -> bool:
    return bool(cache.records.record(slug, RESEARCH.name).key or posts_of(cache.store, slug))


def _check_slugs(workspace: Workspace, cache: Cache, old: str, new: str) -> None:
    slugs = {row.slug for row in workspace.rows}
    if not SAFE.fullmatch(new):
        example = slugify(new) or "cold-brew"
        raise InputError(f"`{new}` cannot be a slug. Use a-z, 0-9, - and _, as in `{example}`.")
    # The row may have its new slug already, from a person or from a rename that was interrupted.
    if old in slugs or not (new in slugs and _has_article(cache, old)):
        workspace.row(old)
        if new in slugs:
            raise InputError(f"The slug `{new}` is already in keywords.csv. Choose another.")
    if _has_article(cache, new) or (old in slugs and workspace.folder(new).exists()):
        raise InputError(f"Another article is still kept under the slug `{new}`. Choose another.")


@working("Checking the site")
def _check_site(sender: Sender, old: str, new: str) -> None:
    sender.check_site()
    post = posts_of(sender.store, old)[sender.env]
    if (result := sender.check_withdrawal(old)).action == "refused":
        raise InputError(f"`{old}` cannot be renamed on {sender.env}. {result.message}")
    if post.is_adopted and sender.target.writes_files:
        raise InputError(
            f"`{old}` was adopted from {sender.env}, whose own rules give it its address. "
            "pseo cannot change that."
        )
    if sender.target.is_taken(new):
        raise InputError(f"{sender.env} already has a page named `{new}`. Choose another slug.")


@working("Renaming")
def _move_here(workspace: Workspace, cache: Cache, old: str, new: str) -> None:
    """The row first: a build that finds it without its article buys nothing, but stops."""
    store = workspace.store
    with edit_keywords(workspace.root, store) as keywords:
        if any(row.slug == old for row in keywords.rows):
            keywords.update(old, slug=new)
    with store.transaction(durable=True):
        for name, post in posts_of(store, old).items():
            post.slug = new
            post.memo.setdefault("moving", old)
            if "path" in post.memo:
                post.memo["path"] = new.join(post.memo["path"].rsplit(old, 1))
            save_post(store, name, post)
        store.delete_note(POSTS, old)
        store.save_note(RENAMED, new, old)
        move_records(cache, old, new)
    workspace.forget_rows()


@working("Mending links")
def _move_there(sender: Sender, slug: str, report: ReleaseReport) -> None:
    post = posts_of(sender.store, slug)[sender.env]
    results = [ReleaseResult(slug, "unchanged", post.state_now, post.url, post.published)]
    if "moving" in post.memo:
        sender.each(results, sender.resend)
    report.results += results + sender.remove_dead_links()
    sender.finish(report)


@working("Mending links")
def rebuild_mended(
    workspace: Workspace, senders: list[Sender], report: ReleaseReport, renamed: str = ""
) -> None:
    """So that the articles here have the links that their copies were given."""
    slugs = {renamed, *(result.slug for result in report.results)}
    workspace.forget_bank()
    rows = [row for row in workspace.rows if row.slug in slugs and row.state == "write"]
    with suppress(InputError):  # Such as too small a link bank, which the next build explains.
        rebuild_for_free(workspace, rows)
    for sender in senders:
        sender.catch_up(slugs)
