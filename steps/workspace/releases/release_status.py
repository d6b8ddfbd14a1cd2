"""Whether an article is approved, and how its published copies compare with it.

Commands, result files and the dashboard all ask here. It makes a few queries however many
articles are asked about.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from steps.base import filenames
from steps.engine.store import Store, releases
from steps.engine.store.conflicts import open_conflicts
from steps.engine.store.releases import APPROVAL, OUTDATED, WITHDRAWN, SentCopy
from steps.workspace.releases.digests import Digests, digests_of
from steps.workspace.releases.post import is_public, state_at, timestamp

# The files that an approval is about, and the word for a change to each.
APPROVED_FILES = {
    filenames.CONTENT: "text",
    filenames.METADATA: "metadata",
    filenames.COVER: "cover",
}
COMPARED = ("cover", "images", "keyword", "pillar", "cluster", "language")
SETTINGS = "site settings"  # What has changed when the page differs for no other reason.


class Approval(NamedTuple):
    by: str
    at: str
    override: bool  # No model had reviewed the text.
    files: dict[str, str]  # The blobs of APPROVED_FILES.
    article: str  # The blob of article.json.
    version: int = 2


class Approved(NamedTuple):
    by: str
    at: str
    override: bool
    changed: list[str]  # Since then, in words.

    @property
    def valid(self) -> bool:
        return not self.changed

    @property
    def is_renewable(self) -> bool:
        return self.changed == [SETTINGS]


class Published(NamedTuple):
    state: str  # "draft", "scheduled" or "published".
    url: str
    published: str
    modified: str
    behind: bool  # The article has been built again since, with a difference.


@dataclass
class ReleaseStatus:
    approval: Approved | None = None
    published: dict[str, Published] = field(default_factory=dict)  # By environment.
    withdrawn: list[str] = field(default_factory=list)  # The environments it was taken down from.
    approved_is_public: bool = False  # Readers have the approved version, links aside.
    outdated: list[str] = field(default_factory=list)  # The changed facts that it still states.
    conflicts: list[str] = field(default_factory=list)  # Between edits from two machines.

    @property
    def is_approved(self) -> bool:
        return bool(self.approval and self.approval.valid)

    @property
    def public(self) -> list[Published]:
        return [copy for name, copy in self.published.items() if is_public(name, copy.state)]

    def data(self) -> dict[str, object]:
        return {
            "approval": self.approval and self.approval._asdict() | {"valid": self.is_approved},
            "published": {name: copy._asdict() for name, copy in self.published.items()},
            "withdrawn": self.withdrawn,
        }


def release_statuses(store: Store, slugs: Collection[str]) -> dict[str, ReleaseStatus]:
    """Leaves out an article that was never approved, sent or found outdated."""
    approvals = {s: Approval(**n) for s, n in releases.notes_of(store, APPROVAL, slugs).items()}
    copies = releases.sent_copies(store, slugs)
    withdrawn = releases.notes_of(store, WITHDRAWN, slugs)
    outdated = releases.notes_of(store, OUTDATED, slugs)
    conflicts = open_conflicts(store, slugs)
    if not (known := {*approvals, *copies, *withdrawn, *outdated, *conflicts}):
        return {}
    built = releases.built_blobs(store, "article", filenames.ARTICLE, known)
    files = {n: _current(store, n, known) for n in APPROVED_FILES}
    compared = {(built.get(slug, ""), given.article) for slug, given in approvals.items()}
    compared |= {(built.get(s, ""), c.article) for s in copies for c in copies[s].values()}
    digests = digests_of(store, {blob for pair in compared if pair[0] != pair[1] for blob in pair})

    def differences(old: str, new: str) -> list[str]:
        return [] if old == new else page_changes(digests.get(old), digests.get(new))

    def published(copy: SentCopy, article: str) -> Published:
        same = copy.article == article or (
            article in digests and digests[article].edition == copy.edition
        )
        state = state_at(copy.state, copy.published, now)
        return Published(state, copy.url, copy.published, copy.modified, behind=not same)

    since = {s: differences(given.article, built.get(s, "")) for s, given in approvals.items()}
    lagging = _built_from_other_text(store, files, [slug for slug in since if since[slug]])
    found, now = {}, timestamp()
    for slug in known:
        article, sent = built.get(slug, ""), copies.get(slug, {})
        status = found[slug] = ReleaseStatus(
            published={name: published(copy, article) for name, copy in sent.items()},
            withdrawn=list(withdrawn.get(slug, ())),
            outdated=outdated.get(slug, []),
            conflicts=conflicts.get(slug, []),
        )
        if given := approvals.get(slug):
            edited = [
                word
                for name, word in APPROVED_FILES.items()
                if files[name].get(slug, given.files[name]) != given.files[name]
            ]
            others = (word for word in since[slug] if word not in edited)
            by_text = edited or slug in lagging  # That accounts for a different page.
            changed = edited + [word for word in others if not (by_text and word == SETTINGS)]
            approved = given.article if slug in lagging else article
            status.approval = Approved(given.by, given.at, given.override, changed)
            status.approved_is_public = not changed and any(
                is_public(name, copy.state) and not differences(copy.article, approved)
                for name, copy in sent.items()
            )
    return found


def page_changes(old: Digests | None, new: Digests | None) -> list[str]:
    """What a person should look at again, in words."""
    if not (old and new):
        return ["page"]
    changed = [name for name in COMPARED if getattr(old, name) != getattr(new, name)]
    return changed or [SETTINGS] * (old.page != new.page)


def _built_from_other_text(
    store: Store, files: dict[str, dict[str, str]], slugs: Collection[str]
) -> set[str]:
    """Those whose article.json has yet to follow the current `files`."""
    if not slugs:
        return set()

    def read_by(stage: str, name: str) -> dict[str, str]:
        return releases.built_blobs(store, stage, name, slugs, "inputs")

    linked = releases.built_blobs(store, "internal_linked", filenames.LINKED, slugs)
    pairs = [
        (files[filenames.CONTENT], read_by("internal_linked", filenames.CONTENT)),
        (linked, read_by("article", filenames.LINKED)),
        (files[filenames.METADATA], read_by("article", filenames.METADATA)),
    ]
    return {slug for slug in slugs if any(now.get(slug) != then.get(slug) for now, then in pairs)}


def _current(store: Store, name: str, slugs: Collection[str]) -> dict[str, str]:
    """By slug: the pin, or else the text last built. A built cover shows in article.json."""
    pinned = releases.pinned_blobs(store, name, slugs)
    if name == filenames.COVER:
        return pinned
    unpinned = [slug for slug in slugs if slug not in pinned]
    return pinned | releases.built_blobs(store, "quality_check", name, unpinned)
