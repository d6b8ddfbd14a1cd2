"""One command's dealings with one environment."""

import json
import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import repeat

from steps.base import filenames
from steps.base.calls import Service
from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import InputError, ServiceUnavailable, TemporaryError
from steps.base.files import to_json, write_atomically
from steps.base.slow_work import counted, working
from steps.base.urls import page_key
from steps.content.document import Document
from steps.engine.cache import Cache
from steps.engine.spending.leases import RELEASES
from steps.engine.spending.rate_limits import FAULTS_IN_A_ROW, RateLimiter
from steps.engine.spending.retries import Retries
from steps.engine.store.releases import built_blobs, post_values
from steps.graph import ARTICLE
from steps.publishing.checks import Passed, check_release
from steps.publishing.dead_links import DeadLinks, LinkChanges
from steps.publishing.environments import environments, open_target
from steps.publishing.indexnow import announce
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.publishing.schedule import slots
from steps.publishing.take_downs import announced_take_down, their_take_down
from steps.publishing.targets import library
from steps.publishing.targets.site_copy import last_sent, stored_document
from steps.publishing.targets.target import ChangedOnSite, Finished, Refused, Release
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.releases.digests import UNSEEN, digests_of
from steps.workspace.releases.post import PUBLIC, Post, timestamp
from steps.workspace.releases.posts import (
    posts_by_environment,
    posts_in,
    posts_of,
    save_post,
    set_withdrawn,
    withdrawn_from,
)
from steps.workspace.releases.redirects import add_redirect, drop_redirect
from steps.workspace.row import Row

RELINKED = "Only its links to articles that went, moved or came back have changed."
NOT_RELINKED = "Its links to articles that went, moved or came back are as they were."
TO_RELINK = "It links to an article that goes."
UNTIL_SENT = ("overwrite", "theirs_taken", "moving", "redirect", "relinked")  # Memo keys.


