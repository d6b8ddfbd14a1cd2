"""Asks the next build for a revision of a finished text."""

import uuid
from collections.abc import Sequence

from steps.base.errors import InputError
from steps.base.messages import one_line, printable
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.build.planning import open_cache
from steps.content.check_report import text_id
from steps.editorial.editing import current_text
from steps.engine.cache import Cache
from steps.graph import QUALITY_CHECK
from steps.stages.pages import check_sources
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.revisions import Order, Revisions
from steps.workspace.row import Row

LONGEST_NOTE = 4000


def ask_for_revision(
    workspace: Workspace,
    rows: Sequence[Row],
    note: str,
    sources: Sequence[str] = (),
    by: str = "",
    variant: int = 0,
) -> list[str]:
    """Pins each text, adds `sources` to its row, and returns the id of each row's order.

    `workspace.rows` is out of date afterwards.
    """
    note, cache = one_line(printable(note)), open_cache(workspace)
    if not note:
        raise InputError("The note is blank. Say what should change.")
    if len(note) > LONGEST_NOTE:
        raise InputError(
            f"The note is over {LONGEST_NOTE:,} characters. Put its material in a file, and give "
            "that as a source."
        )
    for row in rows:
        check_sources(workspace.root, row.slug, sources)
    with workspace.store.transaction(durable=True):
        order = Order(cause="note", note=note, by=by, sources=list(sources), variant=variant)
        asked = counted("Asking for revisions", rows)
        ids = [place_order(cache, row.slug, order.model_copy()) for row in asked]
    if lacking := [row for row in rows if not set(sources) <= set(row.sources)]:
        with edit_keywords(workspace.root, workspace.store) as keywords:
            for row in lacking:
                keywords.update(row.slug, sources=[*dict.fromkeys([*row.sources, *sources])])
    return ids


def place_order(cache: Cache, slug: str, order: Order) -> str:
    """The text is pinned, so that it is this one that is revised, and the revision is not lost."""
    records = cache.records
    cache.adopt_edits(slug)
    checked, text = records.latest(slug, QUALITY_CHECK.name), current_text(cache, slug)
    if not (checked and checked.files and text):
        raise InputError(
            f"`{slug}` has no text to revise yet. {Remedy.BUILD_ARTICLE.format(slug=slug)}"
        )
    revisions, pins = Revisions.of(cache.store, slug), records.overrides(slug).pins
    if not pins.keys() & QUALITY_CHECK.editable:
        records.pin(slug, {name: checked.files[name] for name in QUALITY_CHECK.editable})
        order.at_once = text_id(text) if order.cause == "note" and not checked.failure else ""
    for each in revisions.orders:
        if (each.note, each.sources) == (order.note, order.sources):
            return each.id
    revisions.last_order = order.id = uuid.uuid4().hex
    revisions.orders.append(order)
    revisions.undone = []
    revisions.save(cache.store, slug)
    records.unstamp(slug)
    return order.id
