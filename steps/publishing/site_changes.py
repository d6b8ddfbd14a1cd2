"""Finds out what people have changed on a site, and settles it one way or the other."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Literal

from steps.base.error_messages import EXPECTED
from steps.base.errors import InputError
from steps.base.files import fingerprint
from steps.base.slow_work import counted
from steps.build import locking
from steps.build.free_rebuild import rebuild_for_free
from steps.build.selection import Selection
from steps.content.markdown.text_files import tidied
from steps.editorial.editing import Conflict, current_text, write_text
from steps.publishing.environments import open_target
from steps.publishing.release import publish
from steps.publishing.release_lease import releasing
from steps.publishing.results import ReleaseReport
from steps.publishing.sender import Sender
from steps.publishing.targets.target import OnSite
from steps.publishing.their_edits import TheirEdit, changes, with_their_edits
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.post import PUBLIC, Post
from steps.workspace.releases.posts import all_posts, posts_of

ASKED = "site asked"  # Notes of when: by slug, and under "" for all articles.


@dataclass(frozen=True)
class SiteDifference:
    slug: str
    environment: str
    url: str
    state: Literal["same", "edited", "taken down", "deleted"]
    changes: list[TheirEdit]
    version: str  # Names what the site has, so that a decision is about what was shown.


def _is_watched(post: Post | None) -> bool:
    return bool(post and (post.is_there or "gone" in post.memo))


def comparable(workspace: Workspace, env: str) -> list[str]:
    return [
        slug for slug, posts in all_posts(workspace.store).items() if _is_watched(posts.get(env))
    ]


@contextmanager
def _sender(workspace: Workspace, env: str, wait: bool = True) -> Iterator[Sender]:
    with releasing(workspace, wait=wait) as cache, journalled(workspace.store, workspace.root):
        yield Sender(workspace, cache, env, force=False)


def _look(sender: Sender, slug: str, version: str = "") -> tuple[Post, OnSite, SiteDifference]:
    """Records it if the post has gone, come back or moved."""
    post = posts_of(sender.store, slug).get(sender.env)
    if not (post and _is_watched(post) and post.site == sender.target.site):
        raise InputError(f"`{slug}` is not on {sender.env}, so there is nothing to compare.")
    before = deepcopy(post)
    found = sender.target.look_at(post)
    if post != before:
        sender.save(post)
    now = fingerprint([found.gone, found.copy and found.copy.digests()])[:12]
    if version and version != now:
        raise Conflict("The post has changed on the site again. Compare it anew.", version=now)
    state = found.gone or ("edited" if found.edited else "same")
    return post, found, SiteDifference(slug, sender.env, post.url, state, changes(found), now)


def compare(workspace: Workspace, slug: str, env: str) -> SiteDifference:
    return compare_all(workspace, [slug], env)[0]


def compare_all(workspace: Workspace, slugs: Sequence[str], env: str) -> list[SiteDifference]:
    with _sender(workspace, env) as sender:
        return [_look(sender, slug)[2] for slug in counted(f"Comparing with {env}", slugs)]


def take_theirs(
    workspace: Workspace, slug: str, env: str, version: str = "", by: str = ""
) -> list[str]:
    """Their changes become an edit, which needs approval like any other. Returns notes to show."""
    row = workspace.row(slug)
    with _sender(workspace, env) as sender:
        post, found, _ = _look(sender, slug, version)
        if not (found.copy and found.edited):
            return [f"It stays {found.gone}." if found.gone else "Nothing was changed there."]
        with sender.store.transaction(durable=True):
            if (text := current_text(sender.cache, slug)) is None:
                raise InputError(f"`{slug}` has no text here. Build it first.")
            taken, notes = with_their_edits(text, found)
            if tidied(taken) != tidied(text):
                write_text(sender.cache, slug, tidied(taken), by=by, note=f"Taken from {env}.")
            post.memo |= {"seen": found.copy.digests(), "theirs_taken": True}
            sender.save(post)
        return [*notes, *rebuild_for_free(workspace, [row]).values()]


def take_ours(
    workspace: Workspace,
    slug: str,
    env: str,
    version: str = "",
    versions: Mapping[str, str] | None = None,
) -> ReleaseReport:
    """Publishes over the text that the site has now. Its tags, cover and embeds stay."""
    chosen = Selection((slug,))
    if not (trial := publish(workspace, chosen, env, dry_run=True, versions=versions)).ok:
        return trial
    with _sender(workspace, env) as sender:
        post, found, _ = _look(sender, slug, version)
        post.memo["overwrite"] = "gone" if found.gone else "edited"
        post.memo["seen"] = found.copy.digests() if found.copy else {}
        sender.save(post)
    return publish(workspace, chosen, env, versions=versions)


def check_live(
    workspace: Workspace, slugs: Collection[str] | None = None, max_age: float = 300
) -> list[str]:
    """Asks the sites which posts are public, unless it did in the last `max_age` seconds.
    Returns the slugs of those that have gone, come back or moved. A site that is down has none."""
    store, now = workspace.store, time.time()
    keys = [key for key in ([""] if slugs is None else slugs) if _is_due(workspace, key, max_age)]
    if not keys or locking.is_building(workspace):
        return []
    for key in keys:
        store.save_note(ASKED, key, now)
    known = all_posts(store) if slugs is None else {slug: posts_of(store, slug) for slug in keys}
    changed = []
    for env, settings in workspace.settings.publish.items():
        posts = [each[env] for each in known.values() if _is_watched(each.get(env))]
        if env == STAGING or not posts or settings.kind == "static":
            continue
        with suppress(*EXPECTED):
            target = open_target(workspace, env)
            if doubtful := target.doubtful([post for post in posts if post.site == target.site]):
                with _sender(workspace, env, wait=False) as sender:
                    for old in doubtful:
                        new = _look(sender, old.slug)[0]
                        if (new.state in PUBLIC, new.url) != (old.state in PUBLIC, old.url):
                            changed.append(old.slug)
    return changed


def _is_due(workspace: Workspace, key: str, max_age: float) -> bool:
    return not 0 <= time.time() - (workspace.store.note(ASKED, key) or 0) < max_age
