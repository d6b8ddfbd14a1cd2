"""Brings articles up to date without spending anything."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from steps.base.remedies import Remedy
from steps.base.slow_work import counted, working
from steps.build import locking
from steps.build.freshness import Freshness
from steps.build.planning import open_cache, preview
from steps.build.request import BuildRequest
from steps.build.session import Build
from steps.engine.cache import Cache
from steps.graph import ARTICLE
from steps.workspace import Workspace
from steps.workspace.row import Row


@contextmanager
def exclusively(workspace: Workspace) -> Iterator[Cache]:
    """Keeps builds and other releases out, so that what was checked is what is sent."""
    with locking.locked(workspace):
        try:
            workspace.forget_bank()
            yield open_cache(workspace)
        finally:
            workspace.forget_bank()


@working("Bringing articles up to date")
def rebuild_for_free(workspace: Workspace, rows: Sequence[Row]) -> dict[str, str]:
    """Run the stale stages that are free. Returns, by slug, why an article is still not ready."""
    build = Build(workspace, freshness := Freshness(workspace))
    build.purchases.budget.close(f"Publishing buys nothing. {Remedy.BUILD}")
    records = build.cache.records
    problems, free = {}, []
    plans = preview(workspace, rows, freshness)
    freshness.bank_changes.record()
    for plan in plans:
        slug = plan.slug
        if plan.behind:
            problems[slug] = plan.behind
        elif paid := next((step for step in plan.steps if step.buys), None):
            record = records.record(slug, paid.stage.name)
            why = "is not built yet"
            if record.status == "failed":
                why = f"failed at {paid.stage.name}"
            elif plan.finished_before:
                why = f"is stale ({'; '.join(plan.rewrite_reasons or paid.reasons)})"
            remedy = Remedy.BUILD_ARTICLE.format(slug=slug)
            problems[slug] = f"It {why}, and only a build may spend. {remedy}"
        elif plan.steps:
            free.append(workspace.row(slug))
    everything = {row.slug: build.cache.graph.by_name.keys() for row in free}
    build.prepare(free, everything, BuildRequest(duplicates=True), jobs=1)
    for slug in counted("Bringing articles up to date", build.plans):
        if failure := build.executor.build_in_order(slug):
            ended = "failed" if failure.status == "failed" else "stopped"
            problems[slug] = f"It {ended} at {failure.stage}: {failure.message}"
    for row in rows:
        if records.record(row.slug, ARTICLE.name).status != "completed":
            remedy = Remedy.BUILD_ARTICLE.format(slug=row.slug)
            problems.setdefault(row.slug, f"It is not built. {remedy}")
    return problems


def follow_edits(workspace: Workspace, rows: Sequence[Row]) -> dict[str, str]:
    """Rebuild what follows from people's changes, if that is free. By slug: what is left to do."""
    if locking.is_building(workspace):
        later = "Its links will be made again after the running build, or when you approve it."
        return {row.slug: later for row in rows}
    with exclusively(workspace):
        return rebuild_for_free(workspace, rows)
