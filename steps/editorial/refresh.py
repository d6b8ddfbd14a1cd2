"""Researches finished articles again, to one side, and adopts the result only if it matters."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal

from steps.base import filenames
from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import Postponed
from steps.base.files import decode
from steps.base.money import Estimate
from steps.build import locking
from steps.build.planning import open_cache
from steps.build.selection import Selection
from steps.build.session import open_purchases
from steps.content.brief import read_brief
from steps.content.brief.research_changes import Findings, changes, new_passages
from steps.editorial.revision_orders import place_order
from steps.engine.runner import StageRunner
from steps.engine.store import Store, now
from steps.engine.store.progress import last_completed
from steps.engine.store.records import Overrides, Records, StageResult
from steps.graph import ANALYSIS, PAGES, QUALITY_CHECK, RESEARCH, WRITE, recipe
from steps.stages.pages import sources_in
from steps.workspace import Workspace
from steps.workspace.revisions import Order
from steps.workspace.row import Row

REFRESHED, BEGUN = "refreshed", "refresh begun"  # Notes, by slug, of a time and of a day.
TAKE = "research"
TRIAL_TAKE = "refresh"  # No stage reads it, so advancing it rebuilds nothing.
STAGES = (RESEARCH, PAGES, ANALYSIS)
Results = dict[str, StageResult]  # By stage.


@dataclass(frozen=True)
class Refreshed:
    slug: str
    # "kept": no material change. "rewrite": the next build writes anew. "pinned": it proposes.
    outcome: Literal["kept", "rewrite", "pinned", "unbuilt", "failed"]
    changes: list[str] = field(default_factory=list)
    message: str = ""


def due(workspace: Workspace, selection: Selection, days: int | None) -> list[Row]:
    """The chosen articles last researched or refreshed more than `days` ago, oldest first."""
    if days is None:
        return selection.rows(workspace)
    rows = replace(selection, limit=None).rows(workspace)
    last = last_completed(workspace.store, RESEARCH.name)
    for slug, moment in workspace.store.notes(REFRESHED).items():
        last[slug] = max(last.get(slug, ""), moment)
    limit = (datetime.now(UTC) - timedelta(days=days)).isoformat()
    old = (row for row in rows if last.get(row.slug, limit) < limit)
    return sorted(old, key=lambda row: last[row.slug])[: selection.limit]


def search_estimate(workspace: Workspace, rows: Sequence[Row]) -> Estimate:
    return sum((recipe(s, workspace, row).estimate() for row in rows for s in STAGES), Estimate())


def refresh(workspace: Workspace, rows: Sequence[Row]) -> list[Refreshed]:
    """Buys searches, within the budget, and no text: that is left to the next build."""
    with locking.locked(workspace):
        purchases = open_purchases(workspace)
        purchases.budget.workers = workspace.settings.build.jobs
        runner = StageRunner(
            open_cache(workspace), purchases, workspace.settings.build.stage_seconds
        )
        pool = ThreadPoolExecutor(purchases.budget.workers)
        try:
            return list(pool.map(partial(_refresh, workspace, runner), rows))
        finally:
            purchases.stop()  # After Ctrl-C, the calls in flight are saved and no other starts.
            pool.shutdown(cancel_futures=True)


def _refresh(workspace: Workspace, runner: StageRunner, row: Row) -> Refreshed:
    cache = runner.cache
    slug, records, store = row.slug, cache.records, cache.store
    cache.adopt_edits(slug)
    old = {
        stage.name: result
        for stage in (*STAGES, QUALITY_CHECK)
        if (result := records.result(slug, stage.name, records.record(slug, stage.name).good_key))
    }
    if len(old) <= len(STAGES):
        return Refreshed(slug, "unbuilt", message=f"It has no text yet. Run `pseo build {slug}`.")
    # A pinned text keeps its first brief, but may have taken new research since.
    stage, unpinned = (
        cache.graph.by_name[ANALYSIS.name],
        Overrides({}, None, records.overrides(slug).takes),
    )
    last = cache.assess(slug, stage, recipe(stage, workspace, row), old, unpinned).stored
    old[ANALYSIS.name] = last if last and last.files else old[ANALYSIS.name]
    take = _reserve_take(records, slug)
    try:
        before, after = (
            _findings(store, old),
            _findings(store, _research_again(workspace, runner, row, take)),
        )
    except EXPECTED as error:
        if not isinstance(error, Postponed):
            store.delete_note(BEGUN, slug)
        return Refreshed(slug, "failed", message=explain(error))
    finally:
        runner.purchases.budget.release(slug)
    text = (
        records.overrides(slug).pins.get(filenames.CONTENT)
        or old[QUALITY_CHECK.name].files[filenames.CONTENT]
    )
    found = changes(before, after, store.blob(text).decode(errors="replace"))
    summaries = [change.summary for change in found]
    with store.transaction():
        store.delete_note(BEGUN, slug)
        store.save_note(REFRESHED, slug, now())
        if not any(change.material for change in found):
            return Refreshed(slug, "kept", summaries)
        cache.adopt_edits(slug)
        records.set_take(slug, TAKE, take)
        if records.overrides(slug).pins.keys() & {*ANALYSIS.editable, *WRITE.held_by}:
            note = " ".join(change.summary for change in found if change.material)
            passages = new_passages(before, after)
            place_order(cache, slug, Order(cause="sources", note=note, passages=passages))
            return Refreshed(slug, "pinned", summaries)
    return Refreshed(slug, "rewrite", summaries)


def _reserve_take(records: Records, slug: str) -> int:
    """A refresh that was interrupted today goes on with what it has bought."""
    with records.store.transaction():
        if records.store.note(BEGUN, slug) != (today := now()[:10]):
            records.store.save_note(BEGUN, slug, today)
            records.advance_take(slug, TRIAL_TAKE)
        return records.overrides(slug).takes[TRIAL_TAKE]


def _research_again(workspace: Workspace, runner: StageRunner, row: Row, take: int) -> Results:
    results, overrides = Results(), Overrides({}, None, {TAKE: take})
    for name in (stage.name for stage in STAGES):
        stage = runner.cache.graph.by_name[name]  # As the settings have made it.
        made = recipe(stage, workspace, row)
        results[name] = runner.run_aside(row.slug, stage, made, results, overrides)
    return results


def _findings(store: Store, results: Results) -> Findings:
    files = results[PAGES.name].files | results[ANALYSIS.name].files

    def read(name: str) -> str:
        return decode(store.blob(files[name]), name)

    sources = sources_in(lambda name: read(filenames.PAGES + name))
    return Findings(read_brief(read(filenames.BRIEF)), sources)
