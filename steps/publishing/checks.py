"""What is checked across a whole selection before anything is sent."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from steps.base.messages import some
from steps.base.remedies import Remedy
from steps.build.free_rebuild import rebuild_for_free
from steps.content.document import Document
from steps.content.markdown import SHORTCODE
from steps.content.markdown.text_files import text_in
from steps.editorial.editing import version_of
from steps.engine.store.progress import details
from steps.engine.store.records import Records
from steps.engine.store.releases import post_values
from steps.graph import QUALITY_CHECK
from steps.publishing.results import ReleaseResult
from steps.publishing.targets.site_copy import last_sent
from steps.publishing.targets.target import Refused, Target
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.releases.built_article import BuiltArticle
from steps.workspace.releases.post import Post
from steps.workspace.releases.release_status import ReleaseStatus, release_statuses
from steps.workspace.row import Row

ADDRESS = re.compile(r'(?:href|src)="([^"]*)"')
IMAGE = re.compile(r'<img src="([^"]*)"')
# Outside code, the Markdown of an image that the parser took for text.
UNREAD_IMAGE = re.compile(r"<code[^>]*>[^<]*</code>|(!\[[^\[\]\n]*\]\([^()\n]*\))")
WEB = ("http://", "https://", "//")
NEARLY_THE_SAME = 0.8  # The share of phrases in common from which a second page is refused.


class Passed(NamedTuple):
    slug: str
    article: str  # The blobs that were checked.
    cover: str
    warnings: list[str]


def check_release(
    workspace: Workspace,
    target: Target,
    rows: Sequence[Row],
    post_of: Callable[[str], Post],
    force: bool,
) -> list[Passed | ReleaseResult]:
    """For each row, what may be sent or else its refusal. Runs the stale stages that are free."""
    if not rows:
        return []
    environment, records = target.destination.name, Records(workspace.store)
    live = None if environment == STAGING else LiveCheck(workspace, environment)
    refusals = rebuild_for_free(workspace, [row for row in rows if row.state == "write"]) | {
        row.slug: f"It is {'an idea' if row.state == 'idea' else 'skipped'} in keywords.csv. "
        + Remedy.PICK_ROW.format(slug=row.slug)
        for row in rows
        if row.state != "write"
    }
    statuses = release_statuses(workspace.store, [row.slug for row in rows])
    found: dict[str, Passed | ReleaseResult] = {}
    titles = {}
    for slug in (row.slug for row in rows):
        try:
            if slug in refusals:
                raise Refused(refusals[slug])
            built, status = BuiltArticle(records, slug), statuses.get(slug, ReleaseStatus())
            image = _missing_image(target, built.document, post_of(slug))
            if live and (objection := live.objection(built, status) or image):
                raise Refused(objection)
            warnings = [*built.warnings, *filter(None, [image])]
            found[slug] = Passed(slug, built.article, built.cover, warnings)
            titles[slug] = built.document.title
        except Refused as refusal:
            found[slug] = ReleaseResult(slug, "refused", message=str(refusal))
    for slug, likeness in _likenesses(workspace, titles, environment).items():
        if (original := likeness.copy_of) and live and not force:
            message = (
                f"It is nearly the same text as {original}. Give its row data or sources of its "
                f"own, {Remedy.FORCE_PUBLISH}"
            )
            found[slug] = ReleaseResult(slug, "refused", message=message, duplicate_of=original)
        elif isinstance(passed := found[slug], Passed):
            passed.warnings.extend(likeness.warnings)
    return list(found.values())


def refuse_unseen(
    records: Records, results: Sequence[ReleaseResult], seen: Mapping[str, str]
) -> None:
    """`seen` has, by slug, the version of the text that the person who publishes was shown."""
    for result in (result for result in results if result.ok and result.slug in seen):
        blobs = BuiltArticle(records, result.slug).blobs
        files = {name: records.store.blob(blobs[name]) for name in QUALITY_CHECK.editable}
        if version_of(text_in(files, result.slug)) != seen[result.slug]:
            result.action, result.notes = "refused", []
            advice = Remedy.SEE_CHANGES.format(slug=result.slug)
            result.message = f"The text has changed since you saw it. {advice}"


class LiveCheck:
    """Why an article may not go to an environment other than staging."""

    def __init__(self, workspace: Workspace, environment: str) -> None:
        settings = workspace.settings
        self._drafts = {
            url
            for site, url in post_values(workspace.store, STAGING, "site", "url").values()
            if not site.startswith(("static", "markdown"))  # Those may be future live URLs.
        }
        if self._drafts:
            self._drafts -= {
                u for (u,) in post_values(workspace.store, environment, "url").values()
            }
        staging = settings.publish.get(STAGING)
        self._staging = f"{staging.url}/" if staging and staging.url else ""
        public = (settings.site.url, settings.publish[environment].url)
        if any(f"{url}/".startswith(self._staging) for url in public):
            self._staging = ""

    def objection(self, built: BuiltArticle, status: ReleaseStatus) -> str | None:
        if status.outdated:
            decide = Remedy.SEE_PROPOSALS.format(slug=built.slug)
            return f"It is outdated until its proposal is decided. {status.outdated[0]} {decide}"
        approved = status.approval
        approve = Remedy.APPROVE.format(slug=built.slug)
        if not approved:
            return f"It is not approved. Read it, then {approve}"
        if not approved.valid:
            renew = f" {Remedy.APPROVE_ALL_AGAIN}" * approved.is_renewable
            return (
                f"It has changed since {approved.by} approved it ({', '.join(approved.changed)}). "
                f"Read it again, then {approve}{renew}"
            )
        for url in map(unescape, ADDRESS.findall(built.document.content_html)):
            if url in self._drafts or (self._staging and f"{url}/".startswith(self._staging)):
                return f"It links to staging ({url}). Correct that in the text or in linkbank/."
        return None


def _missing_image(target: Target, document: Document, post: Post) -> str | None:
    """An image that is not sent with the article must be on the web already."""
    there = post.is_adopted and last_sent(target.destination.store, post)
    unread = set(UNREAD_IMAGE.findall(document.content_html)) - {""}
    for written in sorted(unread - set(UNREAD_IMAGE.findall(there.content_html if there else ""))):
        if not SHORTCODE.search(written := unescape(written)):
            return (
                f"Readers would see {written} as text, and no picture. Write each space in its "
                "address as %20, or put the file in images/."
            )
    known = IMAGE.findall(there.content_html) if there else []
    known += [image.path for image in document.images]
    for source in (unescape(s) for s in IMAGE.findall(document.content_html) if s not in known):
        if not source.lower().startswith(WEB) and not target.has_image(source, document, post):
            return f"Its image {unquote(source)} would be missing there. {target.image_advice}"
    return None


@dataclass
class NearCopies:
    warnings: list[str] = field(default_factory=list)
    copy_of: str = ""  # An article on the site, or earlier in the release, that is nearly the same.


def _likenesses(
    workspace: Workspace, titles: dict[str, str], environment: str
) -> dict[str, NearCopies]:
    """For the articles of a release, given by slug with their titles."""
    from steps.content.near_duplicates import near_duplicates

    if not titles:
        return {}
    there = {s: title for s, (title,) in post_values(workspace.store, environment, "title").items()}
    found = {slug: NearCopies() for slug in titles}
    titles = there | titles
    checks = details(workspace.store, QUALITY_CHECK.name, ["signature"], titles)
    # Named by number, so that the first of a pair is the one that reaches the site first.
    slugs = {f"{number:09}": slug for number, slug in enumerate(titles) if slug in checks}
    alike, namesakes = defaultdict(list), defaultdict(list)
    for *pair, share in near_duplicates({n: checks[s][0] for n, s in slugs.items()}):
        first, second = (slugs[str(number)] for number in pair)
        alike[first].append(second)
        alike[second].append(first)
        if share >= NEARLY_THE_SAME and second not in there:
            found[second].copy_of = first
    for slug, title in titles.items():
        namesakes[title.casefold()].append(slug)
    for slug, likeness in found.items():
        if alike[slug]:
            likeness.warnings.append(f"It is a near-duplicate of {some(alike[slug])}.")
        if other := next((s for s in namesakes[titles[slug].casefold()] if s != slug), ""):
            likeness.warnings.append(f"It has the same title as {other}.")
    return found
