"""Builds a few articles to one side, with other prompts or settings.

Only the replies are stored. No article changes, and a build that later makes the same requests
finds them paid for.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice

from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import InputError
from steps.base.money import Estimate
from steps.base.slow_work import counted
from steps.build import locking
from steps.build.planning import open_cache, recipes, total_estimate
from steps.build.selection import Selection
from steps.build.session import open_purchases
from steps.engine.cache import Cache
from steps.engine.plan import Plan, plan_article
from steps.engine.runner import StageRunner
from steps.engine.spending.purchases import Purchases
from steps.engine.store.costs import Spending, last_entry, spent_since
from steps.engine.store.progress import completed, pinned_files
from steps.engine.store.records import Overrides, StageResult
from steps.graph import ARTICLE, QUALITY_CHECK, WRITE
from steps.workspace import Workspace
from steps.workspace.row import Row

USUAL_ARTICLES = 5


@dataclass
class Side:
    """One version of an article. With a plan, it has yet to be made."""

    cache: Cache
    plan: Plan | None = None
    results: dict[str, StageResult] = field(default_factory=dict)  # By stage.
    error: str = ""  # What kept it from being made.


@dataclass(frozen=True)
class Pair:
    row: Row
    overrides: Overrides
    pinned: bool
    stale: bool  # The variant also has the workspace's own changes since the last build.
    current: Side
    variant: Side

    @property
    def estimate(self) -> Estimate:
        return total_estimate(side.plan for side in (self.current, self.variant) if side.plan)


def choose_pairs(workspace: Workspace, variant: Workspace, selection: Selection) -> list[Pair]:
    """The first articles that the variant changes, with their plans. No request is made.

    An adopted post is never written anew, so it is left out.
    """
    rows = [row for row in replace(selection, limit=None).rows(workspace) if not row.adopted]
    if not selection.slugs:
        slugs = [row.slug for row in rows]
        written = set(completed(workspace.store, QUALITY_CHECK.name, slugs))
        pinned = {slug for slug, _ in pinned_files(workspace.store, slugs)}
        rows.sort(key=lambda row: (row.slug not in written, row.slug in pinned))
    most = selection.limit or len(selection.slugs) or USUAL_ARTICLES
    pairs = list(islice(_changed_pairs(workspace, variant, rows), most))
    if not pairs:
        raise InputError(
            "That would change no chosen article, so there is nothing to compare. Give --set "
            "KEY=VALUE, or --prompts DIR with changed files that are named as in prompts/."
        )
    plans = (side.plan for pair in pairs for side in (pair.current, pair.variant) if side.plan)
    if problem := next((plan.problem for plan in plans if plan.problem), None):
        raise InputError(problem)
    return pairs


def _changed_pairs(workspace: Workspace, variant: Workspace, rows: list[Row]) -> Iterator[Pair]:
    cache, variant_cache = open_cache(workspace), open_cache(variant)
    stages = [name for name in cache.graph.by_name if name != ARTICLE.name]
    for row in counted("Looking for articles that would change", rows):
        slug = row.slug
        cache.adopt_edits(slug)
        # A pinned text would stay as it is, and so show nothing of the change.
        own = cache.records.overrides(slug)
        pins = {name: blob for name, blob in own.pins.items() if name not in WRITE.held_by}
        overrides = Overrides(pins, None, own.takes)
        usual = recipes(workspace, cache, row, stages)
        tried = recipes(variant, variant_cache, variant.row(slug), stages)
        same = all(usual[name].inputs == tried[name].inputs for name in stages)
        built = {name: result for name in stages if (result := cache.records.latest(slug, name))}
        written = QUALITY_CHECK.name in built and built[QUALITY_CHECK.name].files
        if same and not written:
            continue
        plan = plan_article(variant_cache, slug, tried, stages, overrides)
        if same and not any(step.action == "run" for step in plan.steps):
            continue
        current = Side(cache, results=built)
        if not written:
            current = Side(cache, plan_article(cache, slug, usual, stages, overrides))
        elif not plan.has_work:
            continue
        stale = bool(written) and not same and plan_article(cache, slug, usual).has_work
        yield Pair(row, overrides, pins != own.pins, stale, current, Side(variant_cache, plan))


def build_pairs(variant: Workspace, pairs: list[Pair], on_end: Callable[[Pair], None]) -> Spending:
    """Fills in the sides that have a plan, within the budget."""
    with locking.locked(variant):
        purchases = open_purchases(variant)
        settings, since = variant.settings.build, last_entry(variant.store)
        purchases.budget.workers = min(settings.jobs, len(pairs))
        purchases.budget.expected = {pair.row.slug: pair.estimate.high_micro_usd for pair in pairs}

        def build(pair: Pair) -> Pair:
            try:
                for side in (pair.current, pair.variant):
                    _build_side(side, pair.overrides, purchases, settings.stage_seconds)
            finally:
                purchases.budget.release(pair.row.slug)
            return pair

        pool = ThreadPoolExecutor(purchases.budget.workers)
        try:
            for pair in pool.map(build, pairs):
                on_end(pair)
            return spent_since(variant.store, since)
        finally:
            purchases.stop()  # After Ctrl-C, the calls in flight are saved and no other starts.
            pool.shutdown(cancel_futures=True)


def _build_side(side: Side, overrides: Overrides, purchases: Purchases, seconds: float) -> None:
    if not side.plan:
        return
    slug, graph = side.plan.slug, side.cache.graph
    runner = StageRunner(side.cache, purchases, seconds)
    try:
        for name, recipe in side.plan.recipes.items():
            earlier = {ancestor: side.results[ancestor] for ancestor in graph.ancestors[name]}
            assessment = side.cache.assess(slug, graph.by_name[name], recipe, earlier, overrides)
            if not (result := assessment.stored):
                recipe.prepare()
                run, outcome = runner.act(slug, assessment, recipe, earlier, overrides)
                result = run.result_of(outcome)
            side.results[name] = result
            if result.failure:
                side.error = "" if name == QUALITY_CHECK.name and result.files else result.failure
                return
    except EXPECTED as error:
        side.error = explain(error).replace("`doit`", "the same `pseo try`")