class Sender:
    """Use it only while holding the workspace's lock."""

    def __init__(self, workspace: Workspace, cache: Cache, env: str, force: bool) -> None:
        self.workspace, self.cache, self.env, self.force = workspace, cache, env, force
        self.store = workspace.store
        self.target = open_target(workspace, env)
        self._leases = self.target.destination.leases
        self._checked: dict[str, tuple[str, str]] = {}  # The blobs of the article and its cover.
        self._dead_links = DeadLinks(self.store, env)
        self._retrying = Retries(workspace.settings.build.retry_seconds)
        self._limiter = RateLimiter(Service(env))
        self._site_url = workspace.settings.site.url or ""
        self._is_down = False
        self._changed: set[str] = set()  # Public addresses that came, changed or went.
        self._now = timestamp()
        self._led_to: set[str] = set()  # The pages to which a returning address had led.

    def timetable(self, per_day: int | None, start: date | None) -> Iterator[str]:
        if per_day is None and start is None:
            return repeat(self._now)
        if self.env == STAGING or not self.target.schedules:
            raise InputError(
                f"`{self.env}` cannot schedule; only a live WordPress or Ghost can. To spread a "
                "release, run `pseo publish --status ready --limit N` once a day."
            )
        return slots(posts_in(self.store, self.env), 1 if per_day is None else per_day, start)

    def post(self, slug: str) -> tuple[str, Post]:
        """The article's post on this site, and the environment that holds its record."""
        posts = posts_of(self.store, slug)
        for name, post in posts.items():
            if post.site == self.target.site:
                if self.env == STAGING != name and post.state in PUBLIC:
                    raise Refused(f"It is on {name}, which shares one post with staging.")
                return name, post
        if moved := posts.get(self.env):  # If only the address has changed, the token finds it.
            kept = moved.memo.keys() if moved.is_adopted else {"seen", "path"}
            memo = {key: value for key, value in moved.memo.items() if key in kept}
            return self.env, replace(
                moved, site=self.target.site, state="unsent", edition="", memo=memo
            )
        return self.env, Post(slug, self.target.site, secrets.token_hex(12))

    @working("Checking articles")
    def check(self, rows: Sequence[Row], times: Iterator[str]) -> list[ReleaseResult]:
        results = []
        for checked in check_release(
            self.workspace, self.target, rows, lambda slug: self.post(slug)[1], self.force
        ):
            if isinstance(checked, Passed):
                self._checked[checked.slug] = checked.article, checked.cover
                results.append(result := self._expect(checked.slug, times))
                result.notes = [] if result.action == "unchanged" else checked.warnings
            else:
                results.append(checked)
        return results

    def _expect(self, slug: str, times: Iterator[str]) -> ReleaseResult:
        if not self.force and (objection := their_take_down(self.store, self.env, slug)):
            return ReleaseResult(slug, "refused", message=objection)
        holder, post = self.post(slug)
        at = post.published if post.state in PUBLIC else next(times)
        if at == self._now and post.published:  # An article that returns keeps its date.
            at = min(at, post.published)
        if not (post.is_there and holder == self.env):
            return ReleaseResult(slug, "created", "scheduled" * (at > self._now), at=at)
        article = self._checked[slug][0]
        same = post.edition == digests_of(self.store, [article])[article].edition and not self.force
        return ReleaseResult(slug, "unchanged" if same else "updated", post.state_now, post.url, at)

    def check_site(self) -> None:
        if not self.force:
            self.target.check_is_known()

    def check_withdrawal(self, slug: str) -> ReleaseResult:
        post = posts_of(self.store, slug).get(self.env)
        if post and post.site != self.target.site and post.is_there:
            message = (
                f"It was sent to {post.site}, and [publish.{self.env}] now names another site."
            )
            return ReleaseResult(slug, "refused", post.state_now, post.url, message=message)
        try:
            holder, post = self.post(slug)
        except Refused as refusal:
            return ReleaseResult(slug, "refused", message=str(refusal))
        if (post.is_there and holder == self.env) or post.may_have_arrived:
            return ReleaseResult(slug, "withdrawn", url=post.url)
        if not posts_of(self.store, slug):
            self.workspace.row(slug)  # An unknown slug is an error.
        return ReleaseResult(slug, "unchanged", notes=[f"It is not on {self.env}."])

    def each(self, results: Sequence[ReleaseResult], send: Callable[[ReleaseResult], None]) -> None:
        """One article's failure leaves the others alone, unless the whole service is down."""
        for result in counted(f"Updating {self.env}", [r for r in results if r.ok]):
            try:
                for attempt in self._retrying(FAULTS_IN_A_ROW, TemporaryError):
                    with attempt, self._limiter.watching(result.slug):
                        self._leases.require_held(RELEASES)
                        send(result)
            except EXPECTED as error:
                result.action = "refused" if isinstance(error, Refused) else "failed"
                result.message = explain(error)
                if isinstance(error, ChangedOnSite):
                    self._note_change(result, error)
                self._is_down |= isinstance(error, ServiceUnavailable)

    def _note_change(self, result: ReleaseResult, refusal: ChangedOnSite) -> None:
        result.changed_on_site = True
        holder, post = self.post(result.slug)
        if refusal.change != "edited" and holder == self.env:
            post.mark_gone(refusal.change)
            self.save(post)

    def put(self, result: ReleaseResult) -> None:
        self._send(result, *self._checked[result.slug], self.force)

    def _send(self, result: ReleaseResult, article: str, cover: str, force: bool) -> None:
        holder, post = self.post(result.slug)
        digests = digests_of(self.store, [article, post.article])
        new, old, data = digests[article], digests.get(post.article), self.store.blob(article)
        document = Document.model_validate_json(data)
        if any(links := self._link_changes(document, post)):
            document = links.applied(document)
            data = to_json(document.model_dump(mode="json")).encode()
        is_there, former = post.is_there and holder == self.env, post.published and post.url
        is_new = not (is_there and (new.edition, links) == (post.edition, LinkChanges.of(post)))
        is_new |= "moving" in post.memo
        # Search engines learn to ignore a site whose dates move without its text.
        keeps_date = old and old.wording == new.wording and (post.published or is_there)
        modified = post.modified if keeps_date else self._now
        release = Release(
            document, data, self.store.blob(cover), is_new, result.at, modified, self._now, force
        )
        sent = self.target.put(release, post, partial(self._announce, holder, post))
        post.modified, post.edition, post.unlinked = modified, new.edition, links.dead
        post.hold(document, article, cover)
        has_moved = "moving" in post.memo and post.state in PUBLIC and former not in ("", post.url)
        post.memo = {key: value for key, value in post.memo.items() if key not in UNTIL_SENT}
        post.memo |= {"relinked": links.moved} if links.moved else {}
        with self.store.transaction(durable=True):
            self._led_to |= set(filter(None, [drop_redirect(self.store, self.env, post.url)]))
            if has_moved:
                add_redirect(self.store, self.env, former, post.url)
                result.notes += self.target.redirect_advice(former, post.url, renamed=True)
            self.save(post)
        self._dead_links.arrived(post)
        if result.action != "created":
            result.action = "updated" if sent.changed else "unchanged"
        result.state, result.url, result.at = post.state_now, post.url, post.published
        result.notes += sent.notes
        if post.state_now == "published" and result.action != "unchanged":
            self._changed |= {post.url, former} if has_moved else {post.url}

    def withdraw(self, result: ReleaseResult) -> None:
        holder, post = self.post(result.slug)
        was_public = post.state_now == "published"
        with announced_take_down(self.target.destination, post):
            self.target.withdraw(post, partial(self._announce, holder, post), self.force)
        self._changed |= {post.url} if was_public else set()
        post.state = "withdrawn"
        self.save(post)

    def _announce(self, holder: str, post: Post) -> None:
        """Before a site is changed, so that whoever comes after a crash finds the post."""
        save_post(self.store, holder, post)
        if not self.target.writes_files:  # A folder announces its own files.
            self._leases.confirm(RELEASES)

    def save(self, post: Post) -> None:
        with self.store.transaction(durable=True):
            save_post(self.store, self.env, post)
            if self.env != STAGING:
                set_withdrawn(self.store, self.env, post.slug, None if post.is_there else post.url)
        self.cache.write_result_file(post.slug, ARTICLE)

    def remove_dead_links(self) -> list[ReleaseResult]:
        self._dead_links = DeadLinks(self.store, self.env)
        return self._relink(posts_in(self.store, self.env) if self._dead_links else [])

    def foresee_relinking(self, going: Sequence[ReleaseResult]) -> list[ReleaseResult]:
        """For a dry run: the other posts that taking these down would change."""
        leaving = {r.slug: r.url for r in going if r.action == "withdrawn"}
        if self.env == STAGING or not leaving:
            return []
        links = DeadLinks(self.store, self.env, leaving.values())
        staying = [post for post in posts_in(self.store, self.env) if post.slug not in leaving]
        return [
            ReleaseResult(p.slug, "updated", p.state_now, p.url, p.published, notes=[TO_RELINK])
            for p in links.outdated(self._here(staying), self._site_url)
        ]

    def restore_links(self) -> list[ReleaseResult]:
        """An article that returns gets its links back, and its address leads nowhere else."""
        changes = post_values(self.store, self.env, "unlinked", "memo.relinked")
        mended = [posts_of(self.store, slug)[self.env] for slug in changes if any(changes[slug])]
        return self._relink(mended) + self.resend_redirects(self._led_to)

    def _relink(self, posts: Sequence[Post]) -> list[ReleaseResult]:
        outdated = self._dead_links.outdated(self._here(posts), self._site_url)
        results = [ReleaseResult(post.slug, "updated", at=post.published) for post in outdated]
        self.each(results, self.resend)
        for result in results:
            result.notes.append(RELINKED if result.ok else NOT_RELINKED)
        return results

    def redirect_holders(self, urls: Collection[str]) -> list[ReleaseResult]:
        """A generator's redirects are in the page that they lead to."""
        keys = set(map(page_key, urls)) if self.target.redirects_in_pages else set()
        return [
            ReleaseResult(post.slug, "updated", post.state_now, post.url, post.published)
            for post in (self._here(posts_in(self.store, self.env)) if keys else ())
            if page_key(post.url) in keys and not post.is_adopted
        ]

    def resend_redirects(self, urls: Collection[str]) -> list[ReleaseResult]:
        self.each(again := self.redirect_holders(urls), self.resend)
        return [result for result in again if result.action != "unchanged"]

    def _here(self, posts: Sequence[Post]) -> list[Post]:
        """Leaves out a post whose take-down was cut short, so that nothing brings it back."""
        going = withdrawn_from(self.store, self.env)
        return [post for post in posts if post.site == self.target.site and post.slug not in going]

    def resend(self, result: ReleaseResult) -> None:
        """The released version again, with today's slug and links. A newer build stays behind."""
        post = self.post(result.slug)[1]
        if "theirs_taken" in post.memo:
            raise Refused("The site has a newer text than pseo sent. Approve and publish it.")
        if not (document := stored_document(self.store, post.article)):
            raise Refused("The store lacks the version that was released. Publish it by name.")
        article = post.article
        if document.slug != post.slug:
            renamed = json.loads(self.store.blob(article)) | {"slug": post.slug}
            article = self.store.save_blob(to_json(renamed).encode())
        self._send(result, article, post.cover, force=False)

    def catch_up(self, slugs: Collection[str]) -> None:
        """A copy whose links were mended is not behind a build that has those same links."""
        for slug, blob in built_blobs(self.store, ARTICLE.name, filenames.ARTICLE, slugs).items():
            post, built = (
                posts_of(self.store, slug).get(self.env),
                stored_document(self.store, blob),
            )
            if post and built and post.relinked and (sent := last_sent(self.store, post)):
                links, unseen = self._link_changes(built, post), {*UNSEEN}
                mended = links.applied(built)
                if mended.model_dump(exclude=unseen) == sent.model_dump(exclude=unseen):
                    post.article, post.edition = blob, digests_of(self.store, [blob])[blob].edition
                    post.unlinked, post.memo["relinked"] = links.dead, links.moved
                    self.save(post)

    def _link_changes(self, document: Document, post: Post) -> LinkChanges:
        return self._dead_links.in_article(document, post, self._site_url)

    def link_up(self, results: Sequence[ReleaseResult]) -> None:
        """Articles released together are now in the link bank, so they can link to each other."""
        sent = {result.slug: result for result in results if result.ok}
        if not any(result.action != "unchanged" for result in sent.values()):
            return
        self.workspace.forget_bank()
        again = self.check([self.workspace.row(slug) for slug in sent], repeat(self._now))
        self.each([r for r in again if r.action == "updated"], self.put)
        for result in again:
            first = sent[result.slug]
            if not result.ok:
                first.notes.append(
                    f"Its links to the newest articles are not sent. {result.message}"
                )
            elif first.action == "unchanged":
                first.action = result.action

    @working("Finishing the site")
    def finish(self, report: ReleaseReport) -> None:
        listed = posts_by_environment(self.store, environments(self.workspace))
        listing = {name: {"pillars": library.pillars(posts)} for name, posts in listed.items()}
        content = {"schema_version": library.SCHEMA_VERSION, "environments": listing}
        write_atomically(self.workspace.root / library.LIBRARY, to_json(content).encode())
        if self._is_down:
            return
        try:
            finished = self.target.finish(self._here(listed[self.env]), self.force)
        except EXPECTED as error:
            finished = Finished(problems=[explain(error)])
        (report.results[-1].notes if report.results else report.notices).extend(finished.notes)
        report.problems += finished.problems
        report.notices += announce(self.target.destination, self._changed)
        self._changed.clear()
