"""Removes articles: from every site that has them, and from keywords.csv."""

from collections.abc import Sequence
from urllib.parse import urljoin

from steps.base.errors import InputError
from steps.base.slow_work import working
from steps.base.urls import fragment_of, host_of, page_key
from steps.publishing.release import Confirm
from steps.publishing.release_lease import releasing
from steps.publishing.rename import rebuild_mended
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.publishing.sender import Sender
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.linkbank import read_bank, read_url
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.post import is_public
from steps.workspace.releases.posts import all_posts, posts_in, posts_of, withdrawn_from
from steps.workspace.releases.redirects import add_redirect, redirects_in

Redirects = dict[str, tuple[str, str]]  # By slug: the URL that was public, and where it is to lead.


def remove(
    workspace: Workspace,
    slugs: Sequence[str],
    redirect: str = "",
    *,
    force: bool = False,
    dry_run: bool = False,
    confirm: Confirm = lambda results: None,
) -> ReleaseReport:
    """The texts and their history stay, so a row that is put back costs nothing. One that could
    not be taken down keeps its row."""
    store, slugs = workspace.store, list(dict.fromkeys(slugs))
    with releasing(workspace, dry_run) as cache:
        posts = {slug: posts_of(store, slug) for slug in slugs}
        for slug in (slug for slug in slugs if not posts[slug]):
            workspace.row(slug)  # An unknown slug is an error.
        names = {name for each in posts.values() for name in each}
        configured = {STAGING, *workspace.settings.publish}
        senders = [Sender(workspace, cache, name, force) for name in sorted(names & configured)]
        going = {
            s.env: [s.check_withdrawal(n) for n in slugs if s.env in posts[n]] for s in senders
        }
        redirects = _redirects(senders, slugs, redirect)
        report = ReleaseReport(
            [r for each in going.values() for r in each if r.action != "unchanged"]
        )
        if dry_run:
            for sender in senders:
                holders = sender.redirect_holders(
                    [new for _, new in redirects[sender.env].values()]
                )
                others = holders + sender.foresee_relinking(going[sender.env])
                report.results += {result.slug: result for result in others}.values()
            return report
        for sender in senders:
            sender.check_site()
        confirm(report.results)
        with journalled(store, workspace.root):
            for sender in senders:
                _take_down(sender, going[sender.env], redirects[sender.env], report)
            stay = {result.slug for each in going.values() for result in each if not result.ok}
            with edit_keywords(workspace.root, store) as keywords:
                keywords.remove({*slugs} - stay)
            workspace.forget_rows()
            rebuild_mended(workspace, senders, report)
    if redirect and not any(redirects.values()):
        report.notices.append("Nothing was redirected, as no site has had it in public.")
    return report


@working("Checking the redirect")
def _redirects(senders: Sequence[Sender], slugs: Sequence[str], to: str) -> dict[str, Redirects]:
    """By environment. A site that lacks the page sends its readers to one that has it."""
    found: dict[str, Redirects] = {sender.env: {} for sender in senders}
    if not to:
        return found
    try:
        to = read_url(to)
    except ValueError as error:
        raise InputError(f"The redirect `{to}` {error}") from None
    old = {s: urls for s in senders if s.env != STAGING and (urls := _public_urls(s, slugs))}
    new = {sender: _destination(sender, to, min(urls.values())) for sender, urls in old.items()}
    leaving = {page_key(url) for urls in old.values() for url in urls.values()}
    if not leaving.isdisjoint(page_key(url) for url in new.values() if url):
        raise InputError(f"{to} is being removed itself. Redirect to a page that stays.")
    for sender, urls in old.items():
        if not (url := new[sender] or max(new.values())):
            raise InputError(
                f"{to} is no published article, and no page of the link bank. Check the address. "
                "If that page does exist, add it to linkbank/."
            )
        found[sender.env] = {slug: (former, url) for slug, former in urls.items()}
    return found


def _public_urls(sender: Sender, slugs: Sequence[str]) -> dict[str, str]:
    public = {post.slug: post.url for post in posts_in(sender.store, sender.env) if post.published}
    urls = withdrawn_from(sender.store, sender.env) | public
    return {slug: urls[slug] for slug in slugs if urls.get(slug)}


def _destination(sender: Sender, to: str, base: str) -> str:
    """`to` as a full address on the site of `base`, or nothing if no such page is known there."""
    env, url, fragment = sender.env, urljoin(base, to), fragment_of(to)
    for posts in all_posts(sender.store).values():  # An article's path may differ by site.
        public = {name: p.url for name, p in posts.items() if is_public(name, p.state)}
        if env in public and any(page_key(urljoin(u, to)) == page_key(u) for u in public.values()):
            return public[env] + fragment
    onward = {page_key(old): new for old, new in redirects_in(sender.store, env).items()}
    if page_key(url) in onward:
        return onward[page_key(url)]
    bank = (page.url for page in read_bank(sender.workspace.root))
    known = {
        page_key(urljoin(base, each)) for each in ("/", sender.target.destination.address, *bank)
    }
    is_foreign = host_of(url) != host_of(base)  # Another site's page is taken on trust.
    return url if is_foreign or page_key(url) in known or sender.target.has_page(url) else ""


@working("Taking down")
def _take_down(
    sender: Sender,
    results: Sequence[ReleaseResult],
    redirects: Redirects,
    report: ReleaseReport,
) -> None:
    store, env = sender.store, sender.env

    def withdraw(result: ReleaseResult) -> None:
        post = posts_of(store, result.slug)[env]
        if result.slug in redirects:
            post.memo["redirect"] = redirects[result.slug][1]
            sender.save(post)
        sender.withdraw(result)

    sender.each([r for r in results if r.action == "withdrawn"], withdraw)
    arrivals = set()
    for old, new in (redirects[r.slug] for r in results if r.ok and r.slug in redirects):
        add_redirect(store, env, old, new)
        arrivals.add(new := redirects_in(store, env)[old])
        report.notices += sender.target.redirect_advice(old, new, renamed=False)
    report.results += sender.resend_redirects(arrivals)
    report.results += sender.remove_dead_links()
    sender.finish(report)
