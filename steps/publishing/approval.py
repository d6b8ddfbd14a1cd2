"""A person's word that one exact text, metadata and cover may go live."""

from collections.abc import Callable, Sequence

from steps.base.errors import InputError
from steps.base.messages import one_line
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.build.free_rebuild import exclusively, rebuild_for_free
from steps.build.planning import open_cache, plan_row
from steps.engine.cache import Cache
from steps.engine.store.releases import APPROVAL, CONFLICTS
from steps.graph import ARTICLE, IMAGE, QUALITY_CHECK
from steps.sync import shared_store
from steps.workspace import Workspace
from steps.workspace.releases.built_article import BuiltArticle
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.post import timestamp
from steps.workspace.releases.release_status import (
    APPROVED_FILES,
    Approval,
    ReleaseStatus,
    release_statuses,
)
from steps.workspace.row import Row


def approve(workspace: Workspace, row: Row, by: str) -> Approval:
    outcome = approve_all(workspace, [row], by)[row.slug]
    if isinstance(outcome, str):
        raise InputError(f"`{row.slug}` cannot be approved. {outcome}")
    return outcome


def approve_all(workspace: Workspace, rows: Sequence[Row], by: str) -> dict[str, Approval | str]:
    """By slug: the approval, or why there is none."""
    by = _name(by)
    outcomes: dict[str, Approval | str] = {}
    with exclusively(workspace) as cache:
        unread = shared.receiver.unread if (shared := shared_store(workspace)) else set()
        for slug in (row.slug for row in rows if row.slug in unread):
            approve_it = Remedy.APPROVE.format(slug=slug)
            outcomes[slug] = f"It has just changed on another machine. Read it, then {approve_it}"
        rows = [row for row in rows if row.slug not in unread]
        # Pinned first: the text that was read is approved, not what a changed prompt would write.
        pinned = {row.slug: _pin(cache, row.slug) for row in counted("Pinning texts", rows)}
        problems = rebuild_for_free(workspace, rows)
        for slug, names in counted("Approving", pinned.items()):
            outcomes[slug] = problems.get(slug) or record_approval(cache, slug, by)
            for name in names if slug in problems else ():
                cache.records.unpin(slug, name)
    return outcomes


def must_build_first(workspace: Workspace, row: Row) -> bool:
    """Whether approving would be refused, as something must be bought even for the pinned text."""
    cache = open_cache(workspace)
    cache.adopt_edits(row.slug)
    with workspace.store.transaction(rehearsal=True):
        _pin(cache, row.slug)
        return any(step.buys for step in plan_row(workspace, cache, row).steps)


def renew(
    workspace: Workspace, rows: Sequence[Row], by: str, confirm: Callable[[int], object]
) -> dict[str, Approval | str]:
    """Approve again each article whose approval only a change of site settings has voided."""
    by, store = _name(by), workspace.store
    with exclusively(workspace) as cache:
        known = release_statuses(store, [row.slug for row in rows])
        approved = [row for row in rows if row.slug in known and known[row.slug].approval]
        problems = rebuild_for_free(workspace, approved)
        after = release_statuses(store, [r.slug for r in approved if r.slug not in problems])
        slugs = sorted(s for s, a in after.items() if a.approval and a.approval.is_renewable)
        if slugs:
            confirm(len(slugs))
        for slug in slugs:
            _pin(cache, slug)
        return {slug: record_approval(cache, slug, by) for slug in slugs}


def unapprove(workspace: Workspace, rows: Sequence[Row]) -> dict[str, str]:
    """By slug: what happened. The text stays pinned, and what is published stays there."""
    store, outcomes = workspace.store, {}
    with exclusively(workspace) as cache, journalled(store, workspace.root):
        before = release_statuses(store, [row.slug for row in rows])
        for slug in (row.slug for row in rows):
            status = before.get(slug, ReleaseStatus())
            outcomes[slug] = "It was not approved."
            if status.approval:
                with store.transaction(durable=True):
                    store.delete_note(APPROVAL, slug)
                cache.write_result_file(slug, ARTICLE)
                outcomes[slug] = "Its approval is withdrawn."
            if status.public:
                outcomes[slug] += " What is published stays there until you take it down."
    return outcomes


def _name(by: str) -> str:
    if not (name := one_line(by)):
        raise InputError("An approval needs the name of the person who gives it.")
    return name


def _pin(cache: Cache, slug: str) -> list[str]:
    """A title card stays unpinned, or it would keep the old title after an edit."""
    records, added = cache.records, dict[str, str]()
    stages = [QUALITY_CHECK, *([IMAGE] if cache.graph.by_name[IMAGE.name].take else [])]
    with cache.store.transaction():
        cache.adopt_edits(slug)
        pins = records.overrides(slug).pins
        for stage in stages:
            result = records.latest(slug, stage.name)
            if result and records.record(slug, stage.name).status == "completed":
                added |= {name: result.files[name] for name in stage.editable if name not in pins}
        records.pin(slug, added)
    return list(added)


def record_approval(cache: Cache, slug: str, by: str) -> Approval:
    built = BuiltArticle(cache.records, slug)
    override = built.document.review.decision != "pass"
    files = {name: built.blobs[name] for name in APPROVED_FILES}
    approval = Approval(by, timestamp(), override, files, built.article)
    with cache.store.transaction(durable=True):
        cache.store.save_note(APPROVAL, slug, approval._asdict())
        cache.store.delete_note(CONFLICTS, slug)
    cache.write_result_file(slug, ARTICLE)
    return approval
