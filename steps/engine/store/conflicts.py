"""Edits from two machines that could not be merged, until a person has chosen between them."""

import json
from collections.abc import Collection

from steps.base.remedies import Remedy
from steps.engine.store import Store
from steps.engine.store.records import Records
from steps.engine.store.releases import CONFLICTS, notes_of


def note_conflict(
    store: Store, slug: str, stage: str, other: dict[str, str], placed: dict[str, str]
) -> None:
    earlier = store.note(CONFLICTS, slug) or []
    store.save_note(CONFLICTS, slug, [*earlier, [stage, other, placed]])


def describe_conflict(slug: str, name: str, version: int) -> str:
    return (
        f"Two people changed the same part of {name}. The first edit to arrive is in place, and "
        f"the other is kept as version {version}. {Remedy.SETTLE.format(slug=slug, number=version)}"
    )


def open_conflicts(store: Store, slugs: Collection[str]) -> dict[str, list[str]]:
    """By slug, in words. Approving settles one, and so does any further change to that file."""
    found: dict[str, list[str]] = {}
    for slug, conflicts in notes_of(store, CONFLICTS, slugs).items():
        pins = Records(store).overrides(slug).pins
        for stage, other, placed in conflicts:
            if placed.items() <= pins.items():
                version = store._value(
                    "SELECT id FROM versions WHERE slug = ? AND stage = ? AND files = ?",
                    [slug, stage, json.dumps(other, sort_keys=True)],
                )
                found.setdefault(slug, []).append(describe_conflict(slug, min(other), version))
    return found
