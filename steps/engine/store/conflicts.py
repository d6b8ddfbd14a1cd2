"""Edits from two machines that could not be merged, until a person has chosen between them."""

from collections.abc import Collection

from steps.base.remedies import Remedy
from steps.engine.store import Store
from steps.engine.store.change_log import version_id
from steps.engine.store.releases import CONFLICTS, notes_of


def note_conflict(store: Store, slug: str, stage: str, other: dict[str, str]) -> None:
    """`other` is the side that is not in place."""
    store.save_note(CONFLICTS, slug, [*(store.note(CONFLICTS, slug) or []), [stage, other]])


def settle_conflicts(store: Store, slug: str, names: Collection[str]) -> None:
    """A person whose clone has had the conflict has changed these files."""
    if conflicts := store.note(CONFLICTS, slug):
        left = [[stage, other] for stage, other in conflicts if other.keys().isdisjoint(names)]
        store.save_note(CONFLICTS, slug, left) if left else store.delete_note(CONFLICTS, slug)


def open_conflicts(store: Store, slugs: Collection[str]) -> dict[str, list[str]]:
    """By slug, in words."""
    found: dict[str, list[str]] = {}
    for slug, conflicts in notes_of(store, CONFLICTS, slugs).items():
        for stage, other in conflicts:
            version = version_id(store, slug, stage, other)
            found.setdefault(slug, []).append(
                f"Two people changed {min(other)} in ways that cannot be merged. The first to "
                f"arrive is in place, and the other is kept as version {version}. "
                + Remedy.SETTLE.format(slug=slug, number=version)
            )
    return found
