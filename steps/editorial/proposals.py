"""Listing, making, accepting and rejecting proposals. Nothing here calls a model."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from steps.base.errors import InputError
from steps.base.messages import some
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.content.check_report import text_id
from steps.content.markdown.article_files import revised_files
from steps.content.model import Article
from steps.content.patch import pieces
from steps.content.revision.proposal import Cause, Proposal, ProposedEdit, with_edits
from steps.editorial.editing import Conflict, current_text, text_files, write_text
from steps.editorial.superseded_edits import superseded_edits
from steps.engine.cache import Cache
from steps.engine.store.releases import slugs_with_proposals
from steps.workspace import Workspace
from steps.workspace.revisions import Accepted, Revisions, UndoneNote

REVISION = "revision"  # The origin, in the history, of a text with accepted edits.


class Decided(NamedTuple):
    edits: list[ProposedEdit]  # Those accepted, or rejected.
    waiting: list[Proposal]  # What is still to decide.


def waiting(workspace: Workspace, cache: Cache, slug: str) -> list[Proposal]:
    """What can be decided now. An edit whose block has changed is dropped."""
    if not Revisions.of(cache.store, slug).waiting:
        return []
    with cache.store.transaction():
        revisions, text = _current(cache, slug)
        return revisions.without(_withheld(workspace, cache, slug, revisions, text))


def waiting_edits(workspace: Workspace, cache: Cache, slug: str) -> int:
    return sum(len(proposal.edits) for proposal in waiting(workspace, cache, slug))


def all_waiting(
    workspace: Workspace, cache: Cache, slugs: Sequence[str]
) -> dict[str, list[Proposal]]:
    """By slug, for those that have any."""
    noted = set(slugs_with_proposals(cache.store))
    asked = counted("Reading proposals", [slug for slug in slugs if slug in noted])
    found = {slug: waiting(workspace, cache, slug) for slug in asked}
    return {slug: proposals for slug, proposals in found.items() if proposals}


def propose(
    cache: Cache,
    slug: str,
    cause: Cause,
    reason: str,
    texts: Mapping[str, str],
    by: str = "",
    answers: Sequence[str] = (),
) -> Proposal | None:
    """Propose a new text for each of some blocks, which are named by the text that they have now.

    None if every such edit waits already, or was rejected before. A rejection also settles
    the keys in `answers`.
    """
    with cache.store.transaction():
        revisions, text = _current(cache, slug)
        everything, edits = pieces(text), []
        known = {edit.id for each in revisions.waiting for edit in each.edits}
        for before, after in texts.items():
            piece = next((p for p in everything if p.first_line and p.text == before), None)
            if not piece:
                raise Conflict(f"`{slug}` no longer has the block “{before[:60]}”.")
            edit = ProposedEdit.of(everything, piece, after, reasons=[reason])
            if before != after and edit.id not in known and edit.id not in revisions.rejected:
                edits.append(edit.model_copy(update={"answers": [edit.id, *answers]}))
        if not edits:
            return None
        revisions.waiting.append(made := Proposal(cause=cause, reason=reason, edits=edits, by=by))
        revisions.save(cache.store, slug)
    return made


def accept(
    workspace: Workspace,
    cache: Cache,
    slug: str,
    ids: Collection[str] = (),
    by: str = "",
    force: bool = False,
) -> Decided:
    """Apply the edits or proposals with these ids, or all, and pin the text.

    An edit with problems needs `force`. Of several edits of one block, the first is applied.
    """
    waiting(workspace, cache, slug)  # What is dropped stays dropped, whatever is refused below.
    with cache.store.transaction(durable=True):
        revisions, text = _current(cache, slug)
        withheld = _withheld(workspace, cache, slug, revisions, text)
        everything, chosen = pieces(text), _chosen(revisions, slug, ids, withheld)
        first = {edit.piece_in(everything): (each, edit) for each, edit in reversed(chosen)}
        chosen = [pair for pair in chosen if pair in first.values()]
        proposals, edits = [each for each, _ in chosen], [edit for _, edit in chosen]
        for edit in edits:
            _refuse_unfit(slug, edit, force)
        revised = with_edits(text, edits)
        earlier = revisions.accepted
        if not earlier or earlier.text != text_id(text):
            earlier = Accepted(text="", made_from=text_id(text), reviewed=True, claims=[])
        sound = all(each.reviewed or each.cause == "link" for each in proposals)
        revisions.accepted = Accepted(
            text=text_id(revised),
            made_from=earlier.made_from,
            reviewed=earlier.reviewed and sound and not any(edit.problems for edit in edits),
            claims=[*dict.fromkeys([*earlier.claims, *(c for p in proposals for c in p.claims)])],
        )
        _remove(revisions, edits)
        for notice in revisions.drop_misplaced(revised):
            cache.targets.notify(slug, notice)
        revisions.save(cache.store, slug)
        reasons = "\n".join(dict.fromkeys(each.reason for each in proposals))
        files = revised_files(text_files(cache, slug), text, revised)
        write_text(cache, slug, revised, REVISION, by, reasons, files)
    return Decided(edits, revisions.without(withheld))


def reject(workspace: Workspace, cache: Cache, slug: str, ids: Collection[str] = ()) -> Decided:
    """The text stands as it is, and the same is not proposed again."""
    waiting(workspace, cache, slug)
    with cache.store.transaction(durable=True):
        revisions, text = _current(cache, slug)
        withheld = _withheld(workspace, cache, slug, revisions, text)
        edits = [edit for _, edit in _chosen(revisions, slug, ids, withheld)]
        revisions.rejected += [key for edit in edits for key in edit.answers]
        _remove(revisions, edits)
        revisions.save(cache.store, slug)
    return Decided(edits, revisions.without(withheld))


def _current(cache: Cache, slug: str) -> tuple[Revisions, Article]:
    cache.adopt_edits(slug)
    if (text := current_text(cache, slug)) is None:
        raise InputError(f"`{slug}` has no text yet. Build it first.")
    revisions = Revisions.of(cache.store, slug)
    if notices := revisions.drop_misplaced(text):
        revisions.save(cache.store, slug)
    for notice in notices:
        cache.targets.notify(slug, notice)
    return revisions, text


def _withheld(
    workspace: Workspace, cache: Cache, slug: str, revisions: Revisions, text: Article
) -> set[str]:
    """The superseded edits, which the next build replaces. None does so for a note, so those go."""
    ids = superseded_edits(workspace, workspace.row(slug), revisions)
    for proposal in [each for each in revisions.waiting if not each.outdates]:
        if stale := [edit for edit in proposal.edits if edit.id in ids]:
            why = "An edit stated a fact that has changed since, so it is dropped. Ask again."
            edited, note = stale != proposal.edits, proposal.reason
            revisions.undone.append(
                UndoneNote(note=note, reasons=[why], edited=edited, text=text_id(text))
            )
            _remove(revisions, stale)
            revisions.save(cache.store, slug)
            cache.targets.notify(slug, f"for the note “{note[:80]}”: {why}")
    return ids


def _chosen(
    revisions: Revisions, slug: str, ids: Collection[str], withheld: Collection[str]
) -> list[tuple[Proposal, ProposedEdit]]:
    pairs = [(each, edit) for each in revisions.without(withheld) for edit in each.edits]
    unknown = sorted(set(ids) - {each.id for pair in pairs for each in pair})
    if withheld and (not pairs or any(name in withheld for name in unknown)):
        raise Conflict(
            f"The edit of `{slug}` was proposed for facts or sources that have changed again. "
            f"A build proposes what is needed now. {Remedy.BUILD_ARTICLE.format(slug=slug)}"
        )
    if unknown:
        raise Conflict(
            f"`{slug}` has no proposed edit {some(unknown)}. It may have been decided, or its "
            f"block changed. {Remedy.SEE_PROPOSALS.format(slug=slug)}"
        )
    if not pairs:
        raise Conflict(f"`{slug}` has no proposal that waits.")
    return [(each, edit) for each, edit in pairs if not ids or each.id in ids or edit.id in ids]


def _refuse_unfit(slug: str, edit: ProposedEdit, force: bool) -> None:
    if edit.after == edit.before:
        raise InputError(
            f"Edit {edit.id} of `{slug}` has no new text. {' '.join(edit.problems)} "
            "Edit that part yourself, or reject the edit to let it stand."
        )
    if edit.problems and not force:
        raise InputError(
            f"Edit {edit.id} of `{slug}` is not clean. {' '.join(edit.problems)} "
            f"Edit that part yourself, reject the edit, {Remedy.FORCE_EDIT}"
        )


def _remove(revisions: Revisions, edits: Sequence[ProposedEdit]) -> None:
    left = (p.with_edits([e for e in p.edits if e not in edits]) for p in revisions.waiting)
    revisions.waiting = [proposal for proposal in left if proposal.edits]
